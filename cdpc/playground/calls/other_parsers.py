"""The parsers that a grammar's own are compared with."""

from __future__ import annotations

import threading
from functools import cached_property, lru_cache
from pathlib import Path

from cdpc.api.earley import EarleyParser
from cdpc.api.load import load
from cdpc.api.parser import Parser
from cdpc.earley.reading import grammar_from_text, read_grammar
from cdpc.errors import CdpcError, InputError
from cdpc.language.diagnostics import Diagnostic, Span
from cdpc.playground.answers import Json, earley_json, located, result_json
from cdpc.playground.project import Project, has_rules
from cdpc.playground.sentences import sentence_for
from cdpc.playground.session import Draft
from cdpc.tools.imports import Stamp, stamps

_EARLEY_MEGABYTES = 256


class OtherParserCalls:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._earley_lock, self._model_lock = threading.Lock(), threading.Lock()

    def treebank(self, sentence: str) -> Json:
        with self._model_lock:
            try:
                parser = self._treebank_model
            except CdpcError as error:
                return {"unavailable": f"The treebank model did not load: {error}"}
            return result_json(parser.parse(sentence_for(parser, sentence)), sentence)

    def earley(self, draft: Draft, sentence: str) -> Json:
        """The best parses by a context-free grammar, or the grammar's fault."""
        with self._earley_lock:
            path, text = self.project.path_of(draft.grammar), draft.edits.get(draft.grammar)
            if has_rules(draft.grammar):
                raise InputError(draft.grammar, None, "this is not a context-free grammar")
            if text is None:
                self.project.check_exists(draft.grammar)
            try:
                parser = _earley(path, text, stamps([path])[path])
            except InputError as error:
                span = Span(str(path), error.line or 1, 1, 1)
                fault = located(self.project, Diagnostic("context-free", span, error.cause, ""))
                return {"unavailable": "The grammar has an error.", "diagnostics": [fault]}
            if not sentence.strip():
                return {"unavailable": "Type a sentence."}
            return earley_json(parser.analyse(sentence_for(parser, sentence)), sentence)

    @cached_property
    def _treebank_model(self) -> Parser:
        return load("treebank")


@lru_cache(maxsize=1)
def _earley(path: Path, text: str | None, stamp: Stamp) -> EarleyParser:
    """`stamp` makes the cache miss when the file changes."""
    grammar = read_grammar(path) if text is None else grammar_from_text(text, path.suffix)
    return EarleyParser(grammar, max_memory=_EARLEY_MEGABYTES)
