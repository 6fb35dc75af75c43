"""Grammar induction, measured on the files that `cdpc induce` writes.

    python tests/benchmarks/induction.py [features] [no-features] [known] [--help]

The first two induce from the bare words of GUM, MASC and EWT, and score on MCTB. `known` induces
from samples of small PCFGs, and scores on other samples of them. Each part takes one core.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parents[2]))

import cdpc
from cdpc.evaluation.brackets import Gold, read_gold, without_markup
from cdpc.evaluation.spans import evaluate_spans
from cdpc.text.formats import read_sentences
from tests.research.induction.known_grammars import GRAMMARS, sample

PARTS = ["features", "no-features", "known"]


def timed(action):
    """The result, and the seconds of CPU time that it took, with child processes."""
    before = sum(os.times()[:4])
    return action(), sum(os.times()[:4]) - before


def write_text(path, sentences):
    path.write_text("".join(" ".join(tokens) + "\n" for tokens in sentences), encoding="utf-8")
    return path


def measure(name, text, gold, options, seeds):
    scores = []
    for seed in range(seeds):
        grammar = text.with_name(f"{name}-{seed}.pcfg")
        command = [sys.executable, "-m", "cdpc", "induce", text, "--input", "tokens", "-o", grammar]
        command += [*options, "--seed", str(seed)]
        log, training = timed(lambda c=command: subprocess.check_output(c, encoding="utf-8"))
        report, parsing = timed(lambda g=grammar: evaluate_spans(cdpc.load(g), gold))
        total = report.total
        scores.append(total["f1"])
        print(
            f"  seed {seed}: F1 {total['f1']:.1f}, parsed {total['parsed']:.1f}%; "
            f"{training:.0f} s to induce, {parsing:.0f} s to load and parse",
            *log.splitlines()[-2:],
            sep="; ",
            flush=True,
        )
    print(
        f"{name}: mean {fmean(scores):.1f}, range {min(scores):.1f} to {max(scores):.1f}; "
        f"right-branching {total['right_branching']:.1f}, left {total['left_branching']:.1f}",
        flush=True,
    )


def real_text(name, data, folder, seeds):
    treebanks = data / "treebanks"
    trees = read_gold([treebanks / "gum" / "train", treebanks / "masc"], lambda fault: None)
    sentences = [gold.tree.words() for gold in without_markup(trees)]
    sentences += [
        s.tokens for s in read_sentences(data / "ud" / "en_ewt-ud-train.conllu", "conllu")
    ]
    text = write_text(folder / f"{name}.txt", sentences)
    measure(name, text, list(read_gold([treebanks / "mctb"])), [f"--{name}"], seeds)


def known_grammars(folder, seeds, options):
    for name in GRAMMARS:
        text = write_text(folder / f"{name}.txt", [tree.words() for tree in sample(name, 2000, 0)])
        gold = [Gold(name, number, tree) for number, tree in enumerate(sample(name, 500, 1), 1)]
        measure(name, text, gold, options, seeds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS), default=PARTS)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--no-simplify", action="store_true", help="known: the network alone")
    parser.add_argument("--keep", type=Path, help="a folder for the texts and grammars")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"choose from {', '.join(PARTS)}, not {min(unknown)}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for part in arguments.parts:
            if part == "known":
                known_grammars(folder, arguments.seeds, ["--no-simplify"] * arguments.no_simplify)
            else:
                real_text(part, arguments.data, folder, arguments.seeds)


if __name__ == "__main__":
    main()
