"""`cdpc learn roles`: learn to pick the subject and main verb out of a parser's trees."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import write_line
from cdpc.cli.progress import progress_bars
from cdpc.cli.targets import Target, target_options
from cdpc.files import read_text


@click.command("roles")
@options.paths("paths", "CONLLU")
@target_options("role model")
@options.parser
@options.notice
def command(
    paths: tuple[Path, ...], target: Target, chosen: options.ParserChoice, notice: Path | None
) -> None:
    """Learn the subject and main verb, for --roles.

    The sentences of each CoNLL-U file are parsed, by default with -m treebank, and the choice
    among each tree's words is fitted to the file's dependencies.
    """
    from cdpc.treebank.roles.gold import root_roles
    from cdpc.treebank.roles.ranker import write_role_model
    from cdpc.treebank.roles.training import learn_roles
    from cdpc.treebank.training.reading import read_dependencies

    target.check_model([*paths, notice, chosen.name], "role model")
    credits = "" if notice is None else read_text(notice)
    sentences = read_dependencies(paths)
    parser = (chosen._replace(model="treebank") if chosen.name is None else chosen).load()
    results = parser.pipe([word.form for word in words] for words in sentences)
    examples = zip((result.tree for result in results), map(root_roles, sentences), strict=True)
    with progress_bars(target.path.name) as progress:
        model = learn_roles(examples, progress)
    write_role_model(target.file, model, credits)
    weights = sum((weights.keys != 0).sum() for weights in model)
    write_line(f"{target.path}: {weights:,} weights from {len(sentences):,} sentences")
