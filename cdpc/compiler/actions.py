"""Lowering a rule's actions to the machine's few operations."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import attrs

from cdpc.compiler.bundles import Bundles
from cdpc.compiler.symbols import PRINTABLE, Symbols
from cdpc.language.diagnostics import Span, fault
from cdpc.language.syntax import Leaf, Node, leaves
from cdpc.program.formula import packet_atom
from cdpc.program.program import CELLS, Action

MOST_ACTIONS = 200
DEEPEST_CALL = 20


class ActionLowering:
    def __init__(self, symbols: Symbols, bundles: Bundles) -> None:
        self.symbols, self.bundles = symbols, bundles

    def actions(self, node: Node) -> list[tuple[Action, Span]]:
        """Each operation, with the span of the rule's own action that gave it."""
        found: list[tuple[Action, Span]] = []
        for part in node.parts:
            with self.symbols.reporting():
                found += ((a, part.span) for a in islice(self._lower(part, ()), MOST_ACTIONS + 1))
        if len(found) > MOST_ACTIONS:
            message = f"this expands to more than {MOST_ACTIONS} actions"
            raise fault("limit", node.span, message, "split the rule")
        return found

    def check_macro(self, macro: Node) -> None:
        """Report faults in the steps that do not depend on the macro's parameters."""
        _, parameters, body = macro.parts
        blanks = {name.text: attrs.evolve(name, text="") for name in leaves(parameters)}
        fixed = tuple(step for step in body.parts if _substituted(step, blanks) == step)
        self.actions(attrs.evolve(body, parts=fixed))

    def _lower(self, node: Node, callers: tuple[str, ...]) -> Iterator[Action]:
        place = self.symbols.place
        match node.kind, node.parts:
            case "call", (name, arguments):
                yield from self._call(name, leaves(arguments), callers)
            case "create", (label, cell):
                yield from self._open(Action("create", self._label(label), shift=self._shift(cell)))
            case (("wrap" | "relabel") as op, (label,)):
                yield from self._open(Action(op, self._label(label)))
            case "attach", (cell, names):
                self._require_first(cell)
                if names:
                    yield self._labelling(cell.text, names)
                yield Action("attach")
            case (("drop" | "finish") as op, _):
                yield Action(op)
            case "insert", (text, antecedent):
                source = place(antecedent) if antecedent else ""
                yield Action("insert", self._trace(text), source=source)
            case "clear", (names,):
                yield from (Action("set", self._register(n), "current") for n in leaves(names))
            case "set", (register, source, owner):
                yield Action("set", self._register(register), place(owner), place(source))
            case "copy", (names, source, target):
                features = map(self.symbols.feature, leaves(names))
                values = tuple(v for feature in features for v in self.symbols.values[feature])
                yield Action("copy", "", place(target), place(source), values)
            case _:
                yield self._change(node)

    def _change(self, node: Node) -> Action:
        names = node.parts[-1]
        place = self.symbols.place(node.parts[0] if len(node.parts) > 1 else None)
        if node.kind in ("label", "label_place"):
            return self._labelling(place, names)
        if node.kind in ("unlabel", "unlabel_place"):
            given = self.bundles.values(leaves(names), "function", "feature")
            removed = tuple(v for name in given for v in self.symbols.values.get(name, (name,)))
            return Action("change", place=place, removed=removed)
        packets = tuple(packet_atom(self.symbols.resolve(n, "packet").name) for n in leaves(names))
        if node.kind == "deactivate":
            return Action("change", place=place, removed=packets)
        return Action("change", place=place, added=packets, clears_packets=node.kind == "switch")

    def _labelling(self, place: str, names: Node) -> Action:
        added = self.bundles.values(leaves(names), "function")
        return Action("change", place=place, removed=self.bundles.rivals(added), added=added)

    def _open(self, action: Action) -> Iterator[Action]:
        yield action
        if features := self.bundles.categories[action.name].features:
            yield Action("change", "", "current", "", self.bundles.rivals(features), features)

    def _call(
        self, name: Leaf, arguments: tuple[Leaf, ...], callers: tuple[str, ...]
    ) -> Iterator[Action]:
        macro = self.symbols.resolve(name, "action").node
        assert macro is not None
        if name.text in callers or len(callers) > DEEPEST_CALL:
            message = f"action {name.text} calls itself, or calls are nested too deeply"
            raise fault("circular", name.span, message, "write the steps out")
        parameters = [parameter.text for parameter in leaves(macro.parts[1])]
        if len(parameters) != len(arguments):
            message = f"action {name.text} is given the wrong number of names"
            remedy = f"write {name.text}" + (f"({', '.join(parameters)})" if parameters else "")
            raise fault("arguments", name.span, message, remedy)
        for part in macro.parts[2].parts:
            bound = _substituted(part, dict(zip(parameters, arguments, strict=True)))
            yield from self._lower(bound, (*callers, name.text))

    def _label(self, name: Leaf) -> str:
        return self.symbols.resolve(name, "label").name

    def _register(self, name: Leaf) -> str:
        return self.symbols.resolve(name, "register").name

    def _shift(self, cell: Leaf | None) -> int:
        if cell and cell.text not in CELLS:
            raise fault("wrong-kind", cell.span, f"{cell.text} is no cell", "write 2nd or 3rd")
        return CELLS.index(cell.text) if cell else 0

    def _require_first(self, cell: Leaf) -> None:
        if cell.text != CELLS[0]:
            remedy = "write `attach 1st`; after each attach, the next cell becomes 1st"
            raise fault("window", cell.span, "only the first cell can be attached", remedy)

    def _trace(self, text: Leaf) -> str:
        if not PRINTABLE.fullmatch(text.text):
            message = f"{text.text!r} cannot stand as a leaf in Penn brackets"
            raise fault("unprintable", text.span, message, "leave out spaces and round brackets")
        return text.text


def _substituted(node: Node, arguments: dict[str, Leaf]) -> Node:
    def substitute(part: Node | Leaf | None) -> Node | Leaf | None:
        if isinstance(part, Leaf) and not part.quoted:
            return arguments.get(part.text, part)
        return _substituted(part, arguments) if isinstance(part, Node) else part

    return Node(node.source, node.start, node.end, node.kind, tuple(map(substitute, node.parts)))
