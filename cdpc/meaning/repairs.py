"""Finding the small edit after which a sentence matches, where that is safe.

Edits are tried in three rounds: leaving out fillers and repeated words, leaving out an unknown
word too, and supplying a word. The first round with a match decides, if its matches agree.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, pairwise
from typing import Any, NamedTuple

from cdpc.meaning.languages import language, negations_of_any_language
from cdpc.meaning.match import Match
from cdpc.meaning.normalising import fold, normalise
from cdpc.meaning.prospects import PLACES_REMEMBERED, Place, Prospects
from cdpc.meaning.reader import Reader, Reading, spaces_before
from cdpc.meaning.tables import WORD
from cdpc.text.sentence import Sentence
from cdpc.text.spelling import plain_marks

LONGEST_REPAIRED, LONGEST_COMPLETED = 60, 20
"""In words, for skipping and for supplying. Each edit is a new search, so there must be a limit."""
FILLER, REPEATED, UNKNOWN = "filler", "doubled-word", "unknown-word"

_LONGEST_SKIP, _MOST_COMBINED, _FEWEST_WORDS, _SHORTEST_STEM = 3, 6, 2, 3


class Word(NamedTuple):
    """What stands between two spaces, and its tokens."""

    text: str
    key: str
    start: int
    end: int


class Skip(NamedTuple):
    """A run of words to leave out."""

    start: int
    end: int
    kind: str


class Repair(NamedTuple):
    reading: Reading
    skips: Sequence[Skip]
    """By token."""


class Filling(NamedTuple):
    """A word in quotes, a list or a number that makes a match at some place."""

    wanted: str
    word: str | None
    match: Match | None


class Gap(NamedTuple):
    """A token before which something is missing."""

    token: int
    wanted: list[str]
    pattern: str | None
    supplied: str | None = None
    """A word, if all that could be missing are words that give the same meaning."""
    meaning: Any = None


def words_of(sentence: Sentence) -> list[Word]:
    """Without those that are only punctuation."""
    starts = [n for n, spaced in enumerate(spaces_before(sentence)) if spaced or not n]
    words = []
    for start, end in zip(starts, [*starts[1:], len(sentence.tokens)], strict=False):
        text = normalise(plain_marks("".join(sentence.tokens[start:end])))
        if key := fold(text).strip():
            words.append(Word(text, key, start, end))
    return words


class Repairer:
    def __init__(self, reader: Reader, prospects: Prospects) -> None:
        self.reader, self.prospects, phrases = reader, prospects, reader.phrases
        self.language = language(phrases.language)
        self._kept = {word for text in phrases.kept for word in fold(text).split()}
        self._in_names = {word for name in reader.matcher.names for word in name.key.split()}
        texts = [*phrases.words.values(), *phrases.skipped]
        self._in_strings = {word for text in texts for word in fold(text).split()}
        self._candidates = lru_cache(PLACES_REMEMBERED)(self._find_candidates)

    def is_known(self, key: str) -> bool:
        """Whether the word is in a string, a name or a number."""
        known = (word in self._in_strings or self._is_value(word) for word in key.split())
        return all(known)

    def _is_value(self, word: str) -> bool:
        numbers = self.reader.searcher.is_number(word)
        return word in self._in_names or numbers or any(map(str.isnumeric, word))

    def _may_go(self, key: str) -> bool:
        return not any(word in self._kept or self._is_value(word) for word in key.split())

    def skipping(self, sentence: Sentence) -> Repair | None:
        words = words_of(sentence)
        if len(words) > LONGEST_REPAIRED:
            return None
        safe = list(self._safe_skips([word.key for word in words]))
        sizes = range(1, len(safe) + 1) if len(safe) <= _MOST_COMBINED else (1, len(safe))
        rounds: list[Iterable[Sequence[Skip]]] = [combinations(safe, size) for size in sizes]
        for choices in (*rounds, self._with_unknown(words, safe)):
            found = (self._without(sentence, words, skips) for skips in choices)
            if repairs := list(filter(None, found)):
                return repairs[0] if _agree(repair.reading for repair in repairs) else None
        return None

    def _safe_skips(self, keys: list[str]) -> Iterator[Skip]:
        for start in range(len(keys)):
            for end in range(start + 1, min(start + _LONGEST_SKIP, len(keys)) + 1):
                run = " ".join(keys[start:end])
                if keys[start:end] == keys[end : 2 * end - start]:
                    yield Skip(start, end, REPEATED)
                elif self.language.is_filler(run) and self._may_go(run):
                    yield Skip(start, end, FILLER)

    def swallowed(self, sentence: Sentence, match: Match) -> Repair | None:
        """The repair of a match whose free text took in what was surely not meant for it."""
        words = words_of(sentence)
        if len(words) > LONGEST_REPAIRED:
            return None
        texts = [(start, end) for kind, _, start, end in match.stretches() if kind == "text"]
        stretches = self.reader.line(sentence).token_stretches
        starts = (next(filter(None, stretches[word.start : word.end]))[0] for word in words)
        is_free = [any(start <= at < end for start, end in texts) for at in starts]
        keys, skips = [word.key for word in words], list[Skip]()
        for skip in self._safe_skips(keys):
            start, end, kind = skip
            copies = is_free[start : 2 * end - start if kind == REPEATED else end]
            if not any(copies) or (skips and skips[-1].end > start):
                continue
            if kind == REPEATED:  # a name may double its words, but seldom a word of the patterns
                is_common = keys[start] in self._in_strings and sum(is_free) > len(copies)
                is_slip = not all(copies) or (is_common and keys.count(keys[start]) == 2)
            else:
                is_slip = self.language.is_hesitation(keys[start])
            if is_slip or self._frees_words(sentence, words, skip, match):
                skips.append(skip)
        return self._without(sentence, words, skips) if skips else None

    def _frees_words(self, sentence: Sentence, words: list[Word], skip: Skip, match: Match) -> bool:
        """Whether, without these words, patterns match some others that were free text."""
        repair = self._without(sentence, words, [skip])
        if repair is None or repair.reading.match is None:
            return False
        skipped = sum(len(word.key.split()) for word in words[skip.start : skip.end])
        return repair.reading.match.free_words() < match.free_words() - skipped

    def _with_unknown(self, words: list[Word], safe: list[Skip]) -> Iterator[list[Skip]]:
        """Without a table of its negations, no word of a language is known to be harmless."""
        if self.reader.needs_machine or not self._kept:
            return
        for number, word in enumerate(words):
            if len(words) > _FEWEST_WORDS and self._seems_idle(word.key):
                others = [skip for skip in safe if not skip.start <= number < skip.end]
                for more in ([], others) if others else ([],):
                    if self._stands_for_nothing(words, number, more):
                        yield sorted([Skip(number, number + 1, UNKNOWN), *more])

    def _seems_idle(self, key: str) -> bool:
        """A negation may be an affix or a clitic, so the word must be unlike any that is known."""
        is_plain = key.isalpha() and not self.reader.tables.is_unspaced
        barred = self.language.doubts, self._in_strings, negations_of_any_language()
        if not is_plain or any(key in words for words in barred):
            return False
        ends = (part for n in range(_SHORTEST_STEM, len(key)) for part in (key[:n], key[-n:]))
        is_derived = any(part in self._in_strings or not self._may_go(part) for part in ends)
        return self._may_go(key) and not is_derived

    def _stands_for_nothing(self, words: list[Word], number: int, skips: list[Skip]) -> bool:
        """Whether the rest matches, and no name or word in its place would change the meaning."""
        gone = {n for skip in skips for n in range(skip.start, skip.end)}
        before = [word.text for n, word in enumerate(words[:number]) if n not in gone]
        after = [word.text for n, word in enumerate(words) if n > number and n not in gone]
        match = self.reader.matcher.match(" ".join([*before, *after]))
        if match is None or _could_extend(match, sum(len(word) + 1 for word in before)):
            return False
        meaning = match.meaning()
        return all(self._is_idle(filling, meaning) for filling in self._fillings(before, after))

    def _is_idle(self, filling: Filling, meaning: Any) -> bool:
        _, word, match = filling
        return bool(word and match and self._may_go(fold(word)) and match.meaning() == meaning)

    def _fillings(self, before: list[str], after: list[str]) -> Iterator[Filling]:
        text, matcher, tried = " ".join(before), self.reader.matcher, set[str]()
        places = self.prospects.places(text, len(text)).get(len(text) + 1, ())
        for kind, symbol, form in chain.from_iterable(map(self._candidates, places)):
            if (symbol if form is None else form) in tried:
                continue
            tried.add(symbol if form is None else form)
            if form is None:
                if matcher.match_with_name(before, symbol, after):
                    yield Filling(symbol, None, None)
            elif match := matcher.match(" ".join([*before, form, *after])):
                yield (
                    Filling(f'"{form}"', form, match)
                    if kind == WORD
                    else Filling(symbol, None, match)
                )

    def _find_candidates(self, place: Place) -> list[tuple[str, str, str | None]]:
        """The kind, symbol and a form of each thing that may come next. An empty list has none."""
        found: list[tuple[str, str, str | None]] = []
        for prospect in self.prospects.following(place):
            kind, symbol = prospect.move[:2]
            if kind == "list" and not self.prospects.has_names(symbol):
                found.append((kind, symbol, None))
            found += ((kind, symbol, forms[0]) for _, forms in self.prospects.forms(prospect))
        return list(dict.fromkeys(found))

    def _without(
        self, sentence: Sentence, words: list[Word], skips: Sequence[Skip]
    ) -> Repair | None:
        if any(left.end > right.start for left, right in pairwise(skips)):
            return None
        by_token = [
            Skip(words[start].start, words[end - 1].end, kind) for start, end, kind in skips
        ]
        left_out = {token for start, end, _ in by_token for token in range(start, end)}
        reading = self.reader.read(sentence, left_out)
        return reading and Repair(reading, by_token)

    def gap(self, sentence: Sentence, may_supply: bool) -> Gap | None:
        """The first place at which one more word, name or number makes a match."""
        words = words_of(sentence)
        # Under `skip any`, nearly any sentence would match with some word more.
        is_tried = not (self.reader.needs_machine or self.reader.phrases.skips_any)
        is_tried &= _FEWEST_WORDS <= len(words) <= LONGEST_COMPLETED
        if not is_tried or not all(self.is_known(word.key) for word in words):
            return None
        texts, tokens = [word.text for word in words], [w.start for w in words] + [words[-1].end]
        found = [
            (tokens[number], filling)
            for number in range(len(words) + 1)
            for filling in self._fillings(texts[:number], texts[number:])
            # With "play" before it, any sentence would be the name of a song.
            if not filling.match or 2 * filling.match.free_words() <= len(words)
        ]
        if not found:
            return None
        token, (_, word, match) = found[0]
        wanted = list(dict.fromkeys(filling.wanted for at, filling in found if at == token))
        gap, meaning = Gap(token, wanted, match and match.outermost()), match and match.meaning()
        is_sure = may_supply and len(words) > _FEWEST_WORDS
        if is_sure and all(self._is_idle(filling, meaning) for _, filling in found):
            return gap._replace(supplied=word, meaning=meaning)
        return gap


def _could_extend(match: Match, position: int) -> bool:
    """Whether a word here might be part of a longer name or number, or the match is too loose."""
    return any(
        kind == "text" or (kind in ("list", "number") and start <= position <= end)
        for kind, _, start, end in match.stretches()
    )


def _agree(readings: Iterable[Reading]) -> bool:
    first, *others = readings
    return all(other.meaning == first.meaning for other in others)
