"""Options that several commands share, and the calls that act on them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cdpc.errors import InputError

if TYPE_CHECKING:
    from cdpc.api.parser import Parser
    from cdpc.text.listed import ListedWords
    from cdpc.text.sentence import Sentence
    from cdpc.trees.tree import Tree

Command = TypeVar("Command", bound=Callable[..., Any])

INPUT_FORMATS = ("text", "lines", "tokens", "tagged", "conllu", "trees")
PATH = click.Path(path_type=Path)


def _checked_roles(_context: click.Context, _option: click.Parameter, method: str | None) -> Any:
    from cdpc.api.roles import role_finder

    if method is not None:
        role_finder(method)
    return method


grammar_option = click.option(
    "-g",
    "--grammar",
    metavar="GRAMMAR",
    help="A path, a name in ./grammars, or a bundled name. "
    "A .cfg, .pcfg or .gr path selects the Earley parser.",
)
model_option = click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="In place of a grammar: a file that cdpc learn wrote, or the bundled name treebank.",
)
decider_option = click.option(
    "--decider",
    type=click.Choice(["rules", "skip", "scored", "net", "net-1989"]),
    default="net",
    show_default=True,
    help="What chooses each step.",
)
input_format_option = click.option(
    "--input",
    "input_format",
    type=click.Choice(INPUT_FORMATS),
    help="Running text; a raw, tokenised or tagged (can/VBP) sentence a line; or a treebank.  "
    "[default: by each file's ending, such as .mrg or .conllu; else text]",
)
text_option = click.option(
    "-t",
    "--text",
    "texts",
    metavar="SENTENCE",
    multiple=True,
    help="Read this in place of files. May be repeated.",
)
roles_option = click.option(
    "--roles",
    metavar="[heads|elimination|learned|FILE]",
    callback=_checked_roles,
    help="How the subject and main verb are found; FILE comes from cdpc learn roles.  "
    "[default: learned for a Penn treebank model, else heads]",
)
force_option = click.option(
    "--force", is_flag=True, help="Replace output that was written or edited by hand."
)
files_argument = click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path())


class ModelName(str):
    """What `-m` gave, which is loaded as a model whatever it is called."""


def parser_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `grammar` and `decider`, for `load_parser`. A model's name arrives as `grammar`."""

    @wraps(command)
    def with_model(grammar: str | None, model: str | None, **values: Any) -> None:
        if model is not None and grammar is not None:
            raise click.UsageError("give -g or -m, not both")
        if model is not None and values["decider"] != "net":
            raise click.UsageError("a model has no rules; leave out --decider, or give -g")
        command(grammar=grammar if model is None else ModelName(model), **values)

    return grammar_option(model_option(decider_option(with_model)))


def input_options(command: Command) -> Command:
    """Adds `input_format`, `texts` and `files`, for `input_batches`."""
    return input_format_option(text_option(files_argument(command)))


def chosen_grammar(grammar: str | None) -> str | Path:
    """What `-g` gave, else the project's grammar, else the bundled default."""
    if grammar is not None:
        return grammar
    from cdpc.tools.project import default_grammar

    return default_grammar(Path.cwd())


def load_parser(grammar: str | None, decider: str = "net", **options: Any) -> Parser:
    """The parser that the options name."""
    from cdpc.api.load import load
    from cdpc.api.models import load_model

    if isinstance(grammar, ModelName):
        return load_model(grammar)
    return load(chosen_grammar(grammar), decider=decider, **options)


def input_batches(
    input_format: str | None,
    texts: Sequence[str],
    files: Sequence[str],
    tags: Collection[str] | None,
    listed: ListedWords,
) -> Iterator[list[Sentence]]:
    """Batches from `-t`, else from the files, else from standard input."""
    from cdpc.cli.output import warn
    from cdpc.text.formats import batches_from, read_batches

    for text in checked_texts(texts, files):
        yield from batches_from(
            [text], input_format or "text", "-t", tags=tags, listed=listed, warn=warn
        )
    for file in sources(texts, files):
        yield from read_batches(file, input_format, tags=tags, listed=listed, warn=warn)


def input_sentences(
    input_format: str | None,
    texts: Sequence[str],
    files: Sequence[str],
    tags: Collection[str] | None,
    listed: ListedWords,
) -> Iterator[Sentence]:
    """As `input_batches`, one sentence at a time."""
    for batch in input_batches(input_format, texts, files, tags, listed):
        yield from batch


def input_trees(texts: Sequence[str], files: Sequence[str]) -> Iterator[list[Tree]]:
    """As `input_batches`, for input that is wanted as trees."""
    from cdpc.streams import line_batches
    from cdpc.trees.penn import read_tree_batches, tree_batches

    for text in checked_texts(texts, files):
        yield from tree_batches(line_batches([text], "-t"), "-t")
    for file in sources(texts, files):
        yield from read_tree_batches(file)


def checked_texts(texts: Sequence[str], files: Sequence[str]) -> list[str]:
    """Each `-t` as complete lines."""
    if texts and files:
        raise click.UsageError("give -t or files, not both; put quotes round the whole sentence")
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        raise InputError("-t", None, "this is not UTF-8 text") from None
    return [text.removesuffix("\n") + "\n" for text in texts]


def sources(texts: Sequence[str], files: Sequence[str]) -> Sequence[str]:
    """The files to read: standard input where neither `-t` nor a file is given."""
    if texts or files:
        return files
    if sys.stdin is not None and sys.stdin.isatty():
        click.echo("Type sentences, each with its final stop; Ctrl-D ends.", err=True)
    return ["-"]
