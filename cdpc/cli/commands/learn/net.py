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
from cdpc.errors import needing_extra
from cdpc.files import read_text
from cdpc.treebank.training.settings import Settings, Teaching
from cdpc.trees.penn import FaultHandler

_DEFAULTS = Settings()


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--text` takes every file up to the next option, so that it can take `*.txt`."""
        spread: list[str] = []
        for argument in args:
            follows_text = spread[-2:-1] == ["--text"] and not argument.startswith("-")
            spread += ["--text", argument] if follows_text else [argument]
        return super().parse_args(ctx, spread)


@click.command("net", cls=_Command)
@click.argument("treebanks", metavar="TREEBANK...", nargs=-1, type=options.PATH)
@target_options("model file")
@click.option(
    "--dev",
    multiple=True,
    type=options.PATH,
    help="Trees or CoNLL-U to score on, so that none are held out.",
)
@click.option(
    "--silver", multiple=True, type=options.PATH, help="A parser's trees, which count for less."
)
@click.option(
    "--dependencies", multiple=True, type=options.PATH, help="CoNLL-U to learn from as well."
)
@click.option(
    "--teacher",
    metavar="ENCODER",
    help="A pretrained encoder to learn from: a Hugging Face name, or a folder.",
)
@click.option(
    "--text",
    multiple=True,
    type=options.PATH,
    help="Plain text for the teacher to label. More files may follow it.",
)
@options.number("--text-words", metavar="N", help="Label only so much of the text.")
@click.option("--int8", is_flag=True, help="Label in 8 bits: quicker, and a little less accurate.")
@options.number(
    "--teacher-epochs",
    most=10_000,
    default=Teaching().teacher_epochs,
    help="The teacher's passes over the treebanks.",
)
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where teaching keeps its stages' results.  [default: cdpc's cache]",
)
@click.option("--wordnet", type=options.PATH, help="English: a WordNet folder, for word classes.")
@click.option("--penn", is_flag=True, help="English: convert to Penn Treebank II conventions.")
@options.notice
@options.skip_faults
@options.number(
    "--epochs", most=10_000, default=_DEFAULTS.epochs, help="Passes over the training data."
)
@options.number(
    "--units",
    least=8,
    most=256,
    default=_DEFAULTS.units,
    help="The encoder's size. Fewer units parse faster.",
)
@options.seed
@options.group("settings", Settings)
@options.group("teaching", Teaching)
def command(
    target: Target,
    settings: Settings,
    teaching: Teaching,
    notice: Path | None,
    on_fault: FaultHandler | None,
    **given: Any,
) -> None:
    """Train a tagger and parser, for -m.

    Each TREEBANK is a file or folder of Penn-style trees, or a .conllu file, in any language.
    Without --dev, up to 500 sentences of each kind are held out and scored after each epoch.

    With --teacher, an encoder is fine-tuned on them and labels the --text, and the model learns
    from both. If such a run is stopped, the same command goes on where it was.
    """
    from cdpc.treebank.model import KIND, write_model
    from cdpc.treebank.training.sources import Sources, read_corpus

    sources = Sources(**given)
    _check_usage(bool(sources.treebanks or sources.dependencies), bool(sources.text), teaching)
    inputs = *sources.treebanks, *sources.dev, *sources.silver, *sources.dependencies, *sources.text
    target.check_model([*inputs, notice], KIND)
    credits = "" if notice is None else read_text(notice)
    with needing_extra("torch" if teaching.teacher is None else "teach"):
        from cdpc.treebank.training.driver import train

    corpus = read_corpus(sources, on_fault)
    title, scored = corpus.scored
    write_line(f"{len(corpus.examples):,} trees; scoring on {len(scored):,} {title} trees")
    with progress_bars(target.path.name, logs=True) as progress:
        model = train(corpus, settings, teaching, write_line, progress)
    write_model(target.file, attrs.evolve(model, notice=credits))
    write_line(f"{target.path}: {target.path.stat().st_size / 1e6:.1f} MB")


def _check_usage(has_treebank: bool, has_text: bool, teaching: Teaching) -> None:
    if not has_treebank:
        raise click.UsageError("give a TREEBANK, before any --text")
    if teaching.teacher is None and (has_text or teaching != Teaching()):
        raise click.UsageError("--text and the other options for teaching need --teacher")
