"""Drawing sentences from patterns, by random walks through their automata."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from random import Random
from typing import Any, NamedTuple

from cdpc.meaning.matcher import Matcher
from cdpc.meaning.numbers import NumberRange, number_words
from cdpc.meaning.tables import Name
from cdpc.program.phrases import ContextTest, Edge, OptionKey, Phrase

FREE_TEXTS = ("zorp", "blick", "wug dax")

_LONGEST, _USUAL_EDGES = 200, 30
_BREVITIES = (0.0, 0.3, 0.6, 0.9)


class Draft(NamedTuple):
    """Another alternative may win it, and its names may fail a test, so it is to be matched."""

    text: str
    context: dict[str, Any]
    """What the program would have to add to its context."""
    within: list[OptionKey]
    """The alternatives that it was drawn from, outermost first, down to the one asked for."""


class _Link(NamedTuple):
    edge: Edge
    state: int
    length: int


class _Ways:
    """The links that lead from each state to a goal, and the fewest symbols that it takes."""

    def __init__(self, links: Iterable[tuple[int, _Link]], goals: Iterable[int]) -> None:
        arriving = defaultdict(list)
        for source, link in links:
            arriving[link.state].append((source, link))
        self.lengths: dict[int, int] = {}
        self.links = defaultdict[int, list[_Link]](list)
        self.shortest = defaultdict[int, list[_Link]](list)
        pending = [(0, goal) for goal in sorted(goals)]
        while pending:
            length, state = heappop(pending)
            if state not in self.lengths and length <= _LONGEST:
                self.lengths[state] = length
                for source, link in arriving[state]:
                    self.links[source].append(link)
                    heappush(pending, (length + link.length, source))
        for state, length in self.lengths.items():
            own = self.links[state]
            self.shortest[state] = [k for k in own if k.length + self.lengths[k.state] == length]


class _Use(NamedTuple):
    pattern: str
    state: int
    edge: Edge


class PhraseSampler:
    def __init__(
        self, matcher: Matcher, random: Random, built: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        """`built` has some texts for each phrase that the lexicon or written rules provide."""
        self.matcher, self.random, self.built = matcher, random, built or {}
        self.phrases, symbols = matcher.tables.phrases, matcher.tables.symbols
        by_symbol = defaultdict(list)
        for name in matcher.names:
            by_symbol[name.row[0]].append(name)
        self.names: dict[str, list[Name]] = {n: by_symbol[symbols[n]] for n in matcher.tables.names}
        self.lengths = dict.fromkeys(self.phrases.words, 1)
        """The fewest symbols of each word and phrase that can be said at all."""
        self._back: dict[str, _Ways] = {}
        self._forth: dict[str, _Ways] = {}
        self._endings = defaultdict[OptionKey, list[int]](list)
        for symbol, phrase in self.phrases.by_name.items():
            if phrase.kind == "pattern":
                self._add_pattern(symbol, phrase)
            elif (
                phrase.kind in ("number", "text")
                or self.names.get(symbol)
                or self.built.get(symbol)
            ):
                self.lengths[symbol] = 1
        self._uses = self._find_uses()
        self.targets = [key for key in self._endings if key[0] in self._uses]
        """The alternatives that some sentence can use."""
        self._decks: dict[object, Iterator[Name]] = {}
        self._brevity, self._edges = 0.0, 0

    def _add_pattern(self, name: str, phrase: Phrase) -> None:
        edges = [
            (number, edge, self.lengths[edge.symbol])
            for number, state in enumerate(phrase.states)
            for edge in state.edges
            if edge.symbol in self.lengths
        ]
        back = self._back[name] = _Ways(((e.target, _Link(e, n, k)) for n, e, k in edges), [0])
        ends = [number for number in back.lengths if phrase.states[number].endings]
        self._forth[name] = _Ways(((n, _Link(e, e.target, k)) for n, e, k in edges), ends)
        for state in ends:
            for option, _ in phrase.states[state].endings:
                self._endings[name, option].append(state)
        if ends:
            self.lengths[name] = min(back.lengths[state] for state in ends)

    def _find_uses(self) -> dict[str, list[_Use | None]]:
        """Where each phrase can stand in a sentence. None is as the whole of it."""
        uses: dict[str, list[_Use | None]] = {name: [None] for name in self.phrases.starts}
        for name in reversed(self._forth):
            for state in self._back[name].lengths if name in uses else ():
                for edge, _, _ in self._forth[name].links[state]:
                    uses.setdefault(edge.symbol, []).append(_Use(name, state, edge))
        return uses

    def sentence(self, target: OptionKey) -> Draft:
        """One that uses this alternative, which is one of `targets`."""
        said = self._begin()
        self._say_option(target, said)
        name, within = target[0], [target]
        while use := self.random.choice(self._uses[name]):
            name, inner, said = use.pattern, said, _Said(said.tests)
            self._say_edges(self._walk(self._back[name], use.state)[0][::-1], said)
            said.is_spaced |= use.edge.spaced
            said.extend(inner)
            edges, end = self._walk(self._forth[name], use.edge.target)
            self._say_edges(edges, said)
            option, _ = self.random.choice(self.phrases.by_name[name].states[end].endings)
            self._end((name, option), end, said)
            within.insert(0, (name, option))
        return Draft(*self._spelled(said), within)

    def phrase(self, name: str) -> str:
        """A text of any phrase in `lengths`, by itself."""
        said = self._begin()
        self._say_edges([Edge(name, 0, False, "")], said)
        return self._spelled(said)[0]

    def _begin(self) -> _Said:
        self._brevity, self._edges = self.random.choice(_BREVITIES), 0
        return _Said([])

    def _is_brief(self) -> bool:
        return self._edges > _USUAL_EDGES or self.random.random() < self._brevity

    def _walk(self, ways: _Ways, state: int) -> tuple[list[Edge], int]:
        edges = []
        while links := (ways.shortest if self._is_brief() else ways.links)[state]:
            if not ways.lengths[state] and self.random.random() < 0.5:
                break
            edge, state, _ = self.random.choice(links)
            edges.append(edge)
            self._edges += 1
        return edges, state

    def _say_option(self, key: OptionKey, said: _Said) -> None:
        end = self.random.choice(self._endings[key])
        self._say_edges(self._walk(self._back[key[0]], end)[0][::-1], said)
        self._end(key, end, said)

    def _say_edges(self, edges: Iterable[Edge], said: _Said) -> None:
        for symbol, _, spaced, _ in edges:
            said.is_spaced |= spaced
            if symbol in self._forth:
                self._say_option(self._any_option(symbol), said)
            else:
                said.add(symbol)

    def _any_option(self, name: str) -> OptionKey:
        keys = [(name, number) for number in range(len(self.phrases.by_name[name].options))]
        return self.random.choice([key for key in keys if key in self._endings])

    def _end(self, key: OptionKey, state: int, said: _Said) -> None:
        phrase = self.phrases.by_name[key[0]]
        said.tests += phrase.options[key[1]].tests
        said.is_spaced |= (key[1], False) not in phrase.states[state].endings

    def _spelled(self, said: _Said) -> tuple[str, dict[str, Any]]:
        text, context = "", dict(self.matcher.context)
        for symbol, is_spaced in said.symbols:
            if symbol in self.names:
                name = next(self._deck(symbol, said.tests))
                form, context = name.form, context | name.context
            else:
                form = self._form(symbol)
            text += " " * is_spaced + form
        unmet = [test for test in said.tests if context.get(test.key) is None]
        return text.strip(), meeting(unmet, self.random) or {}

    def _form(self, symbol: str) -> str:
        if symbol in self.phrases.words:
            return self.phrases.words[symbol]
        if numbers := self.matcher.tables.ranges.get(symbol):
            return self._number(numbers)
        return self.random.choice(self.built.get(symbol, FREE_TEXTS))

    def _number(self, numbers: NumberRange) -> str:
        """The ends of a range are where it is likeliest to meet another."""
        random, last = self.random, int((numbers.stop - numbers.start) // numbers.step)
        anywhere = random.randint(0, last)
        value: Any = numbers.start + numbers.step * random.choice([0, last, *[anywhere] * 6])
        fraction = round(value + random.randrange(numbers.parts) / numbers.parts, 1)
        value = fraction if fraction % 1 and fraction in numbers else value
        in_words = numbers.words and (not numbers.digits or random.random() < 0.3)
        spellings = number_words(numbers.language).spellings(value) if in_words else ()
        return random.choice(spellings or [str(value)])

    def _deck(self, name: str, tests: Sequence[ContextTest]) -> Iterator[Name]:
        """The names that suit the tests best. Each has a turn before any has a second."""
        key = name, repr(tests)
        if key not in self._decks:
            scores = [_fit(each, tests) for each in self.names[name]]
            best, pairs = max(scores), zip(self.names[name], scores, strict=True)
            self._decks[key] = _shuffled([n for n, score in pairs if score == best], self.random)
        return self._decks[key]


class _Said:
    """Words, lists, numbers and texts, each with whether a space comes before it."""

    def __init__(self, tests: list[ContextTest]) -> None:
        self.symbols: list[tuple[str, bool]] = []
        self.tests, self.is_spaced = tests, False

    def add(self, symbol: str) -> None:
        self.symbols.append((symbol, self.is_spaced))
        self.is_spaced = False

    def extend(self, other: _Said) -> None:
        (first, is_spaced), *rest = other.symbols
        self.symbols += [(first, is_spaced or self.is_spaced), *rest]
        self.is_spaced = other.is_spaced


def _holds(test: ContextTest, value: Any) -> bool:
    return (value is not None and (test.values is None or value in test.values)) == test.wanted


def _fit(name: Name, tests: Sequence[ContextTest]) -> tuple[bool, bool]:
    """Whether its context fails no test, and whether it passes one that wants a value."""
    own = [test for test in tests if name.context.get(test.key) is not None]
    return all(_holds(t, name.context[t.key]) for t in own), any(t.wanted for t in own)


def meeting(tests: Sequence[ContextTest], random: Random) -> dict[str, Any] | None:
    """A context in which all the tests hold, if there is one."""
    context = {}
    for key in dict.fromkeys(test.key for test in tests if test.wanted):
        own = [test for test in tests if test.key == key]
        named = [value for test in own if test.wanted for value in test.values or ()]
        values = [v for v in named or [f"<{key}>"] if all(_holds(test, v) for test in own)]
        if not values:
            return None
        context[key] = random.choice(values)
    return context


def _shuffled(names: list[Name], random: Random) -> Iterator[Name]:
    while True:
        random.shuffle(names)
        yield from names
