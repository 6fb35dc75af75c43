"""`cdpc learn net --teacher`, from end to end, with a tiny encoder."""

import itertools
import re
import string

import numpy as np
import pytest
import torch
import transformers

import cdpc
from cdpc.cli import progress
from cdpc.treebank.training import fitting, teaching
from cdpc.treebank.training.sources import Sources, read_corpus
from cdpc.treebank.training.student import Student
from cdpc.treebank.training.teacher import Teacher, best_spans
from tests.treebank.small_english import NOUNS, VERBS, run, write

WINDOW = 40


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teaching")
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "the",
        "old",
        ".",
        *NOUNS,
        *VERBS,
        *letters,
    ]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": WINDOW}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=1, **sizes
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder / "encoder")
    (folder / "encoder" / "vocab.txt").write_text("\n".join(pieces))
    write(folder / "trees.mrg", 20, 0), write(folder / "arcs.conllu", 20, 1)
    write(folder / "text.tokens", 150, 2)
    (folder / "long.txt").write_text("the dogs " * WINDOW + "\n\nthe \u200b zebras liked the cats.")
    return folder


def teach(folder, name, *options, work="work"):
    given = folder / "trees.mrg", folder / "arcs.conllu", "--teacher", folder / "encoder"
    text = "--text", folder / "text.tokens", folder / "long.txt"
    sizes = "--units", 16, "--epochs", 3, "--teacher-epochs", 3, "--work", folder / work
    return run("learn", "net", *given, *text, *sizes, "-o", folder / name, *options)


@pytest.fixture(scope="module")
def taught(folder):
    return teach(folder, "first")


def test_the_student_learns_brackets_and_dependencies(folder, taught):
    for stage in ("teacher, epoch 3", "epoch 3"):
        (figures,) = re.findall(rf"^{stage}: dev F1 (\S+), tags .* LAS (\S+),", taught.stdout, re.M)
        assert min(map(float, figures)) > 80
    assert f"over 120 words or {WINDOW - 2} word pieces: 1\n" in taught.stdout
    result = cdpc.load(folder / "first").parse("the cats liked the dogs.")
    assert str(result.tree).startswith("(S (NP (DT the) (NNS cats)) (VP (VBD liked) (NP")
    assert result.heads == [1, 2, -1, 4, 2, 2]


def test_a_second_student_needs_no_second_teacher(folder, taught, monkeypatch):
    monkeypatch.setattr(Teacher, "loss", None)
    monkeypatch.setattr(
        teaching, "write_atomically", lambda path, _: "labels" not in path.name or 1 / 0
    )
    result = teach(folder, "second", "--seed", 1, "--epochs", 1, "--text-words", 1)
    assert result.exit_code == 0 and " 1 words" not in result.stdout
    assert int(result.stdout.split("labelled ")[1].split()[0]) < 12


def test_labels_in_8_bits_are_kept_apart(folder, taught):
    assert teach(folder, "quick", "--int8", "--epochs", 1, "--text-words", 1).exit_code == 0
    assert {file.name.split("-")[1] for file in folder.glob("work/*/labels*")} == {"int8", "float"}


def test_a_run_that_is_stopped_in_each_stage_gives_the_same_model(folder, taught, monkeypatch):
    def stop(owner, name, at):
        original, calls = getattr(owner, name), itertools.count(1)

        def stopping(*arguments):
            if next(calls) == at:
                raise KeyboardInterrupt
            return original(*arguments)

        monkeypatch.setattr(owner, name, stopping)
        return calls

    seconds = itertools.count(step=fitting._SECONDS_A_CHECKPOINT / 10)
    monkeypatch.setattr(fitting, "monotonic", lambda: next(seconds))
    (folder / "resumed").write_bytes(b"")
    steps = stop(Teacher, "loss", 30)
    stop(teaching, "_label", 1), stop(Student, "loss", 30)
    for _ in range(3):
        assert teach(folder, "resumed", work="other").exit_code == 130
        assert (folder / "resumed").read_bytes() == b""
    assert teach(folder, "resumed", work="other").exit_code == 0
    assert (folder / "resumed").read_bytes() == (folder / "first").read_bytes()
    assert next(steps) < 3 * 38 + 15


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--teacher", "{}/nowhere"], "cannot load the teacher '{}/nowhere'"),
        (["--teacher", "{}"], "cannot load the teacher '{}'"),
        (["--text", "{}/missing.txt"], "{}/missing.txt: "),
        (["--work", "{}/long.txt/work"], "cannot write"),
    ],
)
def test_bad_input_is_refused_before_the_work(folder, options, message, monkeypatch):
    monkeypatch.setattr(Teacher, "loss", None)
    result = teach(folder, "never", *(option.format(folder) for option in options))
    assert result.exit_code == 2 and message.format(folder) in result.stderr
    assert not (folder / "never").exists()


def test_text_needs_a_teacher(folder):
    result = run("learn", "net", folder / "trees.mrg", "--text", folder / "long.txt", "-o", "never")
    assert result.exit_code == 2 and "need --teacher" in result.stderr


def test_held_out_sentences_stay_out_of_the_text(tmp_path):
    words = "We did n't see the well-known one of them there today".split()  # noqa: SIM905
    (tmp_path / "dev.mrg").write_text(f"(S {' '.join(f'(W {word})' for word in words)})")
    copies = "we didn't see the well - known one of them there today!", f"So {' '.join(words)} ."
    (tmp_path / "text").write_text("\n\n".join([*copies, "We see them.", "We see them."]))
    trees, dev = write(tmp_path / "trees.mrg", 2, 0), tmp_path / "dev.mrg"
    corpus = read_corpus(Sources([trees], [dev], text=[tmp_path / "text"]))
    assert corpus.text == [["We", "see", "them", "."]]


def test_a_log_gets_the_progress_and_the_time_left(monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", iter([0, 1, 30, 31]).__next__)
    with progress.progress_bars("model", logs=True) as start:
        advance = start("teacher", 8)
        advance(1), advance(1), advance(1)
    assert capsys.readouterr().err == "teacher: 25%, 0:01:30 left\n"


def test_the_chart_finds_the_best_of_all_trees():
    def best(gains, start, end):
        halves = (best(gains, start, m) + best(gains, m, end) for m in range(start + 1, end))
        return max(gains[start, end], 0) + max(halves, default=0)

    rng = np.random.default_rng(0)
    for length in [1, 2, 3, 6] * 5:
        gains = rng.standard_normal((8, 8), np.float32)
        gains[0, length] = 1
        spans = best_spans(gains, length)
        assert sum(gains[span] for span in spans) == pytest.approx(best(gains, 0, length))
        assert not any(a < c < b < d for a, b in spans for c, d in spans)
