import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def parse(tmp_path, monkeypatch):
    """Runs `cdpc parse` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        done = CliRunner().invoke(main, ["parse", *line.split()], catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done

    return run


@pytest.fixture
def start(tmp_path):
    """Starts `cdpc parse` in a process group of its own, as a shell would."""
    started = []

    def run(line):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-m", "cdpc", "parse", *line.split()]
        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        options = {"cwd": tmp_path, "env": environment, "start_new_session": True, "bufsize": 0}
        # A shell's background job ignores Ctrl-C, and its children would too.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        started.append(subprocess.Popen(command, **pipes, **options))
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()
