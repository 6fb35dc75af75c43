"""The text as numbers. Punctuation is not among the words: it labels the gaps between them."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import attrs
import numpy as np

from cdpc.earley.induced import is_pause, plain_spelling
from cdpc.errors import CdpcError
from cdpc.research.induction.settings import LEAST_SENTENCES, LONGEST_TRAINED, MOST_TOKENS
from cdpc.research.induction.vocabulary import choose_terminals, terminal_of

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 1000
_UNSPACED = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]{6}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{16}"
)
"""More than a word of Chinese or Japanese; or of Thai, Lao, Burmese or Khmer."""
_MOST_UNSPACED_SHARE = 0.15


class Line(NamedTuple):
    """A sentence; or, with one more axis in front, a batch of sentences of one length."""

    words: np.ndarray
    """Numbers of terminals."""
    punctuation: np.ndarray
    """How many punctuation tokens stand before each word, and after the last."""

    @property
    def length(self) -> int:
        return self.words.shape[-1]

    @property
    def edges(self) -> np.ndarray:
        """Which gaps have punctuation, or are an end of the sentence."""
        edges = self.punctuation > 0
        edges[..., 0] = edges[..., -1] = True
        return edges


@attrs.frozen(eq=False)
class Corpus:
    terminals: list[str]
    forms: list[Counter[str]]
    """For each terminal, the words that it stands for."""
    punctuation: Counter[str]
    lines: list[Line]
    training: list[Line]
    held_out: list[Line]
    fingerprint: str

    @property
    def frequencies(self) -> np.ndarray:
        return np.array([forms.total() for forms in self.forms])

    def running_words(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every word of the text, whether an edge is before it, and whether one is after it."""
        edges = [line.edges for line in self.lines]
        return (
            np.concatenate([line.words for line in self.lines]),
            np.concatenate([gaps[:-1] for gaps in edges]),
            np.concatenate([gaps[1:] for gaps in edges]),
        )


def read_corpus(sentences: Iterable[Sequence[str]]) -> Corpus:
    texts, punctuation = _separate(sentences)
    counts = Counter(word for words, _ in texts for word in words)
    _require_spaces(counts)
    inner = Counter(
        word
        for words, gaps in texts
        for word, before in zip(words[1:], gaps[1:], strict=False)
        if not before
    )
    terminals = choose_terminals(counts, inner)
    numbers = {text: number for number, text in enumerate(terminals)}
    terminal = {word: terminal_of(word, numbers) for word in counts}
    forms: list[Counter[str]] = [Counter() for _ in terminals]
    for word, count in counts.items():
        forms[terminal[word]][word] = count
    lines = [Line(np.array([terminal[w] for w in words]), np.array(gaps)) for words, gaps in texts]
    fingerprint = hashlib.sha256(json.dumps([texts, punctuation]).encode()).hexdigest()
    return Corpus(terminals, forms, punctuation, lines, *_hold_out(lines), fingerprint)


def _separate(
    sentences: Iterable[Sequence[str]],
) -> tuple[list[tuple[list[str], list[int]]], Counter[str]]:
    """Each sentence's words and how much punctuation each gap has; and each sign's count."""
    spell, pauses = cache(plain_spelling), cache(is_pause)
    texts, punctuation, size = [], Counter[str](), 0
    for tokens in sentences:
        if (size := size + len(tokens)) > MOST_TOKENS:
            raise CdpcError(f"the text has over {MOST_TOKENS:,} tokens; give a part of it")
        words, gaps = [], [0]
        for token in map(spell, tokens):
            if pauses(token):
                punctuation[token] += 1
                gaps[-1] += 1
            else:
                words.append(token)
                gaps.append(0)
        if words:
            texts.append((words, gaps))
    return texts, punctuation


def _require_spaces(counts: Counter[str]) -> None:
    runs = [word for word in counts if _UNSPACED.search(word)]
    if sum(counts[run] for run in runs) > _MOST_UNSPACED_SHARE * counts.total():
        raise CdpcError(
            f"the text has no spaces between its words, as in {runs[0][:20]}; "
            "put them in with a word segmenter first"
        )


def _hold_out(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The split is the same for every seed, so that their likelihoods can be compared."""
    usable = [line for line in lines if 2 <= line.length <= LONGEST_TRAINED]
    if len(usable) < LEAST_SENTENCES:
        raise CdpcError(
            f"too little text: found {len(usable)} sentences of 2 to {LONGEST_TRAINED} words, and "
            f"induction needs {LEAST_SENTENCES}"
        )
    shuffled = [usable[number] for number in np.random.default_rng(0).permutation(len(usable))]
    held = min(_MOST_HELD_OUT, round(_HELD_OUT_SHARE * len(usable)))
    return shuffled[held:], shuffled[:held]


def batches(lines: Iterable[Line], words: int) -> list[Line]:
    """Batches of about so many words."""
    by_length = defaultdict(list)
    for line in lines:
        by_length[line.length].append(line)
    return [
        Line(*map(np.stack, zip(*group[start : start + size], strict=True)))
        for length, group in by_length.items()
        for size in [max(1, round(words / length))]
        for start in range(0, len(group), size)
    ]
