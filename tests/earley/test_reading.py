"""Grammar files, as people and programs write them."""

import pytest

from cdpc.earley.grammar import Word
from cdpc.earley.reading import read_grammar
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
        ("g.pcfg", "S -> 'a' [1] | 'b'", ":1: an alternative of S has no probability"),
        ("g.pcfg", "S -> 'a' [0.5] 'b' [0.5]", "expected | or the end"),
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
