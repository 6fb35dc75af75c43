"""Recording what the symbolic parser sees and does."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.progress import Progress, silent
from cdpc.research.traces.network import is_worth_compiling
from cdpc.text.sentence import Sentence


@attrs.frozen
class Traces:
    states: Array
    """A row of input bits for each state, packed eight to a byte."""
    steps: Array
    """The template that fired in each state."""
    ends: Array
    """For each accepted sentence, the number of states so far."""

    def first(self, sentences: int) -> Traces:
        end = self.ends[:sentences][-1]
        return Traces(self.states[:end], self.steps[:end], self.ends[:sentences])


def record(
    grammar: CompiledGrammar, sentences: Sequence[Sentence], progress: Progress = silent
) -> Traces:
    """The traces of those sentences that the rules accept."""
    engine, quick = Engine(grammar), is_worth_compiling(grammar, sentences)
    run, advance = engine.run(sentences, "rules", logged=True), progress("traces", len(sentences))
    states, steps, ends = [], [], []
    for number, sentence in enumerate(sentences):
        if run.brackets[number] and run.outcomes[number, at.STATUS] == at.PARSED:
            stepper = Stepper(engine, sentence)
            for step in run.steps(number)[:, at.STEP].tolist():
                states.append(np.packbits(stepper.bits(quick=quick)))
                steps.append(step)
                stepper.take(step)
            ends.append(len(steps))
        advance(1)
    return Traces(np.array(states, np.uint8), np.array(steps, np.int64), np.array(ends, np.int64))
