"""The word table's builder, on a small WordNet and corpus written here."""

import sys

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.errors import InputError
from cdpc.text.conllu import Word
from cdpc.trees.penn import read_tree
from cdpc.wordtable import sources as sources_module
from cdpc.wordtable.classes import read_classes
from cdpc.wordtable.complements import dependency_uses, tree_uses
from cdpc.wordtable.readings import build_entries
from cdpc.wordtable.sources import read_sources
from cdpc.wordtable.spelling import with_ed, with_ing, with_s
from cdpc.wordtable.wordnet import read_wordnet

# File, lemma, lexicographer file, frames, gloss.
SYNSETS = [
    ("noun", "block", 6, [], "a solid piece"),
    ("noun", "water", 27, [], "a liquid"),
    ("noun", "aunt", 18, [], "the sister of a parent"),
    ("verb", "block", 35, [8], "obstruct"),
    ("verb", "wear", 29, [8], "be dressed in"),
    ("verb", "sleep", 29, [2], "be asleep"),
    ("adj", "asleep(p)", 0, [], "not awake"),
    ("adv", "softly", 2, [], "with little noise"),
]
INFLECTIONS = {
    ("block", "noun"): {"NNS": ("blocks",)},
    ("block", "verb"): {"VBD": ("blocked",)},
    ("water", "noun"): {"NNS": ("waters", "water")},
    ("wear", "verb"): {"VBD": ("wore",), "VBN": ("worn",)},
    ("sleep", "verb"): {"VBD": ("slept",)},
}
TREE = "( (S (NP-SBJ (DT A) (NN block)) (VP (VBD slept)) (. .)))\n"


def inflections(lemma, word_class):
    return INFLECTIONS.get((lemma, word_class), {})


@pytest.fixture
def folder(tmp_path):
    counts = ""
    for offset, (suffix, word, topic, frames, gloss) in enumerate(SYNSETS):
        lemma = word.partition("(")[0]
        listed = f" {len(frames):02}" + "".join(f" + {n:02} 00" for n in frames) if frames else ""
        with (tmp_path / f"data.{suffix}").open("a") as data:
            data.write(f"{offset:08} {topic:02} x 01 {word} 0 000{listed} | {gloss}\n")
        with (tmp_path / f"index.{suffix}").open("a") as index:
            index.write(f"{lemma} x 1 0 1 0 {offset:08}\n")
        counts += f"{lemma}%{['noun', 'verb', 'adj', 'adv'].index(suffix) + 1}:00:00:: 1 2\n"
        (tmp_path / f"{suffix}.exc").write_text("")
    (tmp_path / "cntlist.rev").write_text(counts)
    (tmp_path / "corpus.mrg").write_text(TREE * 3)
    (tmp_path / "classes.tsv").write_text("")
    return tmp_path


def build(folder, classes="", on_fault=None):
    (folder / "classes.tsv").write_bytes(classes.encode())
    sources = read_sources(
        [folder / "corpus.mrg"],
        folder,
        folder / "classes.tsv",
        inflections=inflections,
        on_fault=on_fault,
    )
    return {
        entry.form: {reading.tag: set(reading.features) for reading in entry.readings}
        for entry in build_entries(sources)
    }


def test_features_come_from_wordnet(folder):
    table = build(folder)
    assert table["wore"] == {"VBD": {"transitive", "mostly-transitive", "common"}}
    assert table["sleeps"] == {"VBZ": {"intransitive", "mostly-intransitive", "common"}}
    assert table["water"] == {"NN": {"mass", "thing", "common"}}
    assert table["aunts"] == {"NNS": {"human", "female", "common"}}
    assert table["asleep"] == {"JJ": {"predicative", "common"}}
    assert table["softly"] == {"RB": {"manner", "common"}}


def test_the_corpus_decides_what_is_common_and_rare(folder):
    block = build(folder)["block"]
    assert list(block) == ["NN", "VB", "VBP"]
    assert "common" in block["NN"]
    assert not block["VB"] & {"common", "rare"}
    (folder / "corpus.mrg").write_text(TREE * 60)
    assert "rare" in build(folder)["block"]["VB"]


def test_a_stray_tag_makes_no_reading(folder):
    (folder / "corpus.mrg").write_text(TREE * 9 + TREE.replace("NN block", "JJ block"))
    assert "JJ" not in build(folder)["block"]


def test_lists_add_remove_and_inflect(folder):
    table = build(
        folder,
        "\ufeff# A comment\r\n\r\n"
        "verb\ttakes-that intransitive\twear\r\n"
        "verb\t-intransitive\twear\r\n"
        "verb\tdrop\tblock\r\n"
        "forms\tNNS\tcactus:cacti deer water:\r\n"
        "name\thuman male\tMark\r\n"
        "closed\tdrop\tsoftly\r\n",
    )
    assert table["worn"]["VBN"] >= {"transitive", "takes-that"}
    assert "intransitive" not in table["worn"]["VBN"]
    assert list(table["block"]) == ["NN"]
    assert list(table["cacti"]) == ["NNS"]
    assert set(table["deer"]) == {"NN", "NNS"}
    assert table["Mark"] == {"NNP": {"human", "male", "common"}}
    assert not {"blocked", "waters", "deers", "softly"} & set(table)


def test_a_faulty_tree_costs_only_itself(folder):
    (folder / "corpus.mrg").write_text(TREE.replace("\n", ")\n") + TREE * 60)
    faults = []
    assert "rare" in build(folder, on_fault=faults.append)["block"]["VB"]
    assert [fault.line for fault in faults] == [1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("verb transitive eat", "with a tab"),
        ("pronoun\tadd\tit", "unknown class"),
        ("noun\ttransitive\tdog", "not a feature"),
        ("forms\tVBD VBN\tgo:went", "lemma:VBD:VBN"),
        ("forms\tDT\tthe", "Penn tags"),
    ],
)
def test_a_bad_list_names_its_line(tmp_path, line, cause):
    path = tmp_path / "classes.tsv"
    path.write_text(f"# first\n{line}\n")
    with pytest.raises(InputError, match=f"classes.tsv:2: .*{cause}"):
        read_classes(path)


def test_a_bad_synset_names_its_line(folder):
    (folder / "data.adv").write_text("  licence\n00000007 02 r 09 softly\n")
    with pytest.raises(InputError, match=r"data\.adv:2"):
        read_wordnet(folder)


@pytest.mark.parametrize(
    "forms",
    [
        "stop stops stopped stopping",
        "try tries tried trying",
        "play plays played playing",
        "bake bakes baked baking",
        "tie ties tied tying",
        "agree agrees agreed agreeing",
        "fix fixes fixed fixing",
        "visit visits visited visiting",
    ],
)
def test_spelling_rules(forms):
    lemma, *expected = forms.split()
    assert [with_s(lemma), with_ed(lemma), with_ing(lemma)] == expected


@pytest.mark.parametrize(
    ("phrase", "features"),
    [
        ("(VBN seen) (NP (-NONE- *))", {"transitive"}),
        ("(VBD left) (NP-TMP (NN today))", {"intransitive"}),
        ("(VBD relied) (PP-CLR (IN on) (NP (PRP it)))", {"prepositional", "with-on"}),
        ("(VBD gave) (PRT (RP up))", {"phrasal", "with-up"}),
        ("(VBD became) (NP-PRD (NN king))", set()),
    ],
)
def test_complements_in_trees(phrase, features):
    assert [shown for _, shown in tree_uses(read_tree(f"(VP {phrase})"))] == [features]


def test_a_passive_in_dependencies_is_transitive():
    sentence = [
        Word("It", "PRON", "PRP", 2, "nsubj:pass"),
        Word("was", "AUX", "VBD", 2, "aux:pass"),
        Word("sent", "VERB", "VBN", -1, "root"),
        Word("to", "ADP", "IN", 4, "case"),
        Word("us", "PRON", "PRP", 2, "obl"),
    ]
    assert list(dependency_uses(sentence)) == [("sent", {"transitive", "with-to"})]


def learn(folder, output="words.tsv"):
    files = [folder / "corpus.mrg", "--wordnet", folder, "--classes", folder / "classes.tsv"]
    return CliRunner().invoke(main, ["learn", "words", *map(str, [*files, "-o", folder / output])])


def test_the_command_writes_the_table(folder, monkeypatch):
    monkeypatch.setattr(sources_module, "_lemminflect", lambda: inflections)
    assert learn(folder).exit_code == 0
    verb = "(transitive, mostly-transitive)"
    line = f"block\t3\tNN(thing, common) | VB{verb} | VBP{verb}"
    lines = (folder / "words.tsv").read_text().splitlines()
    assert line in lines
    assert f"blocks\t0\tNNS(thing, common) of block | VBZ{verb} of block" in lines


def test_the_command_names_the_missing_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "lemminflect", None)
    result = learn(folder)
    assert result.exit_code == 2
    assert "pip install lemminflect" in result.output


def test_the_command_does_not_overwrite_its_input(folder):
    assert learn(folder, "corpus.mrg").exit_code == 2
    assert (folder / "corpus.mrg").read_text() == TREE * 3
