"""Trying each proposed edit: what the scorer and the rules make of the sentence after it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.checker.proposals import Proposal, Proposer
from cdpc.checker.scorer import Scorer, Scores
from cdpc.machine.engine import Engine
from cdpc.text.sentence import Sentence
from cdpc.treebank.engine import runs

_CONTEXT, _REACH = 30, 14
"""Tokens on each side of an edit: those that are read again, and those whose scores may change."""
_LEAST_SUSPECTED, _LEAST_PROPOSED = 0.3, 0.1
LONGEST_RULED, _LONGEST_SEARCHED, _MOST_SEARCHED = 60, 16, 12
_WORDS_TOGETHER = 30_000
"""The scorer's states are held for so many."""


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


_Trials = dict[int, list[Evidence]]
"""By sentence. What has yet to be tried is taken to go as well as it can."""


class Trials:
    """A sentence is given up as soon as none of its edits can come to be reported."""

    def __init__(
        self, rules: Engine, scorer: Scorer, is_reported: Callable[[Sequence[str], Evidence], bool]
    ) -> None:
        self._rules, self._scorer, self._proposer = rules, scorer, Proposer(rules.grammar)
        self._is_reported = is_reported

    def evidence(self, sentences: Sequence[Sequence[str]]) -> list[list[Evidence]]:
        stretches = runs(list(map(len, sentences)), _WORDS_TOGETHER)
        return [own for stretch in stretches for own in self._evidence(sentences[stretch])]

    def _evidence(self, sentences: Sequence[Sequence[str]]) -> list[list[Evidence]]:
        scored = enumerate(self._scorer.run(sentences))
        suspects = {n: scores for n, scores in scored if _is_suspected(sentences[n], scores)}
        trials = self._promising(sentences, self._proposed(sentences, suspects))
        trials = self._promising(sentences, self._ruled(sentences, trials))
        windows = [_window(sentences[n], e.proposal) for n, own in trials.items() for e in own]
        again = self._scorer.run(windows)
        found: list[list[Evidence]] = [[] for _ in sentences]
        for number, own in trials.items():
            before = suspects[number].faults
            found[number] = [_scored(each, before, next(again).faults) for each in own]
        return found

    def _promising(self, sentences: Sequence[Sequence[str]], trials: _Trials) -> _Trials:
        return {
            number: own
            for number, own in trials.items()
            if any(self._is_reported(sentences[number], each) for each in own)
        }

    def _proposed(self, sentences: Sequence[Sequence[str]], suspects: dict[int, Scores]) -> _Trials:
        verdicts = self._accepted([sentences[number] for number in suspects])
        return {
            number: [
                Evidence(proposal, 1.0, {proposal.start: 1.0}, 0.0, was_accepted, True)
                for proposal in self._proposals(sentences[number], scores, was_accepted)
            ]
            for (number, scores), was_accepted in zip(suspects.items(), verdicts, strict=True)
        }

    def _ruled(self, sentences: Sequence[Sequence[str]], trials: _Trials) -> _Trials:
        """With the rules' verdicts. An unlikely edit is kept only if they accept it."""
        edited = [self._edited(sentences[n], e.proposal) for n, own in trials.items() for e in own]
        verdicts = iter(self._accepted(edited))
        return {
            number: [
                each._replace(is_accepted=is_accepted)
                for each, is_accepted in zip(own, verdicts, strict=False)
                if is_accepted or each.proposal.probability >= _LEAST_PROPOSED
            ]
            for number, own in trials.items()
        }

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


def _is_suspected(tokens: Sequence[str], scores: Scores) -> bool:
    """Most sentences have no label that could come to count, and need no more work."""
    least = 0 if len(tokens) <= _LONGEST_SEARCHED else _LEAST_SUSPECTED
    return any(probability > least for probability, _, _ in scores.labels)


def _window(tokens: Sequence[str], proposal: Proposal) -> list[str]:
    start, end, words = proposal.start, proposal.end, proposal.tried
    return [*tokens[max(start - _CONTEXT, 0) : start], *words, *tokens[end : end + _CONTEXT]]


def _scored(evidence: Evidence, before: Array, after: Array) -> Evidence:
    """With the scorer's view of the sentence, and of the window that has the edit."""
    proposal = evidence.proposal
    start, end = proposal.start, proposal.end
    first = max(start - _CONTEXT, 0)
    new_end = start - first + len(proposal.tried)
    aligned = np.concatenate([after[: start - first], np.zeros(end - start), after[new_end:]])
    near = range(max(start - _REACH, 0), min(end + _REACH, len(before)))
    lowered = before[near.start : near.stop] - aligned[near.start - first : near.stop - first]
    remaining = after[max(start - first - 1, 0) : new_end + 1].max(initial=0)
    fault = before[max(start - (proposal.words == ()), 0) : max(end, start + 1)].max()
    relief = dict(zip(near, lowered.tolist(), strict=True))
    return evidence._replace(fault=float(fault), relief=relief, remaining=float(remaining))
