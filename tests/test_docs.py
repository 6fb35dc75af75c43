"""Runs the examples of each page, in order, in an empty folder, and checks the links.

A `console` block holds `$ command` lines, each followed by its exact output, in which `...` matches
anything. A `pycon` block is a doctest. A block opened with `file=NAME` writes that file.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SLOW_PAGES = {"english.md", "learning.md", "verification.md"}
FENCE = re.compile(r"^```(\w*)(?: +file=(\S+))? *\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
PROGRESS = re.compile(r"^\w+: \d+%, [\d:]+ left\n", re.MULTILINE)  # only on a slow machine
QUOTED = re.compile(r"'[^']*'|\"[^\"$`\\]*\"")
PRELUDE = f"""
python() {{ {shlex.quote(sys.executable)} "$@"; }}
cdpc() {{ python -m cdpc "$@"; }}
pytest() {{ python -m pytest "$@"; }}
"""


def output_of(command):
    """Standard output and error together. A plain `cdpc` command runs in this process."""
    if command.startswith("cdpc ") and not re.search(r"[|&;<>$`*?\\#]", QUOTED.sub("", command)):
        arguments = shlex.split(command)[1:]
        return CliRunner().invoke(main, arguments, catch_exceptions=False).output
    return subprocess.run(
        ["bash", "-c", PRELUDE + command],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    ).stdout


def trimmed(text):
    return "".join(f"{line.rstrip()}\n" for line in text.rstrip().split("\n"))


def run_console(block):
    assert block.startswith("$ "), f"a console block starts with a command:\n{block}"
    for command, shown in COMMAND.findall(block):
        expected, found = trimmed(shown), trimmed(PROGRESS.sub("", output_of(command)))
        if not doctest.OutputChecker().check_output(expected, found, doctest.ELLIPSIS):
            pytest.fail(f"$ {command}\nexpected:\n{expected}found:\n{found}", pytrace=False)


def run_pycon(block, names):
    test = doctest.DocTestParser().get_doctest(block, names, "pycon", None, 0)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    if runner.run(test, out=report.append, clear_globs=False).failed:
        pytest.fail("".join(report), pytrace=False)
    names.update(test.globs)


def run_page(text):
    names = {}
    for language, file, block in FENCE.findall(text):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            run_pycon(block, names)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """What GitHub makes of the headings, numbering those that repeat."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in counts.items() for n in range(count)}


def links(page):
    """The file and the anchor of each relative link."""
    return [
        ((page.parent / path).resolve() if path else page, anchor)
        for path, anchor in LINK.findall(prose(page))
    ]


def pages_with_examples():
    return [
        pytest.param(page, marks=[pytest.mark.slow] if page.name in SLOW_PAGES else [])
        for page in PAGES
        if re.search("^```(console|pycon)", page.read_text(encoding="utf-8"), re.MULTILINE)
    ]


@pytest.mark.parametrize("page", pages_with_examples(), ids=name_of)
def test_examples(page):
    run_page(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_resolve(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    assert set(PAGES) - {file for file, _ in links(index)} == {index}


def test_the_package_table_follows_the_import_contract():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    section = prose(ROOT / "docs" / "explanation" / "architecture.md").split("## Packages")[1]
    rows = [
        re.findall(r"\w+", cell) for cell in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    ]
    assert rows == [layer.split(" | ") for layer in reversed(layers)]


@pytest.mark.parametrize(
    "block",
    ["console\n$ echo a\nb", "console\n$ cdpc parse -t Hi\n... nothing ...", "pycon\n>>> 1\n2"],
)
def test_a_wrong_example_fails(block):
    with pytest.raises(pytest.fail.Exception):
        run_page(f"```{block}\n```\n")
