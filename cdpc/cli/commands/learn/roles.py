"""`cdpc learn roles`: learn to pick the subject and main verb out of a parser's trees."""

from __future__ import annotations

from pathlib import Path

import click

from cdpc.cli.options import PATH, load_parser, parser_options
from cdpc.cli.output import ending_quietly, write_lines
from cdpc.cli.targets import Target, target_options


@click.command("roles")
@click.argument("paths", metavar="CONLLU...", nargs=-1, required=True, type=PATH)
@target_options("role model")
@parser_options
@click.option("--notice", type=PATH, help="A text file of credits, to store in the model.")
@ending_quietly()
def command(
    paths: tuple[Path, ...], target: Target, grammar: str | None, decider: str, notice: Path | None
) -> None:
    """Learn the subject and main verb, for --roles.

    The sentences of each CoNLL-U file are parsed, by default with -m treebank, and the choice
    among each tree's words is fitted to the file's dependencies.
    """
    from cdpc.cli.progress import progress_bars
    from cdpc.files import read_text
    from cdpc.treebank.roles.gold import root_roles
    from cdpc.treebank.roles.ranker import write_role_model
    from cdpc.treebank.roles.training import learn_roles
    from cdpc.treebank.training.reading import read_dependencies

    target.check_model([*paths, notice, grammar], "role model")
    credits = "" if notice is None else read_text(notice)
    sentences = read_dependencies(paths)
    parser = load_parser("treebank" if grammar is None else grammar, decider)
    results = parser.pipe([word.form for word in words] for words in sentences)
    examples = zip((result.tree for result in results), map(root_roles, sentences), strict=True)
    with progress_bars(target.path.name) as progress:
        model = learn_roles(examples, progress)
    write_role_model(target.file, model, credits)
    write_lines(
        [f"{target.path}: {sum(map(len, model)):,} weights from {len(sentences):,} sentences"]
    )
