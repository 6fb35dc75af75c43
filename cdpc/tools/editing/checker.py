"""Keeping diagnostics up to date: syntax errors at once, and the rest after a pause in typing."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from cdpc.language.diagnostics import Diagnostic
from cdpc.tools.editing.documents import Documents, Verdict
from cdpc.tools.editing.outline import outline

PAUSE_SECONDS = 0.4

Publish = Callable[[Path, list[Diagnostic]], None]


class Checker:
    """One analysis runs at a time, in a thread. If the text changes meanwhile, it is dropped."""

    def __init__(self, publish: Publish, on_error: Callable[[Exception], None]) -> None:
        self.documents = Documents({})
        self.verdicts: dict[Path, Verdict] = {}
        """The last for each grammar that has an open file."""
        self._publish, self._on_error = publish, on_error
        self._shown: dict[Path, list[Diagnostic]] = {}
        self._checked_texts: dict[Path, dict[Path, str]] = {}
        self._task: asyncio.Task[None] | None = None

    def edited(self, file: Path, text: str) -> None:
        self._restart(Documents({**self.documents.opened, file: text}))
        errors = outline(text, str(file)).errors
        if errors or any(shown.code == "syntax" for shown in self._shown.get(file, ())):
            self._show(file, list(errors))

    def closed(self, file: Path) -> None:
        self._restart(Documents({p: t for p, t in self.documents.opened.items() if p != file}))

    def saved(self) -> None:
        """Something changed on disk, perhaps a word table."""
        self._checked_texts = {}
        self._restart(Documents(self.documents.opened))

    def _restart(self, documents: Documents) -> None:
        self.documents = documents
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        documents = None
        while documents is not self.documents:
            documents = self.documents
            await asyncio.sleep(PAUSE_SECONDS)
            if documents is self.documents:
                try:
                    await self._check(documents)
                except Exception as error:  # the editor is told, and the next edit tries again
                    self._on_error(error)

    async def _check(self, documents: Documents) -> None:
        verdicts, texts = await asyncio.to_thread(self._verdicts, documents)
        if documents is not self.documents:
            return
        self.verdicts, self._checked_texts = verdicts, texts
        found = defaultdict[Path, list[Diagnostic]](list)
        for verdict in verdicts.values():
            for diagnostic in verdict.diagnostics:
                found[Path(diagnostic.span.file).resolve()].append(diagnostic)
        for file in dict.fromkeys([*self._shown, *found, *documents.opened]):
            self._show(file, list(dict.fromkeys(found[file])))

    def _verdicts(
        self, documents: Documents
    ) -> tuple[dict[Path, Verdict], dict[Path, dict[Path, str]]]:
        texts = {g: documents.texts_of(g) for g in map(documents.grammar_of, documents.opened)}
        verdicts = {}
        for grammar in texts:
            is_unchanged = self._checked_texts.get(grammar) == texts[grammar]
            verdicts[grammar] = self.verdicts[grammar] if is_unchanged else documents.check(grammar)
            for file, text in texts[grammar].items():
                outline(text, str(file))  # so that the first hover need not wait for it
        return verdicts, texts

    def _show(self, file: Path, diagnostics: list[Diagnostic]) -> None:
        self._shown.pop(file, None)
        if diagnostics:
            self._shown[file] = diagnostics
        self._publish(file, diagnostics)
