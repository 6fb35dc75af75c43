"""The language server: the protocol's messages in, and this package's answers out."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.exceptions import PyglsError
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from cdpc import __version__
from cdpc.language.diagnostics import Diagnostic, GrammarError, Span
from cdpc.language.formatter import format_text
from cdpc.language.locations import SUFFIX
from cdpc.language.tokens import LINE_END
from cdpc.tools.editing.checker import Checker
from cdpc.tools.editing.documents import plain
from cdpc.tools.editing.navigation import Cursor
from cdpc.tools.editing.prose import ProseChecker, prose_format

MOST_PUBLISHED = 200

_Item = types.CompletionItemKind
_ITEM_KINDS = {
    "keyword": _Item.Keyword,
    "packet": _Item.Module,
    "feature": _Item.Enum,
    "value": _Item.EnumMember,
    **dict.fromkeys(("tag", "label", "function"), _Item.Class),
    **dict.fromkeys(("definition", "condition", "action", "pattern"), _Item.Function),
}
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class GrammarServer(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would apply edits to lines that also end at a form feed.
        super().__init__("cdpc", __version__, types.TextDocumentSyncKind.Full)
        self.checker = Checker(self._publish, lambda e: self.report_server_error(e, PyglsError))
        self.prose = ProseChecker(self)
        self.uris: dict[Path, str] = {}
        """As the editor spells them, which may be through a link."""

    def units(self, text: str) -> int:
        """The length of a text in the code units that the editor counts."""
        return self.workspace.position_codec.client_num_units(text)

    def range_in(self, line: str, number: int, start: int, end: int) -> types.Range:
        return types.Range(*(types.Position(number, self.units(line[:n])) for n in (start, end)))

    def range_of(self, span: Span) -> types.Range:
        start = span.column - 1
        return self.range_in(span.line_text, span.line - 1, start, start + span.length)

    def uri_of(self, file: Path) -> str:
        return self.uris.get(file.resolve()) or file.resolve().as_uri()

    def cursor(
        self, params: types.HoverParams | types.DefinitionParams | types.CompletionParams
    ) -> Cursor | None:
        file, position = _path_of(params.text_document.uri), params.position
        lines = self.checker.documents.opened.get(file, "").split("\n")
        if file not in self.checker.documents.opened or position.line >= len(lines):
            return None
        ends = list(accumulate(map(self.units, lines[position.line])))
        column = bisect_right(ends, position.character)
        return Cursor(self.checker.documents, file, position.line, column)

    def _publish(self, file: Path, diagnostics: list[Diagnostic]) -> None:
        shown = list(map(self._diagnostic, diagnostics[:MOST_PUBLISHED]))
        params = types.PublishDiagnosticsParams(self.uri_of(file), shown)
        self.text_document_publish_diagnostics(params)

    def _diagnostic(self, diagnostic: Diagnostic) -> types.Diagnostic:
        example = [f"example: {diagnostic.example}"] if diagnostic.example else []
        return types.Diagnostic(
            range=self.range_of(diagnostic.span),
            message="\n".join([diagnostic.message, *example, f"remedy: {diagnostic.remedy}"]),
            severity=_SEVERITIES[diagnostic.severity],
            code=diagnostic.code,
            source="cdpc",
        )


def _path_of(uri: str) -> Path:
    """A document that is no file, such as a new one, counts as lying in the working folder."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path or f".{quote(uri, safe='')[-100:]}{SUFFIX}").resolve()


def language_server() -> GrammarServer:
    server = GrammarServer()
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_COMPLETION)(_completion)
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(_formatting)
    quick_fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(_code_actions)
    return server


def _opened(ls: GrammarServer, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if input_format := prose_format(document):
        ls.prose.opened[document.uri] = input_format, _path_of(document.uri).parent
        ls.prose.edited(document.uri, document.text)
        return
    ls.uris[_path_of(document.uri)] = document.uri
    ls.checker.edited(_path_of(document.uri), plain(document.text))


def _changed(ls: GrammarServer, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    text = ls.workspace.get_text_document(uri).source
    if uri in ls.prose.opened:
        ls.prose.edited(uri, text)
    else:
        ls.checker.edited(_path_of(uri), plain(text))


def _closed(ls: GrammarServer, params: types.DidCloseTextDocumentParams) -> None:
    if (uri := params.text_document.uri) in ls.prose.opened:
        ls.prose.closed(uri)
    else:
        ls.checker.closed(_path_of(uri))


def _code_actions(ls: GrammarServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    return ls.prose.quick_fixes(params.text_document.uri, params.range)


def _definition(ls: GrammarServer, params: types.DefinitionParams) -> list[types.Location]:
    cursor = ls.cursor(params)
    spans = cursor.definitions() if cursor else []
    return [types.Location(ls.uri_of(Path(s.file)), ls.range_of(s)) for s in spans]


def _hover(ls: GrammarServer, params: types.HoverParams) -> types.Hover | None:
    if (cursor := ls.cursor(params)) is None:
        return None
    result = ls.checker.results.get(cursor.grammar)
    if (text := cursor.description(result.lexicon if result else None)) is None:
        return None
    # The fence is longer than any in the text, so that none of it is read as Markdown.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return types.Hover(
        types.MarkupContent(types.MarkupKind.Markdown, f"{fence}cdpg\n{text}\n{fence}")
    )


def _completion(ls: GrammarServer, params: types.CompletionParams) -> list[types.CompletionItem]:
    if (cursor := ls.cursor(params)) is None:
        return []
    # Stated, since editors take a hyphen for the end of a word.
    typed = ls.range_in(cursor.lines[cursor.line], cursor.line, cursor.start, cursor.column)
    return [
        types.CompletionItem(
            label=text,
            kind=_ITEM_KINDS.get(kind, _Item.Variable),
            detail=f"{kind}: {gloss}" if gloss else kind,
            text_edit=types.TextEdit(typed, text),
        )
        for text, kind, gloss in cursor.completions()
    ]


def _formatting(ls: GrammarServer, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    if params.text_document.uri in ls.prose.opened:
        return []
    text = ls.workspace.get_text_document(params.text_document.uri).source
    try:
        formatted = format_text(text)
    except GrammarError:  # the diagnostics already say why
        return []
    *earlier, last = LINE_END.split(text)
    end = types.Position(len(earlier), ls.units(last))
    whole = types.Range(types.Position(0, 0), end)
    return [] if formatted == text else [types.TextEdit(whole, formatted)]
