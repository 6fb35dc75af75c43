"""What the page can ask for, free of HTTP. Each public method returns a JSON object."""

from __future__ import annotations

import os
import threading
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import attrs

from cdpc.api.earley import EarleyParser
from cdpc.api.load import DEFAULT_GRAMMAR, load
from cdpc.api.parser import Parser
from cdpc.earley.reading import grammar_from_text, read_grammar
from cdpc.errors import CdpcError, InputError
from cdpc.language.diagnostics import Diagnostic, Span
from cdpc.language.locations import BUNDLE, GRAMMARS_FOLDER, SUFFIX, digest
from cdpc.machine.engine import DECIDERS
from cdpc.playground.answers import earley_json, located, result_json
from cdpc.playground.project import Project
from cdpc.playground.session import Draft, Session
from cdpc.playground.steps import steps_of
from cdpc.playground.training import Trainer
from cdpc.text.sentence import Sentence
from cdpc.tools.workbench import tokenize_pinned

Json = dict[str, Any]

MOST_CHARACTERS, MOST_TOKENS = 2000, 100
MOST_DIAGNOSTICS = 200
_EARLEY_MEGABYTES = 256
_NO_NET = "No net has been proved for these rules. Press Retrain."


class Playground:
    """`grammar` is the file that the page opens first."""

    def __init__(self, root: Path, grammar: Path | None = None) -> None:
        self.project = Project(root)
        self.trainer = Trainer()
        self._first = None if grammar is None else self.project.name_of(grammar)
        self._session: Session | None = None
        # An engine has scratch space, so each kind of parser serves one request at a time.
        self._rules_lock, self._earley_lock, self._model_lock = (threading.Lock() for _ in range(3))

    def grammars(self) -> Json:
        """The rule grammars and the context-free ones, each with its default first."""
        default = self.project.name_of(BUNDLE / GRAMMARS_FOLDER / f"{DEFAULT_GRAMMAR}{SUFFIX}")
        names = self.project.grammars()
        own = [name for name in names if not self.project.is_bundled(self.project.path_of(name))]
        names = list(dict.fromkeys(filter(None, [self._first, *own, default, *names])))
        return {
            "project": self.project.root.name,
            "first": self._first,
            "rules": [name for name in names if _has_rules(name)],
            "context_free": [name for name in names if not _has_rules(name)],
        }

    def open(self, name: str) -> Json:
        text = self.project.read(name)
        is_bundled = self.project.is_bundled(self.project.path_of(name))
        return {"text": text, "version": digest(text), "bundled": is_bundled}

    def save(self, name: str, text: str, version: str) -> Json:
        return {"name": self.project.save(name, text, version), "version": digest(text)}

    def check(self, draft: Draft) -> Json:
        """Errors or else warnings, the grammar's files and examples, and whether it has a net."""
        with self._rules_lock:
            session = self._session_for(draft)
            rules = session.analysis.program.rules if session.analysis else ()
            shown = session.diagnostics[:MOST_DIAGNOSTICS]
            return {
                "diagnostics": [located(self.project, diagnostic) for diagnostic in shown],
                "files": list(filter(_has_rules, session.names.values())),
                "rules": {r.name: [session.names[r.span.file], r.span.line] for r in rules},
                "examples": list(dict.fromkeys(text for rule in rules for text in rule.examples)),
                "compiles": session.analysis is not None,
                "has_fallback": bool(session.analysis and session.analysis.program.fallback),
                "has_net": session.analysis is not None and session.net is not None,
            }

    def parse(self, draft: Draft, sentence: str, fallback: bool) -> Json:
        """A result for each decider. With `fallback`, the net uses the grammar's model."""
        with self._rules_lock:
            session, warnings = self._session_for(draft), list[str]()
            words = _sentence(sentence, session.parser("rules"), warnings)
            results = {
                decider: _net_result(session, words, fallback)
                if decider == "net"
                else result_json(session.parser(decider).parse(words))
                for decider in DECIDERS
            }
            return {"tokens": words.tokens, "results": results, "warnings": warnings}

    def steps(self, draft: Draft, sentence: str, decider: str) -> Json:
        with self._rules_lock:
            parser = self._session_for(draft).parser(decider)
            return steps_of(parser.engine, _sentence(sentence, parser, []), decider)

    def treebank(self, sentence: str) -> Json:
        with self._model_lock:
            try:
                parser = self._treebank_model
            except CdpcError as error:
                return {"unavailable": f"The treebank model did not load: {error}"}
            return result_json(parser.parse(_sentence(sentence, parser, [])))

    def earley(self, draft: Draft, sentence: str) -> Json:
        """The best parses by a context-free grammar, or the grammar's fault."""
        with self._earley_lock:
            path = self.project.path_of(draft.grammar)
            if _has_rules(draft.grammar) or not os.path.isfile(path):
                raise InputError(draft.grammar, None, "no such context-free grammar")
            try:
                parser = _earley(path, draft.edits.get(draft.grammar), path.stat().st_mtime_ns)
            except InputError as error:
                span = Span(str(path), error.line or 1, 1, 1)
                fault = located(self.project, Diagnostic("context-free", span, error.cause, ""))
                return {"unavailable": "The grammar has an error.", "diagnostics": [fault]}
            if not sentence.strip():
                return {"unavailable": "Type a sentence."}
            return earley_json(parser.analyse(_sentence(sentence, parser, [])))

    def train(self, draft: Draft, repairs: bool) -> Json:
        self.project.path_of(draft.grammar)
        self.trainer.start(self.project, draft, repairs)
        return self.training()

    def training(self) -> Json:
        return attrs.asdict(self.trainer.status)

    def stop_training(self) -> Json:
        self.trainer.stop()
        return self.training()

    @cached_property
    def _treebank_model(self) -> Parser:
        return load("treebank")

    def _session_for(self, draft: Draft) -> Session:
        if not _has_rules(draft.grammar):
            raise InputError(draft.grammar, None, f"this is not a {SUFFIX} grammar")
        if self._session is None or not self._session.is_current(draft):
            self._session = Session(self.project, draft)
        self._session.use_trained(self.trainer.nets.get(self._session.path.stem))
        return self._session


def _net_result(session: Session, words: Sentence, fallback: bool) -> Json:
    if session.net is None:
        return {"unavailable": _NO_NET}
    try:
        parser = session.with_fallback() if fallback else session.parser("net")
    except CdpcError as error:
        return {"unavailable": f"The fallback model did not load: {error}."}
    return result_json(parser.parse(words))


def _has_rules(name: str) -> bool:
    return Path(name).suffix.lower() == SUFFIX


@lru_cache(maxsize=1)
def _earley(path: Path, text: str | None, modified: int) -> EarleyParser:
    """`modified` is unused, but makes the cache miss when the file changes."""
    grammar = read_grammar(path) if text is None else grammar_from_text(text, path.suffix)
    return EarleyParser(grammar, max_memory=_EARLEY_MEGABYTES)


def _sentence(text: str, parser: Parser, warnings: list[str]) -> Sentence:
    advice = "the playground takes one sentence; use cdpc parse for more"
    if len(text) > MOST_CHARACTERS:
        raise CdpcError(f"this is over {MOST_CHARACTERS:,} characters, and {advice}")
    sentence = parser.listed_words.join(tokenize_pinned(text, parser.tags or (), warnings.append))
    if len(sentence.tokens) > MOST_TOKENS:
        raise CdpcError(f"this is over {MOST_TOKENS} tokens, and {advice}")
    if not sentence.tokens:
        raise CdpcError("the sentence is empty")
    return sentence
