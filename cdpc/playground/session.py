"""A grammar as it stands in the editor, compiled from files inside the project only."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import attrs

from cdpc.api.deterministic import DeterministicParser
from cdpc.api.fallback import FallbackParser, read_fallback
from cdpc.checker.model import SCORER_FILE
from cdpc.compiler.driver import Analysis, analyse, build
from cdpc.errors import CdpcError, InputError
from cdpc.language.diagnostics import Diagnostic, GrammarError
from cdpc.language.locations import BUNDLE, BUNDLED_MODELS, project_of
from cdpc.machine.net import Net
from cdpc.machine.net_file import NET_FILE, read_net
from cdpc.playground.project import Project
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.folders import folder_in
from cdpc.proof.agreement import prove
from cdpc.tools.checking import findings
from cdpc.tools.imports import Stamp, stamps


@attrs.frozen
class Draft:
    """A grammar's name, and by name the unsaved text of any of its files."""

    grammar: str
    edits: dict[str, str] = attrs.Factory(dict)


class Session:
    """One version of a grammar, and the parsers that are made from it as they are needed."""

    def __init__(self, project: Project, draft: Draft) -> None:
        self.project, self.draft, self.path = project, draft, project.path_of(draft.grammar)
        self.names: dict[str, str] = {}
        """For each file that was read, the name by which the page knows it."""
        self.analysis: Analysis | None = None
        self._errors: list[Diagnostic] = []
        self._stamps: dict[Path, Stamp] = {}
        self._trained: Net | None = None
        self._net: Net | None = None
        self._parsers: dict[str, DeterministicParser] = {}
        self._with_fallback: FallbackParser | None = None
        project.read(draft.grammar)  # for its message, if the grammar itself is gone
        try:
            self.analysis = analyse(self.path, read=self._read)
        except GrammarError as error:
            self._errors = list(error.diagnostics)

    def _read(self, path: Path) -> str:
        self._stamps |= stamps([path, path.parent])  # a new file in the folder may hide an import
        text = self.project.read_file(path, self.draft.edits)
        self.names[str(path)] = self.project.name_of(path)
        return text

    def is_current(self, draft: Draft) -> bool:
        """Never after an error, since a missing file may have been made."""
        return bool(self.analysis) and draft == self.draft and stamps(self._stamps) == self._stamps

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        return findings(self.analysis, self.path) if self.analysis else self._errors

    @cached_property
    def grammar(self) -> CompiledGrammar:
        if self.analysis is None:
            raise CdpcError("the grammar has errors")
        return build(self.analysis)

    def parser(self, decider: str) -> DeterministicParser:
        if decider not in self._parsers:
            net = self.net if decider == "net" else None
            self._parsers[decider] = DeterministicParser(self.grammar, decider, net)
        return self._parsers[decider]

    def with_fallback(self) -> DeterministicParser:
        """The net's parser, with the model that the grammar names, if any."""
        if self._with_fallback is None and self.grammar.fallback and self.net:
            reference = self.grammar.fallback
            model = self.path.parent / reference
            files = model, model.parent / SCORER_FILE
            if reference not in BUNDLED_MODELS and not all(map(self.project.holds, files)):
                raise CdpcError("the fallback model is outside the project; switch Fallback off")
            models = read_fallback(reference, self.path)
            self._with_fallback = FallbackParser(self.grammar, self.net, *models)
        return self._with_fallback or self.parser("net")

    def use_trained(self, trained: Net | None) -> None:
        if trained is not self._trained:
            self._trained, self._net, self._with_fallback = trained, None, None
            self._parsers.pop("net", None)

    @property
    def net(self) -> Net | None:
        """Looked for on each call until one is found, since `cdpc train` may have run."""
        self._net = self._net or next((n for n in self._nets() if n and self._is_proved(n)), None)
        return self._net

    def _is_proved(self, net: Net) -> bool:
        return net.fingerprint == self.grammar.fingerprint and prove(net, self.grammar) is None

    def _nets(self) -> Iterator[Net | None]:
        """The one that was trained in the playground, and then those on disk."""
        yield self._trained
        own = (folder_in(root, self.path) for root in (self.project.root, project_of(self.path)))
        files = filter(self.project.holds, (folder / NET_FILE for folder in own))
        for file in filter(os.path.isfile, [*files, folder_in(BUNDLE, self.path) / NET_FILE]):
            with suppress(InputError):  # a damaged file is passed over
                yield read_net(file, self.grammar)
