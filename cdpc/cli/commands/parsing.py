"""The commands that parse sentences."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import click

from cdpc.api.load import CONTEXT_FREE_SUFFIXES
from cdpc.api.result import NEEDS_DEPENDENCIES, Result
from cdpc.cli import options
from cdpc.cli.inputs import Inputs, input_options
from cdpc.cli.memory import collect_once_a_batch, passing_over_what_is_loaded
from cdpc.cli.output import CONSOLE, ending_quietly, warn, write_lines
from cdpc.earley.defaults import DEFAULT_MAX_LENGTH, DEFAULT_MAX_MEMORY
from cdpc.errors import CdpcError
from cdpc.printing.job import EXPORT_FORMATS, Job
from cdpc.printing.output import Style
from cdpc.printing.results import marked_roles, roles_as_json
from cdpc.text.sentence import Sentence
from cdpc.trees.penn import tree_batches

_MOST_JOBS = 512
_EARLEY_EXTRAS = ("probability", "surprisal", "chart")


@click.command("parse")
@options.parser
@input_options
@options.roles
@options.output_format(
    ["tree", "penn", "json", "conllu", "steps", *EXPORT_FORMATS],
    "A drawing, Penn brackets or a JSON object on one line, dependencies in CoNLL-U, "
    "the net's choice and runner-up at each step, one SVG image, or LaTeX forests.",
)
@options.number(
    "-j",
    "--jobs",
    least=0,
    most=_MOST_JOBS,
    default=1,
    metavar="N",
    help="Parse in N processes, or with 0 in one for each core. The output is the same.",
)
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write one shard for each FILE here. A rerun does only what is missing or stale.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Write the shards on this Dask cluster.")
@options.force
@options.number("--best", metavar="K", help="Earley: the K best parses.")
@click.option("--all", is_flag=True, help="Earley: every parse, best first.")
@click.option("--probability", is_flag=True, help="Earley: the sentence's probability.")
@click.option(
    "--surprisal",
    is_flag=True,
    help="Earley: as --probability, with each word's prefix probability and surprisal.",
)
@click.option("--chart", is_flag=True, help="Earley: the columns of dotted rules.")
@options.number(
    "--max-length",
    metavar="N",
    help=f"Earley: refuse sentences of over N tokens.  [default: {DEFAULT_MAX_LENGTH}]",
)
@options.number(
    "--max-memory",
    metavar="MB",
    help=f"Earley: refuse sentences that need a larger chart.  [default: {DEFAULT_MAX_MEMORY}]",
)
@options.group("style", Style)
@ending_quietly()
def parse_command(
    chosen: options.ParserChoice,
    inputs: Inputs,
    style: Style,
    jobs: int,
    folder: Path | None,
    scheduler: str | None,
    force: bool,
    **limits: int | None,
) -> None:
    """Parse sentences from -t, files or standard input."""
    is_earley = Path(chosen.grammar or "").suffix.lower() in CONTEXT_FREE_SUFFIXES
    limits = {name: value for name, value in limits.items() if value}
    _check_earley_usage(style, list(limits), is_earley)
    _check_scale_usage(inputs, jobs, folder, scheduler, force)
    if style.all and (jobs != 1 or folder is not None):
        raise click.UsageError("--all may never end; with --jobs or -o give --best K")
    collect_once_a_batch()
    job = Job(chosen.load(**limits), style._replace(is_earley=is_earley))
    if style.output_format == "conllu" and not job.parser.has_dependencies:
        raise CdpcError(f"--format conllu {NEEDS_DEPENDENCIES}")
    if folder is not None:
        from cdpc.scale.sharding import Destination, write_shards

        destination = Destination(folder, jobs, scheduler, force)
        write_shards(job, inputs.files, inputs.input_format, destination, CONSOLE)
    elif jobs != 1 and style.output_format != "svg":  # one process draws the one SVG document
        from cdpc.scale.streaming import run_in_parallel

        run_in_parallel(job, inputs.streams(), CONSOLE, jobs)
    else:
        with passing_over_what_is_loaded():
            job.run(inputs.streams(), CONSOLE)


def _check_earley_usage(style: Style, limits: list[str], is_earley: bool) -> None:
    """Refuse options that would have no effect."""
    given = [name for name in ("best", "all", *_EARLEY_EXTRAS) if getattr(style, name)]
    for name in given + limits:
        flag = f"--{name.replace('_', '-')}"
        if not is_earley:
            raise click.UsageError(f"{flag} needs a .cfg, .pcfg or .gr grammar; give it with -g")
        if name in _EARLEY_EXTRAS and style.output_format not in ("tree", "json"):
            raise click.UsageError(f"{flag} needs --format tree or json")
    if style.all and style.output_format in EXPORT_FORMATS:
        raise click.UsageError(f"--all may never end; give --best K for {style.output_format}")
    if style.best and style.all:
        raise click.UsageError("give --best or --all, not both")


def _check_scale_usage(
    inputs: Inputs, jobs: int, folder: Path | None, scheduler: str | None, force: bool
) -> None:
    if scheduler is not None and not scheduler.strip():
        raise click.UsageError("--scheduler needs an address, such as tcp://HOST:8786")
    if scheduler is not None and folder is None:
        raise click.UsageError("--scheduler needs -o DIR, a folder that all workers share")
    if scheduler is not None and jobs != 1:
        raise click.UsageError("give --jobs or --scheduler, not both")
    if force and folder is None:
        raise click.UsageError("--force replaces edited shards, so it needs -o DIR")
    if folder is not None and not inputs.files:
        raise click.UsageError("-o writes one shard for each FILE; give files, and no -t")


@click.command("roles")
@options.parser
@input_options
@options.roles
@options.output_format(
    ["text", "json"], "The sentence with its roles marked, or one JSON object a line."
)
@ending_quietly()
def roles_command(
    chosen: options.ParserChoice, inputs: Inputs, roles: str | None, output_format: str
) -> None:
    """Mark each sentence's subject and main verb.

    With no -g or -m, a treebank's trees are used as they are and nothing is parsed.
    """
    show, load = roles_as_json if output_format == "json" else marked_roles, cache(chosen.load)
    collect_once_a_batch()
    for stream in inputs.streams():
        if chosen.name is None and stream.input_format == "trees":
            for trees in tree_batches(stream.lines(), stream.name):
                write_lines(show(Result(Sentence(tree.words()), tree), roles) for tree in trees)
            continue
        parser = load()
        for batch in stream.batches(parser.tags, parser.listed_words, warn):
            write_lines(show(result, roles) for result in parser.parse_batch(batch))
