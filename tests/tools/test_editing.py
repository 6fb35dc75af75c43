"""Navigation and colour, without the protocol."""

import json
import shutil
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from babi.highlight import Grammars, highlight_line
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from pygments import token

from cdpc.cli import main
from cdpc.compiler.driver import analyse
from cdpc.compiler.symbols import Symbols
from cdpc.language.tokens import TOKEN
from cdpc.tools.editing.documents import Documents
from cdpc.tools.editing.lexer import TOKENS, CdpgLexer
from cdpc.tools.editing.navigation import Cursor
from tests.language.lark_parser import lark_parser

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "tests" / "compiler" / "every-construct.cdpg"
TEXT = SAMPLE.read_text()


def cursor_at_end(text, path=SAMPLE):
    *earlier, last = text.split("\n")
    return Cursor(Documents({path: text}), path, len(earlier), len(last))


PATTERNS = """
tag V
phrase NP
word "go" = V
language "en"
spacing compounds
prefer name
skip any
skip "please", "can you"
keep "hold"
list name, area  # filled later
list size { "small" => -0.5 | "big" => null with {kind: true} }
number count = -1 to 20
text item
verbatim text note
start order, top
pattern pizza { (count | "a") [size] "pizza" ~ ["s"] => {count: count or 1, size} }
pattern order {
  | pizza+ & area* where not kind ["x"] => [{...pizza, at: context.area} for pizza]
    example "a pizza"
  | "add" what:item name
  | "say" note V NP from top
}
packet top {
  rule r { [count] where current [not has size] => create NP; attach 1st; drop means count }
}
"""


@pytest.mark.parametrize(("text", "least"), [(TEXT, 60), (PATTERNS, 14)], ids=["rules", "patterns"])
def test_every_name_leads_where_the_compiler_takes_it(monkeypatch, text, least):
    def recording(self, name, *kinds):
        resolved[name.span] = resolve(self, name, *kinds)
        return resolved[name.span]

    resolved, resolve = {}, Symbols.resolve
    monkeypatch.setattr(Symbols, "resolve", recording)
    analyse(SAMPLE, text)
    assert len(resolved) > least
    for use, symbol in resolved.items():
        cursor = Cursor(Documents({SAMPLE: text}), SAMPLE, use.line - 1, use.column - 1)
        assert cursor.definitions() == ([symbol.span] if symbol.span else []), use
        assert symbol.name in cursor.description(), use


@pytest.mark.parametrize(
    "typed",
    ['"a" ', '"a" [x:', '"a"\n  | ("b" | ', '"a" size => {a: ', '"a" size => [...', '"a" & si'],
)
def test_patterns_are_offered_in_parts_and_meanings(typed):
    offered = {c.text for c in cursor_at_end(PATTERNS + "pattern p {\n  " + typed).completions()}
    assert {"pizza", "size", "count", "item", "area"} <= offered
    assert "top" not in offered


def test_an_unsaved_grammar_gets_the_findings_on_its_patterns():
    text = 'text t\npattern a { "x" t }\npattern b { "x y" => 1 }\nlist l'
    found = Documents({SAMPLE: text}).check(SAMPLE).diagnostics
    assert [(d.code, d.severity) for d in found] == [
        ("ambiguous", "note"),
        ("unused-list", "warning"),
    ]


PACKETS = {"p", "top", "nominal", "body"}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("packet p {\n  use ", PACKETS),
        ("packet p {\n  rule r { [DT] => drop }\n  ", {"rule", "use", "priority"}),
        ("packet p {\n  rule r { [DT] => switch to top,\n  b", PACKETS),
        ("packet p {\n  rule r { [DT] => create N", {"S", "NP", "VP"}),
        ("packet p {\n  rule r { [DT] ", {"where", "or"}),
        ("action a(x) { set ", {"x", "subject"}),
        ('word "cat" = ', {"DT", "NN", "VB", "STOP"}),
        ("packet ", set()),
        ("# use ", set()),
        ('word "ca', set()),
    ],
)
def test_completions(typed, offered):
    assert {found.text for found in cursor_at_end(TEXT + typed).completions()} == offered


@given(st.integers(0, len(TEXT)), st.text('"#{}[](), \nabé', max_size=4))
def test_any_unfinished_text_is_answered(cut, typed):
    cursor = cursor_at_end(TEXT[:cut] + typed)
    assert all(span.file == str(SAMPLE) for span in cursor.definitions())
    assert cursor.description() != ""
    assert all(found.text for found in cursor.completions())


def test_an_import_leads_to_its_file(tmp_path):
    [target] = cursor_at_end('import "core"', tmp_path / "new.cdpg").definitions()
    assert Path(target.file) == ROOT / "grammars" / "core.cdpg"


def test_a_file_belongs_to_the_smallest_complete_grammar(tmp_path):
    texts = {
        "grammars/base/deep/words": "tag A",
        "grammars/base/rules": 'import "deep/words"',
        "grammars/base": 'import "base/rules"\nstart p',
        "grammars/more": 'import "base"',
        "grammars/base/unused": '# import "rules"',
        "loose/a": "start p",
        "loose/b": 'import "a"',
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.cdpg").write_text(text)
    owners = [Documents({}).grammar_of(tmp_path / f"{name}.cdpg").stem for name in texts]
    assert owners == ["base", "base", "base", "more", "unused", "b", "b"]


def colours(text):
    return [(kind, piece) for kind, piece in CdpgLexer().get_tokens(text) if piece.strip()]


def test_keywords_and_only_they_are_coloured_as_keywords():
    def is_keyword(kind):
        return kind in token.Keyword or kind in token.Operator.Word

    text = TEXT + PATTERNS
    text += 'import "a" table "b"\naction word { label word as to-do; copy start from last }'
    tree = lark_parser(keep_all_tokens=True).parse(text)
    parsed = [t for t in tree.scan_values(lambda value: value is not None) if t.isalpha()]
    coloured = [(kind, w) for kind, piece in colours(text) for w in TOKEN.finditer(piece)]
    assert [word[0] for kind, word in coloured if is_keyword(kind)] == [
        t for t in parsed if t.type != "NAME"
    ]
    assert token.Error not in dict(coloured)


def test_a_textmate_engine_colours_as_pygments_does(tmp_path):
    folder = Path(CliRunner().invoke(main, ["lsp", "--textmate"]).stdout.strip())
    [entry] = json.loads((folder / "package.json").read_text())["contributes"]["grammars"]
    shutil.copy(folder / entry["path"], tmp_path / f"{entry['scopeName']}.json")
    compiler = Grammars(str(tmp_path)).compiler_for_scope(entry["scopeName"])
    text = TEXT + PATTERNS + (ROOT / "grammars" / "core.cdpg").read_text()
    text += 'word "\\"#" = É # "\n'
    found, state = [], compiler.root_state
    for line in text.splitlines(keepends=True):
        state, regions = highlight_line(compiler, state, line, first_line=False)
        found += [(TOKENS.get(r.scope[-1]), line[r.start : r.end]) for r in regions]
    assert [(kind, piece) for kind, piece in found if piece.strip()] == colours(text)


def test_the_entry_point_names_the_lexer():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    [(name, value)] = project["entry-points"]["pygments.lexers"].items()
    assert EntryPoint(name, value, "pygments.lexers").load() is CdpgLexer
