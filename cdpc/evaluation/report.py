"""What every measure returns: rows of figures, and the items that were missed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Any

import attrs

from cdpc.api.result import Result
from cdpc.trees.scoring import percent
from cdpc.trees.terminal import aligned

Figures = Mapping[str, float | None]
"""Counts as integers and percentages as floats; None where there was nothing to measure."""


@attrs.frozen
class Miss:
    """An item that the parser got wrong."""

    place: str
    sentence: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}: {self.sentence}"


@attrs.frozen
class Report:
    """Figures for the whole, and for each group: a file, phenomenon, paradigm or tag."""

    grouped_by: str
    groups: Mapping[str, Figures]
    total: Figures
    misses: list[Miss]
    mean: Figures | None = None
    evalb: Mapping[str, Figures] | None = None

    def as_json(self) -> dict[str, Any]:
        return attrs.asdict(self, filter=lambda _, value: value is not None)

    def with_mean(self) -> Report:
        """Adds each percentage averaged over the files that have it."""
        mean = {}
        for key in (key for key in self.total if key != "sentences"):
            values = [value for row in self.groups.values() if (value := row[key]) is not None]
            mean[key] = fmean(values) if values else None
        return attrs.evolve(self, mean=mean)

    def evalb_table(self) -> str:
        parts = self.evalb or {}
        rows: list[tuple[str, Figures]] = [
            (key.replace("_", " "), {name: part[key] for name, part in parts.items()})
            for key in parts["all"]
        ]
        return table("EVALB", rows)

    def __str__(self) -> str:
        rows = list(self.groups.items()) if len(self.groups) > 1 else []
        if self.mean is not None and rows:
            rows.append(("mean", self.mean))
        return table(self.grouped_by, [*rows, ("total", self.total)])


class Tally:
    """Sums for each group, from which a Report is made."""

    def __init__(self) -> None:
        self.sums: dict[str, Counter[str]] = defaultdict(Counter)
        self.misses: list[Miss] = []

    def add(self, group: str, **values: Any) -> None:
        self.sums[group].update(values)

    def report(
        self, grouped_by: str, columns: Mapping[str, str | None], sort: bool = False
    ) -> Report:
        """Each column is a sum as a percentage of the sum that it names, or with None a count."""

        def figures(sums: Counter[str]) -> Figures:
            return {
                name: int(sums[name]) if whole is None else percent(sums[name], sums[whole])
                for name, whole in columns.items()
            }

        names = sorted(self.sums) if sort else self.sums
        groups = {name: figures(self.sums[name]) for name in names}
        return Report(grouped_by, groups, figures(sum(self.sums.values(), Counter())), self.misses)


def table(heading: str, rows: list[tuple[str, Figures]]) -> str:
    """Aligned columns, named after the last row's figures."""
    keys = list(rows[-1][1])
    header = [heading, *(key.replace("_", " ") for key in keys)]
    body = ([name, *(_cell(row.get(key)) for key in keys)] for name, row in rows)
    return aligned([header, *body])


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return str(value) if isinstance(value, int) else f"{value:.2f}"


def why_rejected(result: Result) -> str | None:
    """The first problem, or None if the rules accept. A parser without a verdict needs a tree."""
    if result.grammatical or (result.grammatical is None and result.tree is not None):
        return None
    if not result.problems:
        return "rejected"
    problem, tokens = result.problems[0], result.sentence.tokens
    place = f'"{tokens[problem.token]}"' if problem.token < len(tokens) else "the end"
    return f"rejected at {place} ({problem.message})"
