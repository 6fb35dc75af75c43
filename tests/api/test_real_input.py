"""The main job on real text, on very long sentences, and on a live pipe."""

import json
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import escape

LEAF = re.compile(r"\((?!-NONE- )[^\s()]+ ([^\s()]+)\)")
LONG = {
    "nested": lambda n: ["John", "saw", *["the", "end", "of"] * (n // 3), "it", "."],
    "flat": lambda n: ["The", *["big"] * n, "dog", "left", "."],
    "ill-formed": lambda n: ["should", "the", "of", "John"] * (n // 4),
}


@pytest.mark.parametrize("input_format", ["text", "lines"])
def test_all_of_ewt_dev_gets_trees_with_no_word_lost(data, input_format):
    source = (data / "ud" / "en_ewt-ud-dev.conllu").read_text(encoding="utf-8")
    lines = re.findall(r"^# text = (.*)", source, re.MULTILINE)
    arguments = ["parse", "-g", "core", "--input", input_format, "--format", "json"]
    run = CliRunner().invoke(main, arguments, input="\n".join(lines), catch_exceptions=False)
    results = [json.loads(line) for line in run.stdout.split("\n")[:-1]]
    assert run.exit_code == 0
    assert len(results) == len(lines) if input_format == "lines" else len(results) > 1000
    for result in results:
        assert LEAF.findall(result["tree"]) == list(map(escape, result["tokens"]))
    tokens = [token for result in results for token in result["tokens"]]
    assert "".join(tokens) == "".join("".join(lines).split())


@pytest.mark.parametrize("shape", LONG)
def test_ten_thousand_words_parse_and_print_in_linear_steps(shape):
    parser, tokens = cdpc.load("core"), LONG[shape](10_000)
    result = parser.parse(tokens).as_json()
    assert LEAF.findall(result["tree"]) == tokens
    assert result["grammatical"] == (shape != "ill-formed")
    run = parser.engine.run([Sentence(LONG[shape](1000)), Sentence(tokens)], "net")
    assert len(run.steps(1)) < 10.1 * len(run.steps(0))


def test_each_answer_comes_while_the_pipe_is_still_open():
    command = [sys.executable, "-m", "cdpc", "parse", "-g", "core", "--format", "penn"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes) as process:
        for name in ("John", "Mary"):
            print(f"{name} left.", file=process.stdin, flush=True)
            assert select.select([process.stdout], [], [], 60)[0]
            assert f"(NNP {name})" in process.stdout.readline()
