"""Written rules with meanings, rules that use patterns, and patterns that use rules."""

import pytest

from tests.meaning.grammars import oracle_for, parser_for

WORDS = """
tag V, D, N
phrase S, NP
function OBJ
word "boil", "bake" = V
word "the" = D
word "egg", "bread", "one" = N
packet nouns {
  rule noun-phrase { [D] [N] => create NP; attach 1st; attach 1st; drop means {food: N} }
}
"""
RULES = (
    WORDS
    + """
number count = 1 to 60
pattern duration { "for" count "minute[s]" => {minutes: count} }
start top
packet top { rule verb { [V] => create S; attach 1st; switch to rest } }
packet rest {
  use nouns
  rule object { [NP] => attach 1st as OBJ }
  rule time { [duration] => attach 1st }
  rule done { [empty] => finish means {do: V, ...OBJ, ...duration} }
}
"""
)
PATTERNS = (
    WORDS + 'pattern p { "swap" old:NP from nouns new:NP from nouns => [old, new] | "just" V }'
)


@pytest.mark.parametrize(
    ("grammar", "text", "expected"),
    [
        (RULES, "boil the egg", {"do": "boil", "food": "egg"}),
        (RULES, "boil the egg for five minutes", {"do": "boil", "food": "egg", "minutes": 5}),
        (RULES, "bake for 1 minute the bread", {"do": "bake", "food": "bread", "minutes": 1}),
        (RULES, "boil the egg for 90 minutes", None),
        (RULES + 'pattern stop { "stop" => 0 }', "stop", 0),
        (RULES + 'pattern stop { "stop" => 0 }', "boil", {"do": "boil"}),
        (
            RULES + "extend packet rest { rule n { [count] => attach 1st } }",
            "boil the one",
            {"do": "boil", "food": "one"},
        ),
        (PATTERNS, "swap the egg the bread", [{"food": "egg"}, {"food": "bread"}]),
        (PATTERNS, "swap the egg the", None),
        (PATTERNS, "just bake", "bake"),
        (PATTERNS, "just egg", None),
    ],
)
def test_meanings_and_the_generated_parser(grammar, text, expected):
    result = parser_for(grammar).parse(text)
    assert (result.meaning, result.grammatical) == (expected, expected is not None)
    assert oracle_for(grammar).parse(text.split()) == (
        str(result.tree) if result.grammatical else None
    )


def test_trees_hold_both_kinds_of_phrase():
    assert str(parser_for(RULES).parse("boil for 3 minutes").tree) == (
        "(S (V boil) (duration (W for) (count (W 3)) (W minutes)))"
    )
    assert str(parser_for(PATTERNS).parse("swap the egg the one").tree) == (
        "(p (W swap) (old (NP (D the) (N egg))) (new (NP (D the) (N one))))"
    )


def test_written_rules_get_repaired_meanings():
    result = parser_for(RULES).parse("boil um the the egg")
    assert (result.meaning, result.repaired_meaning) == (None, {"do": "boil", "food": "egg"})
    assert [problem.token for problem in result.problems] == [1, 2]
    assert parser_for(RULES).parse("never boil the egg").repaired_meaning is None


def test_patterns_can_use_a_bundled_grammars_words():
    parser = parser_for('import "core" pattern p { "define" NN => {noun: NN} }', "rules")
    assert parser.parse("define meeting").meaning == {"noun": "meeting"}
    result = parser.parse("John should have scheduled the meeting.")
    assert (result.grammatical, result.meaning) == (True, None)


def test_the_new_keywords_are_still_names():
    names = "pattern", "list", "number", "text", "skip", "keep", "language", "prefer", "means"
    grammar = f"""
        tag {", ".join(names)} phrase spacing word "a" = text
        action means {{ attach 1st }} start verbatim
        packet verbatim {{ rule any {{ [text] => create spacing; means; finish }} }}
    """
    assert str(parser_for(grammar, "rules").parse("a").tree) == "(spacing (text a))"
