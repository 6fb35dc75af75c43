"""Results and diagnostics as the page wants them."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import Any

from cdpc.api.earley import EarleyResult
from cdpc.api.pictures import faults_of, is_uncovered
from cdpc.api.result import Problem, Result
from cdpc.language.diagnostics import Diagnostic
from cdpc.playground.project import Project
from cdpc.text.punctuation import is_punctuation
from cdpc.tools.checking.checker import diagnostic_json
from cdpc.tools.linting.edits import applied, edit_for
from cdpc.tools.linting.passages import Passage, Piece
from cdpc.tools.wording import counted
from cdpc.trees.nodes import PHRASE, WORD
from cdpc.trees.normalise import category
from cdpc.trees.svg import document, tree_picture
from cdpc.trees.tree import Tree

Json = dict[str, Any]

MOST_PARSES = 5
_MOST_IN_A_ROW = 10
_MOST_COUNTED = 10**15


def result_json(result: Result, text: str) -> Json:
    """`text` is the sentence as it was typed."""
    tree, dependencies = result.tree, result.dependencies
    return {
        "tokens": result.tokens,
        "tree": None if tree is None else _tree_json(tree, result, faults_of(result)),
        "grammatical": result.grammatical,
        "is_uncovered": is_uncovered(result),
        "source": result.source,
        "problems": [
            problem.as_json() | {"corrected": _corrected(text, result, problem)}
            for problem in result.problems or ()
        ],
        "strength": result.strength,
        "word_strengths": result.word_strengths,
        "dependencies": None if dependencies is None else dependencies._asdict(),
        "meaning": result.meaning,
        "repaired_meaning": result.repaired_meaning,
        "meaning_spans": result.meaning_spans,
    }


def _tree_json(tree: Tree, result: Result, faults: dict[int, str]) -> Json:
    return picture_json(tree, faults) | {"brackets": str(tree), "phrases": _phrases(tree, result)}


def picture_json(tree: Tree, faults: dict[int, str]) -> Json:
    """`words` has the number of each word's node."""
    words = [row for row, kind in enumerate(tree.nodes().kinds) if kind == WORD]
    # In a large tree, a row of words would be out of view of the phrases above it.
    picture = tree_picture(tree, faults, compact=len(words) > _MOST_IN_A_ROW)
    return {"svg": document([picture]), "words": words}


def _phrases(tree: Tree, result: Result) -> list[str | None]:
    """For each node, a name that the same phrase has in any parser's tree.

    As in scoring, function tags, traces and the punctuation at a phrase's edges do not count.
    """
    nodes, words = tree.nodes(), list(zip(result.tokens, result.offsets, strict=True))

    def name(label: str, start: int, end: int) -> str | None:
        spans = [span for token, span in words[start:end] if not is_punctuation(token)]
        return f"{category(label)} {spans[0][0]} {spans[-1][1]}" if spans and label else None

    rows = zip(nodes.kinds, nodes.labels, nodes.starts, nodes.ends, strict=True)
    return [name(label, start, end) if kind == PHRASE else None for kind, label, start, end in rows]


def _corrected(text: str, result: Result, problem: Problem) -> str | None:
    """The sentence with this one replacement made."""
    edit = edit_for(problem, result.offsets, Passage([Piece(text, 0, len(text))]), text)
    return None if edit.replacement is None else applied(text, [edit])


def earley_json(result: EarleyResult, text: str) -> Json:
    ranked = [
        {"tree": _tree_json(tree, result, {}), "log2_probability": weight}
        for tree, weight in islice(result.ranked(), MOST_PARSES)
    ]
    count = _count(result) if ranked else None
    return result_json(result, text) | {"ranked": ranked, "count": count}


def _count(result: EarleyResult) -> str:
    if (count := result.parses) is None:
        return "infinitely many parses"
    if count > _MOST_COUNTED:
        return f"over {_MOST_COUNTED:,} parses"
    return counted(count, "parse")


def located(project: Project, diagnostic: Diagnostic) -> Json:
    """With the name by which the page knows the file."""
    fields = diagnostic_json(diagnostic)
    fields["span"]["file"] = project.name_of(Path(diagnostic.span.file))
    return fields
