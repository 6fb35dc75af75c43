"""`cdpc parse -o`, here and on a Dask cluster."""

import os
import signal
import time
from pathlib import Path

import pytest

from cdpc.scale.cluster import cluster_map
from cdpc.scale.workers import surviving_map

PENN = "-g core --format penn"
GRAMMAR = "S -> 'John' V '.'\nV -> 'left'\n"


def write(name, text="John left.\n"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def verbs(done):
    return done.stdout.split()[::2]


@pytest.mark.parametrize("jobs", [1, 2])
def test_inputs_of_one_name_get_their_own_shards(parse, jobs):
    inputs = {"x/a.txt": "John left.", "y/a.txt": "The dog left.", "z/a.txt": "Mary left."}
    for name, text in inputs.items():
        write(name, text)
    parse(f"{PENN} -o out y/a.txt")
    done = parse(f"{PENN} -j {jobs} -o out x/a.txt y/a.txt z/a.txt ./x/a.txt")
    assert verbs(done) == ["wrote", "kept", "wrote"]
    assert len(list(Path("out").glob("*.mrg"))) == 3
    for name, shard in zip(inputs, done.stdout.split()[1::2], strict=True):
        assert Path(shard).read_text() == parse(f"{PENN} {name}").stdout
    assert "other inputs: 2" in parse(f"{PENN} -o out y/a.txt").stderr


def test_a_rerun_keeps_only_what_is_still_right(parse):
    write("a"), write("b"), write("g.cfg", GRAMMAR)
    run = "-g g.cfg --format penn -o out a b"
    assert verbs(parse(run)) == ["wrote", "wrote"]
    assert verbs(parse(run)) == ["kept", "kept"]
    times = os.stat("a")
    write("a", "John went.\n")
    os.utime("a", ns=(times.st_atime_ns, times.st_mtime_ns))
    done = parse(run)
    assert verbs(done) == ["wrote", "kept"]
    assert done.stderr.startswith("a: sentence 1: no parse")
    write("out/b.mrg", "edited")
    assert verbs(parse(run, 2)) == ["kept", "failed"]
    assert Path("out/b.mrg").read_text() == "edited"
    assert verbs(parse(f"{run} --force")) == ["kept", "wrote"]
    Path("out/a.mrg").unlink()
    assert verbs(parse(run)) == ["wrote", "kept"]
    write("g.cfg", GRAMMAR + "V -> 'went'\n")
    for options in "", "--input lines", "--best 2", "--max-length 2":
        assert verbs(parse(f"{run} {options}")) == ["wrote", "wrote"]


def test_another_decider_is_another_run_and_another_process_is_not(parse, start):
    write("a")
    assert start(f"{PENN} -o out a").communicate(timeout=60) == (b"wrote out/a.mrg\n", b"")
    assert start(f"{PENN} -o out a").communicate(timeout=60) == (b"kept out/a.mrg\n", b"")
    parse(f"{PENN} -o out a")
    assert verbs(parse(f"{PENN} --decider skip -o out a")) == ["wrote"]


def test_no_input_or_other_file_is_overwritten(parse):
    write("c/a"), write("c/a.mrg", "Mary left.\n"), write("c/c-a.mrg", "mine")
    done = parse(f"{PENN} --input text -o c c/a c/a.mrg")
    assert [Path(f"c/{name}.mrg").read_text() for name in ("a", "c-a")] == ["Mary left.\n", "mine"]
    os.symlink(done.stdout.split()[1], "link")
    for shard in done.stdout.split()[1], "link":
        assert "is a shard" in parse(f"{PENN} -o c c/a {shard}", 2).stderr


def test_a_bad_input_leaves_the_last_shard_and_spoils_no_other(parse):
    write("a"), write("b")
    parse(f"{PENN} -o out a")
    Path("a").write_bytes(b"John left.\n\xff")
    done = parse(f"{PENN} -o out a b", 2)
    assert "a:2: this is not UTF-8" in done.stderr
    assert verbs(done) == ["failed", "wrote"]
    assert Path("out/a.mrg").read_text() == Path("out/b.mrg").read_text()
    write("a")
    assert verbs(parse(f"{PENN} -o out a b")) == ["kept", "kept"]


def test_a_run_stopped_just_before_replacing_a_shard_needs_no_force(parse, monkeypatch):
    def stop_at_the_shard(draft, target):
        if target.suffix == ".mrg":
            raise KeyboardInterrupt
        replace(draft, target)

    write("a")
    parse(f"{PENN} -o out a")
    write("a", "Mary left.\n")
    with monkeypatch.context() as patch:
        replace = os.replace
        patch.setattr(os, "replace", stop_at_the_shard)
        parse(f"{PENN} -o out a", 130)
    assert verbs(parse(f"{PENN} -o out a")) == ["wrote"]


def test_steps_have_shards_too(parse):
    write("a")
    parse("-g core --format steps -o out a")
    assert Path("out/a.steps").read_text() == parse("-g core --format steps a").stdout


def test_an_input_that_kills_its_process_fails_alone():
    def work(task):
        return os._exit(1) if task in (1, 4) else task

    assert list(surviving_map(work, range(6), 2, str)) == [0, "1", 2, 3, "4", 5]


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    import dask
    import distributed

    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    with (
        dask.config.set({"temporary-directory": str(tmp_path / "dask")}),
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
    ):
        yield cluster


def test_a_worker_killed_midway_loses_and_doubles_nothing(parse, start, cluster):
    names = [f"part{number}" for number in range(4)]
    for name, lines in zip(names, [400, 400, 400, 50_000], strict=True):
        write(name, "".join(f"John left {name} {n % 400} .\n" for n in range(lines)))
    run = f"{PENN} --input tokens --scheduler {cluster.scheduler_address} -o out {' '.join(names)}"
    (nanny,) = cluster.workers.values()
    victim, process = nanny.pid, start(run)
    record = Path("out/.cdpc/part3.mrg")  # its first draft is that of `input`, before any work
    wait_for(lambda: (record / "input").exists() and list(record.glob("*.draft")))
    os.kill(victim, signal.SIGKILL)
    assert len(list(Path("out").glob("*.mrg"))) < len(names)
    assert process.communicate(timeout=180)[1] == b""
    assert process.returncode == 0
    assert nanny.pid != victim
    shards = "".join(path.read_text() for path in sorted(Path("out").glob("*.mrg")))
    assert shards == parse(f"{PENN} --input tokens {' '.join(names)}").stdout
    assert not list(Path("out").rglob("*.draft"))
    Path("out/part2.mrg").unlink()
    assert start(run).communicate(timeout=180)[0].split()[::2] == b"kept kept wrote kept".split()


def test_an_input_that_kills_its_dask_worker_fails_alone(cluster):
    """The first task is still running beside the second at each death, so Dask blames it too."""
    tasks = ["__import__('time').sleep(1)", "__import__('os')._exit(1)", "2"]
    answers = cluster_map(eval, tasks, cluster.scheduler_address, print, lambda _: "died")
    assert list(answers) == [None, "died", 2]
