"""`cdpc learn net`: train a tagger and a greedy parser on a treebank."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cdpc.cli.output import ending_quietly, warn_of_faulty_tree, write_lines
from cdpc.treebank.training.settings import Settings

if TYPE_CHECKING:
    from cdpc.treebank.training.driver import Epoch

_PATH = click.Path(path_type=Path)
_DEFAULTS = Settings()


@click.command("net", context_settings={"show_default": True})
@click.argument("treebanks", metavar="TREEBANK...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", required=True, type=_PATH, help="The model file to write.")
@click.option("--dev", multiple=True, type=_PATH, help="Score on these trees, and hold none out.")
@click.option("--silver", multiple=True, type=_PATH, help="A parser's trees, which count for less.")
@click.option("--dependencies", multiple=True, type=_PATH, help="CoNLL-U to learn from as well.")
@click.option("--wordnet", type=_PATH, help="English: a WordNet folder, for word classes.")
@click.option("--penn", is_flag=True, help="English: convert to Penn Treebank II conventions.")
@click.option("--notice", type=_PATH, help="A text file of credits, to store in the model.")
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
    output: Path,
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
    from cdpc.cli.targets import check_output
    from cdpc.files import read_text
    from cdpc.treebank.model import write_model
    from cdpc.treebank.training.driver import train
    from cdpc.treebank.training.sources import Sources, read_material

    check_output(output, [*treebanks, *dev, *silver, *dependencies, *filter(None, [notice])])
    credits = "" if notice is None else read_text(notice)
    sources = Sources(treebanks, dev, silver, dependencies, wordnet, penn)
    material, scored = read_material(sources, warn_of_faulty_tree if skip_faults else None)
    title = "dev" if dev or scored is not material.trees else "training"
    write_lines([f"{len(material.trees):,} trees; scoring on {len(scored):,} {title} trees"])
    settings = Settings(epochs=epochs, seed=seed, units=units)
    with progress_bars(output.name) as progress:
        for epoch in train(material, scored, settings, progress):
            write_lines([_score_line(epoch, title)])
    write_model(output, attrs.evolve(epoch.model, notice=credits))
    write_lines([f"{output}: {output.stat().st_size / 1e6:.1f} MB"])


def _score_line(epoch: Epoch, title: str) -> str:
    figures = epoch.totals.summary()
    f1, tags = figures["f1"] or 0, figures["tagging_accuracy"] or 0
    return f"epoch {epoch.number}: {title} F1 {f1:.1f}, tags {tags:.1f}"
