"""Recording every step of one parse."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import attrs

from cdpc.errors import CdpcError
from cdpc.machine.engine import DECIDERS
from cdpc.machine.stepper import Stepper
from cdpc.program.program import Rule
from cdpc.text.sentence import Sentence
from cdpc.tools.tracing.reasons import Judge, Miss, advantage
from cdpc.tools.tracing.state import Item, StateView
from cdpc.tools.workbench import Workbench

Outcome = Literal["parsed", "repaired", "stuck", "looped"]


@attrs.frozen
class Verdict:
    """How a rule in play fared at one step."""

    rule: str
    result: Literal["fired", "beaten", "failed"]
    message: str
    beaten_by: str | None = None
    misses: tuple[Miss, ...] = ()


@attrs.frozen
class Step:
    """A state, and what was done in it. A stuck step has neither rule nor repair."""

    number: int
    depth: int
    stack: list[Item]
    buffer: list[Item]
    registers: dict[str, Item]
    packets: list[str]
    rule: str | None
    rivals: list[str]
    """The other rules that matched, best first."""
    repair: str | None
    unknown: str | None
    """Where no rule matched, the first word in view that the lexicon lacks."""
    nearest: Verdict | None
    """Where no rule matched, the one that came closest."""
    why: Verdict | None
    """On the rule that was asked about, where its packet was in play."""


@attrs.frozen
class Trace:
    tokens: list[str]
    decider: str
    steps: list[Step]
    outcome: Outcome
    tree: str | None
    why: str | None
    """In one line, what became of the rule that was asked about."""

    def as_json(self) -> dict[str, Any]:
        return attrs.asdict(self)


def trace(
    bench: Workbench, sentence: str | Sentence, *, decider: str = "rules", why: str | None = None
) -> Trace:
    """Parse one sentence and keep each step. `why` names a rule to account for."""
    if decider not in DECIDERS:
        raise CdpcError(f"there is no decider {decider!r}; choose from {', '.join(DECIDERS)}")
    asked = None if why is None else bench.rule(why)
    join = bench.grammar.listed_words.join
    sentence = bench.sentence(sentence) if isinstance(sentence, str) else join(sentence)
    if not sentence.tokens:
        raise CdpcError("the sentence is empty")
    engine = bench.engine_for(decider)
    tracer = _Tracer(bench, Stepper(engine, sentence), asked)
    outcome = tracer.run(decider)
    tree = engine.run([sentence], decider).brackets[0] or None
    summary = _summary(bench, asked, tracer.steps) if asked else None
    return Trace(list(sentence.tokens), decider, tracer.steps, outcome, tree, summary)


def stuck_step(bench: Workbench, sentence: Sentence, taken: Sequence[int]) -> Step:
    """The last step of a trace, from the templates that a logged run took before it stuck."""
    stepper = Stepper(bench.engine, sentence)
    for template in taken:
        stepper.take(template)
    return _Tracer(bench, stepper, None).record(len(taken) + 1, None)


class _Tracer:
    def __init__(self, bench: Workbench, stepper: Stepper, asked: Rule | None) -> None:
        self.bench, self.stepper, self.asked = bench, stepper, asked
        self.view = StateView(stepper)
        self.judge = Judge(self.view)
        self.steps: list[Step] = []

    def run(self, decider: str) -> Outcome:
        while not self.stepper.is_over:
            if self.stepper.is_over_budget:
                return "looped"
            choice = self.stepper.decide(decider)
            self.steps.append(self.record(len(self.steps) + 1, choice))
            if choice is None:
                return "stuck"
            self.stepper.take(choice)
        return "repaired" if any(step.repair for step in self.steps) else "parsed"

    def record(self, number: int, choice: int | None) -> Step:
        view, matching = self.view, self.judge.matching_rules()
        nearest = None if matching else self.judge.nearest_rule()
        packets, asked = view.packets(), self.asked
        if asked and set(packets).isdisjoint(self.bench.packets[asked.packet].activators):
            asked = None
        return Step(
            number=number,
            depth=view.depth,
            stack=view.stack(),
            buffer=view.buffer(),
            registers=view.registers(),
            packets=packets,
            rule=matching[0].name if matching else None,
            rivals=[rule.name for rule in matching[1:]],
            repair=None if choice is None else self._repair(choice),
            unknown=None if matching else view.unknown_word(),
            nearest=self._verdict(nearest, matching) if nearest else None,
            why=self._verdict(asked, matching) if asked else None,
        )

    def _repair(self, choice: int) -> str | None:
        engine = self.stepper.engine
        return engine.step_name(choice) if engine.repair_of(choice) else None

    def _verdict(self, rule: Rule, matching: list[Rule]) -> Verdict:
        if not any(other is rule for other in matching):
            misses = tuple(self.judge.misses(rule))
            return Verdict(rule.name, "failed", misses[0].message, misses=misses)
        if (winner := matching[0]) is rule:
            return Verdict(rule.name, "fired", "fires")
        message = f"matches, but {winner.name} beats it ({advantage(winner, rule)})"
        return Verdict(rule.name, "beaten", message, beaten_by=winner.name)


def _summary(bench: Workbench, rule: Rule, steps: list[Step]) -> str:
    judged = [(step.number, step.why) for step in steps if step.why]
    if not judged:
        packet, *users = bench.packets[rule.packet].activators
        others = f", nor was one that uses it ({', '.join(users)})" if users else ""
        return f"{rule.name} was never tried: its packet {packet} was never active{others}"
    if fired := [str(number) for number, verdict in judged if verdict.result == "fired"]:
        return f"{rule.name} fired at step{'s' * (len(fired) > 1)} {', '.join(fired)}"
    number, closest = min(judged, key=lambda pair: len(pair[1].misses))
    return f"{rule.name} never fired; it came closest at step {number}: {closest.message}"
