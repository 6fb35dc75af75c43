"""`cdpc induce`: learn a probabilistic grammar from plain text."""

from __future__ import annotations

from itertools import chain
from typing import Any

import click

from cdpc.cli.options import INPUT_FORMATS
from cdpc.cli.output import ending_quietly, warn_of_faulty_tree, write_lines
from cdpc.cli.targets import Target, target_options
from cdpc.errors import needing_extra
from cdpc.research.induction.settings import BRANCHINGS, Settings

_DEFAULTS = Settings()


@click.command("induce", context_settings={"show_default": True})
@click.argument("files", metavar="TEXT...", nargs=-1, required=True, type=click.Path())
@target_options(".pcfg file")
@click.option(
    "--input",
    "input_format",
    type=click.Choice(["auto", *INPUT_FORMATS]),
    default="auto",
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
@click.option(
    "--branching",
    type=click.Choice(BRANCHINGS),
    default=_DEFAULTS.branching,
    help="The side on which phrases tend to nest; auto guesses it from the text.",
)
@click.option(
    "--phrases", type=click.IntRange(2, 64), default=_DEFAULTS.phrases, help="Kinds of phrase."
)
@click.option("--tags", type=click.IntRange(2, 128), default=_DEFAULTS.tags, help="Kinds of word.")
@click.option(
    "--epochs", type=click.IntRange(1, 1000), default=_DEFAULTS.epochs, help="The most for a start."
)
@click.option(
    "--starts",
    type=click.IntRange(1, 1000),
    help="Train this many times from random weights.  [default: 1 to 4, more for less text]",
)
@click.option("--seed", type=click.IntRange(min=0), default=_DEFAULTS.seed)
@click.option("--start-over", is_flag=True, help="Ignore and replace the checkpoint.")
@ending_quietly()
def command(
    files: tuple[str, ...], target: Target, input_format: str, start_over: bool, **choices: Any
) -> None:
    """Learn a grammar from plain text, in any language.

    Only the words of each TEXT are read, whatever its format. An interrupted run leaves
    OUTPUT.checkpoint, and the same command resumes from it.
    """
    from cdpc.cli.progress import progress_bars
    from cdpc.earley.writing import format_pcfg
    from cdpc.research.induction.reading import read_words

    target.check_text(files, ".pcfg")
    checkpoint = target.path.with_name(f"{target.path.name}.checkpoint")
    Target(checkpoint, force=True).check_model(files)  # `induce` refuses any but this run's own
    with needing_extra("torch"):
        from cdpc.research.induction.driver import induce
    settings = Settings(**choices)
    texts = (read_words(file, input_format, warn_of_faulty_tree) for file in files)
    with progress_bars(target.path.name) as progress:
        grammar = induce(
            chain.from_iterable(texts),
            settings,
            checkpoint=checkpoint,
            start_over=start_over,
            progress=progress,
            report=lambda line: write_lines([line]),
        )
    target.write_text(format_pcfg(grammar, [f"Induced with {settings.options()}"]))
    checkpoint.unlink(missing_ok=True)
    write_lines([f"{target.path}: {len(grammar.rules):,} rules"])
