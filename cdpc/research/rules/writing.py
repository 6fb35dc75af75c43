"""The text of a learned grammar."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cdpc.compiler.lowering import DEFAULT_PRIORITY
from cdpc.language.tokens import quoted
from cdpc.program.formula import EMPTY, PHRASE
from cdpc.program.program import CELLS
from cdpc.research.rules.arranging import ArrangedRule
from cdpc.research.rules.derivation import Move
from cdpc.research.rules.inventory import Inventory
from cdpc.research.rules.names import Names
from cdpc.research.rules.observations import Test

_HEADING = """\
# Learned from {trees} by `cdpc learn rules`.
#
# A word first gets its reading. A node is opened when its first child is complete, takes its other
# children one by one, and is closed. It is then a phrase in the first cell, waiting for its place.
"""

_PRELUDE = """
# `head` is the first child of the current node, and `outer` that of its parent. `opener` and
# `ending` are the first and last child of a phrase in the first cell.
register head, outer, opener, ending
inherit head

action open(category, rules) {{
  create category; activate rules; set outer to head; set head to 1st
}}
action close {{ set opener to head on parent; set ending to last on parent; drop }}

feature {read}
define {unread} = not {read}, not phrase, not empty
"""

_READING, _ANYWHERE, _OUTSIDE = "reading", "anywhere", "outside"


class Writer:
    def __init__(self, inventory: Inventory, rules: Sequence[ArrangedRule], trees: int) -> None:
        self.inventory, self.trees = inventory, trees
        self.packets = defaultdict[str, dict[str, ArrangedRule]](dict, {_READING: {}})
        names = Names(())
        for rule in sorted(rules, key=lambda rule: (_packet_of(rule), rule.level)):
            self.packets[_packet_of(rule)][names.fresh(_rule_name(rule))] = rule

    def text(self, examples: Mapping[str, str]) -> str:
        """`examples` gives a sentence for some of the rules, by name."""
        trees = f"{self.trees:,} tree{'s' * (self.trees != 1)}"
        lines = [_HEADING.format(trees=trees), self.inventory.text]
        lines += [_PRELUDE.format(read=self.inventory.read, unread=self.inventory.unread)]
        lines += [*self._families(), "", f"start {self._packet_for(EMPTY)}"]
        for packet in sorted({*self.packets, _ANYWHERE}, key=lambda p: (p != _READING, p)):
            lines += ["", *self._packet(packet, examples)]
        return "\n".join(lines) + "\n"

    def _families(self) -> Iterator[str]:
        rules = (rule for packet in self.packets.values() for rule in packet.values())
        tested = (test.fact.text for rule in rules for tests in rule.patterns for test in tests)
        used = {text.removeprefix("(").split(",")[0] for text in tested}
        for name, tags in self.inventory.families.items():
            if name in used:
                yield f"define {name} = {' | '.join(tags)}"

    def _packet_for(self, label: str) -> str:
        return packet if (packet := _packet_name(label)) in self.packets else _ANYWHERE

    def _packet(self, packet: str, examples: Mapping[str, str]) -> Iterator[str]:
        yield f"ordered packet {packet} {{"
        yield {_READING: "priority 1", _ANYWHERE: f"use {_READING}"}.get(packet, f"use {_ANYWHERE}")
        for name, rule in self.packets.get(packet, {}).items():
            priority = f" priority {DEFAULT_PRIORITY + rule.level}" * bool(rule.level)
            yield f"\nrule {name}{priority} {{"
            yield "\nor ".join(self._pattern(rule, tests) for tests in rule.patterns)
            yield f"=> {self._actions(rule.move)}"
            yield f"example {quoted(examples[name])}\n}}" if name in examples else "}"
        yield "}"

    def _pattern(self, rule: ArrangedRule, tests: tuple[Test, ...]) -> str:
        places = defaultdict(list, {CELLS[0]: self._guard(rule, tests)})
        for test in sorted(tests, key=lambda test: not test.wanted):
            places[test.fact.place].append(_test_text(test))
        seen = max(position for position, cell in enumerate(CELLS) if cell in places)
        cells = " ".join(f"[{', '.join(places.pop(cell, ()))}]" for cell in CELLS[: seen + 1])
        others = ", ".join(f"{place} [{', '.join(texts)}]" for place, texts in places.items())
        return f"{cells} where {others}" if others else cells

    def _guard(self, rule: ArrangedRule, tests: tuple[Test, ...]) -> list[str]:
        """What keeps a rule to its own kind of decision."""
        if rule.decision == "reading":
            return [self.inventory.unread, *filter(None, [rule.move.category])]
        if any(fact.place == CELLS[0] and wanted for fact, wanted in tests):
            return []
        if rule.decision == "phrase":
            return [PHRASE]
        return [EMPTY if rule.move.kind == "finish" else f"not {PHRASE}"]

    def _actions(self, move: Move) -> str:
        functions = ", ".join(move.functions)
        attach = f"attach 1st as {functions}" if functions else "attach 1st"
        match move.kind:
            case "read":
                return f"label 1st as {self.inventory.read}"
            case "attach":
                return attach
            case "open":
                return f"open({move.category}, {self._packet_for(move.category)}); {attach}"
            case "finish" if functions:
                return f"label {functions}; finish"
        return move.kind


def _packet_name(label: str) -> str:
    return _OUTSIDE if label == EMPTY else f"in-{label}"


def _packet_of(rule: ArrangedRule) -> str:
    if rule.decision == "reading":
        return _READING
    return _ANYWHERE if rule.node is None else _packet_name(rule.node)


def _rule_name(rule: ArrangedRule) -> str:
    kind, category, functions = rule.move
    subject = category or {"read": "first", "attach": rule.decision}.get(kind)
    node = rule.node and _packet_name(rule.node)
    return "-".join(filter(None, [kind, subject, *functions, node]))


def _test_text(test: Test) -> str:
    fact, wanted = test
    if fact.is_settled or fact.sort == "word" or fact.text == EMPTY:
        return fact.text if wanted else f"not {fact.text}"
    return f"{'maybe' if wanted else 'never'} {fact.text}"
