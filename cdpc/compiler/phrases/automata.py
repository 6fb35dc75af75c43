"""Regular expressions over words and phrases, and their least deterministic automata."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeVar

from cdpc.program.phrases import Edge, State

MOST_STATES = 20_000
MOST_NODES = 200_000
_MOST_MOVES = 5_000_000

Label = TypeVar("Label", bound=Hashable)


class TooLarge(Exception):
    """An automaton would pass the limits."""


class Expression(NamedTuple):
    op: Literal["symbol", "space", "sequence", "choice", "repeat", "any order"]
    parts: tuple[Expression, ...] = ()
    symbol: str = ""
    name: str = ""


SPACE, NOTHING = Expression("space"), Expression("sequence")


def sequence(parts: Iterable[Expression]) -> Expression:
    listed = tuple(parts)
    return listed[0] if len(listed) == 1 else Expression("sequence", listed)


def spaced(parts: Iterable[Expression]) -> Expression:
    return sequence([piece for part in parts for piece in (SPACE, part)][1:])


def choice(parts: Iterable[Expression]) -> Expression:
    listed = tuple(parts)
    return listed[0] if len(listed) == 1 else Expression("choice", listed)


def automaton(options: Sequence[Expression]) -> tuple[list[State], Expression | None]:
    """The states that match the options' words; and NOTHING or SPACE if one matches no words."""
    graph = _Graph()
    for number, option in enumerate(options):
        graph.endings[graph.add(option, 0)] = number
    found = minimal(cache(graph.moves), cache(graph.ends))
    rank = {part: number for number, part in enumerate(dict.fromkeys(graph.symbols))}
    states = []
    for moves, endings in found:
        edges = [Edge(symbol, to, gap, name) for (symbol, name, gap), to in moves.items()]
        states.append(State(sorted(edges, key=lambda e: rank[e.symbol, e.name]), endings))
    gaps = [gap for _, gap in states[0].endings]
    states[0].endings.clear()
    return states, (SPACE if all(gaps) else NOTHING) if gaps else None


class _Graph:
    """Thompson's construction. Passing a space is a mark on an empty move."""

    def __init__(self) -> None:
        self.empty_moves: list[list[tuple[int, bool]]] = [[]]
        self.symbol_moves: dict[int, tuple[Expression, int]] = {}
        self.symbols: list[tuple[str, str]] = []
        self.endings: dict[int, int] = {}
        self._closure = cache(self._find_closure)

    def node(self, *sources: int, is_space: bool = False) -> int:
        if len(self.empty_moves) > MOST_NODES:
            raise TooLarge
        for source in sources:
            self.empty_moves[source].append((len(self.empty_moves), is_space))
        self.empty_moves.append([])
        return len(self.empty_moves) - 1

    def add(self, expression: Expression, source: int) -> int:
        """The new node at which the expression ends."""
        if expression.op == "choice":
            return self.node(*[self.add(part, source) for part in expression.parts])
        if expression.op == "any order":
            return self._add_in_any_order(expression.parts, source)
        first = last = self.node(source, is_space=expression.op == "space")
        if expression.op == "symbol":
            self.symbols.append((expression.symbol, expression.name))
            self.symbol_moves[first] = expression, (last := self.node())
        for part in expression.parts:
            last = self.add(part, last)
        if expression.op == "repeat":
            self.empty_moves[last].append((first, True))
            return self.node(last)
        return last

    def _add_in_any_order(self, parts: Sequence[Expression], source: int) -> int:
        """A node for each subset of the parts, which is far fewer than their orders."""
        after = [source]
        for done in range(1, 1 << len(parts)):
            ends = []
            for number, part in enumerate(parts):
                if done >> number & 1:
                    before = done ^ 1 << number
                    ends.append(self.add(part, self.node(after[before], is_space=before > 0)))
            after.append(self.node(*ends))
        return after[-1]

    def _find_closure(self, source: int) -> list[tuple[int, bool]]:
        """The symbols and endings that empty moves reach, and whether every way has a space."""
        needs_space, pending = {source: False}, [source]
        while pending:
            node = pending.pop()
            for target, is_space in self.empty_moves[node]:
                gap = is_space or needs_space[node]
                if target not in needs_space or gap < needs_space[target]:
                    needs_space[target] = gap
                    pending.append(target)
        return [p for p in needs_space.items() if p[0] in self.symbol_moves or p[0] in self.endings]

    def moves(self, source: int) -> list[tuple[tuple[str, str, bool], int]]:
        found = []
        for node, gap in self._closure(source):
            if node in self.symbol_moves:
                expression, target = self.symbol_moves[node]
                found.append(((expression.symbol, expression.name, gap), target))
        return found

    def ends(self, source: int) -> list[tuple[int, bool]]:
        return [(self.endings[n], gap) for n, gap in self._closure(source) if n in self.endings]


def minimal(
    moves: Callable[[int], Sequence[tuple[Label, int]]],
    ends: Callable[[int], Iterable[tuple[int, bool]]],
) -> list[tuple[dict[Label, int], list[tuple[int, bool]]]]:
    """The moves and endings of each state, for a graph that starts at node 0. None leads back."""
    states = list(_subsets(moves, ends))
    classes = _classes(states)
    kept = {classes[number]: state for number, state in reversed(list(enumerate(states)))}
    return [
        ({label: classes[target] for label, target in row.items()}, list(endings))
        for _, (row, endings) in sorted(kept.items())
    ]


def _subsets(
    moves: Callable[[int], Sequence[tuple[Label, int]]],
    ends: Callable[[int], Iterable[tuple[int, bool]]],
) -> Iterator[tuple[dict[Label, int], tuple[tuple[int, bool], ...]]]:
    subsets, work = [frozenset([0])], 0
    numbers = {subsets[0]: 0}
    for subset in subsets:
        targets: dict[Label, set[int]] = defaultdict(set)
        for found in map(moves, sorted(subset)):
            if (work := work + len(found)) > _MOST_MOVES or len(subsets) > MOST_STATES:
                raise TooLarge
            for label, target in found:
                targets[label].add(target)
        row = {}
        for label, following in zip(targets, map(frozenset, targets.values()), strict=True):
            row[label] = numbers.setdefault(following, len(subsets))
            if row[label] == len(subsets):
                subsets.append(following)
        yield row, tuple(sorted({ending for node in subset for ending in ends(node)}))


def _classes(states: Sequence[tuple[dict[Label, int], Hashable]]) -> list[int]:
    """Moore's refinement. Only the states that lead to one that has moved are looked at again."""
    sources = defaultdict(set)
    for number, (row, _) in enumerate(states):
        for target in row.values():
            sources[target].add(number)
    classes, sizes, stale = [0, *[1] * (len(states) - 1)], [1, len(states) - 1], {*sources}
    while stale:
        groups: dict[int, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number in stale:
            row, endings = states[number]
            moves = frozenset((label, classes[target]) for label, target in row.items())
            groups[classes[number]][moves, endings].append(number)
        stale = set()
        for old, alike in groups.items():
            parts = sorted(alike.values(), key=len)
            for members in parts[:-1] if sum(map(len, parts)) == sizes[old] else parts:
                sizes[old] -= len(members)
                for number in members:
                    classes[number] = len(sizes)
                    stale |= sources[number]
                sizes.append(len(members))
    renumbered = {old: new for new, old in enumerate(dict.fromkeys(classes))}
    return [renumbered[old] for old in classes]
