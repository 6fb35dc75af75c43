"""The spaCy component `cdpc`. spaCy finds this module by its entry point."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import attrs
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from cdpc.api.load import DEFAULT_GRAMMAR, load
from cdpc.api.parser import Parser
from cdpc.api.result import Problem, Result
from cdpc.errors import CdpcError
from cdpc.text.sentence import Sentence
from cdpc.tools.ecosystem.spacy_dependencies import add_noun_chunks, set_attributes
from cdpc.tools.ecosystem.spacy_tokens import Tokens, Word
from cdpc.trees.tree import EMPTY_TAG, Tree, escape

MEANINGS = ("meaning", "repaired_meaning")
FIELDS = ("tree", "source", "grammatical", "problems", "strength", "subject", "verb", *MEANINGS)

_LEAF = re.compile(r"\(([^ ()]+) [^ ()]+\)|(?<= )[^ ()]+")
"""A word with its tag, or one that a context-free rule puts among other children."""


@Language.factory(
    "cdpc",
    default_config={
        "grammar": DEFAULT_GRAMMAR,
        "decider": "net",
        "fallback": True,
        "prefix": "",
        "lists": None,
        "context": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    grammar: str,
    decider: str,
    fallback: bool,
    prefix: str,
    lists: dict[str, Any] | None,
    context: dict[str, Any] | None,
) -> Any:
    parser = load(grammar, decider, fallback=fallback)
    if lists or context:
        parser = parser.with_lists(lists or {}, context)
    if parser.has_dependencies:
        add_noun_chunks(nlp.vocab)
    return Component(parser, prefix)


class Component:
    """Parses each sentence of a Doc, and gives it the attributes in `FIELDS`, after `prefix`.

    A parser with dependencies also sets those of spaCy's own attributes that are still unset.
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
        listed, read = self.parser.listed_words, list(map(Tokens, docs))
        cut = [[(s, tokens.words(s, listed)) for s in tokens.sentences(listed)] for tokens in read]
        sentences = [
            Sentence(list(map(tokens.spelled, words)))
            for tokens, own in zip(read, cut, strict=True)
            for _, words in own
        ]
        results = iter(self.parser.parse_batch(sentences))
        for tokens, own in zip(read, cut, strict=True):
            parsed = [(next(results), span, words) for span, words in own]
            for result, span, words in parsed:
                span.doc.user_data[_key(self.prefix, span)] = _plain(tokens, result, span, words)
            if parsed and self.parser.has_dependencies:
                set_attributes(tokens, parsed)


def _key(prefix: str, span: Span) -> Any:
    """In the form of spaCy's own keys, which `Doc.from_docs` and `Span.as_doc` shift."""
    return "._.", f"{prefix}cdpc", span.start_char, span.end_char


def _plain(tokens: Tokens, result: Result, span: Span, words: list[Word]) -> dict[str, Any]:
    """Positions now count spaCy's tokens from the sentence's start, white space included."""

    def first(positions: list[int] | None) -> int | None:
        return tokens.head(words[positions[0]]) - span.start if positions else None

    problems = result.problems
    return {
        "tree": None if result.tree is None else _over_tokens(tokens, result.tree, words),
        "source": result.source,
        "grammatical": result.grammatical,
        "problems": problems and [_plain_problem(p, span, words) for p in problems],
        "strength": result.strength,
        "subject": first(result.subjects),
        "verb": first(result.verbs),
        # As text, since saving a Doc would turn lists into tuples.
        **{name: json.dumps(getattr(result, name)) for name in MEANINGS},
    }


def _plain_problem(problem: Problem, span: Span, words: list[Word]) -> tuple[Any, ...]:
    token = words[problem.token][0] - span.start if problem.token < len(words) else len(span)
    end = words[problem.end - 1][-1] + 1 - span.start if problem.end > problem.token else token
    return attrs.astuple(attrs.evolve(problem, token=token, end=end))


def _over_tokens(tokens: Tokens, tree: Tree, words: list[Word]) -> str:
    """The tree's brackets, where each token of a run has a copy of the run's tag."""
    if sum(map(len, words)) == len(words):
        return str(tree)
    remaining = iter(words)

    def leaves(leaf: re.Match[str]) -> str:
        if leaf[1] == EMPTY_TAG or len(word := next(remaining)) == 1:
            return leaf[0]
        texts = (escape(tokens.spelled([token])) for token in word)
        return " ".join(f"({leaf[1]} {text})" if leaf[1] else text for text in texts)

    return _LEAF.sub(leaves, str(tree))


def _field(prefix: str, name: str, span: Span) -> Any:
    value = span.doc.user_data.get(_key(prefix, span), {}).get(name)
    if value is None:
        return None
    if name in MEANINGS:
        return json.loads(value)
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
