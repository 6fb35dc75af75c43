"""A net that reads the words and writes the brackets, with no stack, buffer or rule in the loop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.research.memory import layers
from cdpc.research.memory.inputs import WordCodes, ever_on
from cdpc.research.memory.layers import Chooser, Dropout, Echo, lstm, recur, step_once
from cdpc.research.memory.model import Shape
from cdpc.research.memory.network import MemoryNet
from cdpc.research.memory.transitions import END, WORD, assemble, linearise, traits_of
from cdpc.research.recording import Parse
from cdpc.research.running import Choice, Outcome, choose, softmax
from cdpc.text.sentence import Sentence

BUDGET_AT_START, BUDGET_PER_WORD = 30, 15
_INPUT_DROPOUT, _MEMORY_DROPOUT, _CONTEXT_GAIN = 0.2, 0.3, 2


class Example(NamedTuple):
    steps: list[str]
    """The transitions."""
    codes: Array
    positions: Array
    """For each transition, how many words come before it."""


class WordsNet(MemoryNet):
    """Two LSTMs read the words, one from each end. A third writes the tree's transitions."""

    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__(engine, shape)
        width, half = shape.width, shape.width // 2
        self.word = nn.Sequential(Dropout(_INPUT_DROPOUT), nn.Linear(len(shape.inputs), width))
        self.forwards, self.backwards = lstm(width, half), lstm(width, width - half)
        self.echo = Echo(width)
        self.writer = lstm(width, width)
        self.chooser = Chooser(shape, width, width, width)
        self.dropout = Dropout(_MEMORY_DROPOUT)
        self._codes = WordCodes(engine)
        self._is_word = np.array([output[0] == WORD for output in shape.outputs])
        self._is_end = np.array([output == END for output in shape.outputs])

    @staticmethod
    def examples(engine: Engine, parses: Sequence[Parse]) -> Iterator[Example]:
        codes = WordCodes(engine)
        for parse in parses:
            steps = linearise(parse.tree)
            positions = np.cumsum([0, *(step[0] == WORD for step in steps[:-1])])
            yield Example(steps, codes.of(parse.sentence)[0], positions)

    @classmethod
    def shape_for(cls, engine: Engine, examples: Sequence[Example], width: int) -> Shape:
        """The outputs start with every tag, for a word may be pinned to one that was never seen."""
        tags = [WORD + tag for tag in WordCodes(engine).tags]
        outputs = [*tags, *sorted({step for one in examples for step in one.steps} - {*tags})]
        inputs = ever_on([example.codes for example in examples])
        return Shape(width, inputs, outputs, layers.trait_numbers(list(map(traits_of, outputs))))

    def _read(self, codes: Array, lengths: Sequence[int]) -> Tensor:
        """A vector for each word in its context, and for the end of each sentence."""
        words = self.word(layers.unpacked(codes, self.inputs))
        seen = self.dropout(words)
        backwards = recur(self.backwards, seen.flip(0), lengths[::-1]).flip(0)
        return words + _CONTEXT_GAIN * torch.cat(
            [recur(self.forwards, seen, lengths), backwards], 1
        )

    def _allowed(self, tags: Array) -> Array:
        """[positions, outputs]: a word takes one of its own tags, and the end comes after them."""
        allowed = np.tile(~self._is_end, (len(tags), 1))
        allowed[:, : tags.shape[1]] = tags
        return np.asarray(allowed | self._is_end & ~tags.any(1, keepdims=True))

    def loss(self, batch: Sequence[Example]) -> Tensor:
        sizes, lengths = [len(one.codes) for one in batch], [len(one.steps) for one in batch]
        starts = np.repeat(np.cumsum([0, *sizes[:-1]]), lengths)
        positions = starts + np.concatenate([example.positions for example in batch])
        words = self._read(np.concatenate([example.codes for example in batch]), sizes)
        views, vectors = words.index_select(0, torch.from_numpy(positions)), self.chooser.vectors()
        targets = self.targets(batch)
        inputs = self.dropout(views) + self.echo.before(vectors, targets, lengths)
        scores = self.chooser(recur(self.writer, inputs, lengths), views, vectors)
        return layers.choice_loss(scores, targets)

    def step_name(self, step: int) -> str:
        return str(self.shape.outputs[step])

    def parse(self, sentence: Sentence) -> Outcome:
        choices = list(self._write(sentence))
        written = [self.shape.outputs[choice.step] for choice in choices]
        fragment = self._codes.spelling(self.engine.grammar.program.fragment)
        return Outcome(assemble(written, sentence.tokens, fragment), choices)

    def _write(self, sentence: Sentence) -> Iterator[Choice]:
        """Past its budget of transitions, the net may only tag the next word, or end."""
        codes, tags = self._codes.of(sentence)
        views, allowed = self._read(codes, [len(codes)]).split(1), self._allowed(tags)
        vectors, outputs = self.chooser.vectors(), np.arange(len(self._is_end))
        echoes, echo, memory = self.echo(vectors), torch.zeros(1), None
        position, written, moves_on = 0, 0, self._is_word | self._is_end
        while position < len(codes):
            memory = step_once(self.writer, views[position] + echo, memory)
            scores = self.chooser(memory[0], views[position], vectors)[0].numpy()
            has_budget = written < BUDGET_AT_START + BUDGET_PER_WORD * position
            odds = softmax(scores, allowed[position] & (moves_on | has_budget))
            yield (choice := choose(min(position, len(codes) - 2), odds, outputs))
            echo, written = echoes[choice.step], written + 1
            position += int(moves_on[choice.step])
