"""Lemmas from a word's tag and ending, by rules that are counted in a treebank."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import eq

from cdpc.text.spelling import straighten

Rule = tuple[bool, int, str]
"""Whether the word keeps its capitals, how many letters it loses, and what it then gains."""
Rules = dict[str, dict[str, Rule]]
"""By tag, and then by ending. A whole word has a space before it, and two if case counts."""

_UNCHANGED: Rule = True, 0, ""
_LONGEST_ENDING = 6
_LEAST_LEAD = 2
"""So that one irregular word makes no rule for all that end as it does."""


def _endings(word: str) -> list[str]:
    """From the empty one to the whole word."""
    small = word.lower()
    starts = range(len(small), max(len(small) - _LONGEST_ENDING, 0) - 1, -1)
    return [*(small[start:] for start in starts), f" {small}", f"  {word}"]


def _rule_for(rules: dict[str, Rule], word: str) -> Rule:
    """That of the longest of its `_endings` that has one."""
    small = word.lower()
    rule, ending = rules.get(f"  {word}") or rules.get(f" {small}"), small[-_LONGEST_ENDING:]
    while not rule and ending:
        rule, ending = rules.get(ending), ending[1:]
    return rule or rules.get("", _UNCHANGED)


def lemma_of(rules: Rules, word: str, tag: str, upos: str) -> str:
    """By the rule for the longest ending. UPOS stands in for a tag that has no rules."""
    plain = straighten(word)
    keeps_case, cut, added = _rule_for(rules.get(tag) or rules.get(upos, {}), plain)
    stem = plain if keeps_case else plain.lower()
    return stem[: len(stem) - cut] + added or word


def _rules_between(word: str, lemma: str) -> Iterator[Rule]:
    """The shortest, which are two where capitals make no difference."""
    stems = {False: word.lower(), True: word}
    shared = {
        keeps_case: sum(takewhile(bool, map(eq, stem, lemma))) for keeps_case, stem in stems.items()
    }
    for keeps_case, length in shared.items():
        if length == max(shared.values()):
            yield keeps_case, len(stems[keeps_case]) - length, lemma[length:]


def learn_lemmas(examples: Iterable[tuple[str, str, str]]) -> Rules:
    """From each token's tag, word and lemma."""
    votes: dict[str, dict[str, Counter[Rule]]] = defaultdict(lambda: defaultdict(Counter))
    for (tag, word, lemma), count in Counter(examples).items():
        plain = straighten(word)
        *endings, small, exact = _endings(plain)
        for rule in _rules_between(plain, lemma):
            votes[tag][small][rule] += count
            votes[tag][exact][rule] += count
            for ending in endings[rule[1] :]:  # new words are like rare ones, so each counts once
                votes[tag][ending][rule] += 1
    return {tag: _needed_rules(by_ending) for tag, by_ending in votes.items()}


def _needed_rules(votes: dict[str, Counter[Rule]]) -> dict[str, Rule]:
    """An ending gets a rule only if that of a shorter ending does worse."""
    rules = {"": _UNCHANGED}
    for ending in sorted(votes, key=len):
        ((best, most),) = votes[ending].most_common(1)
        lead = most - votes[ending][_rule_for(rules, ending.lstrip())]
        if lead >= (1 if ending.startswith(" ") else _LEAST_LEAD):
            rules[ending] = best
    return rules
