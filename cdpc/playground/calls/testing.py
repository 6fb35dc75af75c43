"""Running the grammar's tests, and adding to them."""

from __future__ import annotations

import json
import threading
from functools import partial
from pathlib import Path

import attrs

from cdpc.errors import CdpcError
from cdpc.language.locations import digest
from cdpc.playground.answers import Json
from cdpc.playground.queries import Query, parser_for
from cdpc.playground.sentences import sentence_for
from cdpc.playground.session import Draft, Session, Sessions
from cdpc.tools.testing import Failure, run_tests
from cdpc.tools.testing.corpus import (
    SUFFIX,
    Entry,
    Setting,
    default_corpora,
    entry_text,
    read_corpus,
)

MOST_FAILURES = 10


class TestingCalls:
    def __init__(self, sessions: Sessions) -> None:
        self.sessions, self.project = sessions, sessions.project
        self._lock = threading.Lock()

    def tests(self, draft: Draft) -> Json:
        """As `cdpc test`. The bench has an engine of its own, so parsing need not wait for this."""
        with self.sessions.using(draft) as session:
            bench, files = session.bench, default_corpora(session.path)
        read = partial(self.project.read_file, edits=draft.edits)
        names = list(map(self.project.name_of, files))
        with self._lock:
            report = run_tests(bench, warn=lambda _: None, read=read, most_explained=MOST_FAILURES)
        return {
            "files": names,
            "count": report.examples + report.entries,
            "failed": len(report.failures),
            "failures": list(map(self._failure, report.failures[:MOST_FAILURES])),
        }

    def add_test(self, query: Query, starred: bool) -> Json:
        """Append the sentence to the corpus file beside the grammar, with what the rules give."""
        with self.sessions.using(query.draft) as session:
            path = session.path.with_suffix(SUFFIX)
            if self.project.is_bundled(path):
                raise CdpcError("a bundled grammar's tests cannot be changed; save a copy first")
            name, entry = self.project.name_of(path), _entry(session, query, starred)
            old = self.project.read(name) if path.exists() else ""
            head = old + "\n" * (not old.endswith("\n") and bool(old))
            *earlier, added = self._entries(session, path, head + entry)
            head += _setting_lines(query, added.setting or Setting())
            for other in earlier:
                if other.text == added.text and not _setting_lines(
                    query, other.setting or Setting()
                ):
                    raise CdpcError(
                        f"this sentence is in the tests already, at {name}:{other.line}"
                    )
            self.project.save(name, head + entry, digest(old))
        return {"file": name, "line": head.count("\n") + 1}

    def _entries(self, session: Session, path: Path, text: str) -> list[Entry]:
        read = partial(self.project.read_file, edits={self.project.name_of(path): text})
        return read_corpus(path, session.bench.phrases is not None, read).entries

    def _failure(self, failure: Failure) -> Json:
        file, _, line = failure.place.rpartition(":")
        return {
            "file": self.project.name_of(Path(file)),
            "line": int(line),
            "sentence": failure.sentence,
            "message": failure.message,
            "details": failure.details,
        }


def _entry(session: Session, query: Query, starred: bool) -> str:
    """A rejected sentence without a star has no expectation, but that it be accepted."""
    parser = parser_for(session, attrs.evolve(query, decider="skip"))
    result = parser.parse(sentence_for(parser, query.sentence))
    meaning = result.repaired_meaning if starred else result.meaning
    if meaning is not None:
        return entry_text(query.sentence, meaning=meaning, starred=starred)
    tree = result.tree if result.grammatical else None
    return entry_text(query.sentence, tree=tree, starred=starred)


def _setting_lines(query: Query, setting: Setting) -> str:
    """What it takes to go from that setting to the lists and the context of the page."""
    pairs = {"lists": (query.lists, setting.lists), "context": (query.context, setting.context)}
    return "".join(
        f"@{name} {json.dumps(new or {}, ensure_ascii=False)}\n"
        for name, (new, old) in pairs.items()
        if (new or {}) != (old or {})
    )
