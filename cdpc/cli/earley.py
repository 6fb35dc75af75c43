"""The options of `cdpc parse` that apply only to context-free grammars."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from cdpc.earley.limits import DEFAULT_MAX_LENGTH, DEFAULT_MAX_MEMORY

if TYPE_CHECKING:
    from cdpc.cli.results import ResultPrinter

_FULL_FORMATS, _EXPORT_FORMATS = ("tree", "json"), ("svg", "latex")
_POSITIVE = click.IntRange(min=1)
_OPTIONS = (
    click.option("--best", type=_POSITIVE, metavar="K", help="Earley: the K best parses."),
    click.option("--all", is_flag=True, help="Earley: every parse, best first."),
    click.option("--probability", is_flag=True, help="Earley: the sentence's probability."),
    click.option(
        "--surprisal",
        is_flag=True,
        help="Earley: as --probability, with each word's prefix probability and surprisal.",
    ),
    click.option("--chart", is_flag=True, help="Earley: the columns of dotted rules."),
    click.option(
        "--max-length",
        type=_POSITIVE,
        metavar="N",
        help=f"Earley: refuse sentences of over N tokens.  [default: {DEFAULT_MAX_LENGTH}]",
    ),
    click.option(
        "--max-memory",
        type=_POSITIVE,
        metavar="MB",
        help=f"Earley: refuse sentences that need a larger chart.  [default: {DEFAULT_MAX_MEMORY}]",
    ),
)


class EarleyOptions(NamedTuple):
    best: int | None
    all: bool
    probability: bool
    surprisal: bool
    chart: bool
    max_length: int | None
    max_memory: int | None

    def check(self, grammar: str | None, output_format: str) -> None:
        """Refuse options that would have no effect."""
        for name in (name for name, value in self._asdict().items() if value):
            flag = f"--{name.replace('_', '-')}"
            if not _is_context_free(grammar):
                raise click.UsageError(
                    f"{flag} needs a .cfg, .pcfg or .gr grammar; give it with -g"
                )
            if name in ("probability", "surprisal", "chart") and output_format not in _FULL_FORMATS:
                raise click.UsageError(f"{flag} needs --format tree or json")
        if self.all and output_format in _EXPORT_FORMATS:
            raise click.UsageError(f"--all may never end; give --best K for {output_format}")
        if self.best and self.all:
            raise click.UsageError("give --best or --all, not both")

    def limits(self) -> dict[str, int]:
        """The limits that were given, as options for the parser."""
        limits = {"max_length": self.max_length, "max_memory": self.max_memory}
        return {name: value for name, value in limits.items() if value}

    def printer(
        self, grammar: str | None, output_format: str, role_method: str | None
    ) -> ResultPrinter:
        from cdpc.cli.results import ResultPrinter

        if output_format in _EXPORT_FORMATS:
            from cdpc.cli.exports import ExportPrinter

            return ExportPrinter(output_format, self.best)
        if not _is_context_free(grammar):
            return ResultPrinter(output_format, role_method)
        from cdpc.cli.earley_results import EarleyPrinter

        return EarleyPrinter(output_format, role_method, self)


def _is_context_free(grammar: str | None) -> bool:
    from cdpc.api.load import CONTEXT_FREE_SUFFIXES

    return Path(grammar or "").suffix.lower() in CONTEXT_FREE_SUFFIXES


def earley_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes them to the command together, as `earley`."""

    @wraps(command)
    def gathered(**values: Any) -> None:
        earley = EarleyOptions(*map(values.pop, EarleyOptions._fields))
        command(earley=earley, **values)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
