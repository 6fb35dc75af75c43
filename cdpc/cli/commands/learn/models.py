"""The commands that train a model on a parser's output."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click
from click.core import ParameterSource

from cdpc.cli import options
from cdpc.cli.output import warn, write_line
from cdpc.cli.progress import progress_bars
from cdpc.cli.targets import Target, target_options
from cdpc.files import read_text
from cdpc.language.locations import SUFFIX, find_grammar
from cdpc.research.memory.settings import MEMORIES, Settings
from cdpc.text.formats import format_of, read_sentences


@click.command("roles")
@options.paths("paths", "CONLLU")
@target_options("role model")
@options.parser
@options.notice
def roles_command(
    paths: tuple[Path, ...], target: Target, chosen: options.ParserChoice, notice: Path | None
) -> None:
    """Learn the subject and main verb, for --roles.

    The sentences of each CoNLL-U file are parsed, and the choice among each tree's words is
    fitted to the file's dependencies. With no -g or -m, this command takes -m treebank.
    """
    from cdpc.treebank.roles.gold import root_roles
    from cdpc.treebank.roles.ranker import write_role_model
    from cdpc.treebank.roles.training import learn_roles
    from cdpc.treebank.training.reading import read_dependencies

    target.check_model([*paths, notice, chosen.name], "role model")
    credits = "" if notice is None else read_text(notice)
    sentences = read_dependencies(paths)
    parser = (chosen._replace(model="treebank") if chosen.name is None else chosen).load()
    results = parser.pipe([word.form for word in words] for words in sentences)
    examples = zip((result.tree for result in results), map(root_roles, sentences), strict=True)
    with progress_bars(target.path.name) as progress:
        model = learn_roles(examples, progress)
    write_role_model(target.file, model, credits)
    weights = sum((weights.keys != 0).sum() for weights in model)
    write_line(f"{target.path}: {weights:,} weights from {len(sentences):,} sentences")


@click.command("traces")
@click.argument("files", metavar="SENTENCES...", nargs=-1, type=click.Path())
@options.grammar()
@target_options("model")
@options.input_format("lines")
@options.seed
@click.option(
    "--memory",
    type=click.Choice(MEMORIES),
    help="Learn a memory in place of the window on the stack. Needs the extra `torch`.",
)
@options.number(
    "--width",
    least=4,
    most=1024,
    default=Settings().width,
    help="With --memory: the size of its vector.",
)
@options.number(
    "--updates",
    most=10_000_000,
    help="With --memory: the most updates to make. By default it grows with the text.",
)
@options.group("settings", Settings)
def traces_command(
    files: tuple[str, ...],
    grammar: str | None,
    target: Target,
    input_format: str | None,
    memory: str | None,
    settings: Settings,
) -> None:
    """Train a net on the symbolic parser's states and steps.

    SENTENCES are files with one sentence a line, such as `cdpc generate` prints. Those that the
    rules reject are left out. With --memory and no file, sentences are generated. `cdpc parse -m`
    loads the model, which needs no other file.
    """
    from cdpc.program.store import read_compiled
    from cdpc.research.from_traces import learn_from_traces

    if memory is None:
        _check_usage_without_memory(files)
    if target.path.suffix.lower() == SUFFIX:
        raise click.UsageError(f"{target.path} is a grammar's name; name another file")
    target.check_model(files, "trace net", "memory net")
    compiled = read_compiled(find_grammar(options.chosen_grammar(grammar)))
    tags, listed, given = compiled.lexicon.bare.keys(), compiled.listed_words, []
    for file in files:
        chosen = format_of(file, input_format, "lines")
        read = read_sentences(file, chosen, tags=tags, listed=listed, warn=warn)
        given += [listed.join(sentence) for sentence in read if sentence.tokens]
    with progress_bars(compiled.name) as progress:
        summary = learn_from_traces(
            compiled, given if files else None, target.file, memory, settings, progress, warn
        )
    write_line(f"{target.path}: {summary}")


def _check_usage_without_memory(files: Sequence[str]) -> None:
    context = click.get_current_context()
    if not files:
        raise click.MissingParameter(param_hint="'SENTENCES...'", param_type="argument")
    for name in ("width", "updates"):
        if context.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} applies only with --memory")
