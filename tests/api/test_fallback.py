"""The three answers. Faults are given to the parser here, so no test rests on the checker."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import cdpc
from cdpc import Problem
from cdpc.cli import main
from cdpc.compiler.driver import compile_text
from cdpc.language.diagnostics import GrammarError
from cdpc.language.locations import BUNDLE, BUNDLED_MODELS

GOOD, FAULTY = "John has scheduled the meeting.", "The boys is leaving."
UNCOVERED = "The more, the merrier, or so they say (and who are we to argue?) -- right?"


class GivenFaults:
    def __init__(self, faults):
        self.faults = faults

    def problems(self, sentences):
        found = [Problem(token, None, "", end, "given", text) for token, end, text in self.faults]
        return [found for _ in sentences]


def parser_finding(*faults):
    parser = cdpc.load()
    parser.checker = GivenFaults(faults)
    return parser


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_three_answers_and_every_field_in_each():
    results = list(cdpc.load().pipe([GOOD, FAULTY, UNCOVERED]))
    answers = [(result.grammatical, result.source, len(result.problems)) for result in results]
    assert answers == [(True, "rules", 0), (False, "repair", 1), (None, "model", 0)]
    for result in results:
        for field in ("tags", "heads", "relations", "lemmas", "upos", "word_strengths"):
            assert len(getattr(result, field)) == len(result.tokens)
        assert pickle.loads(pickle.dumps(result)).as_json() == result.as_json()
    assert results[0].lemmas == ["John", "have", "schedule", "the", "meeting", "."]
    assert (results[1].subjects, results[1].verbs) == ([1], [3])
    assert results[2].tree == cdpc.load("treebank").parse(UNCOVERED).tree


def test_a_batch_gives_what_single_sentences_do():
    parser, texts = cdpc.load(), [UNCOVERED, "", FAULTY, GOOD, "Did the alarm ring?", FAULTY]
    assert [r.as_json() for r in parser.pipe(texts)] == [parser.parse(t).as_json() for t in texts]


@pytest.mark.parametrize("options", [{"fallback": False}, {"decider": "skip"}])
def test_without_the_fallback_there_is_no_third_answer(options):
    result = cdpc.load(**options).parse(UNCOVERED)
    assert (result.grammatical, result.source, result.heads) == (False, "repair", None)


def test_a_sentence_that_the_rules_accept_may_have_a_fault():
    result = parser_finding((2, 3, "an")).parse("I ate a apple.")
    assert (result.grammatical, result.source) == (False, "rules")


@pytest.mark.parametrize(
    ("text", "faults", "part"),
    [
        (FAULTY, [(2, 3, "are")], "(NNS boys)) (VP (VBZ is) (VP (VBG leaving)))"),
        ("John saw the the dog.", [(3, 4, "")], "(NP (DT the) (X (DT the)) (NN dog))"),
        ("John wants leave.", [(2, 2, "to")], "(VP (VP (VB leave)))"),
        ("John have should left.", [(1, 3, "should have")], "(VP (VB have) (VP (MD should)"),
        ("Its raining.", [(0, 1, "It's")], "Its)) (VP (VP (VBG raining)))"),
        ("He wagged it's tail.", [(2, 4, "its")], "(NP (PRP it) (X ("),
        ("Him see the the dog.", [(0, 1, "He"), (1, 2, "sees"), (3, 4, "")], "(PRP Him)) (VP (VB"),
        ("John left . the", [(3, 4, "")], "(. .) (X (DT the)))"),
    ],
)
def test_the_corrected_tree_has_the_given_words(text, faults, part):
    result = parser_finding(*faults).parse(text)
    assert result.source == "repair" and result.tree.words() == result.tokens
    assert part in str(result.tree)


def test_a_fault_in_a_sentence_beyond_the_rules():
    text = UNCOVERED.replace("say", "says")
    sure, unsure = (parser_finding((9, 10, word)).parse(text) for word in ("say", None))
    assert (sure.source, unsure.source) == ("repair", "model")
    assert sure.grammatical is unsure.grammatical is False
    assert "says" in sure.tree.words() and len(sure.tags) == len(sure.tokens)


def test_without_a_sure_correction_the_net_repairs():
    result = parser_finding((2, 3, None)).parse(FAULTY)
    assert result.tree == cdpc.load(fallback=False).parse(FAULTY).tree


def test_only_what_is_read_is_worked_out(monkeypatch):
    parser, deciders = parser_finding(), []
    run_engine = parser.engine.run
    monkeypatch.setattr(parser.engine, "run", lambda s, d: deciders.append(d) or run_engine(s, d))
    assert parser.parse(UNCOVERED).strength and deciders == ["rules"]
    parser.checker = parser.model.engine.run = None
    assert parser.parse(GOOD).subjects == [0]


@pytest.mark.parametrize(
    "text", ["Did the alarm ring?", "Does the size matter?", "Would this key fit?"]
)
def test_a_question_whose_verb_can_be_a_noun(text):
    result = cdpc.load().parse(text)
    assert (result.subjects, result.verbs, result.heads[3]) == ([2], [3], -1)


def test_pins_hold_whatever_builds_the_tree():
    parser = cdpc.load()
    for tag in parser.model.tags & parser.tags:
        assert parser.parse(["They", "can", ("fish", tag), "the", "the"]).tags[2] == tag


def test_the_command():
    drawn = run("parse", "-t", UNCOVERED)
    assert drawn.exit_code == 0 and "no fault found" in drawn.stdout and "^" not in drawn.stdout
    assert "not grammatical" in run("parse", "--no-fallback", "-t", UNCOVERED).stdout
    assert "2\tboys\tboy\tNOUN\tNNS" in run("parse", "--format=conllu", "-t", FAULTY).stdout
    assert run("parse", "--format=conllu", "--no-fallback", "-t", GOOD).exit_code == 2
    assert run("parse", "--format=steps", "-t", UNCOVERED).exit_code == 0


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Compiles a grammar that has the rules of `core`, so its net serves."""
    monkeypatch.chdir(tmp_path)
    Path("grammars/parts").mkdir(parents=True)
    shutil.copytree(BUNDLE / "generated" / "core", "generated/mine")

    def compiled(text):
        Path("grammars/mine.cdpg").write_text(f'import "core"\n{text}')
        assert run("compile", "--force").exit_code == 0

    return compiled


def test_a_model_is_found_from_the_file_that_names_it(project, monkeypatch):
    Path("grammars/parts/model.cdpg").write_text('fallback "own.model"')
    project('import "parts/model"')
    missing = run("parse", "-t", "So what?")
    assert missing.exit_code == 2 and "parts/own.model" in missing.stderr
    assert run("parse", "--no-fallback", "-t", "So what?").exit_code == 0
    Path("grammars/parts/own.model").symlink_to(BUNDLED_MODELS["treebank"])
    monkeypatch.chdir("grammars/parts")
    assert json.loads(run("parse", "--format=json", "-t", "So what?").stdout)["source"] == "model"


def test_a_file_overrides_the_fallback_of_its_imports(project):
    Path("base.cdpg").write_text('import "core"\nfallback "treebank"')
    assert compile_text('import "base"').fallback == "treebank"
    assert compile_text('import "base"\nfallback "./treebank"').fallback == "./treebank"
    assert compile_text('import "base"\nfallback none').fallback is None
    with pytest.raises(GrammarError, match="names no model"):
        compile_text('import "base"\nfallback treebank')


def test_the_rules_sentences_have_the_nets_strengths_without_its_run():
    texts = [UNCOVERED, GOOD, "", FAULTY, "Did the alarm ring?", UNCOVERED]
    pairs = zip(cdpc.load().pipe(texts), cdpc.load(fallback=False).pipe(texts), strict=True)
    found = [[(r.strength, r.word_strengths) for r in pair] for pair in pairs]
    assert [own == by_net for own, by_net in found] == [False, True, True, True, True, False]
