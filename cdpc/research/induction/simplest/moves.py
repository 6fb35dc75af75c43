"""Changes to a grammar's counts. Each is a rough proposal, which re-estimation then refines."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from cdpc.research.induction.simplest.sparse import Table

Random = np.random.Generator

_LEAST_OVERLAP = 0.95
"""The overlap at which two symbols are taken for one."""


def totals(counts: Table) -> np.ndarray:
    return counts.binary.sum((0, 1)) + counts.lexical.sum(0)


def without_unused(counts: Table) -> Table:
    return _only(counts, np.flatnonzero(totals(counts) > 0))


def _only(counts: Table, kept: np.ndarray) -> Table:
    lexical = np.ascontiguousarray(counts.lexical[:, kept])
    return Table(counts.root[kept], counts.binary[np.ix_(kept, kept, kept)], lexical)


def with_more(counts: Table, more: int) -> Table:
    """A copy with some more symbols, which have no rules."""
    root, binary = np.pad(counts.root, (0, more)), np.pad(counts.binary, (0, more))
    return Table(root, binary, np.pad(counts.lexical, [(0, 0), (0, more)]))


def merged(counts: Table, kept: int, lost: int) -> Table:
    root, binary, lexical = with_more(counts, 0)
    for array in root, binary, binary.swapaxes(0, 1), binary.T, lexical.T:
        array[kept] += array[lost]
        array[lost] = 0
    return Table(root, binary, lexical)


def _phrases(counts: Table) -> np.ndarray:
    return np.flatnonzero(counts.binary.any((0, 1)))


def _pick(array: np.ndarray, random: Random) -> tuple[int, ...]:
    return tuple(random.choice(np.argwhere(array)))


def rotate(counts: Table, random: Random) -> Table:
    """Turn A -> (D E) C into A -> D (E C), or the mirror image. The language stays the same."""
    changed = with_more(counts, 1)
    binary = changed.binary.swapaxes(0, 1) if random.random() < 0.5 else changed.binary
    nested = binary * (binary.sum((0, 1)) > 0)[:, None, None]
    if nested.any():
        inner, c, a = _pick(nested, random)
        d = _pick(binary[:, :, inner], random)[0]
        shares = binary[d, :, inner] / totals(changed)[inner]
        # The change is to this one rule of A, or to every rule that starts with the same child.
        outer = binary[inner].copy()
        if random.random() < 0.5:
            outer[np.arange(len(outer)) != c] = outer[:, np.arange(len(outer)) != a] = 0
        binary[inner] -= shares.sum() * outer
        binary[d, :, inner] -= shares * outer.sum()
        binary[d, -1] += shares.sum() * outer.sum(0)
        binary[:, :, -1] += np.outer(shares, outer.sum(1))
    return Table(*(np.where(array > 1e-6, array, 0) for array in changed))


def merge(counts: Table, random: Random) -> Table:
    """Merge two symbols that share a rule or a place in one, if any do."""
    used = counts.binary > 0
    places = [np.moveaxis(used, axis, 0).reshape(len(used), -1) for axis in range(3)]
    traits = np.hstack([*places, counts.lexical.T > 0]).astype(float)
    similarity = np.triu(traits @ traits.T + 0.05, 1)
    if not similarity.any():
        return counts
    pair = random.choice(similarity.size, p=similarity.ravel() / similarity.sum())
    return merged(counts, *divmod(pair, len(similarity)))


def regroup(counts: Table, random: Random) -> Table:
    """Rotate up to three times, and merge the symbols that this makes alike."""
    for _ in range(random.integers(1, 4)):
        counts = without_unused(rotate(counts, random))
    return merge_similar(counts)


def merge_similar(counts: Table) -> Table:
    """Merge symbols for as long as two have much the same rules, or stand in the same places."""
    while len(counts.root) > 1:
        size = len(counts.root)
        rules = np.hstack([counts.binary.reshape(-1, size).T, counts.lexical.T])
        places = [counts.binary.reshape(size, -1), counts.binary.swapaxes(0, 1).reshape(size, -1)]
        similarity = np.maximum(_overlaps(rules), _overlaps(np.c_[*places, counts.root]))
        if similarity.max() < _LEAST_OVERLAP:
            break
        counts = without_unused(merged(counts, *divmod(int(similarity.argmax()), size)))
    return counts


def _overlaps(rows: np.ndarray) -> np.ndarray:
    """The Bhattacharyya coefficient of each pair of rows."""
    roots = np.sqrt(rows / np.maximum(rows.sum(1, keepdims=True), 1e-30))
    return np.triu(roots @ roots.T, 1)


def regroup_and_merge(counts: Table, random: Random) -> Table:
    return merge_similar(without_unused(merge(regroup(counts, random), random)))


def relearn(counts: Table, random: Random) -> Table:
    """Forget up to three phrases, and offer about as many new symbols every rule."""
    phrases = random.permutation(_phrases(counts))[: random.integers(4)]
    new = max(len(phrases) + int(random.integers(-1, 2)), 0)
    root, binary, lexical = with_more(counts, new)
    binary[:, :, phrases] = 0
    return with_noise(Table(root, binary, lexical), random)


def with_noise(counts: Table, random: Random) -> Table:
    """Every rule gets a small count. That includes the rules of a symbol that had none."""
    size = len(counts.root)
    amounts = 0.1 * totals(counts) + 1
    is_word = counts.lexical.any(0) & ~counts.binary.any((0, 1))
    binary = random.exponential(size=counts.binary.shape) ** 2 / (2 * size**2)
    lexical = random.exponential(size=counts.lexical.shape) / len(counts.lexical)
    return Table(
        counts.root + (0.1 * counts.root.sum() + 1) / size,
        counts.binary + amounts * binary * np.where(is_word, 0.1, 1),
        counts.lexical + 0.1 * amounts * lexical * ~is_word,
    )


MOVES: tuple[Callable[[Table, Random], Table], ...] = (
    *[regroup] * 8,
    *[regroup_and_merge] * 8,
    *[merge] * 3,
    relearn,
)
"""Moves that keep the grammar sparse are cheap to try, and so are tried more."""
