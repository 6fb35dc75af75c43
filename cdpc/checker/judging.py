"""From the evidence on each proposed edit to a sentence's faults.

The weights are log-odds. They were chosen on held-out text, clean and damaged, and on
model-labelled sentences.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cdpc.checker import kinds
from cdpc.checker.evidence import LONGEST_RULED, Evidence
from cdpc.checker.priors import completes_fragment, follows_noun_or_modal, is_seldom_confused, prior
from cdpc.checker.proposals import is_word

_BAR, _SURE_BAR = 2.0, 3.5
"""To report a fault, and to give its replacement."""
_ODDS, _RELIEF, _REMAINING, _EXTREME = 0.8, 1.0, -0.7, 1e-3
"""For what the scorer says, before the edit and after it."""
_WAS_ACCEPTED, _BROKEN, _SHORT, _MENDED_PLAIN, _MENDED_PLAIN_SHORT = -1.4, -1.2, 0.8, 1.0, 6.5
"""For what the rules say."""
_LONG = 15
_REPLIES = ("Ok", "OK", "Okay", "Yes", "Yeah", "Yep", "Nope", "Sure", "Great", "Oh", "Thanks")
_UNFINISHED = {kinds.MISSING: -math.inf, kinds.EXTRA: -1.0}
_PHRASE, _COMPLETING = -1.0, -3.0
"""In a heading or a fragment, words are left out on purpose."""
_ACCEPTED_FACTOR, _SURE_SHARE, _OFFERED_SHARE = 8, 0.7, 0.15
_MOST_REMAINING = 0.4
LEAST_OFFERED = 0.15
"""A less likely edit can show that something is wrong, but is seldom what was meant."""


class Fault(NamedTuple):
    edits: list[Evidence]
    """The ways to mend it that are worth offering, the likeliest first."""
    is_sure: bool
    """Of the first."""


def faults(
    tokens: Sequence[str], evidence: Sequence[Evidence], is_phrase: bool = False
) -> Iterator[Fault]:
    """The edits that mend the same thing are rivals, and make one fault."""
    ranked = sorted(
        ((confidence(tokens, each, is_phrase), each) for each in evidence), key=lambda x: -x[0]
    )
    # Rivals are never further apart than the rules read, so only nearby stretches are searched.
    stretches = [each.proposal.start // LONGEST_RULED for _, each in ranked]
    left: dict[int, set[int]] = defaultdict(set)
    for rank, stretch in enumerate(stretches):
        left[stretch].add(rank)
    for rank, ((score, best), stretch) in enumerate(zip(ranked, stretches, strict=True)):
        if score > _BAR and rank in left[stretch]:
            near = sorted(left[stretch - 1] | left[stretch] | left[stretch + 1])
            rivals = [n for n in near if _are_rivals(best, ranked[n][1])]
            for rival in rivals:
                left[stretches[rival]].remove(rival)
            yield _fault(tokens, [ranked[n][1] for n in rivals], score)


def is_reported(tokens: Sequence[str], evidence: Evidence) -> bool:
    """A sentence has a fault only if this holds for some edit."""
    return confidence(tokens, evidence) > _BAR


def confidence(tokens: Sequence[str], e: Evidence, is_phrase: bool = False) -> float:
    """It never falls with more relief, with less remaining, or if the rules accept the edit."""
    kind, probability = e.proposal.kind, min(max(e.proposal.probability, _EXTREME), 1 - _EXTREME)
    score = _ODDS * math.log(probability / (1 - probability)) + prior(tokens, e.proposal)
    score += _RELIEF * min(max(sum(e.relief.values()), 0), 1) + _REMAINING * e.remaining
    if completes_fragment(tokens, e.proposal):
        return score + _COMPLETING
    if e.was_accepted and follows_noun_or_modal(tokens, e.proposal):
        return -math.inf  # the rules found that the verb suits one reading
    is_phrase |= _is_reply(tokens)
    if is_phrase or not _is_finished(tokens):
        score += _UNFINISHED.get(kind, 0) + _PHRASE * is_phrase
        return score + _WAS_ACCEPTED * e.was_accepted
    return score + _by_rules(tokens, e)


def _by_rules(tokens: Sequence[str], e: Evidence) -> float:
    """The rules cover most sentences that are short and plain, so there a rejection means more."""
    if e.was_accepted:
        return _WAS_ACCEPTED + _BROKEN * (not e.is_accepted)
    shortness = max(0, 1 - len(tokens) / _LONG)
    is_plain = all(map(is_word, tokens[:-1]))
    if e.is_accepted and is_plain:
        return _MENDED_PLAIN + _MENDED_PLAIN_SHORT * shortness
    return _SHORT * shortness


def _is_reply(tokens: Sequence[str]) -> bool:
    return len(tokens) < _LONG and (tokens[0] in _REPLIES or "please" in tokens[-2:])


def _is_finished(tokens: Sequence[str]) -> bool:
    return any(token[0] in ".?!" for token in tokens[-3:])


def _are_rivals(one: Evidence, other: Evidence) -> bool:
    is_relieved = _relieves(one, other) or _relieves(other, one)
    both_mend = one.is_accepted and other.is_accepted and not one.was_accepted
    return is_relieved or both_mend or one.proposal.touches(other.proposal)


def _relieves(one: Evidence, other: Evidence) -> bool:
    return one.relief.get(other.proposal.start, 0) > other.fault / 2


def _weight(e: Evidence) -> float:
    by_scorer = e.proposal.probability * (1 - e.remaining) ** 2
    return by_scorer * (_ACCEPTED_FACTOR if e.is_accepted else 1)


def _fault(tokens: Sequence[str], rivals: list[Evidence], score: float) -> Fault:
    ranked = sorted(rivals, key=_weight, reverse=True)
    best = ranked[0]
    untried = best.fault - sum(
        e.proposal.probability for e in ranked if e.proposal.touches(best.proposal)
    )
    total = sum(map(_weight, ranked)) + max(untried, 0)
    is_clear = _weight(best) >= _SURE_SHARE * total and best.remaining < _MOST_REMAINING
    is_clear |= best.proposal.kind == kinds.DOUBLED
    is_clear &= not is_seldom_confused(tokens, best.proposal)
    is_clear &= best.proposal.kind != kinds.WORD_FORM  # jargon uses words in unusual classes
    is_sure = is_clear and score > _SURE_BAR and best.proposal.probability > LEAST_OFFERED
    return Fault([best, *(e for e in ranked[1:] if _weight(e) >= _OFFERED_SHARE * total)], is_sure)
