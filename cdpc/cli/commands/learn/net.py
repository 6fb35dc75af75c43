"""`cdpc learn net`: train a tagger and a greedy parser on a treebank."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cdpc.cli.options import PATH
from cdpc.cli.output import ending_quietly, warn_of_faulty_tree, write_lines
from cdpc.cli.targets import Target, target_options
from cdpc.treebank.training.settings import Settings

if TYPE_CHECKING:
    from cdpc.treebank.training.driver import Epoch

_DEFAULTS = Settings()


@click.command("net", context_settings={"show_default": True})
@click.argument("treebanks", metavar="TREEBANK...", nargs=-1, required=True, type=PATH)
@target_options("model file")
@click.option("--dev", multiple=True, type=PATH, help="Score on these trees, and hold none out.")
@click.option("--silver", multiple=True, type=PATH, help="A parser's trees, which count for less.")
@click.option("--dependencies", multiple=True, type=PATH, help="CoNLL-U to learn from as well.")
@click.option("--wordnet", type=PATH, help="English: a WordNet folder, for word classes.")
@click.option("--penn", is_flag=True, help="English: convert to Penn Treebank II conventions.")
@click.option("--notice", type=PATH, help="A text file of credits, to store in the model.")
@click.option("--skip-faults", is_flag=True, help="Leave out broken trees, with a warning.")
@click.option("--epochs", type=click.IntRange(1, 10_000), default=_DEFAULTS.epochs)
@click.option(
    "--units",
    type=click.IntRange(8, 256),
    default=_DEFAULTS.units,
    help="The encoder's size. Fewer units parse faster.",
)
@click.option("--seed", type=click.IntRange(min=0), default=_DEFAULTS.seed)
@ending_quietly()
def command(
    treebanks: tuple[Path, ...],
    target: Target,
    dev: tuple[Path, ...],
    silver: tuple[Path, ...],
    dependencies: tuple[Path, ...],
    wordnet: Path | None,
    penn: bool,
    notice: Path | None,
    skip_faults: bool,
    epochs: int,
    units: int,
    seed: int,
) -> None:
    """Train a tagger and parser on trees, for -m.

    Each TREEBANK is a file or folder of Penn-style trees in any language. Without --dev, up to
    300 of them are held out and scored after each epoch.
    """
    import attrs

    from cdpc.cli.progress import progress_bars
    from cdpc.files import read_text
    from cdpc.treebank.model import KIND, write_model
    from cdpc.treebank.training.driver import train
    from cdpc.treebank.training.sources import Sources, read_material

    target.check_model([*treebanks, *dev, *silver, *dependencies, notice], KIND)
    credits = "" if notice is None else read_text(notice)
    sources = Sources(treebanks, dev, silver, dependencies, wordnet, penn)
    material, scored = read_material(sources, warn_of_faulty_tree if skip_faults else None)
    title = "dev" if dev or scored is not material.trees else "training"
    write_lines([f"{len(material.trees):,} trees; scoring on {len(scored):,} {title} trees"])
    settings = Settings(epochs=epochs, seed=seed, units=units)
    with progress_bars(target.path.name) as progress:
        for epoch in train(material, scored, settings, progress):
            write_lines([_score_line(epoch, title)])
    write_model(target.file, attrs.evolve(epoch.model, notice=credits))
    write_lines([f"{target.path}: {target.path.stat().st_size / 1e6:.1f} MB"])


def _score_line(epoch: Epoch, title: str) -> str:
    figures = epoch.totals.summary()
    f1, tags = figures["f1"] or 0, figures["tagging_accuracy"] or 0
    return f"epoch {epoch.number}: {title} F1 {f1:.1f}, tags {tags:.1f}"
