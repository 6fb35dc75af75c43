"""The first job after an install beside the second, each in a new process.

python tests/benchmarks/first_job.py ../shared/data/ud/en_ewt-ud-dev.conllu

It installs this checkout into a temporary folder. Times are CPU time, and each first job has an
empty cache folder. Exits with 1 if the target is missed.
"""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from whole_path import CDPC, command_seconds

ROOT = Path(__file__).resolve().parents[2]
TARGET = 1.5


def jobs(conllu):
    return {
        "parse one sentence, english": ["parse", "-g", "english", "-t", "The boy has left."],
        "parse a file, english": ["parse", "-g", "english", "--format", "penn", conllu],
        "parse a file, treebank": ["parse", "-m", "treebank", "--format", "json", conllu],
        "parse one sentence, Earley": ["parse", "-g", "tiny.pcfg", "-t", "a a a"],
        "coverage": ["coverage", "-g", "english", conllu],
        "train": ["train", "--force", "core"],
    }


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("conllu", type=Path)
    conllu, ratios = options.parse_args().conllu.resolve(), []
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", "site"]
        print(f"{'build and install':28} {command_seconds([*install, ROOT]):6.1f} s")
        Path("tiny.pcfg").write_text("S -> 'a' [0.5] | S S [0.5]\n")
        for name, job in jobs(conllu).items():
            variables = {"PYTHONPATH": f"{folder}/site", "XDG_CACHE_HOME": f"{folder}/{name}"}
            first, second = (command_seconds([*CDPC, *job], **variables) for _ in range(2))
            ratios.append(first / second)
            print(
                f"{name:28} {first:6.2f} s, then {second:.2f} s: {ratios[-1]:.2f} (target {TARGET})"
            )
        os.chdir(ROOT)
    return 0 if max(ratios) <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
