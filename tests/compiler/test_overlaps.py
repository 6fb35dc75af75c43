"""Overlaps, against trying every state; and checks that give up."""

from itertools import combinations, product
from pathlib import Path

import pytest

from cdpc.compiler.driver import analyse
from cdpc.tools.checking import check_grammar

HEAD = """
phrase P
feature number = one | many
tag N, V, D, NAME
word "fish" = N | V
word "sheep" = N(one) | N(many)
word "dog" = N(one)
word "a" = D(one)
start p
"""


def packet(patterns):
    rules = (f"rule r{n} {{ {pattern} => create P }}\n" for n, pattern in enumerate(patterns))
    return f"\npacket p {{\n{''.join(rules)}}}"


def overlaps(patterns, more=""):
    warnings = analyse(Path("g.cdpg"), HEAD + more + packet(patterns)).warnings
    assert {warning.code for warning in warnings} <= {"overlap"}
    return {(w.message.split()[3].strip(","), w.message.split()[1]): w.example for w in warnings}


AGREE, DISAGREE = (f"where {verb}(1st, 2nd, number)" for verb in ("agree", "disagree"))


@pytest.mark.parametrize(
    ("first", "second", "more", "example"),
    [
        ("[N]", "[V]", "", '1st "fish"'),
        ("[D] [maybe N]", "[] [V]", "", '1st "a", 2nd "fish"'),
        ("[one]", "[many]", "", '1st "sheep"'),
        ('["fish", N]', "[V]", "", '1st "fish"'),
        ("[N]", "[D]", 'guess "*s" = N | D', '1st "*s"'),
        ("[NAME]", "[D]", 'word "A" = NAME', '1st "A"'),
        ("[NAME]", "[D]", 'table "words.tsv" guess capitalised "*" = NAME', '1st "Some"'),
        (f"[D] [N, number] {AGREE}", f"[D] [N] {DISAGREE}", "", '1st "a", 2nd "sheep"'),
        (f'[D] ["dog"] {AGREE}', f"[D] [N] {DISAGREE}", "", None),
        ("[N]", "[D]", "", None),
        ("[N]", "[V, never N]", "", None),
        ("[only N]", "[V]", "", None),
        ('[N, not "fish"]', "[V]", "", None),
        ("[empty]", "[] [N]", "", None),
        ("where last [N]", "where last [V]", "", None),
    ],
)
def test_a_word_with_several_readings(first, second, more, example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.tsv").write_text("some 1 D")
    assert overlaps([first, second], more).get(("r0", "r1")) == example


def test_overlaps_are_those_of_trying_every_state():
    cells = ["N", "V | D", "one", "N, many", "never V", "maybe D", "only N", "P", "empty"]
    cells += ['"a" | "dog"', 'not "fish", V | D', '"sheep", one', "not (N | V | D | one)"]
    analysis = analyse(Path("g.cdpg"), HEAD + packet(f"[{cell}]" for cell in cells))
    contents = [[{"empty"}], *([{"phrase", "P", number}] for number in ("", "one", "many"))]
    for word in analysis.lexicon.entries:
        readings = [{*reading, f'"{word}"'} for reading in analysis.lexicon.readings(word)]
        contents += [*combinations(readings, 1), readings]

    def matches(rule, content):
        (pattern,) = rule.patterns
        others = ((t.formula, t.mode == "maybe") for t in pattern.tests if t.mode != "is")
        demands = [(pattern.description("1st"), True), *others]
        return all(any(map(formula.holds, content)) == wanted for formula, wanted in demands)

    for (a, first), (b, second) in combinations(zip(cells, analysis.program.rules, strict=True), 2):
        expected = any(matches(first, c) and matches(second, c) for c in contents)
        assert bool(overlaps([f"[{a}]", f"[{b}]"])) == expected, (a, b)


@pytest.mark.parametrize("pattern", ['["w{0}"] ["w{1}"]', '["a"] [T{0}] where last [T{1}]'])
def test_a_large_packet_is_checked_to_its_end(pattern, monkeypatch):
    monkeypatch.setattr("cdpc.compiler.overlaps.MOST_COMPARISONS", 0)
    words = "".join(f'tag T{n} word "w{n}" = T{n}\n' for n in range(30))
    patterns = [pattern.format(*pair) for pair in product(range(30), repeat=2)]
    assert list(overlaps([*patterns, patterns[7]], words)) == [("r7", "r900")]


@pytest.mark.parametrize(
    ("limits", "sought"),
    [
        (
            ["compiler.overlaps.MOST_COMPARISONS", "compiler.overlaps.COMPARISONS_PER_TEMPLATE"],
            "overlaps",
        ),
        (["compiler.satisfying.MOST_STEPS"], "patterns that never match"),
        (["compiler.satisfying.MOST_STEPS"], "tests that nothing meets"),
        (["tools.checking.shadowing.MOST_BRANCHES"], "shadowing"),
    ],
)
def test_a_check_that_gives_up_says_so(limits, sought, monkeypatch):
    for limit in limits:
        monkeypatch.setattr(f"cdpc.{limit}", 0)
    found = check_grammar("g.cdpg", HEAD + packet(["[P]", "[not V] [P]", "[not N] [P]"]))
    said = [d.message for d in found if d.code == "unchecked" and sought in d.message]
    assert len(said) == 1 and said[0].endswith("more of packet p")
