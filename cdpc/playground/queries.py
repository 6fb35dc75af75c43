"""A sentence and the page's settings, and the parser that they call for."""

from __future__ import annotations

from typing import Any

import attrs

from cdpc.api.deterministic import DeterministicParser
from cdpc.api.meanings import MeaningParser
from cdpc.playground.session import Draft, Session


@attrs.frozen
class Query:
    draft: Draft
    sentence: str
    decider: str = "net"
    fallback: bool = True
    lists: dict[str, Any] = attrs.Factory(dict)
    context: Any = None


def parser_for(session: Session, query: Query) -> DeterministicParser:
    """`rules` stands in for a missing net. With patterns `skip` does, since it repairs meanings."""
    decider = query.decider
    if decider == "net" and session.net is None:
        decider = "skip" if session.bench.phrases else "rules"
    parser = session.parser(decider, query.fallback)
    if isinstance(parser, MeaningParser) and (query.lists or query.context is not None):
        given = query.lists, query.context
        return session.variants.result(parser, given, lambda: parser.with_lists(*given))
    return parser
