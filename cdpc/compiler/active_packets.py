"""Where packets can be active."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from cdpc.graphs import reachable
from cdpc.language.diagnostics import Diagnostic
from cdpc.program.formula import EMPTY, atom, negation, packet_atom
from cdpc.program.program import Program, Rule, Test

_STACK_CHANGE = {"create": 1, "drop": -1}
_PLACE_AT_HEIGHT = {0: "current", -1: "parent"}


def reachable_packets(program: Program) -> set[str]:
    """Those that a chain of rules can activate from the start."""
    return _closure(program, (), lambda rule: (name for a in rule.actions for name in a.added))


def packets_outside_nodes(program: Program) -> set[str]:
    """Those that may be active while no node is open."""
    after_drops = [name for rule in program.rules for name in _added_to_no_node(rule, highest=-1)]
    return _closure(program, after_drops, lambda rule: _added_to_no_node(rule, highest=0))


def _closure(
    program: Program, given: Iterable[str], added_by: Callable[[Rule], Iterable[str]]
) -> set[str]:
    """The start's packets, those among the `given` atoms, and all that their rules add."""
    names = {packet_atom(packet.name): packet.name for packet in program.packets}
    activators = {packet.name: packet.activators for packet in program.packets}
    successors: dict[str, set[str]] = defaultdict(set)
    for rule in program.rules:
        activated = {names[name] for name in added_by(rule) if name in names}
        for activator in activators[rule.packet] if activated else ():
            successors[activator] |= activated
    roots = [*program.start, *(names[name] for name in given if name in names)]
    return set(reachable(roots, successors))


def _added_to_no_node(rule: Rule, highest: int) -> Iterator[str]:
    """What the rule may add to the bottom of the stack. The current node is at height 0."""
    height = 0
    for action in rule.actions:
        height += _STACK_CHANGE.get(action.op, 0)
        is_open = Test(_PLACE_AT_HEIGHT.get(height, ""), "is", negation(atom(EMPTY)))
        if height <= highest and is_open not in rule.preconditions:
            yield from action.added


def inactive_packets(program: Program) -> Iterator[Diagnostic]:
    active = reachable_packets(program)
    activated = {name for rule in program.rules for action in rule.actions for name in action.added}
    written = (packet for packet in program.packets if not packet.origin)
    for packet in (packet for packet in written if active.isdisjoint(packet.activators)):
        message = f"packet {packet.name} is never activated"
        remedy = f"add `activate {packet.name}` to a rule, or remove the packet"
        if packet.active.holds(activated):
            message = f"packet {packet.name} is activated only by rules that are never in play"
            remedy = f"activate {packet.name} from a packet that `start` leads to, or remove it"
        yield Diagnostic("inactive-packet", packet.span, message, remedy, "warning")
