"""A result as SVG pictures: its tree, and under it whatever went wrong."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from cdpc.trees.svg import Picture, text_picture, tree_picture

if TYPE_CHECKING:
    from cdpc.api.result import Problem, Result

_CAPTION_COLUMNS = 90


def first_problems(result: Result) -> dict[int, Problem]:
    """The first problem at each token. Later repairs at the same word are for the same fault."""
    faults: dict[int, Problem] = {}
    for problem in result.problems or ():
        faults.setdefault(problem.token, problem)
    return faults


def faults_of(result: Result) -> dict[int, str]:
    return {token: problem.message for token, problem in first_problems(result).items()}


def is_uncovered(result: Result) -> bool:
    """Whether a fallback model parsed it. A model alone has no list of problems."""
    return result.grammatical is None and result.tree is not None and result.problems is not None


def result_pictures(result: Result) -> list[Picture]:
    faults = faults_of(result)
    pictures = [] if result.tree is None else [tree_picture(result.tree, faults)]
    notes = [] if pictures else [f"no parse: {' '.join(result.tokens)}"]
    notes += faults.values()
    lines = [line for note in notes for line in textwrap.wrap(note, _CAPTION_COLUMNS)]
    return [*pictures, text_picture(lines)] if lines else pictures
