"""What all parsers have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from cdpc.api.batching import batches
from cdpc.api.inputs import Parsable, as_sentence, as_sentences
from cdpc.api.result import Result
from cdpc.api.shipping import Shippable
from cdpc.errors import CdpcError
from cdpc.text.listed import NO_WORDS, ListedWords
from cdpc.text.sentence import Sentence

DEFAULT_BATCH_SIZE = 1024


class Parser(Shippable, ABC):
    @abstractmethod
    def parse_batch(self, sentences: Sequence[Sentence]) -> list[Result]:
        """One result for each sentence, in order. A sentence may have no tokens."""

    @property
    def tags(self) -> Collection[str] | None:
        """The tags that a word can be pinned to, or None if the parser has no fixed set."""
        return None

    @property
    def has_dependencies(self) -> bool:
        """Whether its results have heads, relations and UPOS."""
        return False

    @property
    def has_fallback(self) -> bool:
        """Whether a model parses what its rules do not cover."""
        return False

    @property
    def listed_words(self) -> ListedWords:
        """The grammar's words that the tokeniser splits. In raw text they are joined again."""
        return NO_WORDS

    def parse(self, sentence: Parsable) -> Result:
        """Parse one sentence: raw text, or tokens, each a word or a `(word, tag)` pair."""
        return self.parse_batch([as_sentence(sentence, self.tags)])[0]

    def pipe(
        self, sentences: Iterable[Parsable], batch_size: int = DEFAULT_BATCH_SIZE
    ) -> Iterator[Result]:
        """Parse each item as `parse` does, lazily and in order.

        Batches grow to `batch_size` while the source is quick. A slow source is answered item
        by item.
        """
        if isinstance(sentences, str):
            raise CdpcError("pipe takes many sentences; for running text use split_sentences(text)")
        if batch_size < 1:
            raise CdpcError(f"batch_size must be at least 1, not {batch_size}")
        return chain.from_iterable(map(self._piped, batches(sentences, batch_size)))

    def with_lists(
        self, lists: Mapping[str, Iterable[Any]], context: Mapping[str, Any] | None = None
    ) -> Parser:
        """A parser with these names in the grammar's lists. This one stays as it is."""
        raise CdpcError("lists are for a grammar with patterns, and this parser has none")

    def complete(self, prefix: Parsable) -> list[str]:
        """The words that may come next in a sentence that the patterns match."""
        raise CdpcError("complete needs a grammar with patterns, and this parser has none")

    def _results(self, sentences: Sequence[Sentence]) -> Iterable[Result]:
        """Quick parsers make these one by one, which spares the garbage collector."""
        return self.parse_batch(sentences)

    def _piped(self, batch: Sequence[Parsable]) -> Iterable[Result]:
        try:
            sentences = as_sentences(batch, self.tags)
        except CdpcError:
            return map(self.parse, batch)  # answers the items before the bad one
        return self._results(sentences)
