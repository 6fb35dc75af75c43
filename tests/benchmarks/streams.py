"""Time and memory of `cdpc parse` on a pipe of ten million words. It reads Linux's /proc.

python tests/benchmarks/streams.py ../shared/data/ud/en_ewt-ud-train.conllu [--words N]

Exits with 1 if ten times the words take over 11 times the time, or if memory grows by over a tenth.
"""

import argparse
import os
import subprocess
import sys
from itertools import count, cycle
from pathlib import Path

from cdpc.text.formats import read_sentences

PARSERS = {"english": ["-g", "english", "--no-fallback"], "treebank": ["-m", "treebank"]}
MOST_TIME, MOST_MEMORY = 11, 1.1
LETTERS = str.maketrans("0123456789", "aeioustnrg")


def new_words():
    """Sentences of ten words that no earlier sentence had."""
    for first in count(10**7, 10):
        yield [str(number).translate(LETTERS) for number in range(first, first + 10)]


def seconds_and_megabytes(pid):
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    status = Path(f"/proc/{pid}/status").read_text().splitlines()
    peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), peak / 1024


def measure(parser, sentences, words):
    """After a tenth of the words, and after all."""
    command = [sys.executable, "-m", "cdpc", "parse", *parser, "--input=tokens", "--format=penn"]
    subprocess.run([*command, "-t", "a " * 200], check=True, stdout=subprocess.DEVNULL)  # compiles
    written, figures = 0, []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        for mark in (words // 10, words):
            while written < mark:
                tokens = next(sentences)
                process.stdin.write(f"{' '.join(tokens)}\n".encode())
                written += len(tokens)
            figures.append(seconds_and_megabytes(process.pid))
    return figures


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("conllu", type=Path)
    options.add_argument("--words", type=int, default=10_000_000)
    given = options.parse_args()
    real, met = [sentence.tokens for sentence in read_sentences(given.conllu, "conllu")], True
    for name, parser in PARSERS.items():
        for kind, sentences in (("real text", cycle(real)), ("new words", new_words())):
            (early, small), (late, large) = measure(parser, sentences, given.words)
            print(f"{name:8} {kind}: {early:.1f} s and {small:.0f} MB after a tenth,", end=" ")
            print(f"{late:.1f} s and {large:.0f} MB at the end", flush=True)
            met &= late <= MOST_TIME * early and large <= MOST_MEMORY * small
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
