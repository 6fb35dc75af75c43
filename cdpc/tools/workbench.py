"""A grammar compiled in memory from its source, for the tools that run it."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cdpc.compiler.analysis import Analysis
from cdpc.compiler.driver import analyse, build
from cdpc.errors import CdpcError
from cdpc.files import read_text
from cdpc.language.diagnostics import suggest
from cdpc.language.locations import find_source
from cdpc.language.sources import Read
from cdpc.machine.engine import Engine
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.phrases import OptionKey
from cdpc.program.program import Rule
from cdpc.text.pins import read_pinned
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import tokenize
from cdpc.tools.patterns.alternatives import Alternative, alternatives

if TYPE_CHECKING:
    from cdpc.api.meanings import MeaningParser
    from cdpc.meaning.reader import Reader, Reading

Warn = Callable[[str], None]


class Workbench:
    """`text` stands in for the file's content, and `read` gives that of its imports.

    `analysis` spares reading a grammar again.
    """

    def __init__(
        self,
        grammar: str | Path,
        text: str | None = None,
        read: Read = read_text,
        analysis: Analysis | None = None,
    ) -> None:
        self.path = find_source(grammar) if text is None and analysis is None else Path(grammar)
        self.analysis = analysis or analyse(self.path, text, read)
        self.program = self.analysis.program
        self.tags = self.analysis.lexicon.bare.keys()
        self.packets = {packet.name: packet for packet in self.program.packets}
        self.rules = {rule.name: rule for rule in self.program.rules if not rule.origin}
        """The written ones."""
        self.phrases = self.analysis.phrases
        self.patterns = [symbol.name for symbol in self.analysis.symbols.of_kind("pattern")]
        """The patterns, lists, numbers and texts that are declared."""

    @cached_property
    def grammar(self) -> CompiledGrammar:
        return build(self.analysis)

    @cached_property
    def engine(self) -> Engine:
        """For every decider but `net`."""
        return Engine(self.grammar)

    @cached_property
    def parser(self) -> MeaningParser:
        """For a grammar with patterns or meanings. It repairs as every decider but `rules` does."""
        from cdpc.api.deterministic import DeterministicParser
        from cdpc.api.meanings import MeaningParser

        if self.phrases is None:
            raise CdpcError(f"lists are for a grammar with patterns, and {self.path} has none")
        return MeaningParser(DeterministicParser(self.grammar, "skip"))

    @property
    def reader(self) -> Reader:
        return self.parser.reader

    def with_lists(
        self, lists: Mapping[str, Iterable[Any]], context: Mapping[str, Any] | None = None
    ) -> Workbench:
        """As `Parser.with_lists`."""
        parser, bench = self.parser.with_lists(lists, context), copy(self)
        bench.parser, bench.engine, bench.alternatives = parser, self.engine, self.alternatives
        return bench

    @cached_property
    def alternatives(self) -> dict[OptionKey, Alternative]:
        return alternatives(self.analysis)

    @cached_property
    def choosers(self) -> set[str]:
        """The patterns that only choose among other patterns."""
        phrases = self.phrases.by_name if self.phrases else {}
        return {
            name
            for name, (_, _, states, options, _) in phrases.items()
            if states
            and all((edge.symbol, 0) in self.alternatives for edge in states[0].edges)
            and not any(state.edges for state in states[1:])
            and not any(option.meaning for option in options)
        }

    def read(self, sentence: Sentence) -> tuple[Reading | None, Sentence]:
        """The reading, if the grammar has meanings and accepts; and what the machine parses."""
        if self.phrases is None or not sentence.tokens:
            return None, sentence
        reading = self.reader.read(sentence)
        return reading, reading.marked if reading else self.reader.with_embedded(sentence)

    def engine_for(self, decider: str) -> Engine:
        if decider != "net":
            return self.engine
        from cdpc.proof.proved import read_proved_net

        return Engine(self.grammar, read_proved_net(self.path, self.grammar))

    def rule(self, name: str) -> Rule:
        if name in self.rules:
            return self.rules[name]
        known, kinds = (
            [*self.rules, *self.patterns],
            "`rule`" + " or `pattern`" * bool(self.patterns),
        )
        remedy = suggest(name, known, f"give a name that follows {kinds} in the grammar")
        if members := [rule.name for rule in self.rules.values() if rule.packet == name]:
            remedy = f"that is a packet, with the rules {', '.join(members)}"
        raise CdpcError(f"{self.path} has no rule {name!r}; {remedy}")

    def sentence(self, given: str | Sentence, warn: Warn = warnings.warn) -> Sentence:
        """One sentence as this grammar reads it. In raw text, a word may be pinned as `can/MD`."""
        if isinstance(given, str):
            given = tokenize_pinned(given, self.tags, warn) if "/" in given else tokenize(given)
        return self.grammar.listed_words.join(given)


def tokenize_pinned(text: str, tags: Collection[str], warn: Warn) -> Sentence:
    """Pins come off first, since the tokeniser would cut `her/PRP$` and join `John/NNP's`.

    A token's offsets are in `text`, and take in its pin.
    """
    spellings = "|".join(map(re.escape, sorted(tags, key=len, reverse=True))) or "(?!)"
    bare, position, pinned, escaped = "", 0, {}, set()
    origins: list[int] = []  # for each character of `bare`, its place in `text`
    for match in re.finditer(rf"\\/|(?<=\S)/({spellings})(?![\w/])", text):
        bare += text[position : match.start()]
        origins += range(position, match.start() + (not match[1]))
        position = match.end()
        if match[1]:
            pinned[len(bare) - 1] = match[1]
        else:
            escaped.add(len(bare))
            bare += "/"
    sentence = tokenize(bare + text[position:])
    origins += range(position, len(text) + 1)
    pins, offsets = [], []
    for token, (start, end) in zip(sentence.tokens, sentence.offsets or (), strict=True):
        pins.append(next((pinned[n] for n in range(start, end) if n in pinned), None))
        offsets.append((origins[start], origins[end]))
        if escaped.isdisjoint(range(start, end)):
            read_pinned(token, tags, warn)  # for its warning about a mistyped pin
    return Sentence(sentence.tokens, pins if pinned else None, offsets)
