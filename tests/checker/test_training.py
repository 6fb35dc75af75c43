"""The damage, the training command, and the fast scorer against the net that was trained."""

from collections import Counter
from random import Random

import attrs
import numpy as np
import pytest
from click.testing import CliRunner

import cdpc
from cdpc.checker.labels import KEEP
from cdpc.checker.model import FaultModel, read_fault_model, write_fault_model
from cdpc.checker.proposals import Proposer
from cdpc.checker.scorer import Scorer
from cdpc.cli import main
from cdpc.errors import InputError
from cdpc.language.locations import BUNDLED_MODELS
from cdpc.treebank.model import read_model
from cdpc.treebank.words import Vocabulary

torch = pytest.importorskip("torch")

from cdpc.checker.training.damage import Damage, Damaged  # noqa: E402
from cdpc.checker.training.net import Net  # noqa: E402
from cdpc.checker.training.text import annotated  # noqa: E402
from cdpc.checker.training.vocabulary import new_vocabulary  # noqa: E402
from cdpc.treebank.training.settings import Settings  # noqa: E402

SENTENCES = [
    text.split()
    for text in [
        "These children have taken an apple from the teacher 's desk .",
        "She wants to know what they are reading .",
        "We think that it 's a better plan than theirs .",
    ]
]


@pytest.fixture(scope="module")
def grammar():
    return cdpc.load("english", "rules").grammar


@pytest.fixture(scope="module")
def parser():
    """Without its dictionary, which takes seconds to go through."""
    model = read_model(BUNDLED_MODELS["treebank"])
    return attrs.evolve(model, vocabulary=Vocabulary(model.vocabulary.values, {}))


@pytest.fixture(scope="module")
def examples(parser):
    return annotated(parser, SENTENCES)


@pytest.fixture(scope="module")
def damage(examples, grammar):
    return Damage(examples * 30, grammar.paradigms)


@pytest.fixture(scope="module")
def damaged(examples, damage):
    random = Random(0)
    return [(known, damage(known, random)) for known in examples * 500]


@pytest.fixture(scope="module")
def net(parser, grammar, damage, damaged):
    torch.manual_seed(0)
    counts = Counter(word for _, each in damaged for word in each.words)
    labels = list(dict.fromkeys([KEEP, *(x for _, each in damaged for x in each.labels)]))
    vocabulary = new_vocabulary(parser.vocabulary, counts, grammar.lexicon)
    made = Net(parser, vocabulary, labels, damage, Settings(dropout=0, word_dropout=0))
    made.faults.bias.data[0] = 4
    made.faults.weight.data *= 5
    return made, FaultModel(labels, vocabulary, made.rounded())


def letters(words):
    return [word.lower() for word in words if word not in ".,"]


def test_each_label_undoes_its_damage(damaged, grammar):
    proposer, kinds = Proposer(grammar), set()
    for known, each in damaged:
        labels = [(1.0, n, label) for n, label in enumerate(each.labels) if label != KEEP]
        if not labels:
            assert letters(each.words) == letters(known.words)
        elif len(labels) == 1 and labels[0][2].how != "unknown":
            _, token, label = labels[0]
            if label[:2] == ("noun-number", 2) or each.words[token] in ("John", "Mary"):
                continue  # names are left alone, and so is a possessive with no noun
            (proposal,) = proposer.proposals(each.words, labels)
            assert letters(proposal.applied(each.words)) == letters(known.words)
            kinds.add(proposal.kind)
    assert len(kinds) >= 11


def test_the_scorer_agrees_with_the_torch_net(net):
    made, model = net
    sentences = [SENTENCES[0], [], SENTENCES[1] * 60, SENTENCES[2]]
    for words, scores in zip(sentences, Scorer(model).run(sentences), strict=True):
        assert len(scores.faults) == len(words)
        if words:
            length = torch.tensor([len(words)])
            states = made(made._noisy_rows([Damaged(words, [], [])], len(words)), length)
            right = made.faults(made.for_dependencies(states, length))[0].softmax(1).detach()
            assert np.allclose(scores.faults, 1 - right[:, 0].numpy(), atol=0.05)
            for probability, token, label in scores.labels[:200]:
                assert abs(right[token, model.labels.index(label)] - probability) < 0.02


def test_a_file_with_a_wrong_shape_is_refused(net, tmp_path):
    model, path = net[1], tmp_path / "faults.safetensors"
    write_fault_model(path, attrs.evolve(model, labels=model.labels[:-1]))
    with pytest.raises(InputError, match="this fault scorer is damaged"):
        read_fault_model(path)


def learn(tmp_path, sentences):
    text, output = tmp_path / "text.txt", tmp_path / "faults.safetensors"
    text.write_text("\n\n".join(sentences))
    arguments = ["learn", "faults", str(text), "-o", str(output), "--epochs", "2"]
    return CliRunner().invoke(main, arguments), output


@pytest.mark.slow
def test_the_command_learns_agreement(tmp_path):
    nouns = ["boy", "girl", "dog", "cat", "teacher", "doctor", "bird", "horse", "friend", "pilot"]
    frames = ["The {} is near the {}.", "The {}s are near a {}.", "These {}s have seen the {}."]
    run, output = learn(tmp_path, [f.format(a, b) for a in nouns for b in nouns for f in frames])
    assert run.exit_code == 0, run.output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["faults.safetensors", "text.txt"]
    pair = [f"The dogs {verb} near a cat .".split() for verb in ("are", "is")]
    good, bad = Scorer(read_fault_model(output)).run(pair)
    assert bad.faults[2] > 3 * good.faults[2]


def test_too_little_text_is_refused(tmp_path):
    run, output = learn(tmp_path, ["The dog barks."])
    assert (run.exit_code, output.exists()) == (2, False)
    assert "too little text" in run.output
