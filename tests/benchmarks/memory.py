"""Train the nets with a learned memory, measure them, and write docs/research/memory.md's figures.

python tests/benchmarks/memory.py [--models FOLDER] [--print]
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

import numpy as np
import torch

sys.path.insert(0, str(Path(__file__).parents[2]))

import cdpc
from cdpc.evaluation.repair import bracket_f1, damaged_twins
from cdpc.evaluation.suites import read_suite
from cdpc.proof.generation import generate
from cdpc.research.memory.settings import GENERATED_SENTENCES, MEMORIES, Settings
from cdpc.research.memory.transitions import CLOSE, OPEN, linearise
from cdpc.research.recording import accepted
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import split_sentences
from tests.research.measures import exact_decoder, was_balanced

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "research" / "memory.md"
CSLI = ROOT.parent / "shared" / "data" / "suites" / "csli.tsv"
FULL, TESTED, DAMAGED_A_KIND, BUILT_A_LEVEL = GENERATED_SENTENCES, 2000, 40, 8
CURVE = ((200, 1), (400, 1), (400, 3), (400, 5), (1000, 1))
WIDTHS, WIDTH_SIZE, USUAL_WIDTH = (16, 32, 64, 128, 256), 1000, Settings().width
PROVED, WINDOW = "Proved net", "Trace net"
COLUMNS = (PROVED, WINDOW, *(f"`{memory}`" for memory in MEMORIES))

NOUNS = ("the teacher", "the boy", "a student", "the old man", "the manager", "this girl")
NAMES, VERBS = ("John", "Mary", "Sue", "he", "she"), ("saw", "liked", "chased")
# A frame, and a piece that is repeated in it to go deeper.
OF_CHAINS = (
    ("{name} {verb} {noun} {} .", "of {noun}"),
    ("{noun} {} {verb} {noun} .", "of {noun}"),
    ("did {noun} {} leave ?", "of {noun}"),
)
EMBEDDINGS = {
    "core": OF_CHAINS,
    "english": (
        OF_CHAINS[0],
        ("{} {name} {verb} {noun} .", "{name} said that"),
        ("{name} {verb} {noun} {} .", "who {verb} {noun}"),
    ),
}
DEPTHS = {"core": (2, 5, 7, 10, 12, 16, 21, 31), "english": (2, 7, 10, 15, 21, 27, 37)}


class Study:
    """One grammar, and one set of training sentences."""

    def __init__(self, folder, name, size, seed):
        self.folder, self.name, self.size, self.seed = folder, name, size, seed
        self.engine = cdpc.load(name, "rules").engine
        self.training = self.accepted(generate(self.engine.grammar, size, seed))
        seen = {tuple(parse.sentence.tokens) for parse in self.training}
        others = generate(self.engine.grammar, TESTED, seed + 1)
        self.unseen = self.accepted(tokens for tokens in others if tuple(tokens) not in seen)
        shapes = {tuple(linearise(parse.tree)) for parse in self.training}
        self.novel = [p for p in self.unseen if tuple(linearise(p.tree)) not in shapes]

    def accepted(self, token_lists):
        return accepted(self.engine, list(map(Sentence, token_lists)))

    def model(self, memory, width=USUAL_WIDTH):
        """The path of a model that the command made, with its default options."""
        path = self.folder / f"{self.name}-{self.size}-{self.seed}-{memory}-{width}.model"
        if not path.with_suffix(".seconds").exists():
            text = path.with_suffix(".txt")
            lines = (" ".join(parse.sentence.tokens) + "\n" for parse in self.training)
            text.write_text("".join(lines), encoding="utf-8")
            options = ["--memory", memory, "--width", str(width)] if memory else []
            command = ["learn", "traces", "-g", self.name, "--input", "tokens", text, "-o", path]
            before = os.times().children_user
            subprocess.run([sys.executable, "-m", "cdpc", *command, *options], check=True)
            path.with_suffix(".seconds").write_text(f"{os.times().children_user - before:.0f}")
        return path

    def parsers(self):
        return [
            cdpc.load(self.name, fallback=False),
            *(cdpc.load(self.model(m)) for m in (None, *MEMORIES)),
        ]

    def built(self):
        """Sentences that nest ever deeper, of those that the rules accept."""
        random, lines = Random(0), set()

        def filled(text, *pieces):
            text = text.replace("{}", " ".join(pieces))
            choices = {"noun": NOUNS, "name": NAMES, "verb": VERBS}
            return re.sub(r"{(\w+)}", lambda slot: random.choice(choices[slot[1]]), text)

        for frame, piece in EMBEDDINGS[self.name]:
            for level in range(15):
                lines |= {filled(frame, *[piece] * level) for _ in range(BUILT_A_LEVEL)}
        parses = self.accepted((line[0].upper() + line[1:]).split() for line in sorted(lines))
        return [parse for parse in parses if depth(parse) < DEPTHS[self.name][-1]]


def depth(parse):
    """The most phrases above any word or trace."""
    return max(accumulate({OPEN: 1, CLOSE: -1}.get(m[0], 0) for m in linearise(parse.tree)))


def branching(parse):
    return max(len(node.children) for node in parse.tree.subtrees())


def matches(parser, parses):
    found = parser.parse_batch([parse.sentence for parse in parses])
    return np.array([a.tree == b.tree for a, b in zip(found, parses, strict=True)])


def percent(flags):
    return f"{100 * np.mean(flags):.1f}" if len(flags) else ""


def table(header, rows):
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def bands(values, edges):
    """For each range between two edges, its name and which values are in it."""
    values = np.array(values)
    for low, high in pairwise(edges):
        name = str(low) if high == low + 1 else f"{low}–{high - 1}"
        yield name, (low <= values) & (values < high)


def speed(parser, parses):
    sentences, started = [parse.sentence for parse in parses], time.process_time()
    parser.parse_batch(sentences)
    rate = sum(len(sentence.tokens) for sentence in sentences) / (time.process_time() - started)
    return f"{float(f'{rate:.2g}'):,.0f}"


def comparison(study):
    parsers, grammar = study.parsers(), study.engine.grammar
    texts = (item.text for item in read_suite(CSLI))
    csli = study.accepted(s.tokens for text in texts for s in split_sentences(text))
    damaged = damaged_twins(grammar, [p.sentence.tokens for p in study.unseen], DAMAGED_A_KIND)
    twins = [twin for found in damaged.values() for twin in found]
    sets = {"unseen sentences": study.unseen, "of those with a new shape": study.novel}
    rows = [
        [f"Same tree, {len(parses):,} {name} (%)", *(percent(matches(p, parses)) for p in parsers)]
        for name, parses in (sets | {"CSLI sentences": csli}).items()
    ]
    scores = [f"{bracket_f1(parser, twins):.1f}" for parser in parsers]
    rows.append([f"Bracket F1, {len(twins)} damaged sentences", *scores])
    words = parsers[-1]
    for name, items in {"unseen": study.unseen, "damaged": twins}.items():
        results = words.parse_batch([item.sentence for item in items])
        flags = [was_balanced([s.winner for s in r.steps], r.tree) for r in results]
        rows.append([f"Needed balancing, {name} (%)", *[""] * 4, percent(flags)])
    seconds = [study.model(m).with_suffix(".seconds").read_text() for m in (None, *MEMORIES)]
    rows.append(["Training (CPU seconds)", "", *seconds])
    rows.append(["Words a CPU second", "", *(speed(p, study.unseen[:300]) for p in parsers[1:])])
    return table([f"`{study.name}`", *COLUMNS], rows)


def curve(studies):
    rows = [
        [
            f"{study.size:,}, seed {study.seed}",
            f"{len(study.unseen):,}",
            *(percent(matches(parser, study.unseen)) for parser in study.parsers()[1:]),
        ]
        for study in studies
    ]
    return table(["Training sentences", "Unseen", *COLUMNS[1:]], rows)


def depths(study):
    built, taught = study.built(), Counter(map(depth, study.training))
    found, edges = [matches(parser, built) for parser in study.parsers()], DEPTHS[study.name]
    counts = [int(inside.sum()) for _, inside in bands(list(taught.elements()), edges)]
    rows = [
        [name, f"{count:,}", inside.sum(), *(percent(flags[inside]) for flags in found)]
        for count, (name, inside) in zip(counts, bands(list(map(depth, built)), edges), strict=True)
    ]
    title = f"`{study.name}`: depth (deepest in training: {max(taught)})"
    return table([title, "In training", "Tested", *COLUMNS], rows)


def decoded(path, parses):
    """Whether each tree comes back from its code; and each stack on the way to it."""
    net, trees, stacks = cdpc.load(path).net, [], []
    decodes_exactly = exact_decoder(net)
    for example in net.examples(net.engine, parses):
        tree, *others = decodes_exactly(example.forest, np.r_[example.tree, example.stacks])
        trees.append(tree)
        stacks.append(others)
    return np.array(trees), stacks


def decoding(models):
    """`models` has a study and a width for each column. The trees are the last study's."""
    study = models[-1][0]
    built = [parse for parse in study.built() if depth(parse) >= 10]
    parses, count = study.unseen + built, len(study.unseen)
    is_unseen, novel = np.arange(len(parses)) < count, set(map(id, study.novel))
    groups = {
        "All unseen trees": is_unseen,
        "New shape": np.array([id(p) in novel for p in parses]),
    }
    for name, inside in bands(list(map(depth, parses)), (1, 4, 5, 6, 7, 10)):
        groups[f"Depth {name}"] = inside
    groups["Depth 10 or more, built"] = ~is_unseen
    for name, inside in bands(list(map(branching, parses)), (1, 4, 5, 9)):
        groups[f"Most children {name}"] = inside & is_unseen
    found = [decoded(one.model("raam", width), parses) for one, width in models]
    rows = [
        [name, f"{inside.sum():,}", *(percent(trees[inside]) for trees, _ in found)]
        for name, inside in groups.items()
        if inside.any()
    ]
    stacks = [np.concatenate(flags[:count]) for _, flags in found]
    rows.append(["Stacks, at each step", f"{len(stacks[0]):,}", *map(percent, stacks)])
    parsers = [cdpc.load(one.model("raam", width)) for one, width in models]
    same = [percent(matches(parser, study.unseen)) for parser in parsers]
    rows.append(["Parsed as the rules do", f"{count:,}", *same])
    names = [f"{width}{'*' * (one.size == FULL)}" for one, width in models]
    return table([f"`{study.name}`, by `--width`", "Tested", *names], rows)


def figures(folder):
    @cache
    def study(name, size=FULL, seed=1):
        return Study(folder, name, size, seed)

    both = study("core"), study("english")
    yield "comparison", "\n".join(map(comparison, both))
    yield "curve", curve(study("core", *case) for case in CURVE)
    yield "depth", "\n".join(map(depths, both))
    narrow = [(study("core", WIDTH_SIZE, 1), width) for width in WIDTHS]
    tables = decoding([*narrow, (both[0], USUAL_WIDTH)]), decoding([(both[1], USUAL_WIDTH)])
    yield "decoding", "\n".join(tables)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--models", type=Path, help="keep models here, and use those it holds")
    options.add_argument("--print", action="store_true", help="leave the docs as they are")
    arguments = options.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch:
        (folder := arguments.models or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for name, text in figures(folder):
            print(text, flush=True)
            if not arguments.print:
                before, rest = PAGE.read_text(encoding="utf-8").split(start := f"<!-- {name} -->")
                after = rest[rest.index("<!-- end -->") :]
                PAGE.write_text(f"{before}{start}\n\n{text}\n{after}", encoding="utf-8")


if __name__ == "__main__":
    main()
