from pathlib import Path

import pytest

from cdpc.errors import CdpcError
from cdpc.language.diagnostics import GrammarError, Span, near_names
from cdpc.language.locations import find_grammar
from cdpc.language.reader import read_syntax
from cdpc.language.sources import read_sources


def errors(text):
    with pytest.raises(GrammarError) as caught:
        read_syntax(text, "g.cdpg")
    return caught.value.diagnostics


def test_a_keyword_is_a_name_where_it_cannot_be_a_keyword():
    (packet,) = read_syntax("packet word { rule start { [tag] => label clause } }", "g")
    assert [packet.parts[0].text, packet.parts[1].parts[0].text] == ["word", "start"]


def test_a_keyword_must_be_a_whole_word():
    assert errors('words "a" = N')[0].remedy.startswith("did you mean word?")


def test_strings_escape_quotes_and_backslashes():
    (words,) = read_syntax(r'word "\"", "\\", "#" = N # comment', "g")
    assert [word.text for word in words.parts[0].parts] == ['"', "\\", "#"]


@pytest.mark.parametrize(
    "rule, typo, keyword",
    [
        ("[N] => atach 1st", "atach", "attach"),
        ("[N] => Create S", "Create", "create"),
        ("[nevr N] => drop", "nevr", "never"),
        ("[N] where agre(1st, 2nd, number) => drop", "agre", "agree"),
    ],
)
def test_the_caret_is_under_a_misspelt_keyword(rule, typo, keyword):
    text = f"packet p {{ rule r {{ {rule} }} }}"
    (error,) = errors(text)
    assert error.span == Span("g.cdpg", 1, text.index(typo) + 1, len(typo))
    assert error.remedy == f"did you mean {keyword}?"


def test_a_long_line_is_cut_around_the_caret():
    line, carets = errors(f"tag {'N, ' * 500}?")[0].span.excerpt().split("\n")
    assert len(line) < 130
    assert line[carets.index("^")] == "?"


def test_a_file_imported_twice_is_read_once_and_first(tmp_path):
    files = {"a": 'tag A import "b" import "c"', "b": 'import "c.cdpg" tag B', "c": "tag C"}
    for name, text in files.items():
        (tmp_path / f"{name}.cdpg").write_text(text)
    tags = read_sources(tmp_path / "a.cdpg").of_kind("tags")
    assert [node.text for node in tags] == ["tag C", "tag B", "tag A"]


def test_a_local_grammar_hides_a_bundled_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_grammar("core").is_absolute()
    with pytest.raises(CdpcError, match="did you mean core"):
        find_grammar("coer")
    Path("grammars").mkdir()
    Path("grammars/core.cdpg").touch()
    assert find_grammar("core") == Path("grammars/core.cdpg")


@pytest.mark.parametrize(
    ("name", "near"),
    [
        ("np", ["NP"]),
        ("XP", []),
        ("NM", ["NP"]),
        ("nuon", ["noun"]),
        ("nouns", ["noun"]),
        ("verb", []),
        ("sing", []),
        ("singlura", ["singular"]),
        ("subject", []),
        ("n" * 100_000, []),
    ],
    ids=lambda value: str(value)[:10],
)
def test_only_a_near_name_is_suggested(name, near):
    assert near_names(name, ["NP", "noun", "singular", "sentence", "SBJ"]) == near
