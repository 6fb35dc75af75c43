"""Dependencies and lemmas, through every interface, from a model that learned CoNLL-U alone."""

import json
import pickle
import random
import tracemalloc

import conllu
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.matcher import DependencyMatcher
from spacy.tokens import DocBin
from spacy.training.converters import conllu_to_docs

import cdpc
from cdpc.text.conllu import read_conllu
from cdpc.tools.ecosystem import spacy_component  # noqa: F401
from cdpc.treebank.dependency_parser import DependencyParser
from cdpc.treebank.lemmas import learn_lemmas, lemma_of
from cdpc.trees.dependencies import Dependencies, compare, dependency_roles
from cdpc.trees.penn import read_tree
from tests.treebank.small_english import run, write

TEXT = "the old dogs didn't chase the cats."
FIELDS = "heads", "relations", "lemmas", "upos"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dependencies")
    treebank = write(folder / "train.conllu", 100, 0)
    result = run("learn", "net", treebank, "-o", folder / "model", "--units", 16, "--epochs", 4)
    assert "epoch 4: dev LAS 100.0, UAS 100.0, UPOS 100.0" in result.stdout
    return folder / "model"


@pytest.fixture(scope="module")
def parser(model):
    return cdpc.load(model)


def is_one_tree(heads):
    reached = [word for word, head in enumerate(heads) if head == -1][:1]
    for above in reached:
        reached += [word for word, head in enumerate(heads) if head == above]
    return sorted(reached) == list(range(len(heads)))


def test_a_result_has_them(parser):
    result = parser.parse(TEXT)
    assert result.heads == [2, 2, 5, 5, 5, -1, 7, 5, 5]
    assert " ".join(result.relations) == "det amod nsubj aux advmod root det obj punct"
    assert " ".join(result.lemmas) == "the old dog do not chase the cat ."
    assert " ".join(result.upos) == "DET ADJ NOUN AUX PART VERB DET NOUN PUNCT"
    assert (result.role_method, result.subjects, result.verbs) == ("dependencies", [2], [5])
    assert str(result.tree).startswith("(root (nsubj (DT the) (JJ old) (NNS dogs)) (VBD did)")
    assert [result.as_json()[name] for name in FIELDS] == [getattr(result, n) for n in FIELDS]
    assert pickle.loads(pickle.dumps(result)).as_json() == result.as_json()
    assert [parser.parse([]).as_json()[name] for name in FIELDS] == [None] * 4


def test_brackets_alone_do_not_pay_for_them(model, monkeypatch):
    monkeypatch.delattr(DependencyParser, "__init__")
    assert run("parse", "-m", model, "--format", "penn", "-t", TEXT).stdout.startswith("(root ")


def test_they_do_not_pay_for_brackets(model, monkeypatch):
    monkeypatch.delattr("cdpc.treebank.engine.Engine.brackets")
    assert "\tdogs\tdog\t" in run("parse", "-m", model, "--format", "conllu", "-t", TEXT).stdout


@given(st.lists(st.text(min_size=1).filter(lambda word: word.split() == [word]), min_size=1))
def test_any_tokens_get_one_tree(parser, tokens):
    result = parser.parse(tokens)
    assert is_one_tree(result.heads) and all(result.lemmas)
    assert [name == "root" for name in result.relations] == [h == -1 for h in result.heads]


def test_they_do_not_depend_on_the_batch(parser):
    rng = random.Random(0)
    sentences = [rng.choices(TEXT.split(), k=rng.randrange(30)) for _ in range(100)]
    alone = [parser.parse(tokens).dependencies for tokens in sentences]
    assert [result.dependencies for result in parser.pipe(sentences)] == alone


def test_memory_grows_no_faster_than_the_sentence(parser):
    def peak(words):
        tracemalloc.start()
        heads = parser.parse(["the", "dogs", "liked", "."] * (words // 4)).heads
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert is_one_tree(heads)
        return most

    peak(4)
    assert peak(2_000) < 4.2 * peak(500)


def test_other_tools_read_the_conllu(model):
    text = run("parse", "-m", model, "--format", "conllu", input=f"{TEXT}\n\nI cannot (5%).").stdout
    first, second = conllu.parse(text)
    assert (first.metadata, second.metadata) == ({"text": TEXT}, {"text": "I cannot (5%)."})
    assert (first[3]["id"], first[3]["form"]) == ((4, "-", 5), "didn't")
    assert [row["form"] for row in first if row["misc"]] == ["cats"]
    assert [row["form"] for row in second[:4]] == ["I", "cannot", "can", "not"]
    assert first.to_tree().token["lemma"] == "chase"
    (doc,) = conllu_to_docs(text, no_print=True)
    assert [token.head.i for token in doc[:9]] == [2, 2, 5, 5, 5, 5, 7, 5, 5]


@pytest.mark.parametrize("jobs", [1, 2])
def test_conllu_input_keeps_its_spacing_and_multiword_tokens(model, tmp_path, jobs):
    rows = [
        "1-2|zum|_",
        "1|zu|_",
        "2|dem|_",
        "2.1|x|_",
        "3|10 000|SpaceAfter=No",
        "4-9|!?|_",
        "4|!|_",
    ]
    lines = ["\t".join([n, form, *"_" * 7, misc]) for n, form, misc in (r.split("|") for r in rows)]
    (tmp_path / "in.conllu").write_text("\n".join(lines))
    text = run(
        "parse", "-m", model, "--format", "conllu", "-j", jobs, tmp_path / "in.conllu"
    ).stdout
    (found,) = conllu.parse(text)
    assert found.metadata["text"] == "zum 10 000!"
    assert [row["form"] for row in found] == ["zum", "zu", "dem", "10 000", "!"]


def test_they_are_scored(model, tmp_path):
    gold = write(tmp_path / "gold.conllu", 10, 1)
    words = sum(map(len, read_conllu(gold)))
    gold.write_text(gold.read_text().replace("\tobj", "\tiobj", 1).replace("\tdet", "\tdet:art"))
    options = "-m", model, "--format", "json", "--errors", gold
    report = json.loads(run("evaluate", "dependencies", *options).stdout)
    las = pytest.approx(100 - 100 / words, abs=0.01)
    right = dict.fromkeys(["uas", "upos", "lemmas"], 100)
    assert report["total"] == {"sentences": 10, "words": words, "las": las, **right}
    assert [", not iobj of" in miss["cause"] for miss in report["misses"]] == [True]


def test_the_measures_are_those_of_conll_2018():
    gold = Dependencies(
        [1, -1, 1], ["nmod:poss", "root", "punct"], ["A", "B", "C"], ["_", "b", "c"]
    )
    found = Dependencies([1, -1, 0], ["nmod", "dep", "punct"], ["A", "X", "C"], ["a", "B", "c"])
    assert {name: sum(marks) for name, marks in compare(gold, found).items()} == {
        "uas": 2, "las": 1, "upos": 2, "lemmas": 2
    }  # fmt: skip


def test_a_parser_without_them_says_so(tmp_path):
    gold = write(tmp_path / "gold.conllu", 1, 0)
    trees = write(tmp_path / "trees.mrg", 1, 0)
    run("learn", "net", trees, "-o", tmp_path / "model", "--units", 8, "--epochs", 1)
    for chosen in ("-gcore", f"-m{tmp_path / 'model'}"):
        answer = json.loads(run("parse", chosen, "--format", "json", "-t", "John left.").stdout)
        assert [answer[name] for name in FIELDS] == [None] * 4
        for command in (
            ["parse", "--format", "conllu", gold],
            ["evaluate", "dependencies", gold],
            ["roles", "--roles", "dependencies", "-t", "John left."],
        ):
            result = run(*command, chosen)
            assert (result.exit_code, result.stdout) == (2, "")
            assert "needs dependencies, and this parser has none" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tDT\t_", "\tDT", ":1: CoNLL-U has 10 tab-separated columns; found 9"),
        ("\t0\troot", "\t1\troot", "in sentence 1, the heads do not make one tree"),
        ("\t0\troot", "\t99\troot", "in sentence 1, a word's head is missing"),
        ("\tDET", "\tD T", "in sentence 1, a UPOS or a relation is empty, or holds a space"),
    ],
)
def test_broken_conllu_is_refused_before_training(tmp_path, old, new, message):
    path = write(tmp_path / "bad.conllu", 2, 0)
    path.write_text(path.read_text().replace(old, new, 1))
    result = run("learn", "net", "--dependencies", path, "-o", tmp_path / "model")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(str(path)) and message in result.stderr


def test_a_treebank_may_lack_lemmas_and_its_own_tags(tmp_path):
    rows = "1\tCani\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t(abbaiano)\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
    (tmp_path / "it.conllu").write_text(rows)
    run("learn", "net", tmp_path / "it.conllu", "-o", tmp_path / "model", "--units", 8)
    result = cdpc.load(tmp_path / "model").parse(["Cani", "(abbaiano)"])
    assert (result.tags, result.heads, result.lemmas) == (["NOUN", "VERB"], [1, -1], None)


def test_lemma_rules_reach_new_words_and_keep_exceptions():
    pairs = "dogs/dog Cats/cat Pens/pen cups/cup I/I i/I cities/city lilies/lily"
    pairs += " ponies/pony men/man series/series series/series"
    examples = [("NNS", *pair.split("/")) for pair in pairs.split()]
    rules = learn_lemmas([*examples, ("PROPN", "Bush", "Bush"), ("V", "'s", "be")])
    words = ["Hats", "flies", "men", "series", "s", "i", "omen"]
    expected = ["hat", "fly", "man", "series", "s", "I", "omen"]
    assert [lemma_of(rules, word, "NNS", "NOUN") for word in words] == expected
    assert lemma_of(rules, "Jones", "NNP", "PROPN") == "Jones"
    assert lemma_of(rules, "’s", "V", "AUX") == "be"


@pytest.mark.parametrize(
    ("arcs", "roles"),
    [
        ("Jo/3/nsubj Li/0/flat is/3/cop ill/-1/root", ([1], [2])),
        ("Cats/3/nsubj and/2/cc dogs/0/conj COME/-1/root and/5/cc GO/3/conj", ([0, 2], [3, 5])),
        ("I/1/nsubj RAN/-1/root but/4/cc he/4/nsubj SAT/1/conj", ([0, 3], [1, 4])),
        ("EAT/-1/root cake/0/obj", ([], [0])),
        ("the/1/det man/-1/root who/3/nsubj LEFT/1/acl:relcl", ([], [])),
    ],
)
def test_roles_from_dependencies(arcs, roles):
    forms, heads, relations = zip(*(arc.split("/") for arc in arcs.split()), strict=True)
    upos = ["VERB" if form[1:].isupper() else "X" for form in forms]
    found = Dependencies(list(map(int, heads)), relations, upos, None)
    assert dependency_roles(found, cdpc.Tree("X", forms)) == roles


def test_the_tree_supplies_a_role_that_the_dependencies_missed():
    found = Dependencies([1, -1], ["det", "root"], ["DET", "VERB"], None)
    assert dependency_roles(found, read_tree("(S (NP (DT These)) (VP (VBP work)))")) == ([0], [1])


@pytest.fixture
def nlp(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("cdpc", config={"grammar": str(model)})
    return nlp


def test_spacy_gets_them_as_its_own_attributes(nlp):
    doc = nlp(" the old fox-cubs  didn't chase the cats.\n\nthe dogs liked the birds.")
    assert [sentence.root.lemma_ for sentence in doc.sents] == ["chase", "like"]
    assert [sentence._.subject.lemma_ for sentence in doc.sents] == ["cub", "dog"]
    cubs = doc[5]
    assert (cubs.dep_, cubs.head.text, cubs.pos_, cubs.tag_) == ("nsubj", "chase", "NOUN", "NNS")
    assert [token.text for token in cubs.children] == ["the", "old", "fox", "-", " "]
    chunks = ["the old fox-cubs", "the cats", "the dogs", "the birds"]
    assert [chunk.text.strip() for chunk in doc.noun_chunks] == chunks
    (saved,) = DocBin(store_user_data=True, docs=[doc]).get_docs(nlp.vocab)
    assert [chunk.text.strip() for chunk in saved.noun_chunks] == chunks
    assert ">nsubj<" in spacy.displacy.render(doc, jupyter=False)
    matcher = DependencyMatcher(nlp.vocab)
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"LEMMA": "like"}}
    thing = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "it", "RIGHT_ATTRS": {"DEP": "obj"}}
    matcher.add("liking", [[verb, thing]])
    assert [doc[found[1]].text for _, found in matcher(doc)] == ["birds"]
    assert [len(list(doc.sents)) for doc in nlp.pipe(["", " \n", "dogs"])] == [0, 1, 1]


def test_spacy_keeps_what_an_earlier_component_set(nlp):
    given = {"heads": [1, 1, 1], "deps": ["nsubj", "ROOT", "dobj"], "pos": ["NOUN", "VERB", "NOUN"]}
    doc = nlp(spacy.tokens.Doc(nlp.vocab, ["dogs", "liked", "cats"], **given))
    assert [token.dep_ for token in doc] == given["deps"]
    assert [chunk.text for chunk in doc.noun_chunks] == ["dogs", "cats"]
    assert doc[2].lemma_
