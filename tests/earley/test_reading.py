"""Grammar files, as people and programs write them."""

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cdpc
from cdpc.earley.grammar import Word
from cdpc.earley.reading import grammar_from_text, read_grammar
from cdpc.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_grammar(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("text", "rhs"),
    [
        ("PRP$ , -LRB- N' NP|<DT-JJ>", ["PRP$", ",", "-LRB-", "N'", "NP|<DT-JJ>"]),
        ("""'"' "'s" '#' '|' '->'""", list(map(Word, ['"', "'s", "#", "|", "->"]))),
        (r"'don\'t' '\' '1\/2'", list(map(Word, ["don't", "\\", r"1\/2"]))),
        ("A'b'B", ["A", Word("b"), "B"]),
        ("A # it's a comment | B \\", ["A"]),
        ("A \\\n  B", ["A", "B"]),
        ("", []),
    ],
)
def test_right_sides(read, text, rhs):
    assert [list(rule.rhs) for rule in read("g.cfg", f"S -> {text}\nT->S").rules] == [rhs, ["S"]]


def test_penn_punctuation_as_labels(read):
    grammar = read("g.pcfg", "S -> # '' [1e-05] # note\n# -> '#' [1.0]\n'' -> \"''\" [.5]")
    assert {rule[:3] for rule in grammar.rules} == {
        ("S", ("#", "''"), 1e-5),
        ("#", (Word("#"),), 1),
        ("''", (Word("''"),), 0.5),
    }


def test_bom_crlf_case_and_latin_1_comments(read):
    grammar = read("G.PCFG", b"\xef\xbb\xbf# \xf6\r\n\r\n%start B\r\nA -> B [1] #\xe9\r\nB -> [1]")
    assert (grammar.start, len(grammar.rules), grammar.is_learned) == ("B", 2, False)


def test_gr(read):
    grammar = read("g.gr", "# note\n1\tROOT\tA b  # note\n\n2.5e-1\tA\t#\n0.5\tA\t\n1\tA\t-> 'a\n")
    assert [rule[:3] for rule in grammar.rules] == [
        ("ROOT", ("A", Word("b")), 1),
        ("A", (Word("#"),), 0.25),
        ("A", (), 0.5),
        ("A", (Word("->"), Word("'a")), 1),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.cfg", b"S -> A\nA -> 'caf\xe9'", "g.cfg:2: this rule is not UTF-8"),
        ("g.gr", b"1\tROOT\tcaf\xe9", "g.gr:1: this rule is not UTF-8"),
        ("g.cfg", "S -> 'a'".encode("utf-16"), "g.cfg:1: this is not UTF-8"),
        ("g.cfg", "\nS 'a'", ":2: expected a rule"),
        ("g.cfg", "S -> 'a", ":1: this line has an unmatched '"),
        ("g.cfg", "S -> ‘a’", "curly quotes"),
        ("g.cfg", "S -> A B -> C", "two arrows"),
        ("g.cfg", "# nothing", "no rules"),
        ("g.cfg", "%start T\nS -> 'a'", "start symbol T has no rule"),
        ("g.pcfg", "S -> 'a' [0.5] | 'b'", ":1: an alternative of S has no probability"),
        ("g.pcfg", "S -> 'a' [0.5] 'b' [0.5]", "is a | missing?"),
        ("g.cfg", "S -> NP[NUM=?n] VP[+AUX]", "feature grammars are written in .cdpg"),
        ("g.pcfg", "S -> 'a' [-1]", "expected a probability"),
        ("g.pcfg", "S -> 'a' [0,5]", "expected a probability"),
        ("g.pcfg", "S -> 'a' [1e-400]", "too small"),
        ("g.pcfg", "S -> 'a' [1e400]", "too large"),
        ("g.gr", "nan\tROOT\ta", "expected a probability"),
        ("g.gr", "1 ROOT -> a", "between tabs"),
        ("g.gr", "1\tS\ta", "start symbol ROOT has no rule"),
    ],
)
def test_faults(read, name, content, message):
    with pytest.raises(InputError) as fault:
        read(name, content)
    assert message in str(fault.value)


@st.composite
def nltk_grammars(draw):
    """Weighted grammars in every arrangement that NLTK's reader allows."""
    space = st.sampled_from([" ", "\t", "  ", " \\\n "])
    labels = ["S", "NP-1", "A/B", "N^S<x>", "É", "2"]
    symbols = st.sampled_from([*labels, "'a'", '"it\'s"', "'a  b'", "'#'", "'|'", "'[1]'", "''"])
    lines = [draw(st.sampled_from(["", "# note", "%start S", "% start A/B", "%\tstart  2"]))]
    for label in labels:
        weights = draw(st.sampled_from([["[1.]"], ["[.25]", "[0.75]"], ["", "[0.3][1]"]]))
        sides = [draw(st.permutations([w, *draw(st.lists(symbols, max_size=3))])) for w in weights]
        right = draw(st.sampled_from(["|", " | "])).join(draw(space).join(s) for s in sides)
        lines.append(f"{label}{draw(space)}->{draw(st.sampled_from(['', ' ']))}{right}")
    return "\n".join(draw(st.permutations(lines))) + "\n"


@given(nltk_grammars())
def test_what_nltk_reads_is_read_alike(text):
    theirs, ours = nltk.PCFG.fromstring(text), grammar_from_text(text, ".pcfg")
    expected = {}
    for rule in theirs.productions():
        parts = [
            map(Word, s.split() or [s]) if isinstance(s, str) else [str(s)] for s in rule.rhs()
        ]
        key = str(rule.lhs()), tuple(symbol for part in parts for symbol in part)
        expected[key] = expected.get(key, 0) + rule.prob()
    assert ours.start == str(theirs.start())
    assert {rule[:2]: rule.weight for rule in ours.rules} == expected


def test_a_terminal_with_a_space_matches_its_words(tmp_path):
    (tmp_path / "g.pcfg").write_text("S -> 'to' N [1]\nN -> 'new york' [.5] | 'new' [.5]")
    result = cdpc.load(tmp_path / "g.pcfg").parse("to new york")
    assert (str(result.tree), result.log2_probability) == ("(S to (N new york))", -1)


def test_a_feature_grammar_is_told_apart(tmp_path):
    with pytest.raises(InputError, match=r"feature grammars are written in \.cdpg"):
        cdpc.load(tmp_path / "g.fcfg")
