"""Checking the grammar in the editor, and parsing with it."""

from __future__ import annotations

import attrs

from cdpc.api.deterministic import DeterministicParser
from cdpc.api.fallback import FallbackParser
from cdpc.api.meanings import MeaningParser
from cdpc.language.diagnostics import Diagnostic
from cdpc.machine.engine import DECIDERS
from cdpc.playground.answers import Json, located, result_json
from cdpc.playground.outline import outline
from cdpc.playground.project import has_rules
from cdpc.playground.queries import Query, parser_for
from cdpc.playground.sentences import continuations, pieces_of, sentence_for
from cdpc.playground.session import Draft, Session, Sessions
from cdpc.playground.steps import step_json, steps_json
from cdpc.text.listed import NO_WORDS
from cdpc.text.sentence import Sentence

MOST_DIAGNOSTICS = 200
_NO_NET = "No net has been proved for these rules"


class ParsingCalls:
    def __init__(self, sessions: Sessions) -> None:
        self.sessions = sessions

    def check(self, draft: Draft) -> Json:
        """The grammar's files, and its errors or else its outline and any quick warnings."""
        with self.sessions.using(draft, retry=True) as session:
            is_quick = session.compiles and session.bench.phrases is None
            return {
                "compiles": session.compiles,
                "errors": _diagnostics_json(session, session.errors),
                "warnings": _diagnostics_json(session, session.warnings) if is_quick else None,
                "files": list(filter(has_rules, session.names.values())),
                **(outline(session.bench.analysis, session.names) if session.compiles else {}),
            }

    def warnings(self, draft: Draft) -> Json:
        """With patterns this can take seconds, so parsing does not wait for it."""
        with self.sessions.using(draft) as session:
            pass
        return {"warnings": _diagnostics_json(session, session.warnings)}

    def split(self, draft: Draft, text: str) -> Json:
        with self.sessions.using(draft) as session:
            listed = session.bench.grammar.listed_words if session.compiles else NO_WORDS
        return {"pieces": pieces_of(text, listed)}

    def parse(self, query: Query) -> Json:
        """The result, with notes on how it came about."""
        with self.sessions.using(query.draft) as session:
            parser, notes = parser_for(session, query), list[str]()
            result = parser.parse(sentence_for(parser, query.sentence, notes.append))
            if parser.decider != query.decider:
                notes.append(f"{_NO_NET}, so the decider is {parser.decider}.")
            return result_json(result, query.sentence) | {
                "notes": notes + session.notes,
                "has_fallback": _has_fallback(parser),
            }

    def compare(self, query: Query) -> Json:
        """A result for each decider, with no fallback."""
        with self.sessions.using(query.draft) as session:
            return {
                decider: _decided(session, attrs.evolve(query, decider=decider, fallback=False))
                for decider in sorted(DECIDERS, key="net".__ne__)
            }

    def complete(self, query: Query) -> Json:
        with self.sessions.using(query.draft) as session:
            return {"words": continuations(parser_for(session, query), query.sentence)}

    def steps(self, query: Query) -> Json:
        """Each step in brief, and the tree that they build."""
        with self.sessions.using(query.draft) as session:
            return steps_json(*_for_machine(session, query))

    def step(self, query: Query, number: int) -> Json:
        """The state before one step, and what competed in it."""
        with self.sessions.using(query.draft) as session:
            return step_json(*_for_machine(session, query), number)


def _diagnostics_json(session: Session, diagnostics: list[Diagnostic]) -> list[Json]:
    return [located(session.project, each) for each in diagnostics[:MOST_DIAGNOSTICS]]


def _has_fallback(parser: DeterministicParser) -> bool:
    return isinstance(getattr(parser, "machine", parser), FallbackParser)


def _decided(session: Session, query: Query) -> Json:
    parser = parser_for(session, query)
    if parser.decider != query.decider:
        return {"unavailable": f"{_NO_NET}."}
    return result_json(parser.parse(sentence_for(parser, query.sentence)), query.sentence)


def _for_machine(session: Session, query: Query) -> tuple[DeterministicParser, Sentence]:
    parser = parser_for(session, query)
    sentence = sentence_for(parser, query.sentence)
    return parser, parser.reader.marked(sentence) if isinstance(parser, MeaningParser) else sentence
