"""Compiling, training and parsing with generated command grammars, as they grow.

python tests/benchmarks/large_grammars.py [--rules N]

Times are CPU time. Exits with 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from itertools import islice
from pathlib import Path

from command_grammar import command_grammar

import cdpc

SECONDS = {"compile": 20, "train": 180}
MEGABYTES, GROWTH, SPEED = 1500, 12, 0.5


def run(*arguments):
    """A command's seconds and peak megabytes."""
    child = subprocess.Popen([sys.executable, "-m", "cdpc", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"cdpc {' '.join(arguments)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def words_per_second(path, sentences):
    parser, times = cdpc.load(path), []
    for _ in range(5):
        start = time.process_time()
        trees = [str(result.tree) for result in parser.pipe(sentences)]
        times.append(time.process_time() - start)
    assert not any("(X " in tree for tree in trees)
    return sum(map(len, sentences)) / min(times)


def measure(rules):
    text, supply = command_grammar(rules)
    path = Path(f"commands{rules}.cdpg")
    path.write_text(text)
    costs = {command: run(command, str(path)) for command in SECONDS}
    speed = words_per_second(path, list(islice(supply, 30_000)))
    shown = (f"{name} {seconds:.1f} s, {peak:,.0f} MB" for name, (seconds, peak) in costs.items())
    print(f"{rules:>7,} rules: {'; '.join(shown)}; {speed:,.0f} words/s", flush=True)
    return costs, speed


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--rules", type=int, default=25_000)
    rules = options.parse_args().rules
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        (_, small_speed), (tenth, _), (whole, speed) = map(measure, (250, rules // 10, rules))
    growth = max(a / b for name in SECONDS for a, b in zip(whole[name], tenth[name], strict=True))
    print(f"ten times the rules: at most {growth:.1f} times the cost (target {GROWTH})")
    print(f"{speed / small_speed:.2f} of the small grammar's speed (target {SPEED})")
    in_time = all(whole[name][0] <= most for name, most in SECONDS.items())
    in_memory = whole["train"][1] <= MEGABYTES
    return int(not (in_time and in_memory and growth <= GROWTH and speed >= SPEED * small_speed))


if __name__ == "__main__":
    sys.exit(main())
