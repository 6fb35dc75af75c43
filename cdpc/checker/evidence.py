"""Trying each proposed edit: what the scorer and the rules make of the sentence after it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.checker.proposals import Proposal, Proposer
from cdpc.checker.scorer import Scorer, Scores
from cdpc.machine.engine import Engine
from cdpc.text.sentence import Sentence

_CONTEXT, _REACH = 30, 14
"""Tokens on each side of an edit: those that are read again, and those whose scores may change."""
_LEAST_SUSPECTED, _LEAST_PROPOSED = 0.3, 0.1
LONGEST_RULED, _LONGEST_SEARCHED, _MOST_SEARCHED = 60, 16, 12


class Evidence(NamedTuple):
    proposal: Proposal
    fault: float
    """The probability of some fault at its token."""
    relief: dict[int, float]
    """For the tokens near it, how much the edit lowers that probability."""
    remaining: float
    """The most that is left beside the edit."""
    was_accepted: bool
    is_accepted: bool
    """The rules' verdicts, before the edit and after it."""


class _Trial(NamedTuple):
    sentence: int
    proposal: Proposal


class Trials:
    def __init__(self, rules: Engine, scorer: Scorer) -> None:
        self._rules, self._scorer, self._proposer = rules, scorer, Proposer(rules.grammar)

    def evidence(self, sentences: Sequence[Sequence[str]]) -> list[list[Evidence]]:
        scores = list(self._scorer.run(sentences))
        sentences = list(map(_if_suspected, sentences, scores))
        accepted = self._accepted(sentences)
        trials = [
            _Trial(number, proposal)
            for number, tokens in enumerate(sentences)
            if tokens
            for proposal in self._proposals(tokens, scores[number], accepted[number])
        ]
        mended = self._accepted([self._edited(sentences[n], proposal) for n, proposal in trials])
        kept = [
            (trial, is_accepted)
            for trial, is_accepted in zip(trials, mended, strict=True)
            if is_accepted or trial.proposal.probability >= _LEAST_PROPOSED
        ]
        again = self._scorer.run([_window(sentences[n], proposal) for (n, proposal), _ in kept])
        found: list[list[Evidence]] = [[] for _ in sentences]
        for ((number, proposal), is_accepted), after in zip(kept, again, strict=True):
            changes = _changes(proposal, scores[number].faults, after.faults)
            found[number].append(Evidence(proposal, *changes, accepted[number], is_accepted))
        return found

    def _proposals(
        self, tokens: Sequence[str], scores: Scores, is_accepted: bool
    ) -> Iterator[Proposal]:
        """In a short sentence that the rules reject, unlikely edits are tried too."""
        is_searched = not is_accepted and len(tokens) <= _LONGEST_SEARCHED
        least = 0 if is_searched else _LEAST_PROPOSED / 2
        proposals = self._proposer.proposals(tokens, (x for x in scores.labels if x[0] >= least))
        for rank, proposal in enumerate(proposals):
            if proposal.probability >= _LEAST_PROPOSED or (is_searched and rank < _MOST_SEARCHED):
                yield self._proposer.cased(tokens, proposal)

    def _edited(self, tokens: Sequence[str], proposal: Proposal) -> Sequence[str]:
        return proposal.applied(tokens) if len(tokens) <= LONGEST_RULED else []

    def _accepted(self, sentences: Sequence[Sequence[str]]) -> list[bool]:
        ruled = [n for n, tokens in enumerate(sentences) if 0 < len(tokens) <= LONGEST_RULED]
        accepted = [False] * len(sentences)
        if ruled:
            run = self._rules.run([Sentence(sentences[n]) for n in ruled], "rules")
            for position, number in enumerate(ruled):
                accepted[number] = run.accepts(position)
        return accepted


def _if_suspected(tokens: Sequence[str], scores: Scores) -> Sequence[str]:
    """Most sentences have no label that could come to count, and need no more work."""
    least = 0 if len(tokens) <= _LONGEST_SEARCHED else _LEAST_SUSPECTED
    return tokens if any(probability > least for probability, _, _ in scores.labels) else ()


def _window(tokens: Sequence[str], proposal: Proposal) -> list[str]:
    start, end, words = proposal.start, proposal.end, proposal.tried
    return [*tokens[max(start - _CONTEXT, 0) : start], *words, *tokens[end : end + _CONTEXT]]


def _changes(
    proposal: Proposal, before: Array, after: Array
) -> tuple[float, dict[int, float], float]:
    start, end = proposal.start, proposal.end
    first = max(start - _CONTEXT, 0)
    new_end = start - first + len(proposal.tried)
    aligned = np.concatenate([after[: start - first], np.zeros(end - start), after[new_end:]])
    near = range(max(start - _REACH, 0), min(end + _REACH, len(before)))
    lowered = before[near.start : near.stop] - aligned[near.start - first : near.stop - first]
    remaining = after[max(start - first - 1, 0) : new_end + 1].max(initial=0)
    fault = before[max(start - (proposal.words == ()), 0) : max(end, start + 1)].max()
    return float(fault), dict(zip(near, lowered.tolist(), strict=True)), float(remaining)
