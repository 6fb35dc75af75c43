"""What punctuation and the ends of sentences say about phrases, before any grammar is known.

A fragment is a run of words between two such edges. Phrases seldom cross an edge (Spitkovsky,
Alshawi and Jurafsky 2011), and a word that seldom ends a fragment seldom ends a phrase.
"""

from __future__ import annotations

import attrs
import numpy as np

from cdpc.research.induction.corpus import Corpus, Line

_CROSSING_COST = 2.0
_STRENGTH = 0.5
_SMOOTHING = 5


@attrs.frozen(eq=False)
class Cues:
    opening: np.ndarray
    """By terminal: what it adds to the log weight of a phrase that it begins; never over 0."""
    closing: np.ndarray

    def bonus(self, batch: Line) -> np.ndarray:
        """The log weight of a phrase, by sentence, start and width."""
        edges, length = batch.edges, batch.length
        starts = np.arange(length)[:, None]
        ends = np.clip(starts + np.arange(length + 1), starts + 1, length)
        passed = edges.cumsum(1)
        holds_edge = passed[:, ends - 1] > passed[:, starts]
        loose_ends = 2 - edges[:, starts].astype(int) - edges[:, ends]
        opening = np.where(edges[:, :-1], 0, self.opening[batch.words])[:, starts]
        closing = np.where(edges[:, 1:], 0, self.closing[batch.words])[:, ends - 1]
        return (opening + closing - _CROSSING_COST * holds_edge * loose_ends).astype(np.float32)


def find_cues(corpus: Corpus, side: str) -> Cues:
    """Only the side on which phrases nest is used: many end, or begin, at the same word."""
    words, opens, closes = corpus.running_words()
    return Cues(
        opening=_STRENGTH * (side == "left") * _log_edge_ratio(corpus, words, opens),
        closing=_STRENGTH * (side == "right") * _log_edge_ratio(corpus, words, closes),
    )


def guess_branching(corpus: Corpus) -> str:
    """Phrases tend to nest away from their function words, which come from a small set."""
    words, opens, closes = corpus.running_words()
    first, last = (entropy(np.bincount(words[edge])) for edge in (opens, closes))
    return "right" if first <= last else "left"


def entropy(counts: np.ndarray) -> np.ndarray:
    """The nats needed to code all the events of each row."""
    shares = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
    return -(counts * np.log(np.where(counts > 0, shares, 1))).sum(-1)


def _log_edge_ratio(corpus: Corpus, words: np.ndarray, is_at_edge: np.ndarray) -> np.ndarray:
    """The log of how much less often than average each terminal stands at this edge."""
    average = is_at_edge.mean()
    seen = np.bincount(words, is_at_edge, len(corpus.terminals))
    rate = (seen + _SMOOTHING * average) / (corpus.frequencies + _SMOOTHING)
    return np.minimum(np.log(rate / average), 0)
