"""The writer's tools, in processor time.

Usage: python -m tests.benchmarks.grammar_tools GRAMMAR [FILE.conllu]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from cdpc.api.deterministic import DeterministicParser
from cdpc.language.reader import read_syntax
from cdpc.text.formats import read_sentences
from cdpc.tools.coverage import measure_coverage
from cdpc.tools.workbench import Workbench
from tests.benchmarks.command_grammar import command_grammar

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


def check_command(path):
    """Seconds and megabytes of `cdpc check` in a new process, start-up included."""
    command = [sys.executable, "-m", "cdpc", "check", path]
    _, _, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def check_after_an_edit(bench, folder):
    edited = shutil.copytree(bench.path.parent, folder / "copy") / bench.path.name
    edited.write_text(f"{edited.read_text()}# edited\n")
    best, _ = min(check_command(edited) for _ in range(5))
    print(f"cdpc check after an edit, {len(bench.rules)} rules: {best:.2f} s")


def check_a_large_grammar(rules, folder):
    path, (text, _) = folder / "large.cdpg", command_grammar(rules)
    path.write_text(text)
    checking, megabytes = check_command(path)
    reading = seconds(lambda: read_syntax(text, path.name))
    print(
        f"{rules:,} rules: reading {reading:.2f} s; cdpc check {checking:.2f} s, {megabytes:.0f} MB"
    )


def main(grammar, file=None):
    with tempfile.TemporaryDirectory() as folder:
        for rules in (2_500, 25_000):
            check_a_large_grammar(rules, Path(folder))
        bench = Workbench(grammar)
        check_after_an_edit(bench, Path(folder))
    if file:
        cover(bench, list(islice(read_sentences(file, "conllu"), SENTENCES)))


def cover(bench, sentences):
    parser = DeterministicParser(bench.grammar, "rules")
    compare(
        "coverage",
        lambda: measure_coverage(bench, sentences),
        "parsing with problems",
        lambda: [result.problems for result in parser.pipe(sentences)],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
