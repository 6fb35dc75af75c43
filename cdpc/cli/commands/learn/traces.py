"""`cdpc learn traces`: train a net on what the symbolic parser does."""

from __future__ import annotations

from pathlib import Path

import click


@click.command("traces", context_settings={"show_default": True})
@click.argument("files", metavar="SENTENCES...", nargs=-1, required=True, type=click.Path())
@click.option(
    "-g", "--grammar", metavar="GRAMMAR", help="A path, a name in ./grammars, or a bundled name."
)
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="The model to write."
)
@click.option(
    "--input",
    "input_format",
    type=click.Choice(["text", "lines", "tokens", "tagged", "conllu", "trees"]),
    default="lines",
    help="As for cdpc parse.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0)
def command(
    files: tuple[str, ...], grammar: str | None, output: Path, input_format: str, seed: int
) -> None:
    """Train a net on the symbolic parser's states and steps.

    SENTENCES are files with one sentence a line, such as `cdpc generate` prints. Those that the
    rules reject are left out. `cdpc parse -m` loads the model, which needs no other file.
    """
    from cdpc.api.load import DEFAULT_GRAMMAR
    from cdpc.cli.options import input_sentences
    from cdpc.cli.output import warn
    from cdpc.cli.progress import progress_bars
    from cdpc.language.locations import SUFFIX, find_grammar
    from cdpc.learning.traces.model_file import write_model
    from cdpc.learning.traces.recording import record
    from cdpc.learning.traces.training import train_on_traces
    from cdpc.machine.store import read_compiled

    if output.suffix.lower() == SUFFIX or output.resolve() in {Path(f).resolve() for f in files}:
        raise click.UsageError(f"{output} is an input or a grammar; name another file")
    compiled = read_compiled(find_grammar(DEFAULT_GRAMMAR if grammar is None else grammar))
    tags = compiled.lexicon.bare.keys()
    sentences = [s for s in input_sentences(input_format, (), files, tags) if s.tokens]
    with progress_bars(compiled.name) as progress:
        traces = record(compiled, sentences, progress)
        network = train_on_traces(compiled, traces, seed, progress)
    if rejected := len(sentences) - len(traces.ends):
        warn(f"left out {rejected:,} of {len(sentences):,} sentences, which the rules reject")
    write_model(output, compiled, network)
    seen = {compiled.templates[step].rule.name for step in network.steps.tolist()}
    rules = len(compiled.program.rules)
    click.echo(
        f"{output}: {len(traces.steps):,} steps of {len(traces.ends):,} sentences, "
        f"which fire {len(seen):,} of the {rules:,} rules ({len(seen) / rules:.0%})"
    )
