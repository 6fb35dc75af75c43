"""Running the kernel one step at a time, as plain Python, for tools that look inside a parse."""

from __future__ import annotations

from collections.abc import Hashable

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import DECIDERS, Engine
from cdpc.machine.kernel import (
    context,
    explaining,
    matching,
    moves,
    nearest,
    nodes,
    packets,
    repairs,
    running,
)
from cdpc.machine.kernel.near_misses import log_near_misses
from cdpc.machine.tree_batch import Tokens, TreeBatch
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree


class Stepper:
    def __init__(self, engine: Engine, sentence: Sentence) -> None:
        self.engine, self.sentence, self.tables = engine, sentence, engine.grammar.tables
        self._batch = engine.new_batch([sentence])
        self.state = engine.new_state(4 * len(sentence.tokens))
        moves.reset(self.tables, self.state, self._batch.classes)
        matching.look(self.state)

    @property
    def is_over(self) -> bool:
        return bool(repairs.is_over(self.state))

    @property
    def is_over_budget(self) -> bool:
        return bool(repairs.is_over_budget(self.state))

    @property
    def token(self) -> int:
        """The position of the first word in the buffer, or else of the sentence's last."""
        return int(explaining.token_at(self.state, at.FIRST))

    def decide(self, decider: str) -> int | None:
        """The decider's next step; None where `rules` is stuck."""
        step = running.decide(self.tables, self.state, self.engine.weights, DECIDERS[decider])
        return None if step == at.NONE else int(step)

    def is_legal(self, template: int) -> bool:
        return bool(matching.is_legal(self.tables, self.state, template))

    def templates_in_play(self) -> list[int]:
        count = packets.list_members(self.tables, self.state, self.tables.members)
        return sorted(self.state.in_play[:count].tolist())

    def packets(self, item: int) -> list[int]:
        """A node's active packets, in order."""
        found, link = [], self.state.items[item, at.PACKETS]
        while link:
            packet, link = self.state.links[link].tolist()
            found.append(packet)
        return found

    def near_misses(self) -> list[list[int]]:
        """A row as in the log for each legal, written rule in play; the best score first."""
        log = np.full((len(self.templates_in_play()), at.LOG_COLUMNS), at.NONE, np.int64)
        ranking = self.engine.new_ranking()
        count = self.engine.runnable(log_near_misses)(self.tables, self.state, ranking, log)
        return list(log[:count].tolist())

    def misses(self, template: int) -> int:
        """How many of a template's tests fail."""
        return int(nearest.count_misses(self.tables, self.state, template)[0])

    def passing_step(self) -> int:
        """The skip or close that winds a parse up."""
        return int(repairs.passing_step(self.tables, self.state))

    def take(self, step: int) -> None:
        if not repairs.has_room(self.tables, self.state):
            names = "items", "atoms", "registers", "links"
            arrays = {name: getattr(self.state, name) for name in names}
            self.state = self.state._replace(**{n: np.vstack([a, a]) for n, a in arrays.items()})
        repairs.take_step(self.tables, self.state, self.engine.weights, step)
        matching.look(self.state)

    def bits(self, *, inherited: bool = True) -> Array:
        """The input bits, in the encoding's order.

        Without `inherited`, phrases in the buffer lack the features that pass down from a parent.
        """
        bits, atoms = np.zeros(len(self.tables.bits), np.uint8), self.state.atoms
        cells = [] if inherited else self.state.places[: at.THIRD + 1].tolist()
        whole = {cell: atoms[cell].copy() for cell in cells if self.is_node(cell)}
        for cell in whole:
            atoms[cell] &= ~self.tables.masks[at.INHERITED_MASK]
        write = self.engine.runnable(matching.write_bits)
        write(self.tables, self.state, bits)
        for cell, row in whole.items():
            atoms[cell] = row
        return bits

    def context(self) -> Array:
        """The hidden layer's inputs that are on."""
        listed = np.zeros_like(self.engine.weights.context)
        context.list_context(self.tables, self.state, self.engine.weights._replace(context=listed))
        return listed[1 : listed[0] + 1]

    def item_at(self, place: str) -> int:
        return int(self.state.places[self.engine.grammar.program.places.index(place)])

    def is_node(self, item: int) -> bool:
        return bool(self.state.items[item, at.KIND] == at.NODE)

    def parent(self, item: int) -> int:
        return int(self.state.items[item, at.UP])

    def next_child(self, node: int, after: int | None = None) -> int | None:
        """A node's first child, or the one after another."""
        row, column = (node, at.FIRST_CHILD) if after is None else (after, at.NEXT)
        return int(self.state.items[row, column]) or None

    def insertion(self, item: int) -> int | None:
        """For a trace, the number of the `insert` that made it, counting through the templates."""
        if self.state.items[item, at.KIND] != at.TRACE:
            return None
        names = self.tables.code[self.tables.code[:, 0] == at.INSERT, 1]
        return int(names.searchsorted(self.state.items[item, at.NAME]))

    def readings(self, item: int) -> list[frozenset[str]]:
        """The readings that an item still has, as sets of atoms."""
        entry, alive = self.state.items[item, [at.ENTRY, at.ALIVE]].tolist()
        if entry == at.NONE:
            atoms = self.engine.grammar.atoms
            active = (atoms.names[atoms.first_packet + packet] for packet in self.packets(item))
            return [frozenset([*atoms.unpack(self.state.atoms[item].tolist()), *active])]
        listed = self.engine.vocabulary.classes[entry]
        return [frozenset(reading) for n, reading in enumerate(listed) if alive >> n & 1]

    def tree(self) -> Tree | None:
        """The tree, once a parse is over."""
        items, labels = self.state.items.copy(), self.engine.labels  # writing moves skipped words
        batch = self._batch._replace(nodes=np.empty((len(items), labels.columns), np.int32))
        nodes.write_nodes(self.state._replace(items=items), batch, 0)
        return TreeBatch(batch, labels, Tokens([self.sentence]), True).listed[0]


@attrs.define
class CircleWatch:
    """Notices an unproved net going round in circles."""

    words_taken: int = 0
    depths: dict[Hashable, int] = attrs.Factory(dict)

    def is_repeat(self, stepper: Stepper, net_input: Hashable) -> bool:
        """Whether this input has come back with no word taken and the stack no lower."""
        taken, depth = stepper.state.counters[[at.TAKEN, at.DEPTH]].tolist()
        if taken != self.words_taken:
            self.words_taken, self.depths = taken, {}
        if depth >= self.depths.get(net_input, depth + 1):
            return True
        self.depths[net_input] = depth
        return False
