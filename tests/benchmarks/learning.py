"""Compare deductive, inductive and learned-rule parsers, for docs/research/learning.md.

python tests/benchmarks/learning.py [--grammars core english] [--seed 1] [--print]
"""

import argparse
import math
import re
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.compiler.driver import analyse
from cdpc.evaluation.repair import bracket_f1, damaged_twins
from cdpc.evaluation.suites import read_suite
from cdpc.evaluation.tags import evaluate_tags, read_tag_items
from cdpc.language.locations import find_grammar
from cdpc.proof.generation import generate
from cdpc.research.recording import accepted, action_numbers
from cdpc.research.rules.examples import overt
from cdpc.research.rules.learner import learn_rules
from cdpc.research.traces.parser import TraceParser
from cdpc.research.traces.training import record, train_on_traces
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import split_sentences
from tests.research.measures import acquired_rules

ROOT = Path(__file__).resolve().parents[2]
SUITES = ROOT.parent / "shared" / "data" / "suites"
PAGE = ROOT / "docs" / "research" / "learning.md"
PLOT = PAGE.with_name("learning-curve.svg")
FIGURES = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)
SIZES, MAIN_SIZE, HELD_OUT, DAMAGED_A_KIND = (50, 100, 200, 400, 800), 400, 1000, 40
DEDUCTIVE, INDUCTIVE, LEARNED = "Deductive net", "Inductive net", "Learned rules"
COLOURS = {DEDUCTIVE: "#666666", INDUCTIVE: "#0072b2", LEARNED: "#d55e00"}


class Study:
    def __init__(self, name, seed):
        self.name, self.deductive = name, cdpc.load(name, fallback=False)
        self.grammar, self.base = self.deductive.grammar, analyse(find_grammar(name))
        self.rules = DeterministicParser(self.grammar, "rules")
        self.training = self.accepted(map(Sentence, generate(self.grammar, max(SIZES), seed)))
        self.held_out = self.accepted(map(Sentence, generate(self.grammar, HELD_OUT, seed + 1)))
        self.curves = {method: [] for method in COLOURS}
        for size in SIZES:
            self.learn(size)

    def accepted(self, sentences):
        return [result for result in self.rules.parse_batch(list(sentences)) if result.tree]

    def parses(self, results):
        return accepted(self.rules.engine, [result.sentence for result in results])

    def record(self, results):
        return record(self.rules.engine, self.parses(results))

    def learn(self, size):
        seen = {tuple(result.tokens) for result in self.training[:size]}
        unseen = [result for result in self.held_out if tuple(result.tokens) not in seen]
        network = train_on_traces(self.grammar, self.record(self.training[:size]))
        learned = learn_rules([result.tree for result in self.training[:size]], self.base)
        parsers = {
            DEDUCTIVE: self.deductive,
            INDUCTIVE: TraceParser(self.grammar, network),
            LEARNED: DeterministicParser(learned.grammar, "skip"),
        }
        for method, parser in parsers.items():
            self.curves[method].append(agreement(parser, unseen, method))
        if size == MAIN_SIZE:
            self.rows = self.compare(parsers, unseen)
            self.notes = self.describe(network, learned, unseen)

    def compare(self, parsers, unseen):
        items = read_suite(SUITES / "csli.tsv")
        csli = self.accepted(s for item in items for s in split_sentences(item.text))
        damaged = damaged_twins(self.grammar, [r.tokens for r in unseen], DAMAGED_A_KIND)
        twins = [twin for found in damaged.values() for twin in found]
        words = list(read_tag_items(SUITES / "ambiguous.tsv"))
        measures = {
            f"Same tree, {len(unseen)} unseen sentences": lambda m, _: self.curves[m][-1],
            f"Same tree, {len(csli)} CSLI sentences": lambda m, p: agreement(p, csli, m),
            f"Bracket F1, {len(twins)} damaged sentences": lambda _, p: bracket_f1(p, twins),
            f"Right tag, {len(words)} ambiguous words": lambda _, p: evaluate_tags(p, words).total[
                "right"
            ],
        }
        return {name: [f(*item) for item in parsers.items()] for name, f in measures.items()}

    def describe(self, network, learned, unseen):
        acquired, fired = acquired_rules(self.grammar, network, self.record(unseen))
        actions = action_numbers(self.grammar)
        is_known = np.isin(actions, actions[network.steps])
        reachable = np.mean([is_known[parse.steps].all() for parse in self.parses(unseen)])
        seen = {self.grammar.templates[step].rule.name for step in network.steps}
        taught = set().union(*(neighbours(result.tree) for result in self.training[:MAIN_SIZE]))
        familiar = np.mean([neighbours(result.tree) <= taught for result in unseen])
        return {
            "Rules in the grammar": len(self.grammar.program.rules),
            "Rules that fire in training": len(seen),
            "Rules that the inductive net acquires": f"{acquired / fired:.0%} "
            f"({acquired} of {fired})",
            "Unseen sentences that need only actions seen in training": f"{reachable:.0%}",
            "Rules learned from the trees": len(learned.grammar.program.rules),
            "Unseen trees with only pairs of sisters seen in training": f"{familiar:.0%}",
        }


def neighbours(tree):
    """Each pair of adjacent children, with the edges, under its parent's category."""
    pairs = set()
    for node in overt(tree).subtrees():
        if not isinstance(node.children[0], str):
            labels = ["", *(child.label for child in node.children), ""]
            parent = node.label.split("-")[0]
            pairs |= {(parent, *labels[n : n + 2]) for n in range(len(labels) - 1)}
    return pairs


def agreement(parser, wanted, method):
    view = overt if method == LEARNED else str
    found = parser.parse_batch([result.sentence for result in wanted])
    same = sum(view(a.tree) == view(b.tree) for a, b in zip(found, wanted, strict=True))
    return 100 * same / len(wanted)


def table(header, rows):
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def figures(studies):
    parts = [
        table(
            [f"`{study.name}`, from {MAIN_SIZE} sentences (%)", *COLOURS],
            [[name, *(f"{value:.1f}" for value in row)] for name, row in study.rows.items()],
        )
        for study in studies
    ]
    notes = [[name, *(study.notes[name] for study in studies)] for name in studies[0].notes]
    parts.append(table([f"From {MAIN_SIZE} sentences", *(f"`{s.name}`" for s in studies)], notes))
    return "\n" + "\n".join(parts) + "\n"


def panel(study, left):
    def x(size):
        return round(left + 250 * math.log(size / SIZES[0]) / math.log(SIZES[-1] / SIZES[0]))

    def y(share):
        return round(230 - 1.9 * share)

    yield f'<text x="{left + 125}" y="20" font-weight="bold">{study.name}</text>'
    for share in range(0, 101, 25):
        yield f'<path d="M{left} {y(share)}h250" stroke="#ddd"/>'
        yield f'<text x="{left - 22}" y="{y(share) + 4}">{share}%</text>'
    yield from (f'<text x="{x(size)}" y="247">{size}</text>' for size in SIZES)
    yield f'<text x="{left + 125}" y="264">training sentences</text>'
    for method, shares in study.curves.items():
        points = [(x(size), y(share)) for size, share in zip(SIZES, shares, strict=True)]
        line = " ".join(f"{a},{b}" for a, b in points)
        yield f'<polyline points="{line}" fill="none" stroke="{COLOURS[method]}" stroke-width="2"/>'
        for (a, b), share in zip(points, shares, strict=True):
            title = f"<title>{method}: {share:.1f}%</title>"
            yield f'<circle cx="{a}" cy="{b}" r="3" fill="{COLOURS[method]}">{title}</circle>'


def plot(studies):
    width = 330 * len(studies)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="295" '
        'font-family="sans-serif" font-size="12" text-anchor="middle">',
        f'<rect width="{width}" height="295" fill="white"/>',
    ]
    for number, study in enumerate(studies):
        lines += panel(study, 55 + 330 * number)
    for number, (method, colour) in enumerate(COLOURS.items(), -1):
        lines.append(
            f'<text x="{width // 2 + 110 * number}" y="286" fill="{colour}">● {method}</text>'
        )
    return "\n".join([*lines, "</svg>\n"])


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--grammars", nargs="+", default=["core", "english"])
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--print", action="store_true", help="leave the docs as they are")
    arguments = options.parse_args()
    studies = [Study(name, arguments.seed) for name in arguments.grammars]
    text = figures(studies)
    print(text)
    for study in studies:
        for method, shares in study.curves.items():
            print(study.name, method, *(f"{share:.1f}" for share in shares))
    if not arguments.print:
        PLOT.write_text(plot(studies), encoding="utf-8")
        page = FIGURES.sub(lambda _: text, PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
