"""Each fast sum over trees, against listing the trees."""

from itertools import product

import numpy as np
import pytest

from cdpc.research.induction.decoding import best_bracketings
from cdpc.research.induction.inside import Chart, Rules
from cdpc.research.induction.simplest.sparse import Sample, Table, expect, length_probabilities

PHRASES, TAGS = 2, 3


def bracketings(start, end):
    """Every binary tree, as (start, split, end) for each phrase, parents first."""
    if end - start == 1:
        return [[]]
    return [
        [(start, split, end), *left, *right]
        for split in range(start + 1, end)
        for left, right in product(bracketings(start, split), bracketings(split, end))
    ]


def derivations(length, phrases, tags):
    """Every tree with every labelling, by span."""
    for tree in bracketings(0, length):
        spans = [(i, j) for i, _, j in tree] + [(i, i + 1) for i in range(length)]
        for labels in product(*[range(phrases)] * len(tree), *[range(tags)] * length):
            yield tree, dict(zip(spans, labels, strict=True))


def summed(arrays, uses_of_each):
    """The total weight and the expected counts, given each derivation's (array, index) pairs."""
    total, counts = 0.0, [np.zeros_like(array) for array in arrays]
    for uses in uses_of_each:
        weight = 1.0
        for array, index in uses:
            weight *= arrays[array][index]
        total += weight
        for array, index in uses:
            counts[array][index] += weight
    return total, [count / total for count in counts]


def dense_uses(length, tags):
    for tree, label in derivations(length, PHRASES, tags):
        uses = [(0, label[0, length]), *[(5, (i, label[i, i + 1])) for i in range(length)]]
        for i, k, j in tree:
            block = 1 + (k - i == 1) + 2 * (j - k == 1)
            uses += [(block, (label[i, k], label[k, j], label[i, j])), (6, (i, j - i, label[i, j]))]
        yield uses


def random_rules(random, tags=TAGS):
    children = (PHRASES, PHRASES), (tags, PHRASES), (PHRASES, tags), (tags, tags)
    return Rules(random.random(PHRASES), *(random.random((*pair, PHRASES)) for pair in children))


@pytest.mark.parametrize(("length", "tags"), [(2, 3), (3, 3), (4, 3), (5, 2), (6, 1)])
def test_likelihood_and_counts_are_those_of_all_the_trees(length, tags):
    random = np.random.default_rng(length)
    rules = random_rules(random, tags)
    emissions, bonus = random.random((2, length, tags)), random.normal(size=(2, length, length + 1))
    chart = Chart(rules, emissions, bonus)
    counts, rule_counts = chart.counts(), []
    for sentence in range(2):
        spans = np.exp(bonus[sentence])[..., None].repeat(PHRASES, -1)
        total, wanted = summed([*rules, emissions[sentence], spans], dense_uses(length, tags))
        assert chart.log_weights[sentence] == pytest.approx(np.log(total))
        assert counts.tags[sentence] == pytest.approx(wanted[5])
        assert counts.phrases[sentence] == pytest.approx(wanted[6])
        rule_counts.append(wanted[:5])
    for found, first, second in zip(counts.rules, *rule_counts, strict=True):
        assert found == pytest.approx(first + second)


def test_single_precision_does_not_underflow_on_a_long_sentence():
    random = np.random.default_rng(0)
    rules, emissions = random_rules(random), 1e-6 * random.random((1, 40, TAGS))
    exact = Chart(rules, emissions, np.zeros((1, 40, 41)))
    single = Rules(*(array.astype(np.float32) for array in rules))
    chart = Chart(single, emissions.astype(np.float32), np.zeros((1, 40, 41), np.float32))
    assert chart.log_weights == pytest.approx(exact.log_weights, rel=1e-5)
    assert chart.counts().phrases.sum() == pytest.approx(39, rel=1e-3)


def sparse_uses(words):
    for tree, label in derivations(len(words), 2, 2):
        yield [
            (0, label[0, len(words)]),
            *[(1, (label[i, k], label[k, j], label[i, j])) for i, k, j in tree],
            *[(2, (word, label[i, i + 1])) for i, word in enumerate(words)],
            *[(3, end) for i, _, j in tree for end in ((0, words[i]), (1, words[j - 1]))],
            *[(4, 0) for i, k, _ in tree for _ in range(i, k)],
        ]


def test_the_sparse_pass_and_its_lengths_are_those_of_all_the_trees():
    random = np.random.default_rng(0)
    weights = Table(random.random(2), random.random((2, 2, 2)), random.random((3, 2)))
    weights.binary[0, 1, 1] = weights.lexical[2, 0] = 0
    words = [0, 2, 1, 0]
    found = expect(weights, Sample(np.array(words), np.array([0, 4]), np.array([3.0])))
    total, wanted = summed([*weights, np.ones((2, 3)), np.ones(1)], sparse_uses(words))
    assert found.probabilities == pytest.approx([total])
    for ours, theirs in zip([*found.counts, found.edges, [found.left_words]], wanted, strict=True):
        assert ours == pytest.approx(3 * theirs)
    every = np.array([*product(range(3), repeat=3)])
    triples = expect(weights, Sample(every.ravel(), 3 * np.arange(28), np.ones(27)))
    assert length_probabilities(weights, 3)[3] == pytest.approx(triples.probabilities.sum())


def test_the_best_bracketing_has_the_highest_sum():
    chances = np.random.default_rng(0).random((5, 6, 7))
    for table, found in zip(chances, best_bracketings(chances), strict=True):
        assert found == max(bracketings(0, 6), key=lambda t: sum(table[i, j - i] for i, _, j in t))
