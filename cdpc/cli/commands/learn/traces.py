"""`cdpc learn traces`: train a net on what the symbolic parser does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from cdpc.cli.targets import Target, target_options
from cdpc.errors import CdpcError
from cdpc.research.memory.settings import GENERATED_SENTENCES, MEMORIES, MOST_WORDS, Settings

if TYPE_CHECKING:
    from cdpc.machine.engine import Engine
    from cdpc.program.compiled import CompiledGrammar
    from cdpc.research.recording import Parse
    from cdpc.text.sentence import Sentence


@click.command("traces", context_settings={"show_default": True})
@click.argument("files", metavar="SENTENCES...", nargs=-1, type=click.Path())
@click.option(
    "-g", "--grammar", metavar="GRAMMAR", help="A path, a name in ./grammars, or a bundled name."
)
@target_options("model")
@click.option(
    "--input",
    "input_format",
    type=click.Choice(["text", "lines", "tokens", "tagged", "conllu", "trees"]),
    help="As for cdpc parse.  [default: by each file's ending; else lines]",
)
@click.option("--seed", type=click.IntRange(min=0), default=0)
@click.option(
    "--memory",
    type=click.Choice(MEMORIES),
    help="Learn a memory in place of the window on the stack. Needs the extra `torch`.",
)
@click.option(
    "--width",
    type=click.IntRange(4, 1024),
    default=Settings().width,
    help="With --memory: the size of its vector.",
)
@click.option(
    "--updates",
    type=click.IntRange(1, 10_000_000),
    help="With --memory: the most updates to make. By default it grows with the text.",
)
def command(
    files: tuple[str, ...],
    grammar: str | None,
    target: Target,
    input_format: str | None,
    seed: int,
    memory: str | None,
    width: int,
    updates: int | None,
) -> None:
    """Train a net on the symbolic parser's states and steps.

    SENTENCES are files with one sentence a line, such as `cdpc generate` prints. Those that the
    rules reject are left out. With --memory and no file, sentences are generated. `cdpc parse -m`
    loads the model, which needs no other file.
    """
    from cdpc.cli.options import chosen_grammar, input_sentences
    from cdpc.language.locations import SUFFIX, find_grammar
    from cdpc.machine.engine import Engine
    from cdpc.program.store import read_compiled
    from cdpc.proof.generation import generate
    from cdpc.text.formats import format_of
    from cdpc.text.sentence import Sentence

    if memory is None:
        _check_usage_without_memory(files)
    if target.path.suffix.lower() == SUFFIX:
        raise click.UsageError(f"{target.path} is a grammar's name; name another file")
    target.check_model(files, "trace net", "memory net")
    compiled = read_compiled(find_grammar(chosen_grammar(grammar)))
    tags, listed = compiled.lexicon.bare.keys(), compiled.listed_words
    given = [] if files else list(map(Sentence, generate(compiled, GENERATED_SENTENCES, seed)))
    for file in files:
        read = input_sentences(format_of(file, input_format, "lines"), (), [file], tags, listed)
        given += [listed.join(sentence) for sentence in read if sentence.tokens]
    engine = Engine(compiled)
    parses = _parses(engine, given, None if memory is None else MOST_WORDS)
    if memory is None:
        _learn_steps(engine, parses, target, seed)
        click.echo(f"{target.path}: {_summary(compiled, parses)}")
    else:
        made = _learn_memory(engine, parses, target, memory, Settings(width, updates, seed))
        click.echo(f"{target.path}: {_summary(compiled, parses)}; {made:,} updates")


def _check_usage_without_memory(files: Sequence[str]) -> None:
    context = click.get_current_context()
    if not files:
        raise click.MissingParameter(param_hint="'SENTENCES...'", param_type="argument")
    for name in ("width", "updates"):
        if context.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} applies only with --memory")


def _parses(engine: Engine, sentences: Sequence[Sentence], most_words: int | None) -> list[Parse]:
    from cdpc.research.recording import accepted

    short = [s for s in sentences if most_words is None or len(s.tokens) <= most_words]
    _warn_of_left_out(len(sentences), len(short), f"have more than {most_words} words")
    if not (parses := accepted(engine, short)):
        raise CdpcError(f"the rules of {engine.grammar.name} accept none of the sentences")
    _warn_of_left_out(len(short), len(parses), "the rules reject")
    return parses


def _learn_steps(engine: Engine, parses: Sequence[Parse], target: Target, seed: int) -> None:
    from cdpc.cli.progress import progress_bars
    from cdpc.research.traces.parser import write_model
    from cdpc.research.traces.training import record, train_on_traces

    with progress_bars(engine.grammar.name) as progress:
        network = train_on_traces(engine.grammar, record(engine, parses, progress), seed, progress)
    write_model(target.file, engine.grammar, network)


def _learn_memory(
    engine: Engine, parses: Sequence[Parse], target: Target, memory: str, settings: Settings
) -> int:
    """Returns the number of updates."""
    from cdpc.cli.progress import progress_bars
    from cdpc.research.memory.model import write_model
    from cdpc.research.memory.training import train

    with progress_bars(engine.grammar.name) as progress:
        model, updates = train(engine, parses, memory, settings, progress)
    write_model(target.file, model)
    return updates


def _warn_of_left_out(given: int, kept: int, reason: str) -> None:
    from cdpc.cli.output import warn

    if kept < given:
        warn(f"left out {given - kept:,} of {given:,} sentences, which {reason}")


def _summary(grammar: CompiledGrammar, parses: Sequence[Parse]) -> str:
    steps = [step for parse in parses for step in parse.steps]
    seen = len({grammar.templates[step].rule.name for step in set(steps)})
    rules = len(grammar.program.rules)
    return (
        f"{len(steps):,} steps of {len(parses):,} sentences, "
        f"which fire {seen:,} of the {rules:,} rules ({seen / rules:.0%})"
    )
