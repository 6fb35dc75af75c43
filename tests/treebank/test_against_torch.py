"""The kernels against the torch net that they were rounded from, and against slow equivalents."""

import itertools

import numpy as np
import pytest
import torch

from cdpc.native.jit import compiled
from cdpc.text.sentence import Sentence
from cdpc.treebank import dependency_parser
from cdpc.treebank.engine import Engine
from cdpc.treebank.kernel import arcs
from cdpc.treebank.kernel.encoder import STEP, ZERO, gaps
from cdpc.treebank.model import Model
from cdpc.treebank.training import layers
from cdpc.treebank.training.annotations import labels_of
from cdpc.treebank.training.rounding import rounded_arrays
from cdpc.treebank.training.settings import Settings
from cdpc.treebank.training.sources import Sources, read_corpus
from cdpc.treebank.training.student import Student
from cdpc.treebank.training.vocabulary import known_words
from tests.treebank.small_english import write


def slow_layer(inputs, weights, loop, bias):
    outputs, rows = np.zeros((len(inputs), 2, loop.shape[1])), range(len(inputs))
    for direction, order in enumerate([reversed(rows), rows]):
        cell = state = np.zeros(loop.shape[1])
        for row in order:
            gates = inputs[row] @ weights[direction] + state @ loop[direction] + bias[direction]
            forget, show, new = gates.reshape(3, -1)
            kept = 1 / (1 + np.exp(-forget))
            cell = kept * cell + (1 - kept) * np.tanh(new)
            outputs[row, direction] = state = np.tanh(cell) / (1 + np.exp(-show))
    return outputs.reshape(len(inputs), -1)


def test_the_torch_layer_reads_as_the_slow_one_does():
    torch.manual_seed(0)
    layer, inputs, lengths = layers.Recurrent(4, 5), torch.randn(3, 6, 4), torch.tensor([3, 6, 1])
    layer.requires_grad_(False).bias.normal_()
    for given, found, length in zip(inputs, layer(inputs, lengths), lengths, strict=True):
        expected = slow_layer(*(part.numpy() for part in (given[:length], *layer.parameters())))
        assert found[:length].numpy() == pytest.approx(expected, abs=1e-5)
        assert not found[length:].any()


@torch.no_grad()
def test_parsing_gives_the_torch_nets_outputs_but_for_rounding(tmp_path, monkeypatch):
    examples = read_corpus(Sources([write(tmp_path / "a.conllu", 9, 0)])).examples
    torch.manual_seed(0)
    known, settings = known_words(examples, {}), Settings(units=10, dependency_units=7)
    student = Student(labels_of(examples), known, settings).eval()
    words, lengths = examples[0].words, torch.tensor([len(examples[0].words)])
    rows = np.column_stack([known.vocabulary.rows(words), [known.vocabulary.unpinned] * len(words)])
    states = student(torch.from_numpy(rows)[None], lengths)
    expected = student.dependencies.outputs(student.for_dependencies(states, lengths))[0].numpy()

    seen = []
    monkeypatch.setattr(
        dependency_parser,
        "compiled",
        lambda kernel: lambda *given: (compiled(kernel)(*given), seen.extend(given)),
    )
    model = Model(student.labels, known.vocabulary, rounded_arrays(student))
    ((others, number),) = Engine(model).run([Sentence(words)])
    others.dependencies(number)
    encoded = (seen[1][1 : len(words) + 1, :20] - 2.0 * ZERO) * STEP
    assert encoded == pytest.approx(states[0].numpy(), abs=3 * STEP)
    outputs = seen[3][: len(words), : expected.shape[1]]
    assert np.linalg.norm(outputs - expected) < 0.08 * np.linalg.norm(expected)


def test_a_gap_holds_what_was_read_up_to_it_from_each_side():
    outputs = np.array([[0, 0], [1, 2], [3, 4], [0, 0]])
    assert gaps(outputs).tolist() == [[0, 1], [2, 3], [4, 0]]
    assert layers.gaps(torch.tensor(outputs[None, 1:3]))[0].tolist() == gaps(outputs).tolist()


def random_arcs(rng, length):
    """The scores of arcs and relations by numpy, and the kernel's answers."""
    outputs = rng.standard_normal((length, arcs.FIRST_UPOS + 3), np.float32)
    weights = rng.standard_normal(2 * arcs.REACH + 1), rng.standard_normal((5, arcs.SIZE + 1))
    answers = np.empty((length, 3), np.int32)
    compiled(arcs.find_arcs)(arcs.new_arcs(*weights, 3, length), outputs, answers)
    queries, keys, own, heads, upos = np.split(outputs, np.arange(1, 5) * arcs.SIZE, axis=1)
    offsets = (np.arange(length) - np.arange(length)[:, None]).clip(-arcs.REACH, arcs.REACH)
    hidden = (own + heads[answers[:, arcs.HEAD]]).clip(0)
    relations = (hidden @ weights[1][:, :-1].T + weights[1][:, -1]).argmax(1)
    assert answers[:, arcs.UPOS].tolist() == upos.argmax(1).tolist()
    assert (answers[:, arcs.RELATION] == np.where(answers[:, arcs.HEAD] < 0, -1, relations)).all()
    return queries @ keys.T + weights[0][offsets + arcs.REACH], answers[:, arcs.HEAD].tolist()


def is_tree(heads):
    above = np.array([*heads, -1])
    for _ in heads:
        above = above[above]
    return list(heads).count(-1) == 1 and (above == -1).all()


def test_the_arcs_are_nearly_always_the_best_of_all_trees():
    rng, best = np.random.default_rng(0), []
    trees = [heads for heads in itertools.product(range(-1, 4), repeat=4) if is_tree(heads)]
    for _ in range(100):
        scores, heads = random_arcs(rng, 4)
        totals = {t: sum(scores[n, n if h < 0 else h] for n, h in enumerate(t)) for t in trees}
        same_root = [total for tree, total in totals.items() if tree.index(-1) == heads.index(-1)]
        best.append(totals[tuple(heads)] == max(same_root))
    assert sum(best) >= 95


@pytest.mark.parametrize("length", [1, 2, 30, 3 * arcs.REACH])
def test_any_scores_give_one_tree(length):
    rng = np.random.default_rng(length)
    assert all(is_tree(random_arcs(rng, length)[1]) for _ in range(10))
