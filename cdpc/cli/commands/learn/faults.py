"""`cdpc learn faults`: train the fault scorer on text that is damaged as writers damage it."""

from __future__ import annotations

from pathlib import Path

import attrs
import click

from cdpc.api.models import find_model
from cdpc.cli import options
from cdpc.cli.output import write_line
from cdpc.cli.progress import progress_bars
from cdpc.cli.targets import Target, target_options
from cdpc.errors import InputError, needing_extra
from cdpc.files import read_text
from cdpc.language.locations import find_grammar


@click.command("faults")
@options.paths("text", "TEXT")
@target_options("fault scorer")
@options.grammar("The grammar whose lexicon inflects the words.  [default: english]")
@click.option("-m", "--model", default="treebank", help="The treebank model to start from.")
@click.option("--wordnet", type=options.PATH, help="A WordNet folder, for its example sentences.")
@options.notice
@options.number("--epochs", most=1_000, default=5, help="Passes over the text.")
@options.seed
def command(
    text: tuple[Path, ...],
    target: Target,
    grammar: str | None,
    model: str,
    wordnet: Path | None,
    notice: Path | None,
    epochs: int,
    seed: int,
) -> None:
    """Train a scorer of faults in English.

    Each TEXT is edited text, a .conllu file or a folder of trees. The end of each is held out, and
    scored after each epoch. If the run is stopped, the same command goes on where it was.
    """
    from cdpc.checker.model import KIND, write_fault_model
    from cdpc.program.store import read_compiled
    from cdpc.treebank.model import read_model

    path = find_model(model)
    target.check_model([*text, notice, path], KIND)
    credits = "" if notice is None else read_text(notice)
    parser, compiled = read_model(path), read_compiled(find_grammar(grammar or "english"))
    if not parser.labels.relations:
        raise InputError(path, None, "this model has no dependencies, which the damage needs")
    with needing_extra("torch"):
        from cdpc.checker.training.driver import Job, train

    with progress_bars(target.path.name, logs=True) as progress:
        job = Job(text, wordnet, epochs, seed, target.file)
        scorer = train(job, parser, compiled, write_line, progress)
    write_fault_model(target.file, attrs.evolve(scorer, notice=credits))
    write_line(f"{target.path}: {target.path.stat().st_size / 1e6:.1f} MB")
