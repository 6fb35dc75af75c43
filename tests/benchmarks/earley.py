"""The Earley parser against NLTK's, on the same grammars and sentences, in one run.

    python tests/benchmarks/earley.py [--help]

Times are of one core, without loading. Both parsers must give the same answers. NLTK needs
minutes for a long sentence, so the Viterbi samples are small.
"""

import argparse
import math
import random
import sys
import time
from pathlib import Path

import nltk

from cdpc.api.earley import EarleyParser
from cdpc.earley.estimation import learn_pcfg
from cdpc.earley.grammar import Word
from cdpc.trees.penn import read_treebank

ATIS_TARGET = 100
VITERBI_TARGET = 2000


def timed(parse, sentences, at_least=0.0):
    """The answers, and words a second over as many rounds as fill `at_least` seconds."""
    start, rounds = time.process_time(), 0
    while not rounds or time.process_time() - start < at_least:
        answers = [parse(sentence) for sentence in sentences]
        rounds += 1
    return answers, rounds * sum(map(len, sentences)) / (time.process_time() - start)


def compare(name, ours, theirs, sentences, target):
    timed(ours, sentences)  # loads the compiled code
    our_answers, our_speed = timed(ours, sentences, at_least=2.0)
    their_answers, their_speed = timed(theirs, sentences)
    for sentence, a, b in zip(sentences, our_answers, their_answers, strict=True):
        if a != b and (None in (a, b) or not math.isclose(a, b)):
            sys.exit(f"{name}: cdpc gives {a} and NLTK {b} for {' '.join(sentence)}")
    ratio = our_speed / their_speed
    print(
        f"{name}: {len(sentences)} sentences, {sum(map(len, sentences))} words; words/s: "
        f"cdpc {our_speed:,.0f}, NLTK {their_speed:,.2f}; ratio {ratio:,.0f} (target {target:,})",
        flush=True,
    )
    return ratio >= target


def atis(data):
    """cdpc finds the best tree and counts the parses; NLTK only fills its chart."""
    path = data / "cfg" / "atis.cfg"
    parser = EarleyParser.from_file(path)
    peer = nltk.parse.LeftCornerChartParser(nltk.CFG.fromstring(path.read_text("latin-1")))
    lines = (data / "cfg" / "atis_sentences.txt").read_text("latin-1").splitlines()
    known = {s.text for rule in parser.grammar.rules for s in rule.rhs if isinstance(s, Word)}
    sentences = [line.split()[2:] for line in lines if line[:1].isdigit()]

    def ours(sentence):
        result = parser.parse(sentence)
        return result.tree is not None and result.parses > 0

    def theirs(sentence):
        whole = {"start": 0, "end": len(sentence), "lhs": peer.grammar().start()}
        return any(edge.is_complete() for edge in peer.chart_parse(sentence).select(**whole))

    covered = [sentence for sentence in sentences if known.issuperset(sentence)]
    return compare("ATIS, left-corner", ours, theirs, covered, ATIS_TARGET)


def viterbi(name, grammar, sentences):
    def symbol(s):
        return s.text if isinstance(s, Word) else nltk.Nonterminal(s)

    productions = [
        nltk.ProbabilisticProduction(symbol(rule.lhs), [*map(symbol, rule.rhs)], prob=rule.weight)
        for rule in grammar.rules
    ]
    peer = nltk.ViterbiParser(nltk.PCFG(symbol(grammar.start), productions), max_time=None)
    parser = EarleyParser(grammar)

    def ours(sentence):
        return parser.parse(sentence).log2_probability  # builds the tree too

    def theirs(sentence):
        return next((tree.logprob() for tree in peer.parse(sentence)), None)

    name = f"{name} ({len(grammar.rules):,} rules), Viterbi"
    return compare(name, ours, theirs, sentences, VITERBI_TARGET)


def wallstreet(data, max_length):
    grammar = EarleyParser.from_file(data / "cfg" / "wallstreet.gr").grammar
    sentences = map(str.split, (data / "cfg" / "wallstreet.sen").read_text().splitlines())
    return viterbi("wallstreet.gr", grammar, [s for s in sentences if 0 < len(s) <= max_length])


def gum(data, count, max_length):
    """No word classes, which NLTK lacks; so the sentences are drawn from the training trees."""
    trees = list(read_treebank(data / "treebanks" / "gum" / "train"))
    sentences = [words for tree in trees if len(words := tree.words()) <= max_length]
    return viterbi("GUM", learn_pcfg(trees, rare=0), random.Random(0).sample(sentences, count))


def main():
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("--data", type=Path, default=Path(__file__).parents[3] / "shared" / "data")
    options.add_argument("--sentences", type=int, default=4, help="how many from GUM")
    options.add_argument("--gum-length", type=int, default=12, help="their greatest length")
    options.add_argument("--max-length", type=int, default=25, help="for wallstreet.gr")
    arguments = options.parse_args()
    met = [
        atis(arguments.data),
        wallstreet(arguments.data, arguments.max_length),
        gum(arguments.data, arguments.sentences, arguments.gum_length),
    ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
