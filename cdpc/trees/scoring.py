"""Bracket scoring as EVALB (Sekine and Collins) does it, in linear time."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress
from typing import Literal

import attrs

from cdpc.trees.normalise import category
from cdpc.trees.parameters import DEFAULT_PARAMETERS, Parameters
from cdpc.trees.tree import EMPTY_TAG, Tree

Bracket = tuple[str, int, int]
"""A label, its first word, and one past its last."""

_QUOTES = ("'", '"', "/")  # the only words to which EVALB applies QUOTE_LABEL
_PART = re.compile(r"(\()([^ ()]*)(?: ([^ ()]+)\))?|([^ ()]+)|\)")
"""A tagged word, the start of a phrase, a word with no tag of its own, or the end of a phrase."""


@attrs.frozen
class Score:
    """One sentence. It is `skipped` without a test tree, and an `error` if the words differ."""

    status: Literal["valid", "skipped", "error"]
    length: int
    gold: int
    test: int = 0
    matched: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


@attrs.define
class Totals:
    """Sums over sentences. As in EVALB, the figures count valid ones only."""

    sentences: int = 0
    errors: int = 0
    skipped: int = 0
    gold: int = 0
    test: int = 0
    matched: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0
    complete: int = 0
    uncrossed: int = 0
    crossed_at_most_twice: int = 0

    def add(self, score: Score) -> None:
        self.sentences += 1
        if score.status != "valid":
            self.errors += score.status == "error"
            self.skipped += score.status == "skipped"
            return
        self.gold += score.gold
        self.test += score.test
        self.matched += score.matched
        self.crossing += score.crossing
        self.words += score.words
        self.right_tags += score.right_tags
        self.complete += score.gold == score.test == score.matched
        self.uncrossed += score.crossing == 0
        self.crossed_at_most_twice += score.crossing <= 2

    @property
    def valid(self) -> int:
        return self.sentences - self.errors - self.skipped

    @property
    def recall(self) -> float | None:
        return percent(self.matched, self.gold)

    @property
    def precision(self) -> float | None:
        return percent(self.matched, self.test)

    @property
    def f1(self) -> float | None:
        return percent(2 * self.matched, self.gold + self.test)

    def summary(self) -> dict[str, float | None]:
        """The figures of EVALB's summary, in its order."""
        return {
            "sentences": self.sentences,
            "errors": self.errors,
            "skipped": self.skipped,
            "valid": self.valid,
            "recall": self.recall,
            "precision": self.precision,
            "f1": self.f1,
            "complete_match": percent(self.complete, self.valid),
            "average_crossing": self.crossing / self.valid if self.valid else None,
            "no_crossing": percent(self.uncrossed, self.valid),
            "two_or_less_crossing": percent(self.crossed_at_most_twice, self.valid),
            "tagging_accuracy": percent(self.right_tags, self.words),
        }


@attrs.define
class _Flattened:
    """Trees as words, tags, and brackets with parents after their children."""

    words: list[str] = attrs.Factory(list)
    tags: list[str] = attrs.Factory(list)
    brackets: list[Bracket] = attrs.Factory(list)


def score(
    gold: Tree, test: Tree | Sequence[Tree] | None, parameters: Parameters = DEFAULT_PARAMETERS
) -> Score:
    """Compare a test tree, or a row of fragments, with the gold tree."""
    truth = _flatten([gold], parameters)
    guess = _flatten([test] if isinstance(test, Tree) else test or [], parameters)
    length = sum(tag not in parameters.deleted_for_length for tag in truth.tags)
    kept_gold, kept_test = _kept_words(truth, guess, parameters)
    has_test = bool(guess.words) if parameters.gold_decides else any(kept_test)
    truth, guess = _reduce(truth, kept_gold, parameters), _reduce(guess, kept_test, parameters)
    if not has_test or truth.words != guess.words:
        return Score("error" if has_test else "skipped", length, len(truth.brackets))
    return Score(
        "valid",
        length,
        gold=len(truth.brackets),
        test=len(guess.brackets),
        matched=(Counter(truth.brackets) & Counter(guess.brackets)).total(),
        crossing=count_crossing(truth.brackets, guess.brackets, len(truth.words)),
        words=len(truth.words),
        right_tags=sum(map(str.__eq__, truth.tags, guess.tags)),
    )


def _flatten(trees: Sequence[Tree], parameters: Parameters) -> _Flattened:
    flat = _Flattened()
    words, tags, brackets = flat.words, flat.tags, flat.brackets
    unclosed: list[tuple[str, int, int]] = []
    ignored = EMPTY_TAG if parameters.gold_decides else None
    for opens, label, tagged, untagged in _PART.findall(" ".join(map(str, trees))):
        if tagged:
            if label != ignored:
                words.append(tagged)
                tags.append(label)
        elif opens:
            unclosed.append((label, len(words), len(brackets)))
        elif untagged:
            words.append(untagged)
            tags.append(unclosed[-1][0])
        else:
            label, start, first_inner = unclosed.pop()
            brackets.append((category(label), start, len(words)))
            if label == ignored:
                del words[start:], tags[start:], brackets[first_inner:]
    return flat


def _kept_words(
    gold: _Flattened, test: _Flattened, parameters: Parameters
) -> tuple[list[bool], list[bool]]:
    kept_gold = [tag not in parameters.deleted for tag in gold.tags]
    kept_test = [tag not in parameters.deleted for tag in test.tags]
    if parameters.gold_decides and len(kept_gold) == len(kept_test):
        return kept_gold, kept_gold
    if parameters.quote_labels and sum(kept_gold) != sum(kept_test):
        _restore_quotes(kept_gold, kept_test, _quotes(gold, parameters), _quotes(test, parameters))
    return kept_gold, kept_test


def _quotes(flat: _Flattened, parameters: Parameters) -> list[int]:
    pairs = enumerate(zip(flat.words, flat.tags, strict=True))
    return [n for n, (word, tag) in pairs if word in _QUOTES and tag in parameters.quote_labels]


def _restore_quotes(
    kept_gold: list[bool], kept_test: list[bool], gold_quotes: list[int], test_quotes: list[int]
) -> None:
    """Keep a deleted quote if the other tree keeps one after as many words, as `'` tagged POS."""
    gold_places, test_places = (list(accumulate(k, initial=0)) for k in (kept_gold, kept_test))
    candidates: dict[int, list[int]] = {}
    for quote in gold_quotes:
        candidates.setdefault(gold_places[quote], []).append(quote)
    shift = 0  # the quotes restored so far to the test tree, less those to the gold tree
    for quote in test_quotes:
        others = candidates.get(test_places[quote] + shift, [])
        other = next((other for other in others if kept_gold[other] != kept_test[quote]), None)
        if other is not None:
            others.remove(other)
            shift += kept_gold[other] - kept_test[quote]
            kept_test[quote] = kept_gold[other] = True


def _reduce(flat: _Flattened, kept: list[bool], parameters: Parameters) -> _Flattened:
    """Only what counts, with equal words and labels spelled alike."""
    same_word, same_label = parameters.equal_words.get, parameters.equal_labels.get
    place = list(accumulate(kept, initial=0))
    return _Flattened(
        [same_word(word, word) for word in compress(flat.words, kept)],
        [same_label(tag, tag) for tag in compress(flat.tags, kept)],
        [
            (same_label(label, label) if parameters.labelled else "", place[start], place[end])
            for label, start, end in flat.brackets
            if place[start] < place[end] and label not in parameters.deleted
        ],
    )


def count_crossing(gold: Sequence[Bracket], test: Sequence[Bracket], length: int) -> int:
    """Test brackets that overlap a gold one without nesting. Gold lists parents last."""
    # If any gold bracket crosses, so does the tightest round one of the test bracket's ends.
    tightest = [(0, length)] * (length + 1)
    unclaimed: list[int] = []  # gaps between words that no bracket so far encloses
    reached = 0
    for _, start, end in gold:
        unclaimed += range(reached, end)
        reached = end
        while unclaimed and unclaimed[-1] > start:
            tightest[unclaimed.pop()] = (start, end)
    return sum(tightest[start][1] < end or tightest[end][0] > start for _, start, end in test)
