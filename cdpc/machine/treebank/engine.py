"""Tagging and parsing batches of sentences with a treebank net."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from cdpc.machine.batch_text import packed_tokens, printed_text
from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel.jit import compiled
from cdpc.machine.kernel.layout import Array
from cdpc.machine.treebank.decider import add_to, new_decider, parse_sentences
from cdpc.machine.treebank.encoder import Layout, gaps, lay_out, read_both_ways
from cdpc.machine.treebank.model import LAYERS, Labels, Model
from cdpc.machine.treebank.moves import FIRST_PHRASE, UNUSED, new_state
from cdpc.machine.treebank.products import Matrix, packed
from cdpc.machine.treebank.words import COLUMNS
from cdpc.text.sentence import Sentence

_WORDS_A_BATCH = 32_000
"""A distinct word is embedded once for this many words."""
_WORDS_A_GROUP = 1_000
"""So many are encoded together: enough to spread the cost of calls, and few for the cache."""
_CACHED_WORDS = 100_000
_MATRICES = ("tags", "gaps", *(f"input{layer}" for layer in range(LAYERS)))
_pack_numbers = struct.Struct(f"{COLUMNS}i").pack


class Parse(NamedTuple):
    brackets: str
    """Empty for a sentence with no tokens."""
    certainties: Array
    """For each token, the probability of the moves made there."""


def sum_rows(table: Array, rows: Array, sums: Array) -> None:
    """Add to each of `sums` the rows of the table that are listed for it."""
    for item in range(len(rows)):
        for row in rows[item]:
            add_to(sums[item], table[row])


def runs(lengths: Sequence[int], most: int) -> Iterator[slice]:
    """Consecutive stretches, each ending once it has `most` words."""
    first = total = 0
    for number, length in enumerate(lengths, 1):
        total += length
        if total >= most or number == len(lengths):
            yield slice(first, number)
            first, total = number, 0


class Engine:
    def __init__(self, model: Model) -> None:
        self.labels, self._vocabulary = model.labels, model.vocabulary
        self._arrays = {name: array.astype(np.float32) for name, array in model.arrays.items()}
        self._matrices = {name: Matrix(model.arrays[name]) for name in _MATRICES}
        self._loops = [list(map(packed, model.arrays[f"loop{n}"])) for n in range(LAYERS)]
        self._tables = _printing_tables(model.labels)
        self._tag_numbers = {tag: number for number, tag in enumerate(model.labels.tags)}
        self._packed_rows = lru_cache(_CACHED_WORDS)(self._pack_rows)

    def run(self, sentences: Sequence[Sentence]) -> list[Parse]:
        lengths = [len(sentence.tokens) for sentence in sentences]
        order = sorted(filter(lengths.__getitem__, range(len(lengths))), key=lambda n: -lengths[n])
        parses = [Parse("", UNUSED)] * len(sentences)
        for stretch in runs([lengths[number] for number in order], _WORDS_A_BATCH):
            batch = [sentences[number] for number in order[stretch]]
            for number, parse in zip(order[stretch], self._run_sorted(batch), strict=True):
                parses[number] = parse
        return parses

    def _run_sorted(self, sentences: list[Sentence]) -> Iterator[Parse]:
        tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
        lengths = [len(sentence.tokens) for sentence in sentences]
        starts = np.cumsum([0, *lengths])
        pins = self._pins(sentences, starts)
        inputs, sources = self._embed(tokens, pins)
        for group in runs(lengths, _WORDS_A_GROUP):
            words = slice(starts[group.start], starts[group.stop])
            layout = lay_out(np.array(lengths[group]))
            outputs = self._encode(layout, inputs, sources[words])
            tags = np.where(pins[words] >= 0, pins[words], self._tag(outputs)[layout.words])
            yield from self._parse(layout, outputs, tokens[words], tags)

    def _pins(self, sentences: list[Sentence], starts: Array) -> Array:
        """Each token's pinned tag, or -1."""
        pins = np.full(starts[-1], -1)
        for number, sentence in enumerate(sentences):
            if sentence.pins:
                numbers = [-1 if pin is None else self._tag_numbers[pin] for pin in sentence.pins]
                pins[starts[number] : starts[number + 1]] = numbers
        return pins

    def _pack_rows(self, word: str) -> bytes:
        return _pack_numbers(*self._vocabulary.rows(word))

    def _embed(self, tokens: list[str], pins: Array) -> tuple[Array, Array]:
        """The first layer's input for each distinct word and pin, and which one each token has."""
        numbers = {word: number for number, word in enumerate(dict.fromkeys(tokens))}
        words = np.fromiter(map(numbers.__getitem__, tokens), np.int64, len(tokens))
        distinct, sources = np.unique((pins + 1) * len(numbers) + words, return_inverse=True)
        pin, word = np.divmod(distinct, len(numbers))
        rows = np.frombuffer(b"".join(map(self._packed_rows, numbers)), np.int32)
        rows = np.column_stack([rows.reshape(-1, COLUMNS)[word], self._vocabulary.unpinned + pin])
        table = self._arrays["embeddings"]
        sums = np.zeros((len(rows), table.shape[1]), np.float32)
        compiled(sum_rows)(table, rows, sums)
        return self._matrices["input0"].applied_to(sums), sources

    def _encode(self, layout: Layout, inputs: Array, word_sources: Array) -> Array:
        """The sum of the layers' states at each row."""
        outputs = np.zeros((layout.rows, inputs.shape[1] // 3), np.float32)
        sources = np.zeros(layout.rows, np.int64)
        sources[layout.words] = word_sources
        for layer in range(LAYERS):
            if layer:
                inputs = self._matrices[f"input{layer}"].applied_to(outputs)
                sources = np.arange(layout.rows)
            loops, factors = self._loops[layer], self._arrays[f"factors{layer}"]
            read_both_ways(layout, inputs, sources, loops, factors, outputs)
        return outputs

    def _tag(self, outputs: Array) -> Array:
        scales, biases = self._arrays["tag_factors"]
        return (self._matrices["tags"].applied_to(outputs) * scales + biases).argmax(axis=1)

    def _parse(self, layout: Layout, outputs: Array, tokens: list[str], tags: Array) -> list[Parse]:
        arrays, tallest = self._arrays, self.labels.tallest
        seen = self._matrices["gaps"].applied_to(gaps(outputs))
        seen *= arrays["gap_scales"]
        decider = new_decider(seen, arrays["names"], arrays["moves"])
        state = new_state(int(layout.lengths[0]), tallest)
        batch = _new_batch(tokens, layout.lengths, tags + self.labels.first_tag)
        sure, needed = np.empty(len(tokens)), len(batch.text) + 24 * len(tokens)
        while needed > len(batch.output):
            batch = batch._replace(output=np.empty(needed, np.uint8))
            needed = compiled(parse_sentences)(self._tables, state, decider, batch, tallest, sure)
        lines = printed_text(batch.output[:needed]).split("\n")
        starts = batch.starts.tolist()
        return [
            Parse(line, sure[a:b]) for line, a, b in zip(lines, starts, starts[1:], strict=False)
        ]


def _new_batch(tokens: list[str], lengths: Array, tags: Array) -> at.Batch:
    text, offsets = packed_tokens(tokens)
    return at.Batch(**dict.fromkeys(at.Batch._fields, UNUSED))._replace(
        classes=tags,
        starts=np.concatenate([[0], np.cumsum(lengths)]),
        text=text,
        offsets=offsets,
    )


def _printing_tables(labels: Labels) -> at.Tables:
    """Tables that hold only the names, with no function tags."""
    names = [name.encode() for name in [""] * FIRST_PHRASE + labels.phrases + labels.tags]
    ends = np.cumsum([0, *map(len, names)])
    return at.Tables(**dict.fromkeys(at.Tables._fields, UNUSED))._replace(
        sizes=np.zeros(at.CATEGORY_BLOCKS + 1, np.int64),
        masks=np.zeros((0, 0), np.int64),
        names=np.column_stack([ends[:-1], ends[1:]]),
        spellings=np.frombuffer(bytearray(b"".join(names)), np.uint8),
    )
