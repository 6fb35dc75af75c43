"""Working out what a rule's actions need, by running them on an unknown state."""

from __future__ import annotations

import attrs

from cdpc.language.diagnostics import GrammarError, Span, fault
from cdpc.program.formula import EMPTY, FILLED, SHIFTED, atom, negation
from cdpc.program.program import CELLS, Action, Test

_DROPPED = "a node that the rule dropped"


def preconditions(actions: list[tuple[Action, Span]]) -> tuple[Test, ...]:
    """The tests under which every action is legal."""
    run = _Run(actions[0][1])
    for action, run.span in actions:
        run.perform(action)
    return tuple(run.needs)


@attrs.define
class _OpenNode:
    place: str | None
    """Where the node was when the rule matched; None if the rule created it."""
    filled: bool = False
    held: list[str] = attrs.Factory(list)


@attrs.define
class _Run:
    span: Span
    needs: dict[Test, None] = attrs.Factory(dict)
    stack: list[_OpenNode] = attrs.Factory(lambda: [_OpenNode("parent"), _OpenNode("current")])
    buffer: list[str] = attrs.Factory(lambda: list(CELLS))
    dropped: list[str] = attrs.Factory(list)
    finished: bool = False

    def perform(self, action: Action) -> None:
        if self.finished:
            raise self.illegal("nothing can follow finish", "make finish the last action")
        for place in {action.place, action.source} & set(CELLS):
            self.cell(CELLS.index(place))
        match action.op:
            case "create":
                held = [self.take() for _ in range(action.shift)]
                self.stack.append(_OpenNode(None, held=held))
            case "attach":
                self.open_node().filled = True
                self.take()
            case "insert":
                self.open_node().filled = True
            case "relabel":
                self.open_node()
            case "wrap":
                self.filled_node()
            case "drop":
                self.drop()
            case "finish":
                self.finish()

    def illegal(self, message: str, remedy: str) -> GrammarError:
        return fault("illegal-action", self.span, message, remedy)

    def need(self, place: str, name: str, wanted: bool, wording: str) -> None:
        formula = atom(name) if wanted else negation(atom(name))
        self.needs[Test(place, "is", formula, wording)] = None

    def cell(self, position: int) -> str:
        if position >= len(self.buffer):
            raise self.illegal("this reaches past the three cells in view", "split the rule in two")
        for place in self.dropped:
            # Dropping a shifted node moves the window back by an amount that is not known here.
            self.need(place, SHIFTED, False, "a node that was created at the first cell")
        return self.buffer[position]

    def take(self) -> str:
        if (cell := self.cell(0)) in CELLS:
            self.needs[Test(cell, "never", atom(EMPTY), "a word or phrase")] = None
        return self.buffer.pop(0)

    def open_node(self) -> _OpenNode:
        if not self.stack:
            raise self.illegal("this reaches above the parent node", "split the rule in two")
        if place := self.stack[-1].place:
            self.need(place, EMPTY, False, "an open node")
        return self.stack[-1]

    def filled_node(self) -> _OpenNode:
        node = self.open_node()
        if not node.filled:
            if node.place is None:
                raise self.illegal("the new node has no child yet", "attach or insert one first")
            self.need(node.place, FILLED, True, "a node that has a child")
        return node

    def drop(self) -> None:
        node = self.filled_node()
        self.stack.pop()
        self.buffer[:0] = [*node.held, _DROPPED]
        if node.place:
            self.dropped.append(node.place)

    def finish(self) -> None:
        root = self.filled_node()
        self.stack.pop()
        below = self.stack[-1].place if self.stack else None
        if below is None or root.held or self.cell(0) == _DROPPED:
            remedy = "finish with one node open and nothing left in the buffer"
            raise self.illegal("the parse cannot be complete here", remedy)
        if root.place:
            self.need(root.place, SHIFTED, False, "a node that was created at the first cell")
        self.need(below, EMPTY, True, "no other open node")
        self.needs[Test(self.cell(0), "maybe", atom(EMPTY), "the end of the sentence")] = None
        self.finished = True
