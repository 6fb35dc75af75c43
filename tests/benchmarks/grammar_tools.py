"""The writer's tools against the work that they cannot avoid, in processor time.

Usage: python tests/benchmarks/grammar_tools.py GRAMMAR FILE.conllu
"""

import sys
import time
from itertools import islice

from cdpc.api.deterministic import DeterministicParser
from cdpc.compiler.driver import analyse
from cdpc.text.formats import read_sentences
from cdpc.tools.checking import findings
from cdpc.tools.coverage import measure_coverage
from cdpc.tools.workbench import Workbench

SENTENCES = 10_000


def seconds(work):
    """The better of two runs, so that loading the kernel does not count."""
    times = []
    for _ in range(2):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def compare(name, work, peer_name, peer):
    own, other = seconds(work), seconds(peer)
    print(f"{name}: {own:.2f} s, {own / other:.1f} times {peer_name} ({other:.2f} s)")


def main(grammar, file):
    bench = Workbench(grammar)
    sentences = list(islice(read_sentences(file, "conllu"), SENTENCES))
    parser = DeterministicParser(bench.grammar, "rules")
    print(f"{len(bench.rules)} rules, {len(sentences)} sentences")
    compare(
        "check, after analysis",
        lambda: findings(bench.analysis, bench.path),
        "analysis",
        lambda: analyse(bench.path),
    )
    compare(
        "coverage",
        lambda: measure_coverage(bench, sentences),
        "parsing with problems",
        lambda: [result.problems for result in parser.pipe(sentences)],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
