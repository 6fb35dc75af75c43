"""The component in blank pipelines. The test of its entry point is with those of the wheel."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

import cdpc
from cdpc.tools.ecosystem import spacy_component

TEXT = "John should have left.\n\nThe  dog bark."


def pipeline(*before, **config):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("cdpc", config={"grammar": "core", **config})
    return nlp


def summary(doc):
    return [
        (s._.tree, s._.subject.text, s._.verb.text, [s[p.token].text for p in s._.problems])
        for s in doc.sents
    ]


@pytest.fixture(scope="module")
def expected():
    first, second = cdpc.load("core").pipe(TEXT.split("\n\n"))
    blamed = [second.tokens[problem.token] for problem in second.problems]
    assert blamed
    return [(first.tree, "John", "left", []), (second.tree, "dog", "bark", blamed)]


@pytest.mark.parametrize("before", [[], ["sentencizer"]])
def test_each_sentence_is_annotated(before, expected):
    doc = pipeline(*before)(TEXT)
    assert summary(doc) == expected
    assert [sentence._.grammatical for sentence in doc.sents] == [True, False]
    assert doc[1:3]._.tree is None


def test_annotations_survive_processes_saving_and_joining(expected, tmp_path):
    pipeline().to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    docs = list(nlp.pipe([TEXT, TEXT], n_process=2, batch_size=1))
    saved = DocBin(docs=docs, store_user_data=True).to_bytes()
    docs = list(DocBin().from_bytes(saved).get_docs(nlp.vocab))
    assert summary(Doc.from_docs(docs)) == expected * 2


def test_docs_without_words_or_without_a_parse():
    nlp = pipeline(decider="rules")
    for text in "", " \n ", "left left":
        assert not any(sentence._.tree or sentence._.verb for sentence in nlp(text).sents)


def test_another_components_attribute_is_left_alone():
    Span.set_extension("other_verb", default="theirs")
    with pytest.raises(cdpc.CdpcError, match="prefix"):
        spacy_component.add_extensions("other_")
    (sentence,) = pipeline(prefix="cdpc_")("John left.").sents
    assert (sentence._.cdpc_verb.text, sentence._.other_verb) == ("left", "theirs")


def test_a_word_that_spacy_cuts_is_parsed_whole_and_mapped_back():
    first, second = pipeline(grammar="english")("They re-elected him. \u200bCo-owners left.").sents
    assert str(first._.tree) == (
        "(S (NP-SBJ (PRP They)) (VP (VBD re) (VBD -) (VBD elected) (NP (PRP him))) (. .))"
    )
    assert (first._.grammatical, first._.verb.text) == (True, "elected")
    assert (second._.subject.text, second._.verb.text) == ("owners", "left")


def test_a_listed_word_is_parsed_whole(tmp_path):
    (tmp_path / "g.cfg").write_text("S -> 'gonna' V\nV -> 'tbsp.' 'it'")
    (sentence,) = pipeline(grammar=str(tmp_path / "g.cfg"))("gonna tbsp. it").sents
    assert str(sentence._.tree) == "(S gon na (V tbsp . it))"


@pytest.mark.parametrize(("fallback", "source"), [(True, "model"), (False, "repair")])
def test_the_fallback_gives_a_third_answer_and_dependencies(fallback, source):
    nlp = spacy.blank("en")
    nlp.add_pipe("cdpc", config={"fallback": fallback})
    doc = nlp("The boys  is leaving. The more, the merrier -- or so (we hear).")
    faulty, uncovered = doc.sents
    problem = faulty._.problems[0]
    assert (faulty[problem.token : problem.end].text, problem.replacement) == ("is", "are")
    assert uncovered._.source == source and doc.has_annotation("DEP") == fallback


def test_meanings_with_lists_and_words_that_patterns_cut(home, cdpc):
    home('pattern both { room ~ "s" "and" room => [room] }')
    cdpc("compile", "home.cdpg")
    nlp = pipeline(grammar="home.cdpg", decider="skip", lists={"room": ["hall", "den"]})
    doc = Doc(nlp.vocab).from_bytes(nlp("Halls and den. Halls um and den.").to_bytes())
    sure, repaired = doc.sents
    assert (sure._.meaning, sure._.repaired_meaning) == (["hall", "den"], None)
    assert [word for word, _ in sure._.tree.tagged_words()] == ["Halls", "and", "den", "."]
    assert (repaired._.meaning, repaired._.repaired_meaning) == (None, ["hall", "den"])
    assert [repaired[p.token : p.end].text for p in repaired._.problems] == ["um"]
