"""A trace as lines of text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cdpc.checker.complaints import UNKNOWN_WORD
from cdpc.tools.patterns.meanings import shown
from cdpc.tools.tracing.reasons import Verdict
from cdpc.tools.tracing.tracer import Step, Trace

_LOOP_SHOWN, _MOST_EXPECTED = 10, 15


def trace_lines(trace: Trace, *, features: bool = False) -> Iterator[str]:
    """`features` adds the features of each reading and node, and the registers."""
    yield from map(str, trace.parts)
    yield from (line for rival in trace.rivals for line in rival.lines())
    yield from trace.mismatch.lines(_MOST_EXPECTED) if trace.mismatch else ()
    width = len(str(len(trace.steps)))
    for step in trace.steps:
        state, *rest = _step_lines(step, features)
        yield f"{step.number:>{width}}  {state}"
        yield from (f"{'':{width}}  {line}" for line in rest)
    yield from (f"repair: {repair}" for repair in trace.repairs)
    yield _ending(trace)
    if trace.meaning is not None:
        yield f"{'repaired ' * (trace.outcome == 'repaired')}meaning: {shown(trace.meaning)}"
    if trace.why:
        yield trace.why


def state_line(step: Step, features: bool = False) -> str:
    nodes = [node.categories(features) for node in step.stack]
    stack = " ".join(["..."] * (step.depth > len(nodes)) + nodes)
    buffer = " ".join(item.show(features) for item in step.buffer)
    return f"stack: {stack or '-'}  buffer: {buffer or '-'}"


def unknown_lines(step: Step) -> list[str]:
    return [f'"{step.unknown}": {UNKNOWN_WORD}'] if step.unknown else []


def _step_lines(step: Step, features: bool) -> Iterator[str]:
    yield state_line(step, features)
    if features and step.registers:
        yield "  ".join(f"{name}: {item.show(True)}" for name, item in step.registers.items())
    yield f"packets: {', '.join(step.packets) or '-'}  {_decision(step)}"
    yield from unknown_lines(step)
    if step.nearest and step.nearest != step.why:
        yield from _verdict_lines("nearest", step.nearest)
    if step.why and step.why.result != "fired":
        yield from _verdict_lines("why not", step.why)


def _decision(step: Step) -> str:
    if step.rule is None:
        return "no rule matches" + (f"  repair: {step.repair}" if step.repair else "")
    return f"rule: {step.rule}" + (f"  rivals: {', '.join(step.rivals)}" if step.rivals else "")


def _verdict_lines(heading: str, verdict: Verdict) -> Iterator[str]:
    """One line for each place at which the rule fails."""
    first_at_place = {miss.place: miss.message for miss in reversed(verdict.misses)}
    others = [
        miss.message for miss in verdict.misses[1:] if first_at_place[miss.place] == miss.message
    ]
    yield f"{heading} {verdict.rule}: {verdict.message}"
    yield from (f"  and {message}" for message in others)


def loop_line(moves: Sequence[str]) -> str:
    """What a parse that ran out of steps was doing."""
    return f"ran out of steps, looping in {', '.join(dict.fromkeys(moves[-_LOOP_SHOWN:]))}"


def _ending(trace: Trace) -> str:
    if trace.outcome == "stuck":
        return f"stuck at step {len(trace.steps)}" if trace.steps else "no pattern matches"
    if trace.outcome == "looped":
        loop = loop_line([step.rule or step.repair or "" for step in trace.steps])
        return f"{loop}: {trace.tree}" if trace.tree else loop
    return f"{trace.outcome}: {trace.tree}" if trace.tree else trace.outcome
