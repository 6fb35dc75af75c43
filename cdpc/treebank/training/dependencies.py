"""What a dependency tree says about the brackets of its sentence.

It does not fix them, but a phrase has one word that depends on something outside it, and the
words under a subject, object or modifier make up a phrase. Punctuation is left free.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from cdpc.arrays import Array
from cdpc.text.conllu import Word
from cdpc.treebank.words import plain_form

MAY_END, MAY_GO_ON, MUST_END, STARTS_LONGER, ONLY_PUNCTUATION = (1 << bit for bit in range(5))

_PHRASAL = frozenset(
    ("nsubj", "csubj", "obj", "iobj", "obl", "nmod", "appos", "acl", "advcl", "ccomp", "xcomp")
)
_PARTS_OF_NAMES = "nmod:desc"


def span_flags(words: Sequence[Word]) -> Array:
    """At [i, j], what holds of a node over the words from i up to j."""
    is_mark = np.array([word.relation == "punct" for word in words] + [False])
    solid = np.concatenate([[0], np.cumsum(~is_mark[:-1])])
    required, possible = _phrases(_without_punctuation(words, solid))
    a, b = solid[:, None], solid[None, :]
    closes = np.array([_is_closing(word.form) for word in words] + [False])
    takes_mark = (a == 0) | closes | is_mark[:, None] | (required[a, b] & (b < solid[-1]))
    return (
        MAY_END * possible[a, b]
        + MAY_GO_ON * (_further(possible)[a, b] | (is_mark & takes_mark))
        + MUST_END * (required[a, b] & ~is_mark)
        + STARTS_LONGER * (_further(required)[a, b] & (a < b))
        + ONLY_PUNCTUATION * (a == b)
    ).astype(np.uint8)


def _is_closing(form: str) -> bool:
    last = plain_form(form)[-1]
    return last in "\"'" or unicodedata.category(last) == "Pe"


def _without_punctuation(words: Sequence[Word], solid: Array) -> list[tuple[int, str]]:
    """Each remaining word's head, or -1, and its relation."""
    kept = [(-1 if w.head is None else w.head, w.relation) for w in words if w.relation != "punct"]
    return [
        (-1 if head < 0 or words[head].relation == "punct" else int(solid[head]), relation)
        for head, relation in kept
    ]


def _further(spans: Array) -> Array:
    """Whether a span with the same start and a later end is marked."""
    return spans.sum(axis=1, keepdims=True) > spans.cumsum(axis=1)


def _phrases(arcs: list[tuple[int, str]]) -> tuple[Array, Array]:
    """Which spans must be phrases, and which can."""
    positions = np.arange(len(arcs) + 1)
    possible = positions - positions[:, None] - _words_with_heads_inside(arcs) <= 1
    required = np.zeros_like(possible)
    for word, start, end in unbroken_yields([head for head, _ in arcs]):
        relation = arcs[word][1]
        if (
            end - start > 1
            and relation.partition(":")[0] in _PHRASAL
            and relation != _PARTS_OF_NAMES
        ):
            required[start, end] = True
            possible[:start, start + 1 : end] = possible[start + 1 : end, end + 1 :] = False
    return required, possible


def _words_with_heads_inside(arcs: list[tuple[int, str]]) -> Array:
    counts = np.zeros((len(arcs) + 1, len(arcs) + 1), np.int32)
    predicates = {head: word for word, (head, relation) in enumerate(arcs) if relation == "xcomp"}
    for word, (head, relation) in enumerate(arcs):
        if head >= 0:
            counts[min(word, head), max(word, head) + 1] += 1
        if relation in ("obj", "iobj") and head >= 0 and head in predicates:
            # In "want him to go", "him" may count as depending on "go".
            other = predicates[head]
            counts[min(word, other), max(word, other) + 1] += 1
            counts[min(word, head, other), max(word, head, other) + 1] -= 1
    return counts[::-1].cumsum(axis=0)[::-1].cumsum(axis=1)


def unbroken_yields(heads: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Each word that makes one stretch with all that hang from it, and that stretch's limits.

    A word in a cycle has none.
    """
    size = [1] * len(heads)
    first, last = list(range(len(heads))), list(range(len(heads)))
    waiting = np.bincount([head + 1 for head in heads], minlength=len(heads) + 1)[1:].tolist()
    ready = [word for word, count in enumerate(waiting) if not count]
    for word in ready:
        if size[word] == last[word] + 1 - first[word]:
            yield word, first[word], last[word] + 1
        if (head := heads[word]) >= 0:
            first[head], last[head] = min(first[head], first[word]), max(last[head], last[word])
            size[head] += size[word]
            waiting[head] -= 1
            if not waiting[head]:
                ready.append(head)
