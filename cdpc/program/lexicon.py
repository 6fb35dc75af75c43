"""Finding a word's readings. Each generated parser holds a copy, so this uses no library."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase, translate
from typing import Any

from cdpc.text.spelling import straighten

Reading = tuple[str, ...]
"""A tag, then features."""

MATCHED_TAGS = MATCHED, PASSED = "(matched)", "(passed)"
"""The tags of a pattern's words and of those that it skips. No grammar can spell them."""

_LISTED_PART = "-{}"
"""Ends the pattern of a guess that `Lexicon._inherited` uses."""


def opens_sentence(token: str) -> bool:
    """Whether a capital after this token may be due to its position alone."""
    return token != "," and not any(map(str.isalnum, token))


class Lexicon:
    """A grammar's words.

    `data` holds `readings` (each a string: tag and features), `classes` (lists of readings by
    number), `declared` and `table` (for each class by number, its words), `guesses` (pattern,
    whether it needs a capital, class), `tags` (each spelling's bare reading) and `counts` (for
    each frequency, its words). `Paradigms` reads the rest.
    """

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.all_readings: list[Reading] = [tuple(text.split()) for text in data["readings"]]
        self.declared = self._by_word(data["declared"])
        self.entries = self._by_word(data["table"]) | self.declared
        self.bare: dict[str, Reading] = {
            spelling: tuple(text.split()) for spelling, text in data["tags"].items()
        }
        self._guessers: dict[tuple[bool, bool], tuple[re.Pattern[str], list[tuple[str, int]]]] = {}

    @staticmethod
    def _by_word(groups: dict[str, str]) -> dict[str, int]:
        return {word: int(number) for number, words in groups.items() for word in words.split()}

    def counts(self) -> dict[str, int]:
        """How often each word of a table was seen, where the table says."""
        return self._by_word(self.data["counts"])

    def entry(self, word: str) -> list[Reading]:
        """The readings that are listed for exactly this spelling."""
        return self._class(self.entries.get(word))

    def _class(self, number: int | None) -> list[Reading]:
        members = () if number is None else self.data["classes"][number]
        return [self.all_readings[member] for member in members]

    def readings(self, word: str, initial: bool = False, pin: str | None = None) -> list[Reading]:
        """The readings of a word, preferred ones first. There is always at least one."""
        word = straighten(word)
        if pin is not None and " " in pin:
            return self._marked(word, initial, *pin.split(" "))
        if pin is not None:
            return self._pinned(word, self.bare[pin])
        found = self._listed(word, initial) or self._guessed(word) + self._inherited(word, initial)
        return list(dict.fromkeys(found)) or [("",)]

    def _marked(self, word: str, initial: bool, tag: str, *marks: str) -> list[Reading]:
        """The search for patterns pins a word to a tag or to none, and adds marks for the rules."""
        found = [(tag,)] if tag in MATCHED_TAGS else self.readings(word, initial, tag or None)
        return [(*reading, *marks) for reading in found]

    def _listed(self, word: str, initial: bool) -> list[Reading]:
        lower = word.lower()
        exact = self.entry(word)
        if exact and not initial:
            return exact
        common = self.entry(lower)
        if exact:
            return exact + common
        if word == lower and common:
            return common
        name = self.entry(lower.capitalize())
        if name or initial or lower in self.declared or not common:
            return name + common
        # In mid-sentence a capital makes a name of any open-class word, unless it is shouted.
        guessed = self._guessed(word, capitalised_only=True)
        return common + guessed if word.isupper() else guessed + common

    def _guessed(self, word: str, capitalised_only: bool = False) -> list[Reading]:
        guesses, first = self._first_guess(word, capitalised_only)
        return self._class(guesses[first][1]) if first < len(guesses) else []

    def _first_guess(self, word: str, capitalised_only: bool) -> tuple[list[tuple[str, int]], int]:
        """The guesses, and how many fail first. One expression tries all, for speed."""
        kind = word[:1].isupper(), capitalised_only
        if kind not in self._guessers:
            options = [f"(?:{translate(pattern)})()" for pattern, _ in self._guesses(*kind)]
            self._guessers[kind] = re.compile("|".join([*options, ""])), self._guesses(*kind)
        expression, guesses = self._guessers[kind]
        match = expression.match(word.lower())
        return guesses, match.lastindex - 1 if match and match.lastindex else len(guesses)

    def _inherited(self, word: str, initial: bool) -> list[Reading]:
        """From the listed word after the last hyphen, those readings whose tags a guess names."""
        start, hyphen, last = word.lower().rpartition("-")
        if not hyphen or last not in self.entries or (word[0].isupper() and not initial):
            return []
        (guesses, first), tags = self._first_guess(word, False), set[str]()
        for pattern, number in guesses[:first]:
            if pattern.endswith(_LISTED_PART) and fnmatchcase(start + _LISTED_PART, pattern):
                tags.update(reading[0] for reading in self._class(number))
        return [reading for reading in self.entry(last) if reading[0] in tags]

    def _guesses(self, capital: bool, capitalised_only: bool = False) -> list[tuple[str, int]]:
        return [
            (pattern, number)
            for pattern, needs_capital, number in self.data["guesses"]
            if (capital if needs_capital else not capitalised_only)
        ]

    def _pinned(self, word: str, bare: Reading) -> list[Reading]:
        guesses = self._guesses(word[:1].isupper())
        numbers = [number for pattern, number in guesses if fnmatchcase(word.lower(), pattern)]
        sources = self._listed(word, True), self._inherited(word, True), *map(self._class, numbers)
        for source in sources:
            if fitting := [reading for reading in source if reading[0] == bare[0]]:
                return list(dict.fromkeys(fitting))
        return [bare]
