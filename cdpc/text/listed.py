"""Keeping whole the words that a grammar lists and the tokeniser splits, such as "gonna"."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from cdpc.text.punctuation import is_punctuation
from cdpc.text.sentence import Sentence
from cdpc.text.spelling import fold, plain_marks
from cdpc.text.tokens import FUSED_WORDS, STOPS, split_chunk


class ListedWords:
    """Those of a grammar's words that the tokeniser splits. Case makes no difference."""

    def __init__(self, words: Collection[str] = ()) -> None:
        unusual = [word for word in words if not word.isalpha() or word.lower() in FUSED_WORDS]
        parts = {fold(word): split_chunk(plain_marks(word)) for word in unusual}
        self._words = {word for word, pieces in parts.items() if len(pieces) > 1}
        self._most_parts = max((len(parts[word]) for word in self._words), default=0)
        stopped = {word for word in self._words if word[-1] in STOPS and word[-1] in words}
        known = set(map(str.lower, words)) if stopped else set()
        self.ambiguous = {word for word in stopped if word[:-1] in known}
        """Those such as "in.", which may also be a listed word before the sentence's own stop."""

    def __bool__(self) -> bool:
        return bool(self._words)

    def word_ending(self, tokens: Sequence[str]) -> str | None:
        """The longest of the words, folded, that the last few tokens spell."""
        starts = range(max(0, len(tokens) - self._most_parts), len(tokens) - 1)
        spelled = (fold("".join(tokens[start:])) for start in starts)
        return next(filter(self._words.__contains__, spelled), None)

    def join_all(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        return [self.join(s) if s.offsets else s for s in sentences] if self._words else sentences

    def join(self, sentence: Sentence) -> Sentence:
        """A sentence of raw text with each of the words as one token. Given tokens are kept."""
        if not self._words or sentence.offsets is None:
            return sentence
        if not (found := list(self._matches(sentence, sentence.offsets))):
            return sentence
        tokens, offsets = list(sentence.tokens), list(sentence.offsets)
        pins = list(sentence.pins or [None] * len(tokens))
        for first, last, length in reversed(found):
            text, span = "".join(tokens[first : last + 1]), slice(first, last + 1)
            start, end = offsets[first][0], offsets[last][1]
            count = 1 + (length < len(text))
            tokens[span] = [text[:length], text[length:]][:count]
            offsets[span] = [(start, start + length), (start + length, end)][:count]
            pins[span] = [pins[last], None][:count]
        return Sentence(tokens, sentence.pins and pins, offsets)

    def _matches(
        self, sentence: Sentence, offsets: Sequence[tuple[int, int]]
    ) -> Iterator[tuple[int, int, int]]:
        """Each word's first token, last token and length. The leftmost wins, then the longest."""
        pins, free = sentence.pins or [None] * len(offsets), 0
        joints = {
            n for n in range(len(offsets) - 1) if offsets[n][1] == offsets[n + 1][0] and not pins[n]
        }
        for first in sorted(joints):
            last = first
            while last in joints and last - first + 1 < self._most_parts:
                last += 1
            while first >= free and last > first:
                if length := self._length(sentence.tokens, first, last):
                    yield first, last, length
                    free = last + 1
                last -= 1

    def _length(self, tokens: Sequence[str], first: int, last: int) -> int:
        """How many characters of these tokens spell one of the words: all, all but one, or none."""
        text = "".join(tokens[first : last + 1])
        word = fold(text)
        if word in self.ambiguous and _only_marks_follow(tokens, last):
            return 0
        if word in self._words:
            return len(text)
        has_two_stops = len(tokens[last]) == 2 and not tokens[last].strip(STOPS)  # as "tbsp.?" has
        return len(text) - 1 if has_two_stops and word[:-1] in self._words else 0


def _only_marks_follow(tokens: Sequence[str], position: int) -> bool:
    rest = (tokens[n] for n in range(position + 1, len(tokens)))
    return all(is_punctuation(token) and token not in STOPS for token in rest)


NO_WORDS = ListedWords()
