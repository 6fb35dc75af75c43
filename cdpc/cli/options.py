"""The options and arguments that several commands share."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from cdpc.api.load import load
from cdpc.api.models import load_model
from cdpc.api.parser import Parser
from cdpc.api.roles import DEPENDENCIES, role_finder
from cdpc.cli.completion import complete_grammar, complete_model
from cdpc.cli.output import warn_of_faulty_tree
from cdpc.text.formats import FORMATS
from cdpc.tools.project import default_grammar

if TYPE_CHECKING:
    from cdpc.meaning.reader import Reader
    from cdpc.tools.comparing import Comparison
    from cdpc.tools.workbench import Workbench

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path)
_GRAMMAR_HELP = "A path, a name in ./grammars, or a bundled name."
_GRAMMAR_DEFAULT = "[default: the project's grammar, else english]"


def group(name: str, kind: Callable[..., Any], *options: Decorator) -> Decorator:
    """Adds options, and passes them to the command as one argument `name`, made by `kind`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def grouped(**values: Any) -> None:
            fields = [field for field in inspect.signature(kind).parameters if field in values]
            values[name] = kind(**{field: values.pop(field) for field in fields})
            command(**values)

        decorated: Command = grouped
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def choice(*names: str, among: Sequence[str], help: str) -> Decorator:
    """The first choice is the default."""
    return click.option(*names, type=click.Choice(among), default=among[0], help=help)


def output_format(formats: Sequence[str], help: str) -> Decorator:
    return choice("--format", "output_format", among=formats, help=help)


def number(*names: str, least: int = 1, most: int | None = None, **more: Any) -> Decorator:
    return click.option(*names, type=click.IntRange(least, most), **more)


def grammar(help: str = f"{_GRAMMAR_HELP}  {_GRAMMAR_DEFAULT}") -> Decorator:
    return click.option(
        "-g", "--grammar", metavar="GRAMMAR", shell_complete=complete_grammar, help=help
    )


def grammar_argument(name: str, **more: Any) -> Decorator:
    return click.argument(name, shell_complete=complete_grammar, **more)


def paths(name: str, metavar: str) -> Decorator:
    return click.argument(name, metavar=f"{metavar}...", nargs=-1, required=True, type=PATH)


def input_format(otherwise: str) -> Decorator:
    return click.option(
        "--input",
        "input_format",
        type=click.Choice(FORMATS),
        help="Running text; a raw, tokenised or tagged (can/VBP) sentence a line; or a treebank.  "
        f"[default: by each file's ending, such as .mrg or .conllu; else {otherwise}]",
    )


def texts(help: str, **more: Any) -> Decorator:
    help = f"{help} May be repeated."
    return click.option(
        "-t", "--text", "texts", metavar="SENTENCE", multiple=True, help=help, **more
    )


def _checked_roles(_context: click.Context, _option: click.Parameter, method: str | None) -> Any:
    if method is not None and method != DEPENDENCIES:
        role_finder(method)
    return method


grammars = grammar_argument("grammars", metavar="[GRAMMAR]...", nargs=-1)
seed = number("--seed", least=0, default=0, help="The seed of the random choices.")
notice = click.option("--notice", type=PATH, help="A text file of credits for the model.")
skip_faults = click.option(
    "--skip-faults",
    "on_fault",
    is_flag=True,
    callback=lambda _context, _option, skips: warn_of_faulty_tree if skips else None,
    help="Leave out malformed trees, with a warning.",
)
roles = click.option(
    "--roles",
    metavar="[heads|elimination|learned|dependencies|FILE]",
    callback=_checked_roles,
    help="How the subject and main verb are found; FILE comes from cdpc learn roles.  "
    "[default: dependencies if the model has them, learned if its labels are Penn's, else heads; "
    "heads for a tree that a grammar's rules built]",
)
force = click.option(
    "--force", is_flag=True, help="Replace output that was written or edited by hand."
)

no_fallback = click.option(
    "--no-fallback",
    "fallback",
    flag_value=False,
    default=True,
    show_default=False,  # True is the value without the flag, and would read as the opposite
    help="Use no fallback model: whatever the grammar does not cover is then a fault.",
)
lists = click.option(
    "--lists",
    type=PATH,
    metavar="FILE.json",
    help='Names for the lists of a grammar with patterns: {"NAME": [ENTRY, ...], ...}.',
)
context = click.option(
    "--context",
    nargs=2,
    multiple=True,
    metavar="KEY VALUE",
    help="A value of the context that patterns test. May be repeated.",
)


Listed = TypeVar("Listed", Parser, "Workbench", "Comparison")


class Lists(NamedTuple):
    """What `--lists` and `--context` gave."""

    lists: Path | None = None
    context: tuple[tuple[str, str], ...] = ()

    @property
    def is_given(self) -> bool:
        return self.lists is not None or bool(self.context)

    def arguments(self) -> dict[str, Any]:
        """For `with_lists` and the like."""
        if not self.is_given:
            return {}
        from cdpc.meaning.lists import read_lists

        return {
            "lists": read_lists(self.lists) if self.lists else {},
            "context": dict(self.context),
        }

    def given_to(self, target: Listed) -> Listed:
        return target.with_lists(**self.arguments()) if self.is_given else target

    def reader(self, grammar: Path) -> Reader | None:
        """That of the compiled grammar, if anything was given."""
        parser: Any = self.given_to(load(grammar, "rules")) if self.is_given else None
        return parser and parser.reader


run_time_lists = group("names", Lists, lists, context)


class ParserChoice(NamedTuple):
    grammar: str | None
    model: str | None
    decider: str
    fallback: bool
    lists: Path | None = None
    context: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> str | None:
        return self.grammar if self.model is None else self.model

    def load(self, **options: Any) -> Parser:
        return Lists(self.lists, self.context).given_to(self._load(**options))

    def _load(self, **options: Any) -> Parser:
        if self.model is None:
            return load(
                chosen_grammar(self.grammar), self.decider, fallback=self.fallback, **options
            )
        if self.grammar is not None:
            raise click.UsageError("give -g or -m, not both")
        if self.decider != "net":
            raise click.UsageError("a model has no rules; leave out --decider, or give -g")
        return load_model(self.model)


parser = group(
    "chosen",
    ParserChoice,
    grammar(
        f"{_GRAMMAR_HELP} A .cfg, .pcfg or .gr path selects the Earley parser.  {_GRAMMAR_DEFAULT}"
    ),
    click.option(
        "-m",
        "--model",
        metavar="MODEL",
        shell_complete=complete_model,
        help="In place of a grammar: a file that cdpc learn wrote, or the bundled name treebank.",
    ),
    choice(
        "--decider",
        among=["net", "rules", "skip", "scored", "net-1989"],
        help="What chooses each step: the net, the rules alone, or a method to compare with.",
    ),
    no_fallback,
    lists,
    context,
)


def chosen_grammar(grammar: str | None) -> str | Path:
    """What `-g` gave, else the project's grammar, else the bundled default."""
    return default_grammar() if grammar is None else grammar
