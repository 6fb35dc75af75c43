"""`cdpc parse --jobs`."""

import gzip
import os
import select
import signal
import sys
import time
from itertools import count, islice
from pathlib import Path

import pytest

from cdpc.errors import CdpcError
from cdpc.scale import streaming, workers

TEXT = "".join(f"John left. The dog bark {n}.\n\nJohn should have left.\n" for n in range(40))
PENN = "-g core --format penn"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses process groups")


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(streaming, "_SMALLEST", 20)
    monkeypatch.setattr(streaming, "_LARGEST", 200)


@pytest.mark.parametrize(
    "options",
    [
        "-g core --format json",
        "-g core --format tree --input lines",
        "-g core --format penn --decider rules --input lines",
        "-g core --format latex --decider rules",
        "-g core --format svg",
        "-g g.pcfg --format json --best 2 --surprisal",
        "-g g.pcfg --format penn --best 2",
    ],
)
def test_output_and_warnings_are_those_of_one_process(parse, options):
    Path("g.pcfg").write_text("S -> 'John' V '.' [1]\nV -> 'left' [1]\n")
    Path("a.txt").write_text(TEXT)
    Path("b.gz").write_bytes(gzip.compress(TEXT[:99].encode()))
    one, two = (parse(f"{options} --jobs {jobs} a.txt b.gz") for jobs in (1, 2))
    assert len(one.stdout) > 500
    assert (two.stdout, two.stderr) == (one.stdout, one.stderr)


def test_spawned_workers_give_the_same(parse, monkeypatch):
    monkeypatch.setattr(workers, "START_METHOD", "spawn")
    Path("a.txt").write_text("John left.")
    assert parse(f"{PENN} -j 2 a.txt").stdout == parse(f"{PENN} a.txt").stdout


@pytest.mark.parametrize("second", ["bad.mrg", "missing.mrg"])
def test_a_fault_comes_after_all_that_precedes_it(parse, second):
    good = "(S (NNP John) (VBD left) (. .))\n" * 30
    Path("good.mrg").write_text(good)
    Path("bad.mrg").write_text(f"{good}stray\n{good}")
    one, two = (parse(f"{PENN} --input trees -j {j} good.mrg {second}", 2) for j in (1, 2))
    assert second in two.stderr
    assert (two.stdout, two.stderr) == (one.stdout, one.stderr)


def test_little_is_read_ahead_of_a_slow_reader():
    source = count()
    with workers.ordered_map(abs, source, jobs=2, ahead=4) as answers:
        assert list(islice(answers, 10)) == list(range(10))
        time.sleep(0.1)
        assert next(source) <= 14


def ask(process, text=b"John left.\n"):
    process.stdin.write(text)
    assert select.select([process.stdout], [], [], 60)[0], "no answer"
    return process.stdout.readline()


def ending(process):
    """Standard error ends only when every worker has gone too."""
    return process.wait(30), process.stderr.read()


@on_linux
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_live_pipe_is_answered_and_ctrl_c_is_quiet(start, jobs):
    process = start(f"{PENN} -j {jobs}")
    assert b"(VBD left)" in ask(process)
    assert b"(NN dog)" in ask(process, b"The dog left. John ")
    os.killpg(process.pid, signal.SIGINT)
    assert ending(process) == (130, b"")


@on_linux
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_is_quiet(start, jobs):
    process = start(f"{PENN} -j {jobs}")
    ask(process)
    process.stdout.close()
    process.stdin.write(b"John left.\n")
    assert ending(process) == (0, b"")


@on_linux
def test_workers_do_not_outlive_a_killed_parent(start):
    process = start(f"{PENN} -j 2")
    ask(process)
    process.kill()
    assert ending(process) == (-signal.SIGKILL, b"")


def test_a_dead_worker_is_an_error_and_not_a_hang():
    with (
        pytest.raises(CdpcError, match="worker process died"),
        workers.ordered_map(os._exit, [1], jobs=2, ahead=4) as answers,
    ):
        next(answers)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-j -1", "--jobs"),
        ("-o out", "give files"),
        ("--scheduler x a", "needs -o"),
        ("--scheduler x -o out -j 2 a", "not both"),
        ("-g g.cfg --all -j 2", "never end"),
    ],
)
def test_bad_usage(parse, options, cause):
    assert cause in parse(options, 2).stderr
