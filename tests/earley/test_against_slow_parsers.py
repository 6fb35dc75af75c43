"""The parser against plain CKY, enumeration and naive iteration, on random small grammars."""

import math
from collections import defaultdict
from functools import cache
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdpc.api.earley import EarleyParser
from cdpc.earley.grammar import Grammar, Rule, Word

LABELS = "SAB"
WORDS = [Word("a"), Word("b")]

labels = st.sampled_from(LABELS)
words = st.sampled_from(WORDS)
any_rhs = st.lists(labels | words, max_size=3).map(tuple)
normal_rhs = st.tuples(labels, labels) | st.tuples(words)


@st.composite
def grammars(draw, rhs=any_rhs, mass=1.0):
    """Each label's weights sum to less than `mass`."""
    rules = []
    for label in LABELS:
        sides = draw(st.lists(rhs, min_size=2, max_size=4, unique=True))
        shares = [draw(st.integers(1, 9)) for _ in sides]
        total = sum(shares) + draw(st.integers(1, 3))
        rules += [
            Rule(label, side, mass * n / total) for side, n in zip(sides, shares, strict=True)
        ]
    return Grammar("S", rules)


def sentences(longest):
    return [list(s) for length in range(longest + 1) for s in product("ab", repeat=length)]


def cky(grammar, tokens):
    """The count, best probability and total probability, for a grammar in normal form."""
    cells = defaultdict(lambda: (0, 0.0, 0.0))
    for width in range(1, len(tokens) + 1):
        for i, (lhs, rhs, p, _) in product(range(len(tokens) - width + 1), grammar.rules):
            j = i + width
            ways = [(1, p, p)] if rhs == (Word(tokens[i]),) and width == 1 else []
            for k in range(i + 1, j) if len(rhs) == 2 else ():
                left, right = cells[rhs[0], i, k], cells[rhs[1], k, j]
                ways.append((left[0] * right[0], p * left[1] * right[1], p * left[2] * right[2]))
            counts, bests, totals = zip(cells[lhs, i, j], *ways, strict=True)
            cells[lhs, i, j] = sum(counts), max(bests), sum(totals)
    return cells["S", 0, len(tokens)]


def trees_up_to(grammar, tokens, size):
    """Every parse of at most `size` nodes, with its probability."""

    @cache
    def trees(symbol, i, j, nodes):
        if isinstance(symbol, Word):
            return [(f" {symbol.text}", 1.0)] if not nodes and tokens[i:j] == [symbol.text] else []
        return [
            (f" ({symbol}{inside})", rule.weight * p)
            for rule in grammar.rules
            if rule.lhs == symbol and nodes
            for inside, p in rows(rule.rhs, i, j, nodes - 1)
        ]

    @cache
    def rows(symbols, i, j, nodes):
        if not symbols:
            return [("", 1.0)] if i == j and not nodes else []
        return [
            (first + rest, p * q)
            for k, used in product(range(i, j + 1), range(nodes + 1))
            for first, p in trees(symbols[0], i, k, used)
            for rest, q in rows(symbols[1:], k, j, nodes - used)
        ]

    return {text[1:]: p for n in range(size + 1) for text, p in trees("S", 0, len(tokens), n)}


def forest(grammar, moves, end):
    """Each item's weighted edges, over an automaton's `moves` of (state, word, next state)."""
    edges = defaultdict(list)
    for lhs, rhs, weight, _ in grammar.rules:
        for cuts in product(range(end + 1), repeat=len(rhs) + 1):
            parts = list(zip(cuts, rhs, cuts[1:], strict=False))
            if list(cuts) == sorted(cuts) and all(p in moves for p in parts if p[1] in WORDS):
                edges[cuts[0], lhs, cuts[-1]].append(
                    (weight, [p for p in parts if p[1] not in WORDS])
                )
    return edges


def iterated_total(edges, root):
    values = defaultdict(float)
    while True:
        before = dict(values)
        for item, ways in edges.items():
            values[item] = sum(w * math.prod(values[p] for p in parts) for w, parts in ways)
        if all(math.isclose(values[item], before.get(item, 0), rel_tol=1e-11) for item in edges):
            return values[root]


def slow_count(edges, root):
    """None if the root leads to a cycle of items that all have trees."""
    built = set()
    for _ in edges:
        built |= {item for item, ways in edges.items() if any(built >= {*p} for _, p in ways)}
    counts = {}
    for _, item in product(built, built):
        ways = [parts for _, parts in edges[item] if built >= {*parts}]
        if all(part in counts for parts in ways for part in parts):
            counts[item] = sum(math.prod(counts[part] for part in parts) for parts in ways)
    return counts.get(root) if root in built else 0


def reading(tokens):
    return {(i, Word(token), i + 1) for i, token in enumerate(tokens)}


@given(grammars(normal_rhs, mass=3.0), st.lists(st.sampled_from("ab"), min_size=1, max_size=40))
def test_normal_form_agrees_with_cky(grammar, tokens):
    count, best, total = cky(grammar, tokens)
    result = EarleyParser(grammar).parse(tokens)
    assert result.parses == count
    assert 2**result.log2_sentence_probability == pytest.approx(total, rel=1e-9, abs=0)
    assert (2**result.log2_probability if count else 0) == pytest.approx(best, rel=1e-6, abs=0)


@given(grammars())
def test_counts_with_empty_rules_and_cycles(grammar):
    parser = EarleyParser(grammar)
    for tokens in sentences(3):
        count = slow_count(forest(grammar, reading(tokens), len(tokens)), (0, "S", len(tokens)))
        counted_first, parsed_first = parser.parse(tokens), parser.parse(tokens)
        assert counted_first.parses == count
        assert (parsed_first.tree is None) == bool(parsed_first.problems) == (count == 0)
        assert parsed_first.parses == count
        if count is None or count < 50:
            assert len(list(islice(parsed_first.ranked(), 50))) == (50 if count is None else count)


@given(grammars())
def test_ranking_agrees_with_enumeration(grammar):
    parser = EarleyParser(grammar)
    for tokens in sentences(3):
        small = trees_up_to(grammar, tokens, 7)
        result = parser.parse(tokens)
        ranked = [(str(tree), 2**weight) for tree, weight in islice(result.ranked(), 30)]
        found, weights = dict(ranked), [weight for _, weight in ranked]
        assert len(found) == len(ranked)
        assert weights == pytest.approx(sorted(weights, reverse=True))
        assert not ranked or ranked[0][0] == str(result.tree)
        least = weights[-1] * 1.000001 if len(ranked) == 30 else 0
        assert {tree for tree, p in small.items() if p > least} <= found.keys()
        for tree, weight in ranked:
            assert tree.count("(") > 7 or weight == pytest.approx(small[tree])


@given(grammars())
@settings(max_examples=40)
def test_sentence_and_prefix_probabilities_agree_with_iteration(grammar):
    parser = EarleyParser(grammar)
    for tokens in sentences(3)[1:]:
        end, result = len(tokens), parser.parse(tokens)
        whole = iterated_total(forest(grammar, reading(tokens), end), (0, "S", end))
        then_anything = reading(tokens) | {(end, word, end) for word in WORDS}
        prefix = iterated_total(forest(grammar, then_anything, end), (0, "S", end))
        assert 2**result.log2_sentence_probability == pytest.approx(whole, rel=1e-7)
        assert 2 ** result.log2_prefix_probabilities[-1] == pytest.approx(prefix, rel=1e-7)


@given(grammars(mass=2.0), st.lists(st.sampled_from("ab"), min_size=1, max_size=6))
def test_a_prefix_is_a_sentence_or_goes_on(grammar, tokens):
    parser = EarleyParser(
        Grammar("S", [r._replace(weight=min(r.weight, 1)) for r in grammar.rules])
    )
    result = parser.parse(tokens)
    longer = [parser.parse([*tokens, word]).log2_prefix_probabilities[-1] for word in "ab"]
    parts = sum(2**weight for weight in [result.log2_sentence_probability, *longer])
    assert 2 ** result.log2_prefix_probabilities[-1] == pytest.approx(parts, rel=1e-7)


def textbook_columns(grammar, tokens):
    columns = [set() for _ in range(len(tokens) + 1)]
    columns[0] = {(rule, 0, 0) for rule in grammar.rules if rule.lhs == "S"}
    for j, column in enumerate(columns):
        size = -1
        while size < (size := len(column)):
            for rule, dot, i in list(column):
                if dot == len(rule.rhs):
                    waiting = [w for w in columns[i] if w[0].rhs[w[1] : w[1] + 1] == (rule.lhs,)]
                    column |= {(r, d + 1, h) for r, d, h in waiting}
                elif [rule.rhs[dot]] == [Word(token) for token in tokens[j : j + 1]]:
                    columns[j + 1].add((rule, dot + 1, i))
                else:
                    column |= {(r, 0, j) for r in grammar.rules if r.lhs == rule.rhs[dot]}
    return [column for column in columns if column]


@given(grammars())
def test_columns_are_the_textbook_algorithms(grammar):
    for_each_label = [Rule(label, (Word("a"),), 0.01) for label in LABELS]
    grammar = Grammar("S", [*grammar.rules, *for_each_label])
    parser = EarleyParser(grammar)
    for tokens in sentences(3):
        expected = [
            {
                (rule, dot, i)
                for rule, dot, i in column
                if dot or not rule.word or [rule.word.text] == tokens[j : j + 1]
            }
            for j, column in enumerate(textbook_columns(grammar, tokens))
        ]
        assert list(map(set, parser.parse(tokens).columns())) == expected
