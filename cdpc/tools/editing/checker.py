"""Keeping diagnostics up to date: syntax errors at once, and the rest after a pause in typing."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from cdpc.language.diagnostics import Diagnostic
from cdpc.tools.editing.documents import CheckResult, Documents, outline
from cdpc.tools.imports import Stamp, stamps

PAUSE_SECONDS = 0.4

Publish = Callable[[Path, list[Diagnostic]], None]


class Checker:
    """One analysis runs at a time, in a thread. If the text changes meanwhile, it is dropped.

    Files on disk are polled, since not every editor reports their changes.
    """

    def __init__(self, publish: Publish, on_error: Callable[[Exception], None]) -> None:
        self.documents = Documents({})
        self.results: dict[Path, CheckResult] = {}
        """The last for each grammar that has an open file."""
        self._publish, self._on_error = publish, on_error
        self._shown: dict[Path, list[Diagnostic]] = {}
        self._checked: dict[Path, tuple[dict[Path, Stamp], dict[Path, str]]] = {}
        self._watched: dict[Path, Stamp] = {}
        self._task: asyncio.Task[None] | None = None

    def edited(self, file: Path, text: str) -> None:
        self.documents = Documents({**self.documents.opened, file: text})
        self._task = self._task or asyncio.create_task(self._watch())
        _, errors = outline(text, str(file))
        if errors or any(shown.code == "syntax" for shown in self._shown.get(file, ())):
            self._show(file, errors)

    def closed(self, file: Path) -> None:
        self.documents = Documents({p: t for p, t in self.documents.opened.items() if p != file})

    async def _watch(self) -> None:
        checked = None
        while True:
            documents = self.documents
            await asyncio.sleep(PAUSE_SECONDS)
            is_stale = documents is not checked or stamps(self._watched) != self._watched
            if documents is self.documents and is_stale:
                checked = documents
                try:
                    await asyncio.to_thread(self._check, documents)
                except Exception as error:  # the editor is told, and the next edit tries again
                    self._on_error(error)
                    continue
                if documents is self.documents:
                    self._show_results()

    def _check(self, documents: Documents) -> None:
        self._watched = {}
        grammars = dict.fromkeys(map(documents.grammar_of, documents.opened))
        inputs = {path: (documents.stamps_of(path), documents.texts_of(path)) for path in grammars}
        results = {}
        for path, (stamped, texts) in inputs.items():
            self._watched |= stamped
            is_unchanged = self._checked.get(path) == (stamped, texts)
            results[path] = self.results[path] if is_unchanged else documents.check(path)
            for file, text in texts.items():
                outline(text, str(file))  # so that the first hover need not wait for it
        self.results, self._checked = results, inputs

    def _show_results(self) -> None:
        found = defaultdict[Path, list[Diagnostic]](list)
        for result in self.results.values():
            for diagnostic in result.diagnostics:
                found[Path(diagnostic.span.file).resolve()].append(diagnostic)
        for file in dict.fromkeys([*self._shown, *found, *self.documents.opened]):
            self._show(file, list(dict.fromkeys(found[file])))

    def _show(self, file: Path, diagnostics: list[Diagnostic]) -> None:
        self._shown.pop(file, None)
        if diagnostics:
            self._shown[file] = diagnostics
        self._publish(file, diagnostics)
