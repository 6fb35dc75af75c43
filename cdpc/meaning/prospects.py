"""What may come next after the start of a sentence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.meaning.kernel import layout as at
from cdpc.meaning.lists import LONGEST_NAME
from cdpc.meaning.matcher import Matcher
from cdpc.meaning.normalising import fold
from cdpc.meaning.numbers import NumberRange, listed_words
from cdpc.meaning.tables import WORD, Move

PLACES_REMEMBERED = 4096

_MOST_GLUED = 3

Overlay = tuple[int, int]


class Place(NamedTuple):
    """A state of the search."""

    calls: tuple[int, ...]
    """The edges by which the open patterns were entered, outermost first."""
    state: int
    context: int


class Prospect(NamedTuple):
    """A word, list, number, text or built phrase that may come next."""

    move: Move
    after: Place
    """With the context as it was before."""
    spaced: bool


class Prospects:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.tables = matcher, matcher.tables
        self._states, self._edges, self._endings, self._tests = self.tables.rows
        self._outcomes = matcher.lists.outcomes.tolist()
        self._names: dict[int, dict[Overlay, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name in matcher.names:
            self._names[name.row[0]][name.row[2:]].append(name.form)
        self._can_end: dict[Place, bool] = {}
        self._endings_from: dict[tuple[Place, int], set[str]] = {}
        self.following = lru_cache(PLACES_REMEMBERED)(self._all_following)

    def places(self, text: str, start: int = 0) -> dict[int, list[Place]]:
        """Where the search gets in a normalised text, by position from `start`."""
        found = defaultdict(list)
        with self._search(text) as (items, place_of):
            start = min(start, items[:, at.POSITION].max())
            (numbers,) = (items[:, at.POSITION] >= start).nonzero()
            for number, row in zip(numbers.tolist(), items[numbers].tolist(), strict=True):
                if row[at.OPENER] != number:
                    found[row[at.POSITION]].append(place_of(row))
        return found

    def furthest(
        self, text: str, is_wanted: Callable[[Place], bool] = bool
    ) -> tuple[int, list[Place]]:
        """The position and places at which the search has matched most.

        Free text would pass over anything, so what it takes does not count.
        """
        with self._search(text) as (items, place_of):
            positions = items[:, at.POSITION]
            matched = positions - items[:, at.LETTERS_AND_TEXT] % at.MAJOR
            ties = np.where(matched > 0, positions, -positions)
            ranks = np.stack([ties, -items[:, at.IGNORED_WORDS], matched])
            order = np.lexsort(ranks)[::-1].tolist()
            for _, group in groupby(order, lambda number: ranks[:, number].tolist()):
                numbers = [n for n in group if items[n, at.OPENER] != n]
                if places := list(filter(is_wanted, map(place_of, items[numbers].tolist()))):
                    return positions.item(numbers[0]), places
        return 0, []

    @contextmanager
    def _search(self, text: str) -> Iterator[tuple[Array, Callable[[list[int]], Place]]]:
        """The items of a search, and the function that makes a place of one."""
        matcher, key = self.matcher, fold(text)
        given = matcher.searcher.numbers(key)
        _, room = matcher.searcher.run(matcher.lists, key, given, self.tables.sentence)
        items = room.items[: room.counters[at.ITEMS]]

        @cache
        def calls(opener: int) -> tuple[int, ...]:
            if opener == at.NONE:
                return ()
            caller = items.item(opener, at.PREVIOUS)
            return (*calls(items.item(caller, at.OPENER)), items.item(opener, at.STEP_EDGE))

        yield items, lambda row: Place(calls(row[at.OPENER]), row[at.STATE], row[at.CONTEXT])
        matcher.searcher.give_back(room)

    def _all_following(self, place: Place, spaced: bool = False) -> tuple[Prospect, ...]:
        """Within the innermost pattern; the search has a place of its own for each outer one."""
        return tuple(self._following(place, spaced))

    def _following(self, place: Place, spaced: bool) -> Iterator[Prospect]:
        calls, state, context = place
        for edge in range(*(self._states[n][at.FIRST_EDGE] for n in (state, state + 1))):
            row, move = self._edges[edge], self.tables.moves[edge]
            needs_space = spaced or bool(row[at.SPACED])
            if move.kind == "pattern":
                yield from self._following(
                    Place((*calls, edge), row[at.CALLEE], context), needs_space
                )
            else:
                yield Prospect(move, Place(calls, row[at.TARGET], context), needs_space)

    def _outward(self, place: Place) -> Iterator[tuple[Place | None, bool]]:
        """The place, and those that ending patterns leads to, each with whether a word must end.

        None is the end of the sentence.
        """
        spaced = False
        while True:
            yield place, spaced
            calls, state, context = place
            rows = self._endings[
                slice(*(self._states[n][at.FIRST_ENDING] for n in (state, state + 1)))
            ]
            if not (gaps := [row[at.ENDS_WORD] for row in rows if self._holds(row, context)]):
                return
            if not calls:
                yield None, spaced
                return
            spaced |= all(gaps)
            place = Place(calls[:-1], self._edges[calls[-1]][at.TARGET], context)

    def may_return(self, place: Place) -> bool:
        """Whether the innermost pattern may end here."""
        return any(outer != place for outer, _ in self._outward(place))

    def _holds(self, ending: list[int], context: int) -> bool:
        tests = self._tests[ending[at.FIRST_TEST] : ending[at.TESTS_END]]
        return all(
            self._outcomes[first + (context >> shift & mask)] for shift, mask, first in tests
        )

    def _ways(self, prospect: Prospect) -> Iterator[tuple[Place, list[str]]]:
        """Each place that it can lead to, with a list's names that lead there."""
        move, (calls, state, context), _ = prospect
        if move.kind != "list":
            yield prospect.after, []
            return
        for (replaced, overlay), names in self._names[self.tables.symbols[move.symbol]].items():
            yield Place(calls, state, context & ~replaced | overlay), names

    def has_names(self, name: str) -> bool:
        return bool(self._names[self.tables.symbols[name]])

    def can_end(self, start: Place) -> bool:
        """Whether some words lead from here to a match, with these lists and this context."""
        known = self._can_end
        if start in known:
            return known[start]
        seen, path = {start}, [(start, self._next_places(start))]
        while path:
            for place in path[-1][1]:
                if place is None or known.get(place):
                    known.update((passed, True) for passed, _ in path)
                    return True
                if place not in seen and place not in known:
                    seen.add(place)
                    path.append((place, self._next_places(place)))
                    break
            else:
                path.pop()
        known.update(dict.fromkeys(seen, False))
        return False

    def _next_places(self, start: Place) -> Iterator[Place | None]:
        """After one more symbol. The outermost come first, as they are nearest to the end, None."""
        for place, _ in reversed(list(self._outward(start))):
            if place is None:
                yield None
            else:
                yield from (after for p in self.following(place) for after, _ in self._ways(p))

    def forms(self, prospect: Prospect) -> Iterator[tuple[Place, list[str]]]:
        """How it may be written, by the place that follows. Only what can lead to a match."""
        return ((place, names) for place, names in self._forms(prospect) if self.can_end(place))

    def _forms(self, prospect: Prospect) -> Iterator[tuple[Place, list[str]]]:
        kind, symbol, _, _ = prospect.move
        for place, names in self._ways(prospect):
            if kind == WORD:
                names = [self.tables.phrases.words[symbol]]
            elif kind == "number":
                names = _number_forms(self.matcher.tables.ranges[symbol])
            if names:
                yield place, names

    def next_words(self, text: str) -> list[str]:
        """The words that may follow a normalised text, or finish its last word.

        That word counts as unfinished if only free text, or nothing, can take it as it is.
        """
        key = fold(text)
        places = self.places(text, len(key) - LONGEST_NAME)
        if not key:
            return sorted(set(self._continuations(places, " ")))
        is_whole = self.furthest(text)[0] > len(key)
        finished = set() if is_whole else set(self._continuations(places, key))
        if finished and key.rpartition(" ")[2] not in map(fold, finished):
            return sorted(finished)
        return sorted(set(self._continuations(places, key + " ")))

    def _continuations(self, places: dict[int, list[Place]], key: str) -> Iterator[str]:
        """The word in which the key ends, in each way that a symbol can run past it."""
        word_start = key.rfind(" ") + 1
        for position, here in places.items():
            begun = key[position:]
            lead, is_inside = key[word_start:position], position > word_start
            fitting: dict[int | str, list[str]] = {}
            prospects = chain.from_iterable(map(self.following, set(here)))
            for prospect in {(p.move.symbol, p.after, p.spaced): p for p in prospects}.values():
                for place, forms in () if is_inside and prospect.spaced else self._forms(prospect):
                    name = prospect.move.symbol if prospect.move.kind == WORD else id(forms)
                    if name not in fitting:
                        fitting[name] = [form for form in forms if _runs_past(form, begun)]
                    for form in fitting[name] if fitting[name] and self.can_end(place) else ():
                        word, space, _ = form[max(word_start - position, 0) :].partition(" ")
                        endings = [""] if space else self._word_endings(place, _MOST_GLUED)
                        yield from (lead + word + ending for ending in endings)

    def _word_endings(self, start: Place, most: int) -> set[str]:
        """What strings can glue on from here; and nothing, if the word may end."""
        if (start, most) in self._endings_from:
            return self._endings_from[start, most]
        endings = set()
        for place, must_end in self._outward(start):
            if place is None:
                endings.add("")
                continue
            for prospect in self.following(place, must_end):
                if prospect.spaced or prospect.move.kind != WORD or not most:
                    endings.add("")
                    continue
                for after, (form,) in self.forms(prospect):
                    endings.update(form + rest for rest in self._word_endings(after, most - 1))
        return self._endings_from.setdefault((start, most), endings)


def _runs_past(form: str, begun: str) -> bool:
    return len(form) > len(begun) and fold(form).startswith(begun)


@cache
def _number_forms(numbers: NumberRange) -> list[str]:
    digits = map(str, numbers.first_numbers() if numbers.digits else ())
    return [*digits, *listed_words(numbers)]
