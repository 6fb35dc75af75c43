"""Faults and quick fixes for the prose that is open in the editor."""

from __future__ import annotations

import asyncio
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import PyglsError
from pygls.lsp.server import LanguageServer

from cdpc.api.load import load
from cdpc.api.parser import Parser
from cdpc.errors import InputError
from cdpc.language.locations import SUFFIX
from cdpc.tools.editing.checker import PAUSE_SECONDS
from cdpc.tools.linting.files import MARKDOWN_SUFFIXES, TEXT_SUFFIXES, format_of
from cdpc.tools.linting.linter import Finding, lint
from cdpc.tools.linting.passages import Document
from cdpc.tools.linting.settings import settings_for

_LANGUAGES = {"markdown": "markdown", "plaintext": "text", "text": "text"}


def prose_format(document: types.TextDocumentItem) -> str | None:
    """None for a grammar, which an editor with no mode for it calls plain text."""
    name = document.uri.lower()
    if name.endswith(MARKDOWN_SUFFIXES + TEXT_SUFFIXES):
        return "markdown" if document.language_id == "markdown" else format_of(name)
    return None if name.endswith((SUFFIX, ".tsv")) else _LANGUAGES.get(document.language_id)


class ProseChecker:
    """Checks a text in a thread, after a pause in typing."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.opened: dict[str, tuple[str, Path]] = {}
        """By URI: the format, and the folder whose settings apply."""
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._fixes: dict[str, list[tuple[types.Diagnostic, str]]] = {}
        self._turn = asyncio.Lock()

    @cached_property
    def _parser(self) -> Parser:
        return load()

    def edited(self, uri: str, text: str) -> None:
        self._fixes.pop(uri, None)  # they are for the old text
        self._tasks[uri] = asyncio.create_task(self._check(uri, Document(uri, text)))

    def closed(self, uri: str) -> None:
        for table in (self.opened, self._tasks, self._fixes):
            table.pop(uri, None)
        self._publish(uri, [])

    def quick_fixes(self, uri: str, asked: types.Range) -> list[types.CodeAction]:
        return [
            types.CodeAction(
                title=f'Write "{text.strip()}"' if text else "Delete this",
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[shown],
                is_preferred=True,
                edit=types.WorkspaceEdit({uri: [types.TextEdit(shown.range, text)]}),
            )
            for shown, text in self._fixes.get(uri, ())
            if shown.range.start <= asked.end and asked.start <= shown.range.end
        ]

    async def _check(self, uri: str, document: Document) -> None:
        """A later edit makes this task's work useless, and so does closing the text."""
        await asyncio.sleep(PAUSE_SECONDS)
        async with self._turn:
            if self._tasks.get(uri) is not asyncio.current_task():
                return
            try:
                found = await asyncio.to_thread(self._findings, document, *self.opened[uri])
            except Exception as error:  # the editor is told, and the next edit tries again
                self._server.report_server_error(error, PyglsError)
                return
        if self._tasks.get(uri) is asyncio.current_task():
            self._fixes[uri] = [(shown, text) for shown, text in found if text is not None]
            self._publish(uri, [shown for shown, _ in found])

    def _findings(
        self, document: Document, input_format: str, folder: Path
    ) -> list[tuple[types.Diagnostic, str | None]]:
        try:
            findings = lint(document, input_format, self._parser, settings_for(folder).ignore)
        except InputError as error:  # in a comment or in the settings
            is_here = error.source == document.name
            start = types.Position((error.line or 1) - 1 if is_here else 0, 0)
            message = error.cause if is_here else str(error)
            return [(types.Diagnostic(types.Range(start, start), message, source="cdpc"), None)]
        return [(self._diagnostic(document, each), each.edit.replacement) for each in findings]

    def _diagnostic(self, document: Document, finding: Finding) -> types.Diagnostic:
        problem, (start, end, _) = finding
        return types.Diagnostic(
            range=types.Range(self._position(document, start), self._position(document, end)),
            message=problem.message,
            severity=types.DiagnosticSeverity.Warning,
            code=problem.kind,
            source="cdpc",
        )

    def _position(self, document: Document, offset: int) -> types.Position:
        line = document.line_of(offset)
        before = document.text[document.line_starts[line] : offset]
        return types.Position(line, self._server.workspace.position_codec.client_num_units(before))

    def _publish(self, uri: str, shown: list[types.Diagnostic]) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, shown))
