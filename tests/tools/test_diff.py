"""`cdpc diff`, on edits to the grammar that `cdpc init` writes."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.compiler.python_parser import load_parser, python_parser
from cdpc.tools.comparing import Comparison, find_differences
from cdpc.tools.starter import create_project
from cdpc.tools.workbench import Workbench

OLD, NEW = "grammars/toy.cdpg", "new.cdpg"


def diff(*arguments, **options):
    command = ["diff", OLD, NEW, *arguments]
    return CliRunner().invoke(main, command, catch_exceptions=False, **options)


def edit(*changes):
    text = Path(OLD).read_text()
    for before, after in changes:
        assert before in text
        text = text.replace(before, after)
    Path(NEW).write_text(text)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    create_project(tmp_path / "toy")
    monkeypatch.chdir(tmp_path / "toy")


NO_AGREEMENT = ("[DT] [noun] where agree(1st, 2nd, number)", "[DT] [noun]")
NO_FUNCTION = (" as SBJ", "")
NO_DOG = ('"cat", "dog"', '"cat"')
RENAMED = ("rule bare-plural", "rule plural")
MANY_NOUNS = ", ".join(f'"cat{n}"' for n in range(3000))


def reference_tree(bench, tokens):
    return load_parser(python_parser(bench.program, bench.analysis.lexicon)).parse(tokens)


@pytest.mark.parametrize(
    ("change", "kind", "length"),
    [
        (NO_AGREEMENT, "gained", 4),
        (NO_FUNCTION, "changed", 3),
        (NO_DOG, "lost", 4),
        (('word "." =', 'guess "*ing" = NNS\nword "." ='), "gained", 3),
        (("[STOP]", "[STOP] where current [not has VP]"), "lost", 3),
    ],
)
def test_the_search_finds_a_shortest_true_difference(change, kind, length):
    edit(change)
    old, new = Workbench(OLD), Workbench(NEW)
    found = find_differences(Comparison(old, new), sentences=60)
    assert {difference.kind for difference in found} == {kind}
    assert len(found[0].tokens) == length
    for difference in found:
        assert difference.as_json()["old"] == reference_tree(old, difference.tokens)
        assert difference.as_json()["new"] == reference_tree(new, difference.tokens)


def test_one_word_among_thousands_is_found():
    edit(('"cat", "dog"', MANY_NOUNS))
    Path(OLD).write_text(Path(NEW).read_text())
    edit(('"cat1234", ', ""))
    found = find_differences(Comparison(Workbench(OLD), Workbench(NEW)), sentences=60)
    assert found and all("cat1234" in map(str.lower, d.tokens) for d in found)


def test_names_and_comments_make_no_difference():
    edit(RENAMED, ("# A small", "# A tiny"))
    result = diff("-n", "60")
    assert (result.exit_code, result.stdout) == (0, "found by search: no difference\n")
    assert sorted(path.name for path in Path().iterdir()) == ["grammars", NEW, "tests"]


def test_a_corpus_tells_the_kinds_apart():
    edit(NO_AGREEMENT, NO_FUNCTION, NO_DOG, RENAMED)
    result = diff("grammars/toy.corpus", "--format", "json")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 1
    assert [(r["kind"], " ".join(r["tokens"]), r["fork"]) for r in records] == [
        ("lost", "The dog sleeps .", {"step": 1, "old": "determiner-and-noun", "new": None}),
        ("changed", "Cats chase fish .", None),
        ("gained", "A dogs sleep .", {"step": 1, "old": None, "new": "determiner-and-noun"}),
    ]


def test_standard_input_and_a_tag_that_one_grammar_lacks():
    edit(("tag DT,", "tag NNP(singular), DT,"), ("[NNS]", "[NNS | NNP]"))
    result = diff("--input", "tagged", "-", input="Rex/NNP sleeps .\r\n\r\nCats sleep .\r\n")
    assert result.stdout.startswith("now accepted: Rex sleeps .\n")
    assert result.stdout.endswith("2 sentences: 1 now accepted\n")


def test_a_broken_grammar_or_a_missing_file_is_an_error_not_a_difference():
    edit(RENAMED)
    assert diff("absent.txt").exit_code == 2
    edit(("[STOP]", "[STOPP]"))
    assert diff().exit_code == 2
