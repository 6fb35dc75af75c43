"""A net that reads the words and writes the brackets, with no stack, buffer or rule in the loop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs
import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.research.memory import marks
from cdpc.research.memory.layers import (
    Chooser,
    Dropout,
    Echo,
    choice_loss,
    lstm,
    numbered,
    recur,
    step_once,
    unpacked,
)
from cdpc.research.memory.lessons import Parse, ever_on
from cdpc.research.memory.model_file import Shape
from cdpc.research.memory.network import MemoryNet
from cdpc.research.memory.word_codes import WordCodes, all_tags, spelling
from cdpc.research.traces.network import softmax
from cdpc.research.traces.running import Choice, Outcome, choose
from cdpc.text.sentence import Sentence

MARKS_AT_START, MARKS_PER_WORD = 30, 15
_INPUT_DROPOUT, _MEMORY_DROPOUT, _CONTEXT_GAIN = 0.2, 0.3, 2


class Lesson(NamedTuple):
    steps: list[str]
    """The marks."""
    codes: Array
    tags: Array
    positions: Array
    """For each mark, how many words are behind it."""


@attrs.frozen
class Bracketing(Outcome):
    was_balanced: bool
    """Whether the net's own brackets fell short of a tree."""


class WordsNet(MemoryNet):
    """Two LSTMs read the words, one from each end. A third writes marks, and a tag moves it on."""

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
        self._is_word = np.array([mark[0] == marks.WORD for mark in shape.outputs])
        self._is_end = np.array([mark == marks.END for mark in shape.outputs])

    @staticmethod
    def lessons(engine: Engine, parses: Sequence[Parse]) -> Iterator[Lesson]:
        codes = WordCodes(engine)
        for parse in parses:
            steps = marks.marks_of(parse.brackets)
            positions = np.cumsum([0, *(mark[0] == marks.WORD for mark in steps[:-1])])
            yield Lesson(steps, *codes.of(parse.sentence), positions)

    @classmethod
    def shape_for(cls, engine: Engine, lessons: Sequence[Lesson], width: int) -> Shape:
        """The outputs start with every tag, for a word may be pinned to one that was never seen."""
        tags = [marks.WORD + tag for tag in all_tags(engine.grammar)]
        outputs = [*tags, *sorted({mark for lesson in lessons for mark in lesson.steps} - {*tags})]
        inputs = ever_on([lesson.codes for lesson in lessons]).tolist()
        return Shape(width, inputs, outputs, numbered(list(map(marks.traits_of, outputs))))

    def _read(self, codes: Array, lengths: Sequence[int]) -> Tensor:
        """A vector for each word in its context, and for the end of each sentence."""
        words = self.word(unpacked(codes, self.inputs))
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

    def loss(self, lessons: Sequence[Lesson]) -> Tensor:
        sizes, lengths = [len(one.codes) for one in lessons], [len(one.steps) for one in lessons]
        starts = np.repeat(np.cumsum([0, *sizes[:-1]]), lengths)
        positions = starts + np.concatenate([lesson.positions for lesson in lessons])
        words = self._read(np.concatenate([lesson.codes for lesson in lessons]), sizes)
        views, vectors = words.index_select(0, torch.from_numpy(positions)), self.chooser.vectors()
        targets = self.targets([mark for lesson in lessons for mark in lesson.steps])
        heard = self.dropout(views) + self.echo.before(vectors, targets, lengths)
        scores = self.chooser(recur(self.writer, heard, lengths), views, vectors)
        return choice_loss(scores, targets)

    def step_name(self, step: int) -> str:
        return str(self.shape.outputs[step])

    def parse(self, sentence: Sentence) -> Bracketing:
        choices = list(self._write(sentence))
        written = [self.shape.outputs[choice.step] for choice in choices]
        grammar = self.engine.grammar
        fragment = spelling(grammar, grammar.program.fragment)
        brackets, was_balanced = marks.assemble(written, sentence.tokens, fragment)
        return Bracketing(brackets, choices, was_balanced)

    def _write(self, sentence: Sentence) -> Iterator[Choice]:
        """Past its budget of marks, the net may only tag the next word, or end."""
        codes, tags = self._codes.of(sentence)
        views, allowed = self._read(codes, [len(codes)]).split(1), self._allowed(tags)
        vectors, outputs = self.chooser.vectors(), np.arange(len(self._is_end))
        echoes, echo, memory = self.echo(vectors), torch.zeros(1), None
        position, written, moves_on = 0, 0, self._is_word | self._is_end
        while position < len(codes):
            memory = step_once(self.writer, views[position] + echo, memory)
            scores = self.chooser(memory[0], views[position], vectors)[0].numpy()
            has_budget = written < MARKS_AT_START + MARKS_PER_WORD * position
            odds = softmax(scores, allowed[position] & (moves_on | has_budget))
            yield (choice := choose(min(position, len(codes) - 2), odds, outputs))
            echo, written = echoes[choice.step], written + 1
            position += int(moves_on[choice.step])
