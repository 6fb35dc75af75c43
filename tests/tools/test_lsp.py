"""`cdpc lsp` in its own process, driven over standard input and output by pygls's client."""

import asyncio
import os
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from click.testing import CliRunner
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from cdpc.cli import main

ROOT = Path(__file__).parents[2]
PATIENCE = 120

MAIN = 'import "toy/words"\nimport "toy/rules"\nclause S\nstart top\n'
WORDS = """tag N, V
# Which end is up.
feature top  # a namesake of the packet
word "😀", "dogs" = N(top)
word "bark" = V
"""
RULES = """packet top {
  rule sentence {
    ["😀" | N, top] [V]
    => create S; attach 1st; attach 1st; deactivate top; finish
  }
}
"""


def position(text, marker, offset=0):
    """Of the marker's first character, in UTF-16 code units."""
    *earlier, line = text[: text.index(marker) + offset].split("\n")
    return types.Position(len(earlier), len(line.encode("utf-16-le")) // 2)


class Editor:
    def __init__(self, folder):
        self.folder, self.texts, self.messages = folder, {}, []
        self.loop, self.published = asyncio.new_event_loop(), defaultdict(asyncio.Queue)
        self.run(self._start())

    async def _start(self):
        self.client = client = LanguageClient("editor", "1")

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def collect(params):
            self.published[params.uri].put_nowait(list(params.diagnostics))

        @client.feature(types.WINDOW_SHOW_MESSAGE)
        def note(params):
            self.messages.append(params.message)

        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        await client.start_io(sys.executable, "-m", "cdpc", "lsp", env=environment, cwd=self.folder)
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        client.initialized(types.InitializedParams())

    async def stop(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def run(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, PATIENCE))

    def send(self, method, params):
        async def call():
            sent = getattr(self.client, method)(params)
            return sent and await sent

        return self.run(call())

    def uri(self, name):
        return name if ":" in name else (self.folder / "grammars" / f"{name}.cdpg").as_uri()

    def type(self, name, text):
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(version=2, uri=self.uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            params = types.DidChangeTextDocumentParams(document, [change])
            self.send("text_document_did_change", params)
        else:
            item = types.TextDocumentItem(self.uri(name), "cdpg", 1, text)
            self.send("text_document_did_open", types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def close(self, name):
        self.send("text_document_did_close", types.DidCloseTextDocumentParams(self.document(name)))
        del self.texts[name]

    def diagnostics(self, name):
        """The next that the server publishes for a file."""
        return self.run(self.published[self.uri(name)].get())

    def ask(self, request, name, marker, offset=0):
        place = position(self.texts[name], marker, offset)
        params = getattr(types, f"{request.title()}Params")(self.document(name), place)
        return self.send(f"text_document_{request}_async", params)

    def edits(self, name):
        options = types.FormattingOptions(tab_size=8, insert_spaces=False)
        params = types.DocumentFormattingParams(self.document(name), options)
        return list(self.send("text_document_formatting_async", params))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("editor"))
    yield editor
    editor.run(editor.stop())
    editor.loop.close()
    assert editor.messages == []


@pytest.fixture
def editor(running, tmp_path):
    """With a new project, whose grammar is in three files."""
    running.folder = tmp_path / "my projé"
    parts = running.folder / "grammars" / "toy"
    parts.mkdir(parents=True)
    for name, text in {"../toy": MAIN, "words": WORDS, "rules": RULES}.items():
        (parts / f"{name}.cdpg").write_text(text, encoding="utf-8")
    yield running
    for name in list(running.texts):
        running.close(name)


def test_a_part_is_checked_within_its_grammar_as_it_is_typed(editor):
    editor.type("toy/rules", RULES)
    assert editor.diagnostics("toy/rules") == []
    typo = RULES.replace("N, top", "N, tpo")
    editor.type("toy/rules", typo)
    [found] = editor.diagnostics("toy/rules")
    assert (found.code, found.severity) == ("undeclared", types.DiagnosticSeverity.Error)
    assert found.range == types.Range(position(typo, "tpo"), position(typo, "tpo", 3))
    assert "did you mean top?" in found.message


def test_unsaved_text_counts_in_other_files_until_it_is_closed(editor):
    editor.type("toy/words", WORDS.replace("V", "VB"))
    assert [d.message.split("\n")[0] for d in editor.diagnostics("toy/rules")] == [
        "undeclared feature V"
    ]
    editor.close("toy/words")
    assert editor.diagnostics("toy/rules") == []


def test_syntax_errors_come_before_any_later_answer_and_stale_analyses_never(editor):
    editor.type("toy/rules", RULES.replace("=>", "->"))
    editor.edits("toy/rules")
    assert [d.code for d in editor.published[editor.uri("toy/rules")].get_nowait()] == ["syntax"]
    for name in ("A", "B", "Last"):
        editor.type("toy/rules", RULES.replace("create S", f"create {name}"))
    while not (found := editor.diagnostics("toy/rules")) or found[0].code == "syntax":
        pass
    assert found[0].message.startswith("undeclared label Last")


def test_an_unreadable_import_is_named(editor):
    editor.type("toy", MAIN)
    assert editor.diagnostics("toy") == []
    (editor.folder / "grammars/toy/words.cdpg").write_text(WORDS, encoding="utf-16")
    assert "words.cdpg:1: this is not UTF-8" in editor.diagnostics("toy")[0].message


def test_imports_and_tables_that_change_on_disk_are_noticed(editor):
    def codes():
        return [found.code for found in editor.diagnostics("toy")]

    table, text = editor.folder / "grammars/new/more.tsv", f'{MAIN}table "new/more.tsv"\n'
    editor.type("toy", text + 'extend packet top { rule r priority 5 { ["ox"] => create S } }')
    assert codes() == ["missing-file"]
    table.parent.mkdir()
    table.write_text("cow 1 N")
    assert codes() == ["undeclared"]
    table.write_text("ox 11 N")
    assert codes() == []
    (editor.folder / "grammars/toy/words.cdpg").unlink()
    assert codes() == ["missing-file"]


def test_warnings_in_a_file_opened_through_a_link(editor, tmp_path):
    (tmp_path / "link").symlink_to(editor.folder)
    editor.folder = tmp_path / "link"
    editor.type("toy", f"\ufeff{MAIN}define spare = N\n".replace("\n", "\r\n"))
    [found] = editor.diagnostics("toy")
    assert (found.severity, found.range.start) == (2, types.Position(4, 7))


def test_a_new_document_that_is_no_file(editor):
    editor.type("untitled:Untitled-1", "tag A\n")
    assert [d.code for d in editor.diagnostics("untitled:Untitled-1")] == ["no-start"]


def test_definition_tells_namesakes_apart_despite_a_syntax_error(editor):
    editor.type("toy/rules", RULES.replace("; finish", "; finish ("))

    def target(marker, offset=0):
        [found] = editor.ask("definition", "toy/rules", marker, offset)
        return found.uri, found.range.start

    assert target("top]") == (editor.uri("toy/words"), position(WORDS, "top"))
    assert target("top;", 3) == (editor.uri("toy/rules"), position(RULES, "top"))
    assert target("S;") == (editor.uri("toy"), position(MAIN, "S"))
    assert target("😀") == (editor.uri("toy/words"), position(WORDS, '"😀'))
    assert not editor.ask("definition", "toy/rules", "create")


def test_hover(editor):
    editor.type("toy/rules", RULES)
    editor.diagnostics("toy/rules")
    assert editor.ask("hover", "toy/rules", "top]").contents.value == (
        "```cdpg\n# Which end is up.\nfeature top  # a namesake of the packet\n```"
    )
    assert 'word "😀" = N(top)' in editor.ask("hover", "toy/rules", "😀").contents.value
    assert editor.ask("hover", "toy/rules", "=>") is None
    editor.type("toy/words", WORDS.replace("Which", "``` <b>"))
    assert editor.ask("hover", "toy/rules", "top]").contents.value.startswith("````cdpg\n")


def test_completion_replaces_the_whole_typed_name(editor):
    text = RULES.replace("N, top]", "N, to-b")
    editor.type("toy/rules", text)
    items = {item.label: item for item in editor.ask("completion", "toy/rules", "to-b", 4)}
    assert {"N", "S", "never"} < items.keys() and "attach" not in items
    assert items["top"].text_edit.range == types.Range(
        position(text, "to-b"), position(text, "to-b", 4)
    )


def test_formatting(editor):
    editor.type("toy/words", 'tag N\r\nword  "😀"=N')
    [edit] = editor.edits("toy/words")
    assert (edit.range.end, edit.new_text) == (types.Position(1, 12), 'tag N\r\nword "😀" = N\r\n')
    for text in (edit.new_text, "tag  {"):
        editor.type("toy/words", text)
        assert editor.edits("toy/words") == []


def test_without_pygls_the_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "cdpc.tools.editing.server", raising=False)
    monkeypatch.setitem(sys.modules, "lsprotocol", None)
    result = CliRunner().invoke(main, ["lsp"], catch_exceptions=False)
    assert (result.exit_code, "pip install 'pygls>=2'" in result.stderr) == (2, True)


def test_prose_gets_faults_and_quick_fixes(editor):
    name, text = (editor.folder / "a.md").as_uri(), "# 😀\r\n\r\n😀😀. The **boys** is leaving.\r\n"
    editor.type(name, text)
    (shown,) = editor.diagnostics(name)
    assert shown.range == types.Range(position(text, "is"), position(text, " leaving"))
    params = types.CodeActionParams(editor.document(name), shown.range, types.CodeActionContext([]))
    (action,) = editor.send("text_document_code_action_async", params)
    assert list(action.edit.changes[name]) == [types.TextEdit(shown.range, "are")]
    assert not editor.edits(name)
    editor.type(name, text.replace(" is", " are"))
    assert not editor.send("text_document_code_action_async", params)
    assert editor.diagnostics(name) == []
    editor.type(name, "\n<!-- cdpc-off -->")
    assert editor.diagnostics(name)[0].range.start.line == 1
    editor.close(name)
    assert editor.diagnostics(name) == []
