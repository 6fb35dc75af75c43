"""Results and diagnostics as the page wants them."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import Any

from cdpc.api.earley import EarleyResult
from cdpc.api.pictures import faults_of, is_uncovered
from cdpc.api.result import Result
from cdpc.language.diagnostics import Diagnostic
from cdpc.playground.project import Project
from cdpc.tools.checking.checker import diagnostic_json
from cdpc.tools.wording import counted
from cdpc.trees.svg import document, to_svg, tree_picture

MOST_PARSES = 5
_MOST_COUNTED = 10**15


def result_json(result: Result) -> dict[str, Any]:
    tree, faults = result.tree, faults_of(result)
    return {
        "tokens": result.tokens,
        "tree": None if tree is None else str(tree),
        "svg": None if tree is None else document([tree_picture(tree, faults)]),
        "source": result.source,
        "is_uncovered": is_uncovered(result),
        "grammatical": result.grammatical,
        "problems": [{"token": token, "message": message} for token, message in faults.items()],
        "strength": result.strength,
        "word_strengths": result.word_strengths,
    }


def earley_json(result: EarleyResult) -> dict[str, Any]:
    ranked = [
        {"tree": str(tree), "svg": to_svg(tree), "log2_probability": weight}
        for tree, weight in islice(result.ranked(), MOST_PARSES)
    ]
    return result_json(result) | {"ranked": ranked, "count": _count(result) if ranked else None}


def _count(result: EarleyResult) -> str:
    if (count := result.parses) is None:
        return "infinitely many parses"
    if count > _MOST_COUNTED:
        return f"over {_MOST_COUNTED:,} parses"
    return counted(count, "parse")


def located(project: Project, diagnostic: Diagnostic) -> dict[str, Any]:
    """With the name by which the page knows the file."""
    fields = diagnostic_json(diagnostic)
    fields["span"]["file"] = project.name_of(Path(diagnostic.span.file))
    return fields
