"""A treebank net's speed and tags beside spaCy's, how it scales, and its strength's worth.

python tests/benchmarks/treebank.py ../shared/data/treebanks/mctb [-m MODEL]

Times are CPU time, the best of several runs. Exits with 1 if the speed target is missed.
"""

import os

for library in ("OMP", "OPENBLAS", "MKL", "BLIS"):
    os.environ[f"{library}_NUM_THREADS"] = "1"  # read when the libraries are imported

import argparse  # noqa: E402
import sys  # noqa: E402

from deterministic import cdpc_job, seconds, spacy_job  # noqa: E402

import cdpc  # noqa: E402
from cdpc.trees.penn import read_treebank  # noqa: E402
from cdpc.trees.scoring import Totals, score  # noqa: E402

TARGET = 10
_BRACKETS = {"-LRB-": "(", "-RRB-": ")"}


def report_speed(model, sentences, repeats):
    words, peer = sum(map(len, sentences)), spacy_job(sentences)
    print(f"{len(sentences):,} sentences, {words:,} words")
    # In turns, so that a busy spell slows both alike. Each new parser has met no word yet.
    rounds = [
        (seconds(cdpc_job(cdpc.load(model), sentences)), seconds(peer)) for _ in range(repeats)
    ]
    own, theirs = map(min, zip(*rounds, strict=True))
    print(f"spaCy {words / theirs:>9,.0f} words/s")
    print(f"cdpc  {words / own:>9,.0f} words/s, {theirs / own:.1f} times spaCy (target {TARGET})")
    return theirs / own >= TARGET


def report_long_sentences(parser, sentences):
    words = [word for sentence in sentences for word in sentence]
    for length in (1_000, 10_000, 100_000):
        tokens = (words * (1 + length // len(words)))[:length]
        rate = length / seconds(cdpc_job(parser, [tokens]))
        print(f"one sentence of {length:>7,} words: {rate:,.0f} words/s")


def report_confidence(parser, trees):
    pairs = zip(parser.pipe(tree.words() for tree in trees), trees, strict=True)
    halves = Totals(), Totals()
    for rank, (result, tree) in enumerate(sorted(pairs, key=lambda pair: pair[0].strength)):
        halves[2 * rank // len(trees)].add(score(tree, result.tree))
    print(f"F1 of the stronger half {halves[1].f1:.1f}, of the weaker half {halves[0].f1:.1f}")


def report_tags(parser, trees):
    sentences = [[_BRACKETS.get(word, word) for word in tree.words()] for tree in trees]
    gold = [tag for tree in trees for tag in tree.tags()]
    own = [tag for result in parser.pipe(sentences) for tag in result.tags]
    theirs = [token.tag_ for doc in spacy_job(sentences)() for token in doc]
    for name, tags in {"cdpc": own, "spaCy": theirs}.items():
        print(f"{name} has {sum(map(str.__eq__, tags, gold)) / len(gold):.1%} of the tags right")


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank")
    options.add_argument("-m", "--model", default="treebank")
    options.add_argument("--repeats", type=int, default=3)
    given = options.parse_args()
    trees = list(read_treebank(given.treebank))
    parser, sentences = cdpc.load(given.model), [tree.words() for tree in trees]
    report_confidence(parser, trees)
    report_tags(parser, trees)
    is_quick = report_speed(given.model, sentences, given.repeats)
    report_long_sentences(parser, sentences)
    return 0 if is_quick else 1


if __name__ == "__main__":
    sys.exit(main())
