"""`cdpc parse --jobs 2` beside one job: the same output, and how much sooner.

python tests/benchmarks/jobs.py [-g GRAMMAR] [--words N] [--input FORMAT] [--format FORMAT] CONLLU

The text is the treebank's sentences, repeated. Times are wall-clock times of the whole command,
start-up included, and the best of several runs, so the machine must be otherwise idle.
Exits with 1 if the outputs differ or the target is missed.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from cdpc.text.conllu import read_conllu

TARGET = 1.7
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


def write_text(path, conllu, words):
    sentences = cycle([[word.form for word in sentence] for sentence in read_conllu(conllu)])
    with open(path, "w", encoding="utf-8") as file:
        while words > 0:
            words -= len(tokens := next(sentences))
            print(*tokens, file=file)


def run(arguments, jobs, output):
    """Wall-clock seconds, CPU seconds of all processes, and the output's digest."""
    command = [sys.executable, "-m", "cdpc", "parse", "--jobs", str(jobs), *arguments]
    started, before = time.perf_counter(), os.times()
    with open(output, "wb") as file:
        subprocess.run(command, stdout=file, env=os.environ | ONE_THREAD, check=True)
    wall, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])
    with open(output, "rb") as file:
        return wall, cpu, hashlib.file_digest(file, "sha256").digest()


def main():
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("conllu")
    options.add_argument("-g", "--grammar", default="english", help="a grammar, or treebank")
    options.add_argument("--words", type=int, default=2_000_000)
    options.add_argument("--input", default="text", choices=["text", "lines", "tokens"])
    options.add_argument("--format", default="json", choices=["json", "penn"])
    options.add_argument("--repeats", type=int, default=2)
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        text, output = Path(folder, "text"), Path(folder, "output")
        arguments = ["-g", given.grammar, "--input", given.input, "--format", given.format, text]
        write_text(text, given.conllu, 2000)
        run(arguments, 1, output)  # compiles any kernel that was edited
        write_text(text, given.conllu, given.words)
        rounds = [[run(arguments, jobs, output) for jobs in (1, 2)] for _ in range(given.repeats)]
    one, two = map(min, zip(*rounds, strict=True))
    for jobs, (wall, cpu, _) in enumerate([one, two], 1):
        print(f"--jobs {jobs}: {wall:.1f} s, {given.words / wall:,.0f} words/s, CPU {cpu:.1f} s")
    is_same = len({digest for runs in rounds for *_, digest in runs}) == 1
    ratio = one[0] / two[0]
    print(f"output {'identical' if is_same else 'DIFFERS'}; {ratio:.2f} times (target {TARGET})")
    return 0 if is_same and ratio >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
