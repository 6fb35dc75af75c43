"""Reading a probabilistic grammar off a treebank, by relative frequency."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from cdpc.earley.defaults import DEFAULT_MARKOV, DEFAULT_PARENTS, DEFAULT_RARE
from cdpc.earley.grammar import Grammar, Rule, Symbol, Word
from cdpc.earley.learned import phrase_symbol, remainder_symbol, word_classes
from cdpc.errors import CdpcError
from cdpc.trees.normalise import MARKUP, WRAPPER_LABELS, normalise
from cdpc.trees.tree import Tree

Production = tuple[str, tuple[Symbol, ...]]

_HIDDEN_START = remainder_symbol("TOP")

_SMOOTHED_UP_TO = 10
"""A word seen no more often than this may have tags that the treebank does not show."""
_SMOOTHING = 0.5
"""How many sightings of such a word are shared among its class's tags."""
_LEAST_SHARE = 0.03


def learn_pcfg(
    trees: Iterable[Tree],
    *,
    parents: int = DEFAULT_PARENTS,
    markov: int | None = DEFAULT_MARKOV,
    rare: int = DEFAULT_RARE,
) -> Grammar:
    """The grammar of the trees, without their traces and function tags.

    Each phrase is marked with `parents` ancestors. Each child depends on `markov` siblings before
    it, or on all of them if that is None. Words seen up to `rare` times also stand for unknown
    words of their class; with 0 there are no classes and no smoothing.
    """
    if min(parents, markov or 0, rare) < 0:
        raise CdpcError("parents, markov and rare cannot be negative")
    counts: Counter[Production] = Counter()
    wrappers: Counter[str] = Counter()
    tops: Counter[tuple[Symbol, ...]] = Counter()
    for tree in trees:
        if (bare := normalise(tree, drop=MARKUP)) is not None:
            wrappers[tree.label if tree.label in WRAPPER_LABELS else ""] += 1
            tops[(_symbol(bare, ()),)] += 1
            counts.update(_productions(bare, parents, markov))
    if not tops:
        raise CdpcError("the treebank has no tree with words")
    start = wrappers.most_common(1)[0][0] or _HIDDEN_START
    weights: dict[Production, float] = defaultdict(float, counts)
    _add_start_rules(weights, start, tops)
    if rare:
        _add_unknown_words(weights, counts, rare)
    return Grammar(start, relative_frequencies(weights, start), is_learned=True)


def _add_start_rules(
    weights: dict[Production, float], start: str, tops: Counter[tuple[Symbol, ...]]
) -> None:
    """A wrapper of several trees is left in as `TOP`; a visible start symbol takes its place."""
    if start != _HIDDEN_START and tops.pop(("TOP",), 0):
        for lhs, rhs in [production for production in weights if production[0] == "TOP"]:
            weights[start, rhs] = weights.pop((lhs, rhs))
    for rhs, count in tops.items():
        weights[start, rhs] += count


def _symbol(node: Tree | str, ancestors: Sequence[str]) -> Symbol:
    if isinstance(node, str):
        # NLTK's notation cannot hold both kinds of quote, so such a word is known by its class.
        return Word(word_classes(node)[0] if "'" in node and '"' in node else node)
    is_tag = len(node.children) == 1 and isinstance(node.children[0], str)
    return phrase_symbol(node.label, () if is_tag else ancestors)


def _productions(tree: Tree, parents: int, markov: int | None) -> Iterator[Production]:
    pending: list[tuple[Tree, str, tuple[str, ...]]] = [(tree, str(_symbol(tree, ())), ())]
    while pending:
        node, lhs, ancestors = pending.pop()
        above = (node.label, *ancestors)[:parents]
        rhs = [_symbol(child, above) for child in node.children]
        for child, symbol in zip(node.children, rhs, strict=True):
            if isinstance(child, Tree):
                pending.append((child, str(symbol), above))
        if markov is None:
            yield lhs, tuple(rhs)
        else:
            yield from _binarised(lhs, rhs, node.children, markov)


def _binarised(
    phrase: str, rhs: list[Symbol], children: Sequence[Tree | str], markov: int
) -> Iterator[Production]:
    """Each rule gives one child and the remainder; the last gives the last two."""
    names = [child.label if isinstance(child, Tree) else child for child in children]
    lhs = phrase
    for done, symbol in enumerate(rhs[:-2], 1):
        remainder = remainder_symbol(phrase, names[max(0, done - markov) : done])
        yield lhs, (symbol, remainder)
        lhs = remainder
    yield lhs, tuple(rhs[-2:])


def _add_unknown_words(
    weights: dict[Production, float], counts: Counter[Production], rare: int
) -> None:
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for (lhs, rhs), count in counts.items():
        if len(rhs) == 1 and isinstance(rhs[0], Word):
            tags[rhs[0].text][lhs] += count
    rare = max(rare, min((seen.total() for seen in tags.values()), default=0))
    classes: dict[str, Counter[str]] = defaultdict(Counter)
    for word, seen in tags.items():
        for name in word_classes(word) if seen.total() <= rare else ():
            classes[name].update(seen)
    for word, seen in tags.items():
        if seen.total() <= _SMOOTHED_UP_TO:
            kind = next(classes[name] for name in word_classes(word) if name in classes)
            _share(weights, word, kind, _SMOOTHING, _LEAST_SHARE)
    narrowest = Counter(word_classes(w)[0] for w, seen in tags.items() if seen.total() <= rare)
    for name, kind in classes.items():
        _share(weights, name, kind, narrowest[name] or _SMOOTHING, 0.0)


def _share(
    weights: dict[Production, float], word: str, tags: Counter[str], amount: float, least: float
) -> None:
    total = tags.total()
    for tag, count in tags.items():
        if count >= least * total:
            weights[tag, (Word(word),)] += amount * count / total


def totals_by_symbol(weights: dict[Production, float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for (lhs, _), weight in weights.items():
        totals[lhs] += weight
    return totals


def relative_frequencies(weights: dict[Production, float], start: str) -> list[Rule]:
    """The start symbol's rules first, then phrases, then words; the likeliest first in each."""
    totals = totals_by_symbol(weights)
    rules = [Rule(lhs, rhs, weight / totals[lhs]) for (lhs, rhs), weight in weights.items()]
    return sorted(rules, key=lambda r: (r.lhs != start, bool(r.word), r.lhs, -r.weight, str(r.rhs)))
