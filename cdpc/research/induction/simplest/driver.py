"""From a corpus to the simplest grammar found for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cdpc.progress import Progress
from cdpc.research.induction.corpus import Corpus, Line
from cdpc.research.induction.cues import find_cues
from cdpc.research.induction.inside import Rules
from cdpc.research.induction.model import Model
from cdpc.research.induction.simplest.classes import classify
from cdpc.research.induction.simplest.search import Search, TieCosts, probabilities
from cdpc.research.induction.simplest.sparse import Sample, Table, expect

_MOST_TERMINALS = 1000
_MOST_CLASSES = 24
_MOST_RARE_SHARE = 0.05
_SEARCHED_SENTENCES = 200
_SEARCHED_LENGTH = 16
_FITTED_SENTENCES = 2000
_FITTING_STEPS = 10
_TRIES = 700
_TIE_WEIGHT = 2.0
_NESTING_EDGE = 4
"""How much more the edge counts that nested phrases share."""
_MOST_EDGE_COST = 1.6
_SMOOTHING = 1e-4


def is_formal(corpus: Corpus) -> bool:
    """Whether the vocabulary is small and closed. Natural text always has many rare words."""
    rare = sum(count == 1 for forms in corpus.forms for count in forms.values())
    is_closed = rare <= _MOST_RARE_SHARE * corpus.frequencies.sum()
    return is_closed and len(corpus.terminals) <= _MOST_TERMINALS


def find_simplest(
    corpus: Corpus, side: str, walks: int, seed: int, progress: Progress
) -> Model | None:
    """None if the text has too many classes of words, or no short sentence."""
    classes = classify(corpus.training, len(corpus.terminals))
    short = [line for line in corpus.training if line.length <= _SEARCHED_LENGTH]
    if classes.max() >= _MOST_CLASSES or not short:
        return None
    ties, is_mirrored = _tie_costs(corpus, classes, side), side == "left"
    search = Search(_sample(short[:_SEARCHED_SENTENCES], classes, is_mirrored), ties)
    sample = _sample(corpus.training[:_FITTED_SENTENCES], classes, is_mirrored)
    # A small sample makes the walks quick and smooth; a large one tells close rivals apart.
    rescorer, random = Search(sample, ties), np.random.default_rng(seed)
    advance = progress("searching for a simple grammar", walks)
    found = []
    for _ in range(walks):
        found += [rescorer.refit(candidate.counts) for candidate in search.walk(_TRIES, random)]
        advance(1)
    counts = min(found, key=lambda candidate: candidate.cost).counts
    for _ in range(_FITTING_STEPS):
        counts = expect(_smoothed(counts), sample).counts
    if is_mirrored:
        counts = counts._replace(binary=counts.binary.swapaxes(0, 1))
    return _as_model(_smoothed(counts), _class_shares(corpus.training, classes))


def _sample(lines: Sequence[Line], classes: np.ndarray, is_mirrored: bool) -> Sample:
    sentences = Counter(tuple(classes[line.words[:: -1 if is_mirrored else 1]]) for line in lines)
    starts = np.cumsum([0, *map(len, sentences)])
    return Sample(np.concatenate(list(sentences)), starts, np.array([*sentences.values()], float))


def _class_shares(lines: Sequence[Line], classes: np.ndarray) -> np.ndarray:
    """p(terminal | class), by terminal and class."""
    seen = np.bincount(np.concatenate([line.words for line in lines]), minlength=len(classes))
    counts = np.eye(classes.max() + 1)[classes] * (seen[:, None] + 0.5)
    return counts / counts.sum(0)


def _tie_costs(corpus: Corpus, classes: np.ndarray, side: str) -> TieCosts:
    """Phrases should begin and end as sentences do, and nest on the expected side."""
    cues = [find_cues(corpus, "left").opening, find_cues(corpus, "right").closing]
    edges = np.minimum(-np.stack(cues), _MOST_EDGE_COST) @ _class_shares(corpus.training, classes)
    # Searching a mirror image is the same as preferring left-branching trees.
    edges = edges[::-1] if side == "left" else edges
    if side == "none":
        return TieCosts(_TIE_WEIGHT * edges, 0.0)
    return TieCosts(_TIE_WEIGHT * edges * [[1], [_NESTING_EDGE]], _TIE_WEIGHT)


def _smoothed(counts: Table) -> Table:
    """So that a rule too rare for the search's sample can still be learned."""
    return probabilities(Table(*(array + _SMOOTHING for array in counts)))


def _as_model(weights: Table, shares: np.ndarray) -> Model:
    """Each symbol becomes a phrase and a tag; its parents' rules choose between them."""
    as_word = weights.lexical.sum(0)
    as_phrase = 1 - as_word
    kinds = (as_phrase, as_phrase), (as_word, as_phrase), (as_phrase, as_word), (as_word, as_word)
    blocks = [weights.binary / as_phrase * np.outer(*kind)[..., None] for kind in kinds]
    root = weights.root * as_phrase / (weights.root @ as_phrase)
    rules = Rules(*(array.astype(np.float32) for array in (root, *blocks)))
    return Model(rules, (shares @ (weights.lexical / as_word)).astype(np.float32))
