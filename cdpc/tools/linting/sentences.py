"""A passage's sentences and their problems. Code and addresses are never at fault."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cdpc.api.parser import Parser
from cdpc.api.result import Result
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


def problems_of(sentences: Sequence[Sentence], parser: Parser) -> list[list[Problem]]:
    """Each sentence's problems, but for those that a stand-in may have caused."""
    code = [_code_positions(sentence) for sentence in sentences]
    first = parser.parse_batch([*map(_with_stand_in, sentences, code)])
    found = [_worth_telling(result) for result in first]
    doubtful = [number for number, problems in enumerate(found) if problems and code[number]]
    again = [_with_stand_in(sentences[n], code[n], STAND_INS[1]) for n in doubtful]
    for number, result in zip(doubtful, parser.parse_batch(again) if again else (), strict=True):
        confirmed = set(map(_identity, _worth_telling(result)))
        found[number] = [
            problem
            for problem in found[number]
            if _identity(problem) in confirmed and not _touches(problem, code[number])
        ]
    return found


def _code_positions(sentence: Sentence) -> set[int]:
    if not _NOT_PROSE.search(" ".join(sentence.tokens)):
        return set()
    return {n for n, token in enumerate(sentence.tokens) if _NOT_PROSE.search(token)}


def _with_stand_in(sentence: Sentence, code: set[int], name: str = STAND_INS[0]) -> Sentence:
    """It has no offsets, so that the parser keeps its tokens as they are."""
    tokens = sentence.tokens
    return Sentence([name if n in code else t for n, t in enumerate(tokens)] if code else tokens)


def _worth_telling(result: Result) -> list[Problem]:
    """Once a parse has stumbled, later steps at which no rule matches say little."""
    problems = result.problems or ()
    if not problems and result.grammatical is False:
        return [Problem(0, None, "the grammar does not accept this sentence", len(result.tokens))]
    told: dict[int, Problem] = {}
    for problem in problems:
        if not told or problem.kind != NO_RULE:
            told.setdefault(problem.token, problem)
    return list(told.values())


def _identity(problem: Problem) -> tuple[int, int, str]:
    return problem.token, problem.end, problem.kind


def _touches(problem: Problem, code: set[int]) -> bool:
    """Code may itself be the word that seems to be missing beside it."""
    is_missing = problem.token == problem.end
    return not code.isdisjoint(range(problem.token - is_missing, problem.end + is_missing))
