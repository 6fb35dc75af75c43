"""`cdpc evaluate`: one command for each measure."""

from __future__ import annotations

import json
from typing import NamedTuple

import click

from cdpc.checker.kinds import KINDS
from cdpc.cli import options
from cdpc.cli.output import ending_quietly, warn, write_line, write_lines
from cdpc.evaluation.brackets import evaluate_parser, evaluate_trees, read_gold
from cdpc.evaluation.dependencies import evaluate_dependencies
from cdpc.evaluation.faults import (
    evaluate_corrected,
    evaluate_edited,
    read_corrected,
    read_intended,
)
from cdpc.evaluation.meanings import evaluate_meanings, read_meaning_items
from cdpc.evaluation.pairs import evaluate_pairs, read_pairs
from cdpc.evaluation.report import Report
from cdpc.evaluation.roles import evaluate_roles, read_role_items
from cdpc.evaluation.spans import evaluate_spans
from cdpc.evaluation.suites import evaluate_suite, read_suite
from cdpc.evaluation.tags import evaluate_tags, read_tag_items
from cdpc.trees.parameters import DEFAULT_PARAMETERS, read_parameters
from cdpc.trees.penn import FaultHandler
from cdpc.trees.terminal import printable

command = click.Group("evaluate", help="Score a parser against gold data.")


class Display(NamedTuple):
    output_format: str
    errors: bool

    @ending_quietly()
    def print(self, report: Report, with_evalb: bool = False) -> None:
        if self.output_format == "json":
            fields = report.as_json()
            if not self.errors:
                del fields["misses"]
            write_line(json.dumps(fields))
            return
        if self.errors and report.misses:
            write_lines([*(printable(str(miss)) for miss in report.misses), ""])
        write_lines([str(report), "", report.evalb_table()] if with_evalb else [str(report)])


display_options = options.group(
    "display",
    Display,
    options.output_format(["table", "json"], "A table, or one JSON object."),
    click.option("--errors", is_flag=True, help="List the misses too."),
)


def measure(function: options.Command) -> click.Command:
    """Makes a command that is given the `chosen` parser, a `display` and `paths`."""
    with_paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True)(function)
    return command.command()(options.parser(display_options(with_paths)))


@measure
@click.option("--test", metavar="FILE", help="Score these trees in place of a parser's.")
@click.option("--params", metavar="FILE", help="An EVALB parameter file; adds EVALB's summary.")
@options.number(
    "--max-length", metavar="N", help="Only sentences of up to N tokens, punctuation included."
)
@options.skip_faults
def brackets(
    chosen: options.ParserChoice,
    display: Display,
    paths: tuple[str, ...],
    test: str | None,
    params: str | None,
    max_length: int | None,
    on_fault: FaultHandler | None,
) -> None:
    """Score brackets against gold trees, as EVALB does.

    Each PATH is a file of gold trees, or a folder of such files.
    """
    if test is not None and chosen.name is not None:
        raise click.UsageError("give --test or a parser (-g, -m), not both")
    parameters = DEFAULT_PARAMETERS if params is None else read_parameters(params)
    gold = read_gold(paths, on_fault)
    if test is None:
        report = evaluate_parser(chosen.load(), gold, parameters, max_length)
    else:
        report = evaluate_trees(test, gold, parameters, max_length)
    display.print(report, with_evalb=params is not None)
    if report.evalb and (count := report.evalb["all"]["errors"]):
        warn(f"sentences whose words differ from the gold tree's: {count}; --errors lists them")


@measure
@options.skip_faults
def spans(
    chosen: options.ParserChoice,
    display: Display,
    paths: tuple[str, ...],
    on_fault: FaultHandler | None,
) -> None:
    """Score unlabelled spans, sentence by sentence.

    Punctuation, single words and whole sentences are left out. Right-branching and left-branching
    trees are scored too. Each PATH is a file of gold trees, or a folder of such files.
    """
    display.print(evaluate_spans(chosen.load(), read_gold(paths, on_fault)))


@measure
def suite(chosen: options.ParserChoice, display: Display, paths: tuple[str, ...]) -> None:
    """Score verdicts on an acceptability suite.

    Each PATH has the tab-separated columns sentence, wf (1 or 0) and, optionally, phenomena.
    """
    items = [item for path in paths for item in read_suite(path)]
    display.print(evaluate_suite(chosen.load(), items))


@measure
def pairs(chosen: options.ParserChoice, display: Display, paths: tuple[str, ...]) -> None:
    """Score verdicts on minimal pairs.

    Each PATH is a JSON Lines file with sentence_good and sentence_bad, or a folder of them.
    """
    items = [item for path in paths for item in read_pairs(path)]
    display.print(evaluate_pairs(chosen.load(), items))


@measure
@click.option(
    "--corrected",
    metavar="FILE",
    multiple=True,
    help="A corrector's version of PATH. Both have a tokenised sentence a line. May be repeated.",
)
@click.option(
    "--ignore",
    type=click.Choice(KINDS),
    metavar="KIND",
    multiple=True,
    help="A kind of fault to leave out.",
)
def faults(
    chosen: options.ParserChoice,
    display: Display,
    paths: tuple[str, ...],
    corrected: tuple[str, ...],
    ignore: tuple[str, ...],
) -> None:
    """Score the faults found, and the false alarms.

    Each PATH is edited text or a treebank, in which any flag is a false alarm. A .tsv file with the
    columns sentence and intended, or a PATH with --corrected, has faults to find and correct.
    """
    tables = [path for path in paths if path.lower().endswith(".tsv")]
    if corrected and len(paths) > 1:
        raise click.UsageError("give one PATH with --corrected")
    if 0 < len(tables) < len(paths):
        raise click.UsageError("score .tsv files and edited text in separate runs")
    if corrected:
        report = evaluate_corrected(chosen.load(), read_corrected(paths[0], corrected), ignore)
    elif tables:
        items = [item for path in tables for item in read_intended(path)]
        report = evaluate_corrected(chosen.load(), items, ignore)
    else:
        report = evaluate_edited(chosen.load(), paths, ignore)
    display.print(report)


@measure
def meanings(chosen: options.ParserChoice, display: Display, paths: tuple[str, ...]) -> None:
    """Score whole meanings, sure or repaired.

    Each PATH is a JSON Lines file with text and meaning, or a folder of them. The order of a list
    does not count, and a false, null or empty field equals none.
    """
    items = [item for path in paths for item in read_meaning_items(path)]
    display.print(evaluate_meanings(chosen.load(), items))


@measure
def tags(chosen: options.ParserChoice, display: Display, paths: tuple[str, ...]) -> None:
    """Score the tags chosen for ambiguous words.

    Each PATH has the tab-separated columns sentence, position (from 0) and tag.
    """
    items = [item for path in paths for item in read_tag_items(path)]
    display.print(evaluate_tags(chosen.load(), items))


@measure
@options.roles
def roles(
    chosen: options.ParserChoice, display: Display, paths: tuple[str, ...], roles: str | None
) -> None:
    """Score subjects and main verbs against CoNLL-U files."""
    items = (item for path in paths for item in read_role_items(path))
    display.print(evaluate_roles(chosen.load(), items, roles))


@measure
def dependencies(chosen: options.ParserChoice, display: Display, paths: tuple[str, ...]) -> None:
    """Score dependencies, UPOS and lemmas against CoNLL-U files.

    The measures are those of CoNLL 2018, from the files' own words.
    """
    display.print(evaluate_dependencies(chosen.load(), paths))


@command.command()
@options.grammar()
@options.number("-n", "--count", most=100_000, default=500, help="Damaged sentences of each kind.")
@options.number("--faults", most=20, default=1, help="How many times each sentence is damaged.")
@options.seed
@display_options
@click.argument("paths", metavar="[PATH]...", nargs=-1)
def repair(
    grammar: str | None,
    count: int,
    faults: int,
    seed: int,
    display: Display,
    paths: tuple[str, ...],
) -> None:
    """Score each decider's trees for damaged sentences.

    A PATH is a text file, or a .tsv suite whose grammatical items are used. Without one, sentences
    are generated. The net was trained on such sentences, so it scores higher on them.
    """
    from cdpc.evaluation.repair import clean_sentences, damaged_twins, evaluate_repair
    from cdpc.language.locations import find_grammar
    from cdpc.program.store import read_compiled
    from cdpc.proof.proved import read_proved_net

    path = find_grammar(options.chosen_grammar(grammar))
    compiled = read_compiled(path)
    compiled.refuse_patterns("`cdpc evaluate repair`")
    net = read_proved_net(path, compiled)
    twins = damaged_twins(compiled, clean_sentences(compiled, paths, seed), count, faults, seed)
    display.print(evaluate_repair(compiled, net, twins))
