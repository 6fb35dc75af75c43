"""`cdpc induce`: learn a probabilistic grammar from plain text."""

from __future__ import annotations

from itertools import chain
from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import warn_of_faulty_tree, write_line
from cdpc.cli.progress import progress_bars
from cdpc.cli.targets import Target, target_options
from cdpc.errors import needing_extra
from cdpc.research.induction.settings import BRANCHINGS, Settings
from cdpc.text.formats import FORMATS

_DEFAULTS = Settings()


@click.command("induce")
@options.paths("files", "TEXT")
@target_options(".pcfg file")
@options.choice(
    "--input",
    "input_format",
    among=["auto", *FORMATS],
    help="As for cdpc parse. auto reads treebanks, wrapped text and a sentence a line.",
)
@click.option(
    "--features/--no-features",
    default=_DEFAULTS.features,
    help="Feed the network word features from a restricted Boltzmann machine.",
)
@click.option(
    "--simplify/--no-simplify",
    default=_DEFAULTS.simplify,
    help="If the vocabulary is small and closed, also search for the grammar with fewest rules.",
)
@options.choice(
    "--branching",
    among=BRANCHINGS,
    help="The side on which phrases tend to nest; auto guesses it from the text.",
)
@options.number("--phrases", least=2, most=64, default=_DEFAULTS.phrases, help="Kinds of phrase.")
@options.number("--tags", least=2, most=128, default=_DEFAULTS.tags, help="Kinds of word.")
@options.number("--epochs", most=1000, default=_DEFAULTS.epochs, help="The most for a start.")
@options.number(
    "--starts",
    most=1000,
    help="Train this many times from random weights.  [default: 1 to 4, more for less text]",
)
@options.seed
@click.option("--start-over", is_flag=True, help="Ignore and replace the checkpoint.")
@options.group("settings", Settings)
def command(
    files: tuple[Path, ...], target: Target, input_format: str, start_over: bool, settings: Settings
) -> None:
    """Learn a grammar from plain text, in any language.

    Only the words of each TEXT are read, whatever its format. An interrupted run leaves
    OUTPUT.checkpoint, and the same command resumes from it.
    """
    from cdpc.earley.writing import format_pcfg
    from cdpc.research.induction.reading import read_words

    target.check_text(files, ".pcfg")
    checkpoint = target.path.with_name(f"{target.path.name}.checkpoint")
    Target(checkpoint, force=True).check_model(files)  # `induce` refuses any but this run's own
    with needing_extra("torch"):
        from cdpc.research.induction.driver import induce
    texts = (read_words(file, input_format, warn_of_faulty_tree) for file in files)
    with progress_bars(target.path.name) as progress:
        grammar = induce(
            chain.from_iterable(texts),
            settings,
            checkpoint=checkpoint,
            start_over=start_over,
            progress=progress,
            report=write_line,
        )
    target.write_text(format_pcfg(grammar, [f"Induced with {settings.options()}"]))
    checkpoint.unlink(missing_ok=True)
    write_line(f"{target.path}: {len(grammar.rules):,} rules")
