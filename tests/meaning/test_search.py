"""The native search beside regular expressions and beside the generated parser."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations, product
from random import Random

import pytest

from cdpc.meaning.kernel import layout as at
from cdpc.text.sentence import Sentence
from tests.meaning.grammars import HOME, meaning, oracle_for, parser_for

WORDS = ["a", "b", "c"]
TERMINALS = """
list name { "a" with {kind: 1} | "a b" with {kind: 2} | "c c" | "a" with {kind: 2} }
number count = 1 to 3
text free
"""
REGEXES = {"name": "(a |a b |c c )", "count": "(2 |one )", "free": r"(\S+ )+"}


def random_part(random, depth, named, glue):
    """A part of a pattern, and a regular expression for its words, each with a space after it."""
    kind = random.choice(["word", "word", "name", *["[]", "|", " ", " ", "&", "*", "+"] * depth])
    if kind == "word":
        word = random.choice(WORDS)
        return f'"{word}"', f"{word} "
    if kind == "name":
        return random.choice(list(named.items()))
    (left, first), (right, second) = (random_part(random, depth - 1, named, glue) for _ in "ab")
    return {
        "[]": (f"[{left}]", f"({first})?"),
        "|": (f"({left} | {right})", f"({first}|{second})"),
        " ": (f"({left} {random.choice(glue)} {right})", first + second),
        "&": (f"({left} & {right})", f"({first}{second}|{second}{first})"),
        "*": (f"({left})*", f"({first})*"),
        "+": (f"({left})+", f"({first})+"),
    }[kind]


def random_grammar(random, tests=("",), glue=("",)):
    named, text = dict(REGEXES), TERMINALS + "start top\n"
    for name in ("inner", "middle", "top"):
        options = [random_part(random, 2, named, glue) for _ in range(3)]
        body = " | ".join(f"{part} {random.choice(tests)}" for part, _ in options)
        text += f"pattern {name} {{ {body} }}\n"
        named[name] = f"({'|'.join(regex for _, regex in options)})"
        if name == "inner":
            del named["free"]  # most grammars would match everything
    return text, re.compile(named["top"])


@pytest.mark.parametrize("seed", range(25))
def test_patterns_match_what_their_regular_expressions_do(seed):
    text, regex = random_grammar(Random(seed))
    parser = parser_for(text, "rules")
    for words in (w for n in (1, 2, 3, 4) for w in product([*WORDS, "2"], repeat=n)):
        sentence = " ".join(words)
        assert parser.parse(sentence).grammatical == bool(regex.fullmatch(sentence + " ")), sentence


@pytest.mark.parametrize("seed", range(30))
def test_the_search_the_net_and_the_generated_parser_agree(seed):
    random = Random(seed)
    tests = "", "", "where kind [1]", "where not kind [2]"
    text, _ = random_grammar(random, tests, glue=("", "", "~"))
    settings = ['skip "d", "b c"', "skip any", 'keep "b"', "spacing compounds", "prefer name"]
    text += "\n".join(random.sample(settings, 2))
    parser, oracle = parser_for(text), oracle_for(text)
    for _ in range(40):
        tokens = random.choices(
            [*WORDS * 3, "ab", "d", "2", "a2", "one", ","], k=random.randint(1, 5)
        )
        result = parser.parse(tokens)
        by_rules = parser_for(text, "rules").parse(tokens).tree
        assert oracle.parse(tokens) == (by_rules and str(by_rules)), tokens
        assert result.tokens == result.tree.words() == tokens
        assert len(result.word_strengths) == len(tokens)
        if result.grammatical:
            assert result.tree == by_rules
            assert parser.engine.run([result.reading.marked], "rules").accepts(0)
            assert parser.parse(" ".join(tokens)).meaning == result.meaning


def items_made(parser, text):
    matcher = parser.reader.matcher
    count, room = matcher.searcher.run(matcher.lists, text, [], matcher.tables.sentence)
    return count, room.counters[at.ITEMS]


@pytest.mark.parametrize("ending", ["", " z"])
def test_work_is_linear_with_names_that_overlap_and_with_free_text(ending):
    grammar = 'list name\ntext free\npattern p { (name | free "a")+ name free name "end" }'
    names = [" ".join("a" * length) for length in range(1, 60)]
    parser = parser_for(grammar, "rules").with_lists({"name": names})
    (_, short), (count, long) = (items_made(parser, "a " * n + "end" + ending) for n in (500, 2000))
    assert long < 4.1 * short
    assert (count > 0) == (not ending)


def test_a_long_sentence_has_its_meaning_and_tree():
    result = parser_for("number n = 1 to 9\npattern p { n+ => [n] }").parse("1 two " * 2000)
    assert result.meaning == [1, 2] * 2000
    assert len(result.tree.words()) == 4000


def test_parts_in_any_order():
    grammar = 'pattern p { "a" & "b" & "c" & "d" & "e" & "f" & "g" & "h" => 1 }'
    assert all(meaning(grammar, " ".join([*"hgfe", *order])) for order in permutations("abcd"))
    assert meaning(grammar, "a b c d e f g g") is None


def test_threads_share_a_parser():
    parser, texts = parser_for(HOME), [f"set the lamp to {n % 101}" for n in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        levels = list(pool.map(lambda text: parser.parse(text).meaning["level"], texts))
    assert levels == [n % 101 for n in range(2000)]


@pytest.mark.parametrize("text", ["", " ", "?!", "-", "\ud800", "\u200b", "\0", "a" * 5000])
def test_odd_text_matches_nothing(text):
    for given in (text, Sentence(text.split())):
        answer = parser_for(HOME).parse(given).as_json()
        assert (answer["grammatical"], answer["meaning"]) == (False, None)
