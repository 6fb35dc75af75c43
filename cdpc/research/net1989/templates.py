"""Training templates with the stack context that stands in for packets.

Rules do not state that context, so it is derived from the rules' own parses. The states in
which a pattern fires with the same categories in context make one template: + for a feature that
all of them have, − for one that none has, and ? for the rest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.progress import Advance
from cdpc.research.net1989.coding import Coding
from cdpc.research.recording import Parse, replay

_CONTEXT = ("current", "last", "1st", "2nd")


@attrs.frozen(eq=False)
class Templates:
    chances: Array
    """Templates by inputs: 1 for +, 0 for −, and for ? how often the feature was there."""
    outputs: Array

    def instantiate(self, random: np.random.Generator) -> Array:
        """One input vector for each template."""
        return (random.random(self.chances.shape, np.float32) < self.chances).astype(np.float32)


def derive_templates(
    engine: Engine, coding: Coding, parses: Iterable[Parse], advance: Advance
) -> Templates:
    categories = {category.name for category in engine.grammar.program.categories}
    context = {
        number
        for number, (place, name) in enumerate(coding.inputs)
        if place in _CONTEXT and name in categories
    }
    states = defaultdict(list)
    for parse in parses:
        for stepper, step in replay(engine, parse):
            if step in coding.output_of:
                inputs_on = coding.inputs_on(stepper)
                states[step, inputs_on & context].append(inputs_on)
        advance(1)
    chances = [sum(map(coding.vector, group)) / len(group) for group in states.values()]
    outputs = [coding.output_of[step] for step, _ in states]
    return Templates(np.array(chances, np.float32), np.array(outputs, np.int64))
