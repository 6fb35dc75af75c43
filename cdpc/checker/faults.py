"""Telling a sentence's faults from the gaps in a grammar that has a fallback.

Plain checks mend single words. A learned scorer then proposes edits, and each is tried: it counts
for more if the scorer finds less wrong after it, and if the rules accept the sentence only then.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from cdpc.checker import kinds
from cdpc.checker.clashes import clashes
from cdpc.checker.corrections import missed_step
from cdpc.checker.evidence import Evidence, Trials
from cdpc.checker.judging import LEAST_OFFERED, Fault, faults, is_reported
from cdpc.checker.labels import TENSED
from cdpc.checker.model import FaultModel
from cdpc.checker.problem import Problem
from cdpc.checker.proposals import Proposal, joined
from cdpc.checker.scorer import Scorer
from cdpc.checker.slips import Slip, Slips
from cdpc.machine.engine import Engine
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree

_COUNTING = {
    "NN": frozenset(["a", "an", "this", "that", "each", "every", "another"]),
    "NNS": frozenset(["these", "those", "many", "several", "few", "both"]),
}
_PHRASES = ("NP", "PP", "ADJP", "ADVP")
_MOST_MODIFIERS, _MOST_UNKNOWN = 2, 0.4
_WORDS_REMEMBERED = 30_000

Parsing = Callable[[Sequence[Sentence]], Sequence[Tree | None]]


class Checker:
    def __init__(self, rules: Engine, parse: Parsing, model: FaultModel) -> None:
        self._rules, self._parse = rules, parse
        self._is_known = lru_cache(_WORDS_REMEMBERED)(model.vocabulary.classes.__contains__)
        self._slips = Slips(rules.grammar, model.vocabulary)
        self._trials = Trials(rules, Scorer(model), is_reported)

    def problems(self, sentences: Sequence[Sentence]) -> list[list[Problem]]:
        """Each sentence's faults, in order and without overlap."""
        given = [s.tokens if self._is_english(s.tokens) else () for s in sentences]
        slips = [list(self._slips.find(tokens)) for tokens in given]
        mended = list(map(_mended, given, slips))
        problems = list(map(self._problems, given, slips, mended, self._faults(mended)))
        unflagged = [() if found else tokens for tokens, found in zip(given, problems, strict=True)]
        for number, problem in clashes(self._rules, unflagged):
            problems[number].append(problem)
        return problems

    def _faults(self, sentences: Sequence[Sequence[str]]) -> list[list[Fault]]:
        """A sentence that seems to have some is parsed, and judged again if it is a mere phrase."""
        evidence = self._trials.evidence(sentences)
        pairs = zip(sentences, evidence, strict=True)
        found = [list(faults(tokens, own)) if own else [] for tokens, own in pairs]
        flagged = [number for number, each in enumerate(found) if each]
        trees = self._parse([Sentence(sentences[n]) for n in flagged]) if flagged else []
        for number, tree in zip(flagged, trees, strict=True):
            if tree and _is_phrase(tree):
                found[number] = list(faults(sentences[number], evidence[number], is_phrase=True))
        return found

    def _is_english(self, tokens: Sequence[str]) -> bool:
        """Nothing sound can be said of another language, or of a line of jargon."""
        words = list(filter(str.isalpha, filter(str.islower, tokens)))
        unknown = len(words) - sum(map(self._is_known, words))
        return unknown < 2 or unknown <= _MOST_UNKNOWN * len(words)

    def _problems(
        self, given: Sequence[str], slips: list[Slip], mended: Sequence[str], found: list[Fault]
    ) -> list[Problem]:
        if not slips and not found:
            return []
        problems = [_of_slip(given, slip) for slip in slips]
        taken = {slip.token for slip in slips}
        for fault in found:
            if taken.isdisjoint(marked := fault.edits[0].proposal.marked):
                taken.update(marked)
                problems.append(self._of_fault(mended, fault))
        return sorted(problems, key=lambda problem: problem.token)

    def _of_fault(self, tokens: Sequence[str], fault: Fault) -> Problem:
        best = fault.edits[0]
        kind, start, end, words, _ = best.proposal
        partner = self._determiner(tokens, start) if kind == kinds.NOUN_NUMBER else None
        kind = kinds.DETERMINER_NOUN if partner else kind
        options = _options([each.proposal for each in fault.edits])
        found = joined(tokens[start : start + 1 if kind == kinds.MISSING else end])
        if kind == kinds.EXTRA and words:  # the span holds the next word, for its capital
            found, options = joined(tokens[start : end - 1]), []
        replacement = joined(words) if fault.is_sure and words is not None else None
        message = kinds.message(kind, found, partner, options)
        return Problem(start, self._broken_rule(tokens, best), message, end, kind, replacement)

    def _determiner(self, tokens: Sequence[str], noun: int) -> str | None:
        """The word before a noun that asks for the other number, if there is one."""
        entry = self._rules.grammar.lexicon.entry
        other = "NN" if any(reading[0] == "NNS" for reading in entry(tokens[noun])) else "NNS"
        for word in reversed(tokens[max(noun - 1 - _MOST_MODIFIERS, 0) : noun]):
            if word.lower() in _COUNTING[other]:
                return word
            if not any(reading[0] in ("JJ", "VBN", "VBG") for reading in entry(word)):
                break
        return None

    def _broken_rule(self, tokens: Sequence[str], evidence: Evidence) -> str | None:
        """The rule that the edit lets fire, if the rules accept the sentence only after it."""
        if evidence.was_accepted or not evidence.is_accepted:
            return None
        both = [Sentence(tokens), Sentence(evidence.proposal.applied(tokens))]
        run = self._rules.run(both, "rules")
        taken, corrected = (run.steps(number)[:, at.STEP].tolist() for number in range(2))
        step = missed_step(self._rules, tokens, [s for s in taken if s != at.NONE], corrected)
        return self._rules.grammar.rule_label(step[at.NEAREST])[0] if step else None


def _is_phrase(tree: Tree) -> bool:
    """A caption such as "The route taken by the ship." may be parsed as a clause with no tense."""
    tags = tree.tags()
    is_caption = "VBN" in tags and tags[0] != "PRP" and TENSED.isdisjoint(tags)
    return is_caption or tree.label in _PHRASES


def _mended(tokens: Sequence[str], slips: Sequence[Slip]) -> Sequence[str]:
    right = {slip.token: slip.options[0] for slip in slips}
    return [right.get(place, token) for place, token in enumerate(tokens)] if slips else tokens


def _of_slip(tokens: Sequence[str], slip: Slip) -> Problem:
    kind, place, options, _ = slip
    partner = tokens[place + 1] if kind == kinds.A_AN else None
    message = kinds.message(kind, tokens[place], partner, options)
    return Problem(place, None, message, kind=kind, replacement=slip.replacement(tokens[place]))


def _options(proposals: Sequence[Proposal]) -> list[str]:
    """The words to try in the first one's place."""
    spans = [(each.start, each.end) for each in proposals]
    same = (each for each, span in zip(proposals, spans, strict=True) if span == spans[0])
    likely = [each.words for each in same if each.words and each.probability > LEAST_OFFERED]
    return list(map(joined, likely)) if proposals[0].words else []
