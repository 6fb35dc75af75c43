"""`cdpc learn net`: train a tagger and a greedy parser on a treebank."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import attrs
import click

from cdpc.cli import options
from cdpc.cli.output import write_line
from cdpc.cli.progress import progress_bars
from cdpc.cli.targets import Target, target_options
from cdpc.files import read_text
from cdpc.treebank.training.settings import Settings
from cdpc.trees.penn import FaultHandler

_DEFAULTS = Settings()


@click.command("net")
@options.paths("treebanks", "TREEBANK")
@target_options("model file")
@click.option(
    "--dev", multiple=True, type=options.PATH, help="Score on these trees, and hold none out."
)
@click.option(
    "--silver", multiple=True, type=options.PATH, help="A parser's trees, which count for less."
)
@click.option(
    "--dependencies", multiple=True, type=options.PATH, help="CoNLL-U to learn from as well."
)
@click.option("--wordnet", type=options.PATH, help="English: a WordNet folder, for word classes.")
@click.option("--penn", is_flag=True, help="English: convert to Penn Treebank II conventions.")
@options.notice
@options.skip_faults
@options.number("--epochs", most=10_000, default=_DEFAULTS.epochs)
@options.number(
    "--units",
    least=8,
    most=256,
    default=_DEFAULTS.units,
    help="The encoder's size. Fewer units parse faster.",
)
@options.seed
@options.group("settings", Settings)
def command(
    target: Target,
    settings: Settings,
    notice: Path | None,
    on_fault: FaultHandler | None,
    **given: Any,
) -> None:
    """Train a tagger and parser on trees, for -m.

    Each TREEBANK is a file or folder of Penn-style trees in any language. Without --dev, up to
    300 of them are held out and scored after each epoch.
    """
    from cdpc.treebank.model import KIND, write_model
    from cdpc.treebank.training.driver import train
    from cdpc.treebank.training.sources import Sources, read_corpus

    sources = Sources(**given)
    inputs = *sources.treebanks, *sources.dev, *sources.silver, *sources.dependencies, notice
    target.check_model(inputs, KIND)
    credits = "" if notice is None else read_text(notice)
    corpus, scored = read_corpus(sources, on_fault)
    title = "dev" if sources.dev or scored is not corpus.trees else "training"
    write_line(f"{len(corpus.trees):,} trees; scoring on {len(scored):,} {title} trees")
    with progress_bars(target.path.name) as progress:
        for epoch in train(corpus, scored, settings, progress):
            figures = epoch.totals.summary()
            f1, tags = figures["f1"] or 0, figures["tagging_accuracy"] or 0
            write_line(f"epoch {epoch.number}: {title} F1 {f1:.1f}, tags {tags:.1f}")
    write_model(target.file, attrs.evolve(epoch.model, notice=credits))
    write_line(f"{target.path}: {target.path.stat().st_size / 1e6:.1f} MB")
