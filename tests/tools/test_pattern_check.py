import json
import re
from itertools import product
from random import Random

import pytest

from cdpc.tools.checking import check_grammar
from cdpc.tools.testing import run_tests


def found(text, **options):
    return check_grammar("g.cdpg", text, notes=True, **options)


def summary(text, **options):
    return [(f.code, f.severity, f.span.line) for f in found(text, **options)]


def test_a_sound_grammar_has_no_findings(home, cdpc):
    home()
    assert cdpc("check", "home.cdpg").output == "no findings\n"


def test_a_sentence_with_two_meanings_is_shown_until_an_example_settles_it(home, cdpc):
    home('pattern mop { "(clean|mop)" room => 1 }')
    result = cdpc("check", "home.cdpg", "--format", "json")
    (finding,) = json.loads(result.output)
    assert (result.exit_code, finding["code"]) == (1, "ambiguous")
    assert finding["example"].split("\n    ") == [
        "clean <room>",
        'command #5 wins, as it comes first: {"intent": "clean", "room": "<room>"}',
        "mop: 1",
    ]
    bench = home('pattern mop { "(clean|mop)" room => 1 }', "room}", 'room} example "clean <room>"')
    assert not check_grammar("home.cdpg", notes=True)
    assert not run_tests(bench).failures


def test_given_lists_can_make_a_sentence_ambiguous(home, cdpc):
    home('pattern hall { "clean hall" => 1 }')
    assert cdpc("check", "home.cdpg").exit_code == 0
    assert "example: clean hall" in cdpc("check", "home.cdpg", "--lists", "rooms.json").output


def test_set_words_winning_over_free_text_is_only_a_note(home, cdpc):
    home('pattern ham { "add ham to my list" => 1 }')
    result = cdpc("check", "home.cdpg")
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "1 note")
    assert not check_grammar("home.cdpg")


def test_one_common_sentence_among_billions_is_found():
    def string(own):
        return " ".join(f"({'|'.join(own + c for c in 'abcdefghi')}|w{'x' * n})" for n in range(9))

    (finding,) = found(f'pattern a {{ "{string("p")}" => 1 }} pattern b {{ "{string("q")}" => 2 }}')
    assert finding.example.startswith("w wx wxx")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('pattern p { "a [b]" => 1\n| "a [c]" => 1 }', []),
        ('pattern p { "a [b]" where k [1] => 1\n| "a [c]" where k [2] => 2 }', []),
        ('pattern p { "a [b]" where k [1 | 2] => 1\n| "a [c]" where k [2] => 2 }', ["ambiguous"]),
        ('pattern q { "(a|b)" => 1\n| "(a|c)" => 2 } pattern p { "x" q "y" }', ["ambiguous"]),
        ('pattern p { "x" g:("(a|b)" => 1\n| "(a|c)" => 2) }', ["ambiguous"]),
        ("number m = 0 to 99 number n = 99 to 999 pattern p { m\n| n => [n] }", ["ambiguous"]),
        ('pattern p { "a [b]" => 1\n| "a b" => 1 }', ["never-wins"]),
        ('pattern q { "b" | "c" } pattern p { "a (b|c|d)"\n| "a" q }', ["never-wins"]),
        ('pattern p { "a"\n| "b" where k, not k }', ["never-wins"]),
        ('start p pattern p { "a" }\npattern q { "b" }', ["unused-pattern"]),
        ('pattern p { "a" }\nlist l text t', ["unused-list", "unused-text"]),
        ('start p pattern p { "a" }\nlist l pattern q { l }', ["unused-list", "unused-pattern"]),
        ('pattern p { l } list l { "a[s]" => 1\n| "As" => 2 }', ["hidden-name"]),
        ('pattern p { l } list l { "a" with {k: 1}\n| "a" with {k: 2} }', []),
        ('skip any pattern p { "a" => 1\n| "a b" => 2 }', []),
    ],
)
def test_findings(text, expected):
    assert summary(text) == [(code, "warning", 2) for code in expected]


def test_where_a_repetition_ends_is_only_a_note():
    text = 'list l { "a" | "b" } pattern p { "x" l+ => [l] }\n'
    assert summary(text + 'pattern q { l "b" } pattern r { "x" [l l] q => 1 | "y" }') == [
        ("ambiguous", "note", 1)
    ]
    assert summary(text + 'pattern q { "(x|y)" l+ => 1 }') == [("ambiguous", "warning", 2)]


def test_phrases_that_rules_use_compete_too():
    text = """phrase S start top
    pattern a { "x [y]" => 1 }
    pattern b { "x [z]" => 2 }
    packet top { rule r { [a | b] => create S; attach 1st; finish } }"""
    assert summary(text) == [("ambiguous", "warning", 3)]


@pytest.mark.parametrize("seed", range(12))
def test_against_regular_expressions(seed):
    random = Random(seed)

    def part():
        words = "|".join(random.sample("abc", random.randint(1, 2)))
        return f"({words})" if random.random() < 0.6 else f"[{words}]"

    strings = [f"{random.choice('ab')} {part()} {part()}" for _ in range(4)]
    text = "\n".join(f'pattern p{n} {{ "{s}" => {n} }}' for n, s in enumerate(strings))
    sentences = ["".join(s) for n in (1, 2, 3) for s in product("abc", repeat=n)]
    regexes = [s.replace(" ", "").replace("[", "(").replace("]", ")?") for s in strings]
    matching = [[n for n, r in enumerate(regexes) if re.fullmatch(r, s)] for s in sentences]
    losers = set(range(4)) - {own[0] for own in matching if own}
    pairs = {(own[0], other) for own in matching for other in own[1:] if other not in losers}
    findings = found(text)
    assert {f.span.line - 1 for f in findings if f.code == "never-wins"} == losers
    clashes = (f for f in findings if f.code == "ambiguous")
    assert {(int(f.message[1]), f.span.line - 1) for f in clashes} == pairs
