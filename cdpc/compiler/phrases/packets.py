"""The packets and rules that patterns compile to.

Each state of a pattern is a packet, whose rules attach the words and phrases that may come next.
The search has marked where phrases start and how far they go, and other rules read those marks.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from cdpc.compiler.legality import preconditions
from cdpc.compiler.phrases.automata import TooLarge, minimal
from cdpc.compiler.phrases.lowering import Origin, too_large
from cdpc.language.diagnostics import fault
from cdpc.language.limits import MOST_PACKETS, MOST_TEMPLATES, too_many_templates
from cdpc.program.formula import EMPTY, FILLED, PHRASE, all_of, any_of, atom, negation, packet_atom
from cdpc.program.lexicon import MATCHED, PASSED
from cdpc.program.phrases import CONTINUES, EMBEDDED, Phrase, Phrases, inner_mark, opening_mark
from cdpc.program.program import (
    CELLS,
    Action,
    Category,
    Feature,
    Packet,
    Pattern,
    Program,
    Rule,
    Test,
)
from cdpc.trees.tree import SKIPPED_LABEL

MATCHED_SPELLING = "W"

_START, _ANYWHERE = "(start)", "(anywhere)"
_ATTACH = Action("attach")

States = Sequence[tuple[dict[str, int], bool]]
"""For each state, where each symbol leads, and whether the phrase may end there."""


def with_phrases(program: Program, phrases: Phrases, origins: Mapping[str, Origin]) -> Program:
    """The program with the rules of the phrases, which come before the written ones."""
    builder = _Builder(program, phrases, origins)
    marks = [mark(name) for name in phrases.by_name for mark in (opening_mark, inner_mark)]
    tags = Category(MATCHED, MATCHED_SPELLING, "tag"), Category(PASSED, SKIPPED_LABEL, "tag")
    labels = (Category(name, phrase.label, "phrase") for name, phrase in phrases.by_name.items())
    flags = (Feature(mark, (mark,)) for mark in (CONTINUES, EMBEDDED, *marks))
    return attrs.evolve(
        program,
        categories=(*program.categories, *tags, *labels),
        features=(*program.features, *flags),
        words=tuple(sorted({*program.words, *(word[1:-1] for word in phrases.words)})),
        packets=(*builder.written_packets(), *builder.packets),
        start=(*program.start, _START),
        rules=(*builder.rules, *program.rules),
    )


class _Builder:
    def __init__(self, program: Program, phrases: Phrases, origins: Mapping[str, Origin]) -> None:
        self.program, self.phrases, self.origins = program, phrases, origins
        self.packets: list[Packet] = []
        self.rules: list[Rule] = []
        self.depth_order = {name: -number for number, name in enumerate(phrases.by_name)}
        self.built = [name for name, phrase in phrases.by_name.items() if phrase.kind == "built"]
        self._add_entrances()
        for name, phrase in phrases.by_name.items():
            self._add_phrase(name, phrase)
            if len(self.packets) + len(program.packets) > MOST_PACKETS:
                message = f"a grammar may have {MOST_PACKETS:,} packets, and each state is one"
                raise fault("limit", origins[name].span, message, "name the parts that recur")
            if len(self.rules) > MOST_TEMPLATES:
                raise too_many_templates(origins[name].span)

    def written_packets(self) -> Iterator[Packet]:
        """The first state of a built phrase uses the packet that builds it."""
        builders = {f"{name}/0": self.phrases.by_name[name].data for name in self.built}
        for packet in self.program.packets:
            users = (user for user, used in builders.items() if used in packet.activators)
            yield attrs.evolve(packet, activators=(*packet.activators, *users))

    def _add_entrances(self) -> None:
        """The rules that open outermost phrases. They are in play beside any written rule."""
        last = [*self.phrases.by_name][-1]
        if self.phrases.embedded or self.built:
            written = [packet.name for packet in self.program.packets]
            self._packet(_ANYWHERE, last, [*written, *(f"{name}/0" for name in self.built)])
        for shift in range(len(CELLS)):
            for name in self.phrases.embedded:
                self._opening(_ANYWHERE, name, name, shift, EMBEDDED)
        self._packet(_START, last)
        for name in sorted({*self.phrases.starts, *self.built}, key=self.depth_order.__getitem__):
            self._opening(_START, name, name)

    def _add_phrase(self, name: str, phrase: Phrase) -> None:
        states = self._states(name, phrase)
        names = [f"{name}/{number}" for number in range(len(states))]
        finals = [packet for packet, state in zip(names, states, strict=True) if state[1]]
        self._packet(f"{name}/end", name, finals)
        if name in self.phrases.starts or phrase.kind == "built":
            at_end = Test(CELLS[0], "is", atom(EMPTY), "the end of the sentence")
            self._rule(f"{name}/finish", f"{name}/end", name, [(at_end,)], Action("finish"))
        beyond = Test(CELLS[0], "never", any_of(map(atom, (inner_mark(name), PHRASE))), "its end")
        self._rule(f"{name}/drop", f"{name}/end", name, [(beyond,)], Action("drop"))
        if phrase.kind == "built":
            self._add_built(name)
        else:
            self._add_parts(name, states, names)
        for packet, (moves, _) in zip(names, states, strict=True):
            self._add_state(name, packet, moves)

    def _states(self, name: str, phrase: Phrase) -> States:
        if phrase.kind == "built":
            return [({}, False), ({}, True)]
        if phrase.kind != "pattern":
            return [({MATCHED: 1}, False), ({MATCHED: 1}, True)]
        moves = [[(edge.symbol, edge.target) for edge in state.edges] for state in phrase.states]
        endings = [[(0, False)] * bool(state.endings) for state in phrase.states]
        try:
            return [
                (row, bool(ends)) for row, ends in minimal(moves.__getitem__, endings.__getitem__)
            ]
        except TooLarge:
            raise too_large(self.origins[name].span) from None

    def _add_built(self, name: str) -> None:
        """The written rules may change the node's packets, so this rule tests for the node."""
        whole = Test(CELLS[1], "never", atom(inner_mark(name)), "the end of the phrase")
        bare = Test("current", "is", all_of([atom(name), negation(atom(FILLED))]), name)
        tests = [(*tests, whole, bare) for tests in self.origins[name].tests]
        self._rule(f"{name}/attach", _ANYWHERE, name, tests, _ATTACH, _switch(f"{name}/1"))

    def _add_parts(self, name: str, states: States, packets: list[str]) -> None:
        """The rules that all states of a phrase share. An outer part opens before an inner one."""
        shared = f"{name}/parts"
        self._packet(shared, name, packets)
        used = {symbol for moves, _ in states for symbol in moves if symbol in self.depth_order}
        for part in sorted(used, key=self.depth_order.__getitem__):
            self._opening(shared, name, part)
        more = Test(CELLS[0], "is", atom(CONTINUES), "a word to pass over")
        self._rule(f"{name}/pass", shared, name, [(more,)], _ATTACH)

    def _add_state(self, name: str, packet: str, moves: dict[str, int]) -> None:
        self._packet(packet, name)
        by_target = defaultdict(list)
        for symbol, target in moves.items():
            by_target[target].append(symbol)
        for target, symbols in by_target.items():
            test = Test(CELLS[0], "is", any_of(map(atom, sorted(symbols))), " or ".join(symbols))
            self._rule(
                f"{packet}-{target}", packet, name, [(test,)], _ATTACH, _switch(f"{name}/{target}")
            )

    def _opening(self, packet: str, owner: str, part: str, shift: int = 0, *marks: str) -> None:
        test = Test(CELLS[shift], "is", all_of(map(atom, (opening_mark(part), *marks))), part)
        name = f"{packet}/{part}" + (f"/{CELLS[shift]}" if shift else "")
        create = Action("create", part, shift=shift)
        self._rule(name, packet, owner, [(test,)], create, _switch(f"{part}/0"))

    def _packet(self, name: str, owner: str, users: Iterable[str] = ()) -> None:
        span, origin, _ = self.origins[owner]
        self.packets.append(Packet(name, (name, *users), True, span, origin))

    def _rule(
        self, name: str, packet: str, owner: str, ways: list[tuple[Test, ...]], *actions: Action
    ) -> None:
        span, origin, _ = self.origins[owner]
        needs = preconditions([(action, span) for action in actions])
        tests = " or ".join(", ".join(map(str, way)) for way in ways)
        text = f"rule {name} {{ {tests} => {'; '.join(map(_written, actions))} }}"
        patterns = tuple(map(Pattern, ways))
        self.rules.append(
            Rule(name, packet, 0, patterns, needs, actions, None, (), text, span, origin)
        )


def _switch(packet: str) -> Action:
    return Action("change", place="current", added=(packet_atom(packet),), clears_packets=True)


def _written(action: Action) -> str:
    if action.op == "change":
        return f"switch to {action.added[0].removeprefix(packet_atom(''))}"
    if action.op == "create":
        return f"create {action.name}" + (f" at {CELLS[action.shift]}" if action.shift else "")
    return "attach 1st" if action.op == "attach" else action.op
