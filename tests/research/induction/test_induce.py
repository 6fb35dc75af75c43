import json
import random
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.earley.reading import read_grammar
from cdpc.evaluation.spans import scored_spans
from cdpc.files import with_checksum
from cdpc.research.induction.corpus import batches, read_corpus
from cdpc.research.induction.cues import find_cues, guess_branching
from cdpc.research.induction.features import learn_features
from cdpc.research.induction.simplest.classes import classify
from cdpc.trees.tree import escape
from tests.research.induction.known_grammars import WORDS, sample

training = pytest.importorskip("cdpc.research.induction.training", exc_type=ModuleNotFoundError)

QUICK = "induce text -o g.pcfg --phrases 4 --tags 8 --no-simplify"
ODD_WORDS = ["it's", 'a"b', "a'\"b", "a\\", "\\'a", "#", "a|b", "[1]", "f(x)", "->", "a\1b", "Ünï"]


def run(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def sentences(name="head-first", size=60):
    return [tree.words() for tree in sample(name, size, 0)]


def write(lines, path="text"):
    Path(path).write_text("".join(" ".join(line) + "\n" for line in lines), encoding="utf-8")


@pytest.fixture(autouse=True)
def short_epochs_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "_LEAST_STEPS", 12)
    write(sentences())


@pytest.fixture
def interrupt(monkeypatch):
    """Runs a command, with Ctrl-C in the middle of one epoch."""

    def run_until(line, epoch):
        step, calls = training.Learner.step, iter(range(10**6))

        def step_or_stop(*arguments):
            if next(calls) == 12 * (epoch - 1) + 5:
                raise KeyboardInterrupt
            step(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(training.Learner, "step", step_or_stop)
            patch.setattr(training, "_MOST_STEPS", 12)
            assert run(line).exit_code == 130

    return run_until


@pytest.mark.slow
def test_the_brackets_of_a_known_grammar_are_recovered():
    write(sentences("centre-embedded", 400))
    write([[str(tree)] for tree in sample("centre-embedded", 100, 1)], "gold.mrg")
    assert run("induce text -o g.pcfg --epochs 1 --starts 1").exit_code == 0
    total = json.loads(run("evaluate spans -g g.pcfg gold.mrg --format json").stdout)["total"]
    assert total["f1"] > 95
    assert max(total["right_branching"], total["left_branching"]) < 50


@pytest.mark.parametrize("switch", ["--features", "--no-features"])
def test_the_network_learns_word_order(switch):
    write(sentences("centre-embedded", 200))
    lines = run(f"{QUICK} {switch} --epochs 10 --starts 1").stdout.splitlines()
    bits = [float(line.split(": ")[1].split()[0]) for line in lines[1:-1]]
    counts = read_corpus(sentences("centre-embedded", 200)).frequencies[:-1]
    assert bits[-1] == min(bits) < -(counts / counts.sum()) @ np.log2(counts / counts.sum()) - 0.25


def test_the_grammar_is_the_best_epoch_s_and_a_stalled_start_ends(monkeypatch):
    def grammar_given(*scores):
        scripted = iter(scores)
        monkeypatch.setattr(training.Model, "bits_a_word", lambda *_: next(scripted))
        output = run(f"{QUICK} --epochs 9 --starts 1").stdout
        assert output.count("\nstart 1") == len(scores)
        return Path("g.pcfg").read_text()

    assert grammar_given(1, 2, 2, 2) == grammar_given(1, 3, 2, 4) != grammar_given(2, 1, 2, 2, 2)


@pytest.mark.parametrize("epoch", [2, 3, 4])
def test_a_resumed_run_ends_as_an_unbroken_one(interrupt, monkeypatch, epoch):
    monkeypatch.setattr(training, "_MOST_STEPS", 12)
    line = f"{QUICK} --epochs 2 --starts 2"
    unbroken = run(line).stdout.splitlines()
    grammar = Path("g.pcfg").read_text()
    Path("g.pcfg").write_text(old := with_checksum("old"))
    interrupt(line, epoch)
    assert Path("g.pcfg").read_text() == old
    resumed = run(line).stdout.splitlines()
    assert resumed[1:] == [f"resuming after {unbroken[epoch - 1]}", *unbroken[epoch:]]
    assert Path("g.pcfg").read_text() == grammar
    assert not Path("g.pcfg.checkpoint").exists()


def test_another_run_s_checkpoint_is_refused_and_kept(interrupt):
    line = f"{QUICK} --epochs 2 --starts 1"
    interrupt(line, 2)
    saved = Path("g.pcfg.checkpoint").read_bytes()
    assert "another --seed" in run(f"{line} --seed 1").stderr
    write(sentences(size=61))
    assert "other text" in run(line).stderr
    assert Path("g.pcfg.checkpoint").read_bytes() == saved
    Path("g.pcfg.checkpoint").write_bytes(saved[:-9])
    assert "damaged" in run(line).stderr
    result = run(f"{line} --start-over")
    assert (result.exit_code, "resuming" in result.stdout) == (0, False)


def test_every_sentence_has_a_tree_and_odd_words_stay_text():
    write([*sentences(), *[["the", word, ",", "ran", "。"] for word in ODD_WORDS * 2]])
    run(f"{QUICK} --input tokens --epochs 1 --starts 1")
    terminals = {rule.word.text for rule in read_grammar(Path("g.pcfg")).rules if rule.word}
    assert set(map(escape, ODD_WORDS)) - terminals == {"a'\"b", "a\1b"}
    parser = cdpc.load("g.pcfg")
    tokens = [*ODD_WORDS, *WORDS["N"].split(), "the", "ZEBRA", "猫", "42", "(", "«", ",", "?!"]
    chance = random.Random(0)
    for line in [[token] for token in tokens] + [chance.choices(tokens, k=n) for n in range(2, 60)]:
        assert parser.parse(line).tree.words() == list(map(escape, line))
    lower, upper = parser.parse("the dog ran"), parser.parse("The DOG ran")
    assert lower.log2_probability == upper.log2_probability


def test_punctuation_that_the_text_lacked_moves_no_bracket():
    run(f"{QUICK} --epochs 2 --starts 1")
    parser = cdpc.load("g.pcfg")
    for words in sentences(size=10):
        plain, marked = (
            parser.parse(words),
            parser.parse(["“", words[0], ",", *words[1:], "!", "”"]),
        )
        assert scored_spans(plain.tree) == scored_spans(marked.tree)


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        ("", "g.pcfg", "too little text: found 0"),
        ("The dog ran. So did I.", "g.pcfg", "too little text: found 2"),
        ("? ! " * 99, "g.pcfg", "too little text: found 0"),
        ("我不太喜欢这只猫，他也是。\n" * 99, "g.pcfg", "no spaces between its words"),
        ("It ran. " * 99, "g.txt", "must end in .pcfg"),
        ("It ran. " * 99, "text/g.pcfg", "cannot write"),
    ],
)
def test_bad_input_is_refused_before_training(text, output, message):
    Path("text").write_text(text, encoding="utf-8")
    result = run(f"induce text -o {output}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_without_torch_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    for module in "induction.driver", "determinism":
        monkeypatch.delitem(sys.modules, f"cdpc.research.{module}", raising=False)
    result = run(QUICK)
    assert (result.exit_code, "extra `torch`" in result.stderr) == (2, True)


def test_the_side_is_read_from_the_text():
    lines = sentences(size=300)
    assert guess_branching(read_corpus(lines)) == "right"
    assert guess_branching(read_corpus(line[::-1] for line in lines)) == "left"


def test_only_phrases_that_cross_punctuation_pay_for_it():
    corpus = read_corpus([["a", "b", ",", "c", "d"]] * 30)
    bonus = find_cues(corpus, "none").bonus(batches(corpus.lines, 1)[0])[0]
    costly = {(i, j) for i in range(3) for j in range(i + 2, 5) if bonus[i, j - i] < 0}
    assert costly == {(0, 3), (1, 3), (1, 4)}


def test_features_and_classes_group_the_words_of_a_tag():
    corpus = read_corpus(sentences(size=1000))
    tag_of = {word: tag for tag, words in WORDS.items() for word in words.split()}
    tags = [tag_of[word] for word in corpus.terminals[:-1]]
    classes = classify(corpus.lines, len(corpus.terminals))[:-1]
    assert len(set(zip(tags, classes, strict=True))) == len(set(tags)) == len(set(classes))
    features = learn_features(corpus, np.random.default_rng(0))[:-1]
    nearest = np.linalg.norm(features[:, None] - features, axis=-1).argsort()[:, 1]
    assert np.mean(np.array(tags)[nearest] == tags) > 0.8
