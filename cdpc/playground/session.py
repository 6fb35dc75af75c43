"""A grammar as it stands in the editor, compiled from files inside the project only."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path

import attrs

from cdpc.api.deterministic import DeterministicParser, with_meanings
from cdpc.api.fallback import FallbackParser, read_fallback
from cdpc.checker.model import SCORER_FILE, FaultModel
from cdpc.compiler.analysis import analyse
from cdpc.errors import CdpcError, InputError
from cdpc.language.diagnostics import Diagnostic, GrammarError
from cdpc.language.locations import BUNDLE, BUNDLED_MODELS, SUFFIX, import_candidates, project_of
from cdpc.language.memo import Memo
from cdpc.machine.net import Net
from cdpc.machine.net_file import NET_FILE, read_net
from cdpc.playground.project import Project, has_rules
from cdpc.program.folders import folder_in
from cdpc.proof.agreement import prove
from cdpc.tools.checking import findings
from cdpc.tools.imports import Stamp, stamps
from cdpc.tools.workbench import Workbench
from cdpc.treebank.model import Model


@attrs.frozen
class Draft:
    """A grammar's name, and by name the unsaved text of any of its files."""

    grammar: str
    edits: dict[str, str] = attrs.Factory(dict)


class Session:
    """One version of a grammar, and the parsers that are made from it as they are needed."""

    def __init__(
        self, project: Project, draft: Draft, trained: Net | None = None, memo: Memo | None = None
    ) -> None:
        self.project, self.draft, self.path = project, draft, project.path_of(draft.grammar)
        self.trained = trained
        """The net that was last trained for this grammar in the playground."""
        self.names: dict[str, str] = {}
        """For each file that was read, the name by which the page knows it."""
        self.notes: list[str] = []
        self.variants = Memo()
        """Each parser with the lists that it was last given."""
        self._bench: Workbench | None = None
        self.errors: list[Diagnostic] = []
        self._parsers: dict[tuple[str, bool], DeterministicParser] = {}
        self._stamps = stamps(self._net_files())
        if not has_rules(draft.grammar):
            raise InputError(draft.grammar, None, f"this is not a {SUFFIX} grammar")
        if draft.grammar not in draft.edits:
            project.read(draft.grammar)  # for its message, if the grammar itself is gone
        try:
            analysis = analyse(self.path, read=self._read, memo=memo)
            self._bench = Workbench(self.path, analysis=analysis)
            self._stamps = stamps(self._import_candidates()) | self._stamps
        except GrammarError as error:
            self.errors = list(error.diagnostics)

    def _read(self, path: Path) -> str:
        self._stamps |= stamps([path])
        text = self.project.read_file(path, self.draft.edits)
        self.names[str(path)] = self.project.name_of(path)
        return text

    def _import_candidates(self) -> Iterator[Path]:
        """A new file at one of these would hide an import."""
        files = list(map(Path, self.names))
        for each in self.bench.analysis.sources.dependencies[1:]:
            yield from import_candidates(each.reference, files[each.importer])

    def is_current(self, draft: Draft, trained: Net | None) -> bool:
        return (
            draft.grammar == self.draft.grammar
            and all(draft.edits.get(n) == self.draft.edits.get(n) for n in self.names.values())
            and trained is self.trained
            and stamps(self._stamps) == self._stamps
        )

    @property
    def compiles(self) -> bool:
        return self._bench is not None

    @property
    def bench(self) -> Workbench:
        if self._bench is None:
            raise CdpcError("the grammar has errors")
        return self._bench

    @cached_property
    def warnings(self) -> list[Diagnostic]:
        return findings(self.bench.analysis, self.path)

    def parser(self, decider: str, fallback: bool) -> DeterministicParser:
        """As `cdpc.load` would give it."""
        if (decider, fallback) not in self._parsers:
            grammar, net = self.bench.grammar, self.net if decider == "net" else None
            if net and fallback and (models := self._fallback()):
                parser: DeterministicParser = FallbackParser(grammar, net, *models)
            else:
                parser = DeterministicParser(grammar, decider, net, is_proved=True)
            self._parsers[decider, fallback] = with_meanings(parser)
        return self._parsers[decider, fallback]

    def _fallback(self) -> tuple[Model, FaultModel | None] | None:
        if not (reference := self.bench.grammar.fallback):
            return None
        model = self.path.parent / reference
        files = {} if reference in BUNDLED_MODELS else stamps([model, model.parent / SCORER_FILE])
        self._stamps |= files
        try:
            for file in files:
                self.project.check_inside(file)
            return _models(reference, self.path, *files.values())
        except CdpcError as error:
            self.notes.append(f"The fallback model is not used: {error}")
            return None

    @cached_property
    def net(self) -> Net | None:
        grammar = self.bench.grammar
        fitting = (net for net in self._nets() if net and net.fingerprint == grammar.fingerprint)
        return next((net for net in fitting if prove(net, grammar) is None), None)

    def _nets(self) -> Iterator[Net | None]:
        yield self.trained
        for file in filter(os.path.isfile, self._net_files()):
            with suppress(InputError):  # a damaged file is passed over
                yield read_net(file, self.bench.grammar)

    def _net_files(self) -> list[Path]:
        own = (folder_in(root, self.path) for root in (self.project.root, project_of(self.path)))
        files = filter(self.project.holds, (folder / NET_FILE for folder in own))
        return [*files, folder_in(BUNDLE, self.path) / NET_FILE]


@lru_cache(maxsize=1)
def _models(reference: str, grammar: Path, *_: Stamp) -> tuple[Model, FaultModel | None]:
    """The stamps make the cache miss when a file changes."""
    return read_fallback(reference, grammar)


class Sessions:
    """The latest session. Its engines have scratch space, so it serves one request at a time."""

    def __init__(self, project: Project, trained: Mapping[Path, Net]) -> None:
        self.project, self._trained = project, trained
        self._latest: Session | None = None
        self._memo, self._lock = Memo(), threading.Lock()

    @contextmanager
    def using(self, draft: Draft, *, retry: bool = False) -> Iterator[Session]:
        """`retry` compiles again after an error, since a missing file may have been made."""
        with self._lock:
            session, trained = self._latest, self._trained.get(self.project.path_of(draft.grammar))
            is_current = session and session.is_current(draft, trained)
            if session is None or not is_current or (retry and not session.compiles):
                session = self._latest = Session(self.project, draft, trained, self._memo)
            yield session
