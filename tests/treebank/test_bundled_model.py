"""The bundled treebank model."""

import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import cdpc
from cdpc.cli import main
from cdpc.evaluation.brackets import evaluate_parser, read_gold
from cdpc.evaluation.dependencies import evaluate_dependencies
from cdpc.evaluation.roles import evaluate_roles, read_role_items
from cdpc.language.locations import BUNDLED_MODELS
from cdpc.treebank.kernel import embedding
from cdpc.trees.penn import read_tree, read_treebank
from cdpc.trees.scoring import Totals, score
from cdpc.trees.tree import escape

TEXT = "the old man can fish and she said that ( it ) was n't in 1984 , well-known Zürich ? ."


@pytest.fixture(scope="module")
def parser():
    return cdpc.load("treebank")


def test_a_plain_sentence(parser):
    result = parser.parse("John should have scheduled the meeting.")
    assert str(result.tree) == (
        "(S (NP (NNP John)) (VP (MD should) (VP (VB have) (VP (VBN scheduled)"
        " (NP (DT the) (NN meeting))))) (. .))"
    )
    assert (result.subjects, result.verbs) == ([0], [3])
    assert (result.heads, result.lemmas[3]) == ([3, 3, 3, -1, 5, 3, 3], "schedule")
    assert result.grammatical is result.problems is None
    assert result.strength == pytest.approx(fmean(result.word_strengths), abs=1e-3)


def test_it_is_small_and_carries_its_credits(parser):
    folder = BUNDLED_MODELS["treebank"].parent
    assert sum(file.stat().st_size for file in folder.iterdir()) <= 15_000_000
    assert parser.notice == (folder / "NOTICE").read_text()


@given(st.lists(st.text(min_size=1).filter(lambda word: word.split() == [word]), min_size=1))
def test_any_tokens_get_a_tree_with_every_word(parser, tokens):
    result = parser.parse(tokens)
    assert read_tree(str(result.tree)).words() == list(map(escape, tokens))
    assert all(0 <= strength <= 1 for strength in result.word_strengths)
    assert set(result.subjects + result.verbs) <= set(range(len(tokens)))


@pytest.mark.parametrize("unit", [["the", "end", "of"], ["("], ["x" * 50, "and"]])
def test_a_very_long_sentence(parser, unit):
    tokens = unit * (6_000 // len(unit))
    result = parser.parse(tokens)
    assert result.tree.words() == list(map(escape, tokens))
    assert len(result.as_json()["word_strengths"]) == len(tokens)


def test_pins_are_kept_and_guide_the_tree(parser):
    verb, modal = (parser.parse(["We", ("can", tag), "fish", "."]) for tag in ("VBP", "MD"))
    assert "(VP (VBP can) (NP " in str(verb.tree)
    assert "(VP (MD can) (VP (VB fish)))" in str(modal.tree)
    assert parser.parse([("the", "VBZ"), ("the", "UH"), "cat"]).tags[:2] == ["VBZ", "UH"]
    with pytest.raises(cdpc.CdpcError, match="not one of the parser's tags"):
        parser.parse([("dog", "NOUN")])


def test_results_do_not_depend_on_the_batch_or_the_thread(parser):
    rng = random.Random(0)
    sentences = [rng.choices(TEXT.split(), k=rng.randrange(30)) for _ in range(300)]
    together = [result.as_json() for result in parser.pipe(sentences)]
    with ThreadPoolExecutor(2) as pool:
        assert [result.as_json() for result in pool.map(parser.parse, sentences)] == together


def test_results_do_not_depend_on_the_words_remembered(parser, monkeypatch):
    rng = random.Random(1)
    words = [*TEXT.split(), ("can", "VBP"), ("can", "MD")]
    sentences = [rng.choices(words, k=rng.randrange(9)) for _ in range(60)]
    expected = [result.as_json() for result in parser.pipe(sentences)]
    monkeypatch.setattr(embedding, "MOST_REMEMBERED", 3)
    forgetful = cdpc.load("treebank")
    assert [result.as_json() for result in forgetful.pipe(sentences, 2)] == expected


def test_a_pickled_parser_answers_alike(parser):
    assert pickle.loads(pickle.dumps(parser)).parse(TEXT).as_json() == parser.parse(TEXT).as_json()


def test_blank_lines_are_answered():
    arguments = ["parse", "-m", "treebank", "--input", "tagged", "--format", "json"]
    output = CliRunner().invoke(main, arguments, "We can/VBP fish .\n\nGo !\n").stdout
    first, blank, last = map(json.loads, output.splitlines())
    assert first["tags"][1] == "VBP"
    assert blank["tree"] is blank["strength"] is None
    assert (last["subjects"], last["verbs"]) == ([], [0])


def test_brackets_on_other_domains(parser, data):
    report = evaluate_parser(parser, read_gold([data / "treebanks" / "mctb"]))
    assert fmean(figures["f1_all"] for figures in report.groups.values()) >= 80.8


def test_dependencies_on_held_out_text(parser, data):
    found = evaluate_dependencies(parser, [data / "ud" / "en_ewt-ud-dev.conllu"]).total
    least = {"las": 87.5, "uas": 90, "upos": 96, "lemmas": 97}
    assert {name: min(found[name], least[name]) for name in least} == least


def test_strength_is_a_confidence(parser, data):
    trees = list(read_treebank(data / "treebanks" / "mctb" / "forum.mrg"))
    pairs = zip(parser.pipe(tree.words() for tree in trees), trees, strict=True)
    halves = Totals(), Totals()
    for rank, (result, tree) in enumerate(sorted(pairs, key=lambda pair: pair[0].strength)):
        halves[2 * rank // len(trees)].add(score(tree, result.tree))
    assert halves[1].f1 > halves[0].f1 + 5


def test_the_default_role_method_is_the_better_one(parser, data):
    items = list(read_role_items(data / "ud" / "en_ewt-ud-dev.conllu"))
    default, heads = (evaluate_roles(parser, items, way).total["both"] for way in (None, "heads"))
    assert default >= max(heads, 93.5)
