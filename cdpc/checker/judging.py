"""From the evidence on each proposed edit to a sentence's faults.

The weights are log-odds. They were rounded from a logistic regression on held-out text, clean and
damaged, and on model-labelled sentences.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cdpc.checker import kinds
from cdpc.checker.evidence import Evidence
from cdpc.checker.proposals import is_clitic

_BAR = 2.2
_ODDS, _RELIEF, _REMAINING = 0.8, 1.1, -0.7
_WAS_ACCEPTED, _BROKEN, _MENDED_PLAIN, _SHORT = -1.6, -1.2, 1.3, 1.6
_LONG = 20
_KINDS = {kinds.PREPOSITION: -0.8, kinds.MISSING: -0.5, kinds.EXTRA: -0.5, kinds.DOUBLED: 0.5}
_UNFINISHED = {kinds.MISSING: -math.inf, kinds.EXTRA: -1.0}
"""In a heading or a fragment, words are left out on purpose."""
_ACCEPTED_FACTOR, _SURE_SHARE, _OFFERED_SHARE, _MOST_REMAINING = 4, 0.7, 0.2, 0.5
_EXTREME = 1e-3


class Fault(NamedTuple):
    edits: list[Evidence]
    """The ways to mend it that are worth offering, the likeliest first."""
    is_sure: bool
    """Of the first."""


def faults(tokens: Sequence[str], evidence: Sequence[Evidence]) -> Iterator[Fault]:
    """The edits that mend the same thing are rivals, and make one fault."""
    ranked = sorted(((confidence(tokens, each), each) for each in evidence), key=lambda x: -x[0])
    left = [each for _, each in ranked]
    for score, best in ranked:
        if score > _BAR and best in left:
            rivals = [each for each in left if _are_rivals(best, each) or _are_rivals(each, best)]
            left = [each for each in left if each not in rivals]
            yield _fault(rivals)


def confidence(tokens: Sequence[str], e: Evidence) -> float:
    probability = min(max(e.proposal.probability, _EXTREME), 1 - _EXTREME)
    score = _ODDS * math.log(probability / (1 - probability)) + _KINDS.get(e.proposal.kind, 0)
    score += _RELIEF * min(max(sum(e.relief.values()), 0), 1) + _REMAINING * e.remaining
    if not _is_finished(tokens):
        return score + _UNFINISHED.get(e.proposal.kind, 0) + _WAS_ACCEPTED * e.was_accepted
    if e.was_accepted:
        return score + _WAS_ACCEPTED + _BROKEN * (not e.is_accepted)
    # The rules cover most sentences that are short and plain, so there a rejection means more.
    is_plain = all(token.isalpha() or is_clitic(token) for token in tokens[:-1])
    shortness = max(0, 1 - len(tokens) / _LONG)
    return (
        score
        + _MENDED_PLAIN * (e.is_accepted and is_plain)
        + _SHORT * shortness * (1 + e.is_accepted)
    )


def _is_finished(tokens: Sequence[str]) -> bool:
    return any(token[0] in ".?!" for token in tokens[-3:])


def _are_rivals(one: Evidence, other: Evidence) -> bool:
    is_relieved = one.relief.get(other.proposal.start, 0) > other.fault / 2
    return is_relieved or one.proposal.touches(other.proposal)


def _weight(e: Evidence) -> float:
    return e.proposal.probability * (_ACCEPTED_FACTOR if e.is_accepted else 1)


def _fault(rivals: list[Evidence]) -> Fault:
    ranked = sorted(rivals, key=_weight, reverse=True)
    best = ranked[0]
    untried = best.fault - sum(
        e.proposal.probability for e in ranked if e.proposal.touches(best.proposal)
    )
    total = sum(map(_weight, ranked)) + max(untried, 0)
    is_sure = _weight(best) >= _SURE_SHARE * total and best.remaining < _MOST_REMAINING
    return Fault([best, *(e for e in ranked[1:] if _weight(e) >= _OFFERED_SHARE * total)], is_sure)
