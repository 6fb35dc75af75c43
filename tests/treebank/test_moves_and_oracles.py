"""The moves and both oracles, run as plain Python against what they are meant to achieve."""

import random

import numpy as np
import pytest

from cdpc.program import layout as at
from cdpc.text.conllu import Word
from cdpc.treebank.kernel import moves
from cdpc.treebank.training import dependencies as span
from cdpc.treebank.training.annotations import from_tree
from cdpc.treebank.training.oracle import mark_by_brackets, mark_by_flags, set_unary_moves_aside
from cdpc.trees.penn import read_tree
from cdpc.trees.tree import Tree

PHRASES = ["NP", "PP", "S", "VP"]
MOVES = moves.FIRST_CREATE + 2 * len(PHRASES)
TALLEST = 3


def random_tree(rng, words, height=0):
    if words == 1 and height and (height == TALLEST or rng.random() < 0.6):
        return Tree("T", ["w"])
    if words == 1 or (height < TALLEST - 1 and rng.random() < 0.2):
        return Tree(rng.choice(PHRASES), [random_tree(rng, words, height + 1)])
    cuts = [0, *sorted(rng.sample(range(1, words), rng.randint(1, min(3, words - 1)))), words]
    sizes = np.diff(cuts).tolist()
    below = [
        Tree("T", ["w"]) if n == 1 and rng.random() < 0.6 else random_tree(rng, n) for n in sizes
    ]
    return Tree(rng.choice(PHRASES), below)


def numbered(tree):
    return np.array([(i, j, PHRASES.index(label)) for i, j, label in from_tree(tree).brackets])


def run(words, choose):
    """The brackets that `choose(state, legal moves)` builds."""
    state = moves.new_state(words, TALLEST)
    moves.start(state, np.full(words, moves.FIRST_PHRASE + len(PHRASES)))
    while not state.counters[at.FINISHED]:
        legal = [move for move in range(MOVES) if moves.is_legal(state, move, TALLEST)]
        moves.make(state, choose(state, legal))
    nodes = [row for row in state.items[: state.counters[at.ITEM_COUNT]] if row[at.KIND] == at.NODE]
    return [(n[at.START], n[at.END] + 1, PHRASES[n[at.NAME] - moves.FIRST_PHRASE]) for n in nodes]


def right_moves(mark, state, given):
    right = np.zeros(MOVES, bool)
    mark(state, given, right)
    return np.flatnonzero(right).tolist()


def test_any_legal_moves_end_in_one_tree_within_the_room_allowed():
    rng = random.Random(0)
    for words in [1, 2, 3, 5, 12] * 20:
        for choose in (lambda _, legal: rng.choice(legal), lambda _, legal: legal[-1]):
            built = run(words, choose)
            assert (0, words) in [bracket[:2] for bracket in built]
            assert words + len(built) <= moves.most_moves(words, TALLEST)


def test_the_bracket_oracle_rebuilds_any_tree():
    rng = random.Random(1)
    for _ in range(200):
        tree = random_tree(rng, rng.randint(1, 10))

        def choose(state, legal, tree=tree):
            (move,) = set(right_moves(mark_by_brackets, state, numbered(tree))) & set(legal)
            return move

        built = run(len(tree.words()), choose)
        assert sorted(built) == sorted(from_tree(tree).brackets)


def test_after_mistakes_the_oracle_builds_every_phrase_that_lies_ahead():
    rng = random.Random(2)
    for _ in range(200):
        tree, mistakes, reached = random_tree(rng, rng.randint(4, 10)), [rng.randint(1, 4)], [0]

        def choose(state, legal, tree=tree, mistakes=mistakes, reached=reached):
            if mistakes[0]:
                mistakes[0] -= 1
                reached[0] = state.items[state.counters[at.HEAD], at.END] + 1
                return rng.choice(legal)
            right = right_moves(mark_by_brackets, state, numbered(tree))
            return rng.choice([move for move in legal if move in right] or legal)

        built = run(len(tree.words()), choose)
        assert {bracket for bracket in from_tree(tree).brackets if bracket[0] >= reached[0]} <= set(
            built
        )


def words_of(text):
    rows = [row.split("/") for row in text.split()]
    return [Word(form, "_", "_", int(head) - 1, relation) for form, head, relation in rows]


WANTED = words_of(
    "The/2/det cat/3/nsubj wants/0/root him/3/obj to/6/mark sit/3/xcomp on/9/case a/9/det "
    "mat/6/obl ./3/punct"
)


def is_allowed(brackets):
    tree, flags = read_tree(brackets), span.span_flags(WANTED).reshape(-1)
    verdicts = []

    def choose(state, legal):
        (move,) = set(right_moves(mark_by_brackets, state, numbered(tree))) & set(legal)
        verdicts.append(move in right_moves(mark_by_flags, state, flags))
        return move

    run(len(WANTED), choose)
    return all(verdicts)


@pytest.mark.parametrize(
    ("predicate", "allowed"),
    [
        ("(VP wants (S (NP him) (VP to (VP sit (PP on (NP a mat))))))", True),
        ("(VP wants (NP him) (S (VP to (VP sit (PP on (NP a mat))))))", True),
        ("(VP wants (S (NP him) (VP to (VP sit))) (PP on (NP a mat)))", False),
        ("(VP wants (S (NP him) (VP to (VP sit on (NP a mat)))))", False),
        ("(VP wants (S (NP him) (VP to (VP sit (PP (NP on a) mat)))))", False),
    ],
)
def test_dependencies_allow_just_the_trees_that_fit_them(predicate, allowed):
    tokens = f"(S (NP The cat) {predicate} .)".replace(")", " )").split()
    tagged = [t if t[0] in "()" else f"(T {t})" for t in tokens]
    assert is_allowed(" ".join(tagged)) == allowed


def test_a_span_may_end_where_counting_finds_one_outside_head():
    rng = random.Random(3)
    for length in [1, 2, 5, 9] * 10:
        order = rng.sample(range(length), length)
        heads = {word: rng.choice(order[:n]) if n else -1 for n, word in enumerate(order)}
        flags = span.span_flags([Word("w", "_", "_", heads[n], "dep") for n in range(length)])
        for start in range(length):
            for end in range(start + 1, length + 1):
                outside = sum(not start <= heads[word] < end for word in range(start, end))
                assert bool(flags[start, end] & span.MAY_END) == (outside == 1)


def test_dependencies_teach_nothing_about_nodes_of_one_child():
    odds = np.array([0.4, 0.1, 0.3, 0.2])  # the last creates a node and drops it
    assert set_unary_moves_aside(odds.copy(), best=3) == 0
    assert set_unary_moves_aside(odds, best=0) == pytest.approx(0.8)
    assert odds == pytest.approx([0.5, 0.125, 0.375, 0])
