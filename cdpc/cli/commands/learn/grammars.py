"""The commands that learn a grammar or a word table, which is written as text."""

from __future__ import annotations

from itertools import chain, islice
from pathlib import Path

import click

from cdpc.cli import options
from cdpc.cli.output import warn_of_faulty_tree, write_line
from cdpc.cli.progress import progress_bars
from cdpc.cli.targets import Target, target_options
from cdpc.earley.defaults import DEFAULT_MARKOV, DEFAULT_PARENTS, DEFAULT_RARE
from cdpc.errors import needing_extra
from cdpc.language.locations import SUFFIX, find_grammar
from cdpc.research.induction.settings import BRANCHINGS, Settings
from cdpc.text.formats import FORMATS

_DEFAULTS = Settings()


def _markov_order(_context: click.Context, _option: click.Parameter, value: str) -> int | None:
    if value != "all" and not value.isdecimal():
        raise click.BadParameter(f"{value!r} is not a whole number or 'all'")
    return None if value == "all" else int(value)


@click.command("pcfg")
@options.paths("treebanks", "TREEBANK")
@target_options(".pcfg file")
@options.number(
    "--parents",
    least=0,
    default=DEFAULT_PARENTS,
    metavar="N",
    help="Mark each phrase with this many ancestors.",
)
@click.option(
    "--markov",
    default=str(DEFAULT_MARKOV),
    callback=_markov_order,
    metavar="N|all",
    help="How many earlier siblings a child depends on; all keeps rules whole.",
)
@options.number(
    "--rare",
    least=0,
    default=DEFAULT_RARE,
    metavar="N",
    help="Learn about unknown words from those seen up to N times; 0 learns nothing about them.",
)
def pcfg_command(
    treebanks: tuple[Path, ...], target: Target, parents: int, markov: int | None, rare: int
) -> None:
    """Learn a grammar for the Earley parser.

    Each TREEBANK is a file or folder of Penn trees. A malformed tree is left out, with a warning.
    """
    from cdpc.earley.estimation import learn_pcfg
    from cdpc.earley.writing import format_pcfg
    from cdpc.trees.penn import read_treebank

    target.check_text(treebanks, ".pcfg")
    trees = (
        tree for path in treebanks for tree in read_treebank(path, on_fault=warn_of_faulty_tree)
    )
    grammar = learn_pcfg(trees, parents=parents, markov=markov, rare=rare)
    given = f"--parents {parents} --markov {'all' if markov is None else markov} --rare {rare}"
    target.write_text(format_pcfg(grammar, [f"Learned with {given}"]))
    write_line(f"{target.path}: {len(grammar.rules):,} rules")


@click.command("rules")
@options.paths("treebanks", "TREES")
@target_options(".cdpg file")
@options.grammar("Borrow its features and lexicon.")
@options.number("--first", metavar="N", help="Read only N trees.")
def rules_command(
    treebanks: tuple[Path, ...], target: Target, grammar: str | None, first: int | None
) -> None:
    """Learn a grammar of rules from example trees.

    TREES are files or folders of Penn trees. Their traces and indices are ignored.
    """
    from cdpc.compiler.driver import analyse
    from cdpc.research.rules.examples import read_examples
    from cdpc.research.rules.learner import learn_rules

    source = None if grammar is None else find_grammar(grammar)
    target.check_text([*treebanks, source], SUFFIX)
    base = None if source is None else analyse(source)
    trees = islice(read_examples(treebanks), first)
    with progress_bars(target.path.stem) as progress:
        learned = learn_rules(trees, base, target.path, progress)
    target.write_text(learned.text)
    rules = len(learned.grammar.program.rules)
    write_line(
        f"{target.path}: {rules:,} rules, which reproduce {learned.reproduced:,} "
        f"of the {learned.trees:,} trees"
    )


@click.command("words")
@options.paths("corpora", "CORPUS")
@click.option(
    "--wordnet", required=True, type=options.PATH, help="The folder of the WordNet database."
)
@click.option(
    "--classes", required=True, type=options.PATH, help="Word lists that add and correct."
)
@target_options("table")
def words_command(corpora: tuple[Path, ...], wordnet: Path, classes: Path, target: Target) -> None:
    """Build a table of English words and their readings.

    Each CORPUS is a file or folder of Penn trees, or a .conllu file with Penn tags.
    """
    from cdpc.wordtable.readings import build_entries
    from cdpc.wordtable.sources import read_sources
    from cdpc.wordtable.table import format_table

    target.check_text([*corpora, classes])
    sources = read_sources(corpora, wordnet, classes, on_fault=warn_of_faulty_tree)
    entries = build_entries(sources)
    target.write_text(format_table(entries).removesuffix("\n"))  # a table has no blank line
    write_line(f"{target.path}: {len(entries):,} forms")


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
@options.number(
    "--epochs",
    most=1000,
    default=_DEFAULTS.epochs,
    help="The most passes over the text in one start.",
)
@options.number(
    "--starts",
    most=1000,
    help="Train this many times from random weights.  [default: 1 to 4, more for less text]",
)
@options.seed
@click.option("--start-over", is_flag=True, help="Ignore and replace the checkpoint.")
@options.group("settings", Settings)
def induce_command(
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
