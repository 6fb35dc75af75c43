"""The commands that run a grammar's rules on sentences, to test and debug them."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cdpc.cli import options
from cdpc.cli.inputs import Inputs, input_options
from cdpc.cli.memory import collect_once_a_batch
from cdpc.cli.output import ending_quietly, warn, write_line, write_lines
from cdpc.tools.project import find_grammars
from cdpc.tools.wording import counted

if TYPE_CHECKING:
    from cdpc.tools.comparing import Comparison, Difference


@click.command("test", short_help="Run a grammar's examples and corpus files.")
@options.grammar_argument("grammar", required=False)
@click.argument("corpora", metavar="[CORPUS]...", nargs=-1)
@click.option("--update", is_flag=True, help="Write the meanings or trees of accepted sentences.")
@options.run_time_lists
def test_command(
    grammar: str | None, corpora: tuple[str, ...], update: bool, names: options.Lists
) -> None:
    """Test GRAMMAR, or each of ./grammars/*.cdpg, on its examples and on corpus files.

    Unless some are named, the files are NAME.corpus and NAME/**/*.corpus beside NAME.cdpg.
    """
    from cdpc.tools.testing import run_tests
    from cdpc.tools.workbench import Workbench

    collect_once_a_batch()
    failed = False
    for path in find_grammars(()) if grammar is None else [grammar]:
        report = run_tests(names.given_to(Workbench(path)), corpora, update=update, warn=warn)
        write_line(str(report))
        failed = failed or bool(report.failures)
    if failed:
        sys.exit(1)


@click.command("trace", short_help="Show each step of a parse.")
@options.grammar()
@options.texts("Raw text, in which a word may be pinned as can/MD.", required=True)
@click.option("--why", metavar="NAME", help="Say what kept this rule or pattern from matching.")
@click.option("--features", is_flag=True, help="Show features and registers too.")
@options.choice(
    "--decider",
    among=["rules", "skip", "scored", "net"],
    help="What chooses each step. Only net needs generated files.",
)
@options.output_format(["text", "json"], "Text, or one JSON object a sentence.")
@options.group("inputs", Inputs)
@options.run_time_lists
@ending_quietly()
def trace_command(
    grammar: str | None,
    inputs: Inputs,
    why: str | None,
    features: bool,
    decider: str,
    output_format: str,
    names: options.Lists,
) -> None:
    """Show each step's stack, buffer and packets, the rule that fired, and its rivals.

    For patterns, show what each matched and meant, or how far they got and what could come next.
    """
    from cdpc.tools.tracing import trace, trace_lines
    from cdpc.tools.workbench import Workbench

    collect_once_a_batch()
    bench = names.given_to(Workbench(options.chosen_grammar(grammar)))
    for number, text in enumerate(inputs.texts):
        found = trace(bench, bench.sentence(text, warn), decider=decider, why=why)
        if output_format == "json":
            write_line(json.dumps(found.as_json()))
        else:
            write_lines([*[""] * (number > 0), *trace_lines(found, features=features)])


@click.command("coverage", short_help="Show where a grammar fails on many sentences.")
@options.grammar()
@input_options
@options.number(
    "--top", least=0, default=20, help="How many lines of each kind the text shows; 0 for all."
)
@options.output_format(["text", "json"], "Text, or one JSON object.")
@options.run_time_lists
@ending_quietly()
def coverage_command(
    grammar: str | None, inputs: Inputs, top: int, output_format: str, names: options.Lists
) -> None:
    """Run the grammar on -t, files or standard input, and group the failures by cause."""
    from cdpc.tools.coverage import measure_coverage
    from cdpc.tools.workbench import Workbench

    collect_once_a_batch()
    bench = names.given_to(Workbench(options.chosen_grammar(grammar)))
    coverage = measure_coverage(bench, inputs.sentences(bench.tags, bench.grammar.listed_words))
    as_json = output_format == "json"
    write_lines([json.dumps(coverage.as_json())] if as_json else coverage.lines(top or None))


@click.command("diff", short_help="Show the sentences that two grammars treat differently.")
@options.grammar_argument("old")
@options.grammar_argument("new")
@input_options
@options.number(
    "-n",
    "--sentences",
    most=1_000_000,
    default=3000,
    help="With no input: how many sentences to generate from each grammar.",
)
@options.seed
@options.output_format(["text", "json"], "Text, or one JSON object a difference.")
@options.run_time_lists
def diff_command(
    old: str,
    new: str,
    inputs: Inputs,
    sentences: int,
    seed: int,
    output_format: str,
    names: options.Lists,
) -> None:
    """Compare what OLD and NEW give on -t or files (- is standard input), or else search.

    A .corpus file is read as `cdpc test` reads it. Exits 1 if the grammars differ.
    """
    from cdpc.proof.pattern_generation import lacking
    from cdpc.tools.comparing import Comparison, find_differences, summary
    from cdpc.tools.workbench import Workbench

    collect_once_a_batch()
    comparison = names.given_to(Comparison(Workbench(old), Workbench(new)))
    if is_given := bool(inputs.texts or inputs.files):
        found = _differences(comparison, inputs)
    else:
        benches = (bench for bench in (comparison.old, comparison.new) if bench.phrases)
        for cause in dict.fromkeys(c for b in benches for c in lacking(b.grammar, b.reader)):
            warn(cause)
        found = iter(find_differences(comparison, sentences=sentences, seed=seed))
    counts, as_json = Counter[str](), output_format == "json"
    for difference in found:
        counts[difference.kind] += 1
        write_line(json.dumps(difference.as_json()) if as_json else f"{difference}\n")
    if not as_json:
        scope = counted(comparison.compared, "sentence") if is_given else "found by search"
        write_line(f"{scope}: {summary(counts)}")
    sys.exit(1 if counts else 0)


def _differences(comparison: Comparison, inputs: Inputs) -> Iterator[Difference]:
    from cdpc.tools.testing.corpus import SUFFIX, read_corpus
    from cdpc.tools.workbench import tokenize_pinned

    old, new = comparison.old, comparison.new
    tags = old.tags | new.tags
    for stream in inputs.streams():
        if not stream.name.lower().endswith(SUFFIX):
            batches = stream.batches(tags, new.grammar.listed_words, warn)
            yield from comparison.differences(chain.from_iterable(batches))
            continue
        corpus = read_corpus(Path(stream.name), bool(old.phrases or new.phrases))
        for given, entries in corpus.groups(comparison):
            yield from given.differences(tokenize_pinned(e.text, tags, warn) for e in entries)
            comparison.compared += 0 if given is comparison else given.compared
