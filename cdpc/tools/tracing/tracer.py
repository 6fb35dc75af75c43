"""Recording every step of one parse."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, Literal

import attrs

from cdpc.errors import CdpcError
from cdpc.machine.engine import DECIDERS
from cdpc.machine.stepper import Stepper
from cdpc.meaning.reader import Reading
from cdpc.program.program import Rule
from cdpc.text.sentence import Sentence
from cdpc.tools.patterns.mismatch import Mismatch, find_mismatch
from cdpc.tools.tracing.matches import Part, Rival, parts_of, rivals_of, why_pattern
from cdpc.tools.tracing.reasons import RuleMatcher, Verdict
from cdpc.tools.tracing.state import Item, StateView
from cdpc.tools.workbench import Workbench

Outcome = Literal["parsed", "repaired", "stuck", "looped"]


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
    """In one line, what became of the rule or pattern that was asked about."""
    parts: list[Part] = attrs.Factory(list)
    """What the patterns matched, with each phrase before its own parts."""
    meaning: Any = None
    """The repaired one, if the outcome is a repair."""
    rivals: list[Rival] = attrs.Factory(list)
    mismatch: Mismatch | None = None
    repairs: list[str] = attrs.Factory(list)
    """The words that were skipped or supplied for a pattern to match."""

    def as_json(self) -> dict[str, Any]:
        return attrs.asdict(self)


def trace(
    bench: Workbench, sentence: str | Sentence, *, decider: str = "rules", why: str | None = None
) -> Trace:
    """Parse one sentence and keep each step. `why` names a rule or pattern to account for."""
    if decider not in DECIDERS:
        raise CdpcError(f"there is no decider {decider!r}; choose from {', '.join(DECIDERS)}")
    asked = None if why is None or why in bench.patterns else bench.rule(why)
    sentence = bench.sentence(sentence)
    if not sentence.tokens:
        raise CdpcError("the sentence is empty")
    engine, (reading, marked) = bench.engine_for(decider), bench.read(sentence)
    found = Trace(list(marked.tokens), decider, [], "stuck", None, None)
    if reading or not bench.phrases or bench.phrases.has_start_packets:
        tracer = Tracer(Stepper(engine, marked), asked.name if asked else None)
        steps = list(_written(bench, tracer.steps(decider)))
        tree = engine.run([marked], decider).brackets[0] or None
        found = attrs.evolve(found, steps=steps, outcome=tracer.outcome, tree=tree)
    if asked:
        found = attrs.evolve(found, why=_summary(bench, asked, found.steps))
    elif why:
        match = reading and reading.match
        found = attrs.evolve(found, why=why_pattern(bench, sentence, match, why))
    return _with_match(bench, found, reading) if reading else _with_mismatch(bench, found, sentence)


def _with_match(bench: Workbench, found: Trace, reading: Reading) -> Trace:
    parts = parts_of(bench, reading.match) if reading.match else []
    rivals = rivals_of(bench, reading.match) if reading.match and reading.is_whole else []
    return attrs.evolve(found, parts=parts, meaning=reading.meaning, rivals=rivals)


def _with_mismatch(bench: Workbench, found: Trace, sentence: Sentence) -> Trace:
    if not (bench.phrases and bench.phrases.starts):
        return found
    found = attrs.evolve(found, mismatch=find_mismatch(bench, sentence))
    (result,) = bench.parser.parse_batch([sentence])
    if found.decider == "rules" or result.repaired_meaning is None:
        return found
    repairs, tree = [problem.message for problem in result.problems or ()], result.tree
    return attrs.evolve(
        found,
        outcome="repaired",
        tree=str(tree) if tree else None,
        meaning=result.repaired_meaning,
        repairs=repairs,
    )


def _written(bench: Workbench, steps: Iterable[Step]) -> Iterator[Step]:
    """Without the rules and packets that patterns compile to, which only follow the match."""
    kept = (step for step in steps if step.rule is None or step.rule in bench.rules)
    for number, step in enumerate(kept, start=1):
        packets = [name for name in step.packets if not bench.packets[name].origin]
        rivals = [name for name in step.rivals if name in bench.rules]
        yield attrs.evolve(step, number=number, packets=packets, rivals=rivals)


def stuck_step(bench: Workbench, sentence: Sentence, taken: Sequence[int]) -> Step:
    """The last step of a trace, from the templates that a logged run took before it stuck."""
    stepper = Stepper(bench.engine, sentence)
    for template in taken:
        stepper.take(template)
    return next(_written(bench, Tracer(stepper).steps("rules")))


class Tracer:
    def __init__(self, stepper: Stepper, asked: str | None = None) -> None:
        self.stepper, self.asked, self.view = stepper, asked, StateView(stepper)
        self.outcome: Outcome = "parsed"

    def steps(self, decider: str) -> Iterator[Step]:
        """Each comes while `stepper` and `matcher` are in its state. The last sets `outcome`."""
        stepper, engine = self.stepper, self.stepper.engine
        for number in count(1):
            if stepper.is_over or stepper.is_over_budget:
                self.outcome = self.outcome if stepper.is_over else "looped"
                return
            if (choice := stepper.decide(decider)) is None:
                self.outcome = "stuck"
                yield self._step(number, None)
                return
            repair = engine.step_name(choice) if engine.repair_of(choice) else None
            self.outcome = "repaired" if repair else self.outcome
            yield self._step(number, repair)
            stepper.take(choice)

    def _step(self, number: int, repair: str | None) -> Step:
        self.matcher = matcher = RuleMatcher(self.view)
        view, matching, asked = self.view, matcher.matching, self.asked
        nearest = None if matching else matcher.nearest_rule()
        return Step(
            number=number,
            depth=view.depth,
            stack=view.stack(),
            buffer=view.buffer(),
            registers=view.registers(),
            packets=view.packets(),
            rule=matching[0] if matching else None,
            rivals=matching[1:],
            repair=repair,
            unknown=None if matching else view.unknown_word(),
            nearest=matcher.verdict(nearest) if nearest else None,
            why=matcher.verdict(asked) if asked and asked in matcher.in_play else None,
        )


def _summary(bench: Workbench, rule: Rule, steps: list[Step]) -> str:
    judged = [(step.number, step.why) for step in steps if step.why]
    if not judged:
        packet, *activators = bench.packets[rule.packet].activators
        users = [bench.packets[name].origin or name for name in activators]
        others = f", nor was one that uses it ({', '.join(users)})" if users else ""
        return f"{rule.name} was never tried: its packet {packet} was never active{others}"
    if fired := [str(number) for number, verdict in judged if verdict.result == "fired"]:
        return f"{rule.name} fired at step{'s' * (len(fired) > 1)} {', '.join(fired)}"
    number, closest = min(judged, key=lambda pair: len(pair[1].misses))
    return f"{rule.name} never fired; it came closest at step {number}: {closest.message}"
