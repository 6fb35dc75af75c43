"""A passage's sentences and their problems. Code and addresses are never at fault."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import attrs

from cdpc.api.parser import Parser
from cdpc.api.result import Result
from cdpc.checker.kinds import A_AN, AGREEMENT, DOUBLED, SUBJECT_VERB
from cdpc.checker.problem import NO_RULE, Problem
from cdpc.text.abbreviations import OPENERS
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import Splitter

STAND_INS = "Foo", "Items"
"""Code may be singular or plural, and follow `a` or `an`. A fault must show with both."""

_NOT_PROSE = re.compile(r"\ufffc|://|www\.|\w@\w")
_LINE_START = re.compile(r"(?<![,;(])\n[ \t]*([A-Z][a-z]+|A)\b")


def sentences_of(text: str, listed: ListedWords) -> Iterator[Sentence]:
    """A line that starts with "The" or the like starts a sentence, as after a title."""
    cuts = [line.start(1) for line in _LINE_START.finditer(text) if line[1].lower() in OPENERS]
    for start, end in pairwise([0, *cuts, len(text)]):
        splitter = Splitter(listed, position=start)
        yield from listed.join_all(splitter.feed(text[start:end]) + splitter.finish())


class Checked(NamedTuple):
    offsets: Sequence[tuple[int, int]]
    """Of the tokens that the problems count, which a grammar's patterns may have cut anew."""
    problems: list[Problem]


def problems_of(sentences: Sequence[Sentence], parser: Parser) -> list[Checked]:
    """Each sentence's problems, but for those that a stand-in may have caused."""
    found = _checked(sentences, STAND_INS[0], parser)
    doubtful = [n for n, each in enumerate(found) if each.problems and _code(sentences[n])]
    again = _checked([sentences[n] for n in doubtful], STAND_INS[1], parser) if doubtful else []
    for number, other in zip(doubtful, again, strict=True):
        (offsets, problems), code = found[number], _code(sentences[number])
        positions = {n for n, (start, _) in enumerate(offsets) if start in code}
        confirmed = set(map(_identity, other.problems))
        problems[:] = [
            p for p in problems if _identity(p) in confirmed and not _touches(p, positions)
        ]
    return found


def _checked(sentences: Sequence[Sentence], stand_in: str, parser: Parser) -> list[Checked]:
    results = parser.parse_batch([_with_stand_in(sentence, stand_in) for sentence in sentences])
    told = _problems if parser.has_fallback else _problems_by_rules
    return [Checked(result.sentence.offsets or (), told(result)) for result in results]


def _code(sentence: Sentence) -> set[int]:
    """Where each token that is not prose starts."""
    if not _NOT_PROSE.search(" ".join(sentence.tokens)):
        return set()
    tokens = zip(sentence.tokens, sentence.offsets or (), strict=True)
    return {start for token, (start, _) in tokens if _NOT_PROSE.search(token)}


def _with_stand_in(sentence: Sentence, name: str) -> Sentence:
    if not _code(sentence):
        return sentence
    tokens = [name if _NOT_PROSE.search(token) else token for token in sentence.tokens]
    return Sentence(tokens, None, sentence.offsets)


def _problems(result: Result) -> list[Problem]:
    return list(result.problems or ())


def _problems_by_rules(result: Result) -> list[Problem]:
    """Once a parse has stumbled, later steps at which no rule matches say little.

    Nor is it safe to delete a word that a repair skipped, which may have been "not".
    """
    told: dict[int, Problem] = {}
    for problem in result.problems or ():
        if not told or problem.kind != NO_RULE:
            is_sure = is_plain(problem)
            told.setdefault(
                problem.token, problem if is_sure else attrs.evolve(problem, replacement=None)
            )
    return list(told.values())


def _identity(problem: Problem) -> tuple[int, int, str]:
    return problem.token, problem.end, problem.kind


def _touches(problem: Problem, code: set[int]) -> bool:
    """Code may stand for any part of speech, so little can be said of the words beside it."""
    reach = 0 if is_plain(problem) else 1
    return not code.isdisjoint(range(problem.token - reach, problem.end + reach))


def is_plain(problem: Problem) -> bool:
    """Whether its kind rests on the form of the words, and not on a guess at their sense."""
    return problem.kind in (AGREEMENT, SUBJECT_VERB, DOUBLED, A_AN)
