"""The commands that make a grammar's generated files, and that check or read them."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import Any

import click

from cdpc.cli import options
from cdpc.cli.memory import collect_rarely
from cdpc.cli.output import ending_quietly, warn, warn_of_faulty_tree, write_line, write_lines
from cdpc.cli.progress import progress_bars
from cdpc.errors import CheckFailed
from cdpc.language.locations import find_grammar
from cdpc.tools.project import find_grammars


@click.command("compile", short_help="Compile grammars into ./generated.")
@options.grammars
@options.force
def compile_command(grammars: tuple[str, ...], force: bool) -> None:
    """Compile each GRAMMAR, or all of ./grammars/*.cdpg, into ./generated/NAME/."""
    from cdpc.compiler.driver import compile_grammar
    from cdpc.language.diagnostics import MOST_SHOWN, Diagnostic, GrammarError
    from cdpc.program.folders import check_folder, output_folder
    from cdpc.tools.check_cache import record_findings
    from cdpc.tools.checking import findings

    collect_rarely()
    paths, errors = find_grammars(grammars), list[Diagnostic]()
    for path in paths:
        check_folder(output_folder(path), force)
    for path in paths:
        try:
            analysis = compile_grammar(path)
        except GrammarError as error:
            errors += error.diagnostics
            continue
        if not analysis.origins:  # checking patterns takes longer than compiling them
            record_findings(path, len(findings(analysis, path)))
        for warning in analysis.warnings[:MOST_SHOWN]:
            warn(f"{warning}\n")
        if len(analysis.warnings) > MOST_SHOWN:
            warn(f"... and {len(analysis.warnings) - MOST_SHOWN} more warnings")
        program = analysis.program
        sizes = f"{len(program.rules)} rules, {len(program.templates)} templates"
        write_line(f"{program.name}: {sizes}; wrote {output_folder(path)}")
    if errors:
        raise GrammarError(list(dict.fromkeys(errors)))


@click.command("train", short_help="Train and prove each grammar's net.")
@options.grammars
@click.option("--force", is_flag=True, help="Train even if the net is fresh.")
@options.number("--seed", least=0, help="Train anew, from this seed.  [default: 0]")
@options.choice(
    "--method",
    among=["bands", "1989"],
    help="1989 trains Kwasny and Faisal's unproved net, for --decider net-1989.",
)
@click.option("--no-repair", is_flag=True, help="Be quick: where no rule matches, only skip.")
@click.option(
    "--sentences",
    metavar="FILE",
    multiple=True,
    help="Also learn repairs from this text, a sentence or paragraph a line. May be repeated.",
)
@click.option(
    "--trees",
    metavar="PATH",
    multiple=True,
    help="Also learn repairs from this treebank file or folder. May be repeated.",
)
def train_command(
    grammars: tuple[str, ...],
    force: bool,
    seed: int | None,
    method: str,
    no_repair: bool,
    sentences: tuple[str, ...],
    trees: tuple[str, ...],
) -> None:
    """Train a net for each GRAMMAR, or all of ./grammars/*.cdpg, from random weights.

    The net is written only with a proof that it agrees with the rules wherever one matches. It
    learns what to do elsewhere from the grammar's own sentences, damaged.
    """
    from cdpc.net.repair.options import RepairOptions
    from cdpc.net.repair.sources import text_sentences, treebank_samples
    from cdpc.net.training import train_grammar

    if (sentences or trees) and (no_repair or method == "1989"):
        raise click.UsageError("--sentences and --trees train repairs, which this net would lack")
    samples = treebank_samples(trees, warn_of_faulty_tree)
    repair = None if no_repair else RepairOptions(sentences=(*text_sentences(sentences), *samples))
    for path in find_grammars(grammars):
        with progress_bars(path.stem) as progress:
            if method == "1989":
                lines = _train_1989(path, seed=seed, force=force, progress=progress)
            else:
                file = train_grammar(path, seed=seed, force=force, progress=progress, repair=repair)
                lines = [f"proved; wrote {file}" if file else "the net is fresh and proved"]
        write_lines(f"{path.stem}: {line}" for line in lines)


def _train_1989(path: Path, **settings: Any) -> list[str]:
    from cdpc.research.net1989.training import train_grammar_1989

    if (trained := train_grammar_1989(path, **settings)) is None:
        return ["the 1989 net is fresh, and unproved"]
    file, disagreement = trained
    return [f"unproved; wrote {file}", str(disagreement)]


@click.command("verify", short_help="Repeat the proof and run the property tests.")
@options.grammars
@options.number("--examples", default=500, help="Cases for each property test.")
@options.seed
@options.run_time_lists
def verify_command(
    grammars: tuple[str, ...], examples: int, seed: int, names: options.Lists
) -> None:
    """Check that the net, the rules and parser.py agree, for each GRAMMAR or ./grammars/*.cdpg.

    Exits 1 with a small state or sentence if they do not.
    """
    from cdpc.proof.verification import passed_checks

    for path in find_grammars(grammars):
        for check in passed_checks(path, examples, seed, names.reader(path)):
            write_line(f"{path.stem}: {check}")


@click.command("generate", short_help="Print sentences that a grammar accepts.")
@options.grammar()
@options.number("-n", "--count", least=0, default=10, help="How many sentences to print.")
@options.seed
@options.run_time_lists
@ending_quietly()
def generate_command(grammar: str | None, count: int, seed: int, names: options.Lists) -> None:
    """Print distinct sentences that a .cdpg grammar accepts, tokenised, one a line."""
    from cdpc.program.store import read_compiled
    from cdpc.proof.generation import NO_SENTENCE, sentences
    from cdpc.proof.pattern_generation import lacking

    path = find_grammar(options.chosen_grammar(grammar))
    compiled, reader = read_compiled(path), names.reader(path)
    for cause in lacking(compiled, reader):
        warn(f"{compiled.name}: {cause}")
    found, printed = sentences(compiled, seed, reader), 0
    while lines := [" ".join(tokens) for tokens in islice(found, min(count - printed, 100))]:
        write_lines(lines)
        printed += len(lines)
    if count and not printed:
        raise CheckFailed(f"{compiled.name}: {NO_SENTENCE}")
    if printed < count:
        warn(f"{compiled.name}: found only {printed} of {count}; the rules may accept no more")


export_command = click.Group("export", help="Write a grammar's net for other tools.")


@export_command.command()
@options.grammar_argument("name", metavar="[GRAMMAR]", required=False)
@options.grammar("The same as the argument.")
@click.option(
    "-o", "--output", type=options.PATH, help="A file that ends in .onnx.  [default: NAME.onnx]"
)
@options.force
def onnx(name: str | None, grammar: str | None, output: Path | None, force: bool) -> None:
    """Write a grammar's proved net as an ONNX model, checked against onnxruntime."""
    from cdpc.tools.ecosystem.onnx_export import export_onnx

    if name is not None and grammar is not None:
        raise click.UsageError("name the grammar once")
    file, states = export_onnx(options.chosen_grammar(name or grammar), output, force=force)
    write_line(f"wrote {file}; onnxruntime gives the net's exact outputs on {states:,} states")
