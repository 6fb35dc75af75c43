"""The spaCy component `cdpc`. spaCy finds this module by its entry point."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from cdpc.api.load import DEFAULT_GRAMMAR, load
from cdpc.api.parser import Parser
from cdpc.api.result import Problem, Result
from cdpc.errors import CdpcError
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import split_sentences
from cdpc.trees.tree import Tree

FIELDS = ("tree", "grammatical", "problems", "strength", "subject", "verb")


@Language.factory(
    "cdpc", default_config={"grammar": DEFAULT_GRAMMAR, "decider": "net", "prefix": ""}
)
def make_component(nlp: Language, name: str, grammar: str, decider: str, prefix: str) -> Any:
    return Component(load(grammar, decider), prefix)


class Component:
    """Parses each sentence of a Doc, and gives it the attributes in `FIELDS`, after `prefix`.

    What it stores is plain data, so a Doc can still be serialised and sent between processes.
    """

    def __init__(self, parser: Parser, prefix: str = "") -> None:
        self.parser, self.prefix = parser, prefix
        add_extensions(prefix)

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, (self.parser, self.prefix)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        spans = [span for doc in docs for span in _sentences(doc)]
        words = [[token for token in span if token.text.strip()] for span in spans]
        sentences = [Sentence(["_".join(word.text.split()) for word in row]) for row in words]
        for span, row, result in zip(spans, words, self.parser.parse_batch(sentences), strict=True):
            positions = [word.i - span.start for word in row] + [len(span)]
            span.doc.user_data[_key(self.prefix, span)] = _plain(result, positions)


def _sentences(doc: Doc) -> Iterable[Span]:
    """Boundaries that an earlier component set are kept. Without any, cdpc's splitter sets them."""
    if len(doc) and not doc.has_annotation("SENT_START"):
        starts = {offsets[0][0] for s in split_sentences(doc.text)[1:] if (offsets := s.offsets)}
        flags = [[1 if token.i == 0 or token.idx in starts else -1] for token in doc]
        column: Any = np.array(flags).astype(np.uint64)
        doc.from_array(["SENT_START"], column)
    return doc.sents if len(doc) else ()


def _key(prefix: str, span: Span) -> Any:
    """In the form of spaCy's own keys, which `Doc.from_docs` and `Span.as_doc` shift."""
    return "._.", f"{prefix}cdpc", span.start_char, span.end_char


def _plain(result: Result, positions: list[int]) -> dict[str, Any]:
    """Positions now count spaCy's tokens from the sentence's start, white space included."""
    problems = result.problems
    return {
        "tree": None if result.tree is None else str(result.tree),
        "grammatical": result.grammatical,
        "problems": problems and [(positions[p.token], p.rule, p.message) for p in problems],
        "strength": result.strength,
        "subject": positions[subjects[0]] if (subjects := result.subjects) else None,
        "verb": positions[verbs[0]] if (verbs := result.verbs) else None,
    }


def _field(prefix: str, name: str, span: Span) -> Any:
    value = span.doc.user_data.get(_key(prefix, span), {}).get(name)
    if value is None:
        return None
    if name == "problems":
        return [Problem(*problem) for problem in value]
    if name in ("subject", "verb"):
        return span[value]
    return Tree.from_printed(value) if name == "tree" else value


def add_extensions(prefix: str = "") -> None:
    """Register the attributes. Only a process that reads saved Docs has to call this itself."""
    for name in FIELDS:
        if Span.has_extension(prefix + name):
            getter = Span.get_extension(prefix + name)[2]
            if getattr(getter, "func", None) is not _field:
                advice = 'give cdpc a prefix, as in config={"prefix": "cdpc_"}'
                raise CdpcError(f"Span._.{prefix}{name} belongs to another component; {advice}")
        Span.set_extension(prefix + name, getter=partial(_field, prefix, name), force=True)
