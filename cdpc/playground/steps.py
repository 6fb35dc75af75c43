"""Each step of a parse, with the rules and repairs that competed for it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np

from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.tools.tracing.reasons import RuleMatcher
from cdpc.tools.tracing.state import Item
from cdpc.tools.tracing.tracer import Step, Tracer

MOST_RULES, MOST_REPAIRS, MOST_STEPS = 6, 3, 1000


def steps_of(engine: Engine, sentence: Sentence, decider: str) -> dict[str, Any]:
    """The steps, and how the parse ended: parsed, repaired, stuck, looped or cut."""
    tracer, steps = Tracer(Stepper(engine, sentence)), list[dict[str, Any]]()
    for step in tracer.steps(decider):
        if len(steps) == MOST_STEPS:
            return {"steps": steps, "outcome": "cut"}
        repairs = _repair_bars(engine) if step.repair and decider == "net" else []
        steps.append(_step_json(step, [*repairs, *_rule_bars(tracer.matcher)]))
    return {"steps": steps, "outcome": tracer.outcome}


@attrs.frozen
class Bar:
    name: str
    result: str
    """fired, beaten or failed for a rule; chosen or weighed for a repair."""
    share: float
    """Of a rule's tests, those that pass; for a repair, its share of the net's activation."""
    figure: str
    note: str


def _step_json(step: Step, bars: list[Bar]) -> dict[str, Any]:
    return {
        "depth": step.depth,
        "stack": list(map(_item, step.stack)),
        "buffer": list(map(_item, step.buffer)),
        "registers": {register: _item(item) for register, item in step.registers.items()},
        "packets": step.packets,
        "rule": step.rule,
        "repair": step.repair,
        "bars": list(map(attrs.asdict, bars)),
    }


def _rule_bars(matcher: RuleMatcher) -> Iterator[Bar]:
    """The rules that match, in their order, and then those that come closest."""
    scores = {
        name: max((_score(matcher.stepper, template) for template in own), key=_share)
        for name, own in matcher.in_play.items()
    }
    closest = sorted(scores, key=lambda name: -_share(scores[name]))
    for name in list(dict.fromkeys(matcher.matching + closest))[:MOST_RULES]:
        verdict, (passed, total) = matcher.verdict(name), scores[name]
        yield Bar(name, verdict.result, _share(scores[name]), f"{passed}/{total}", verdict.message)


def _score(stepper: Stepper, template: int) -> tuple[int, int]:
    """The tests that pass, and all tests. Illegal actions count as one more, which fails."""
    pattern = stepper.engine.grammar.templates[template].pattern
    total = len(pattern.tests) + len(pattern.agreements)
    return total - stepper.misses(template), total + (not stepper.is_legal(template))


def _repair_bars(engine: Engine) -> list[Bar]:
    """Deciding has left the outputs of the legal repairs in the weights' scratch space."""
    weights, first = engine.weights, len(engine.grammar.templates)
    legal = weights.open[1 : weights.open[0] + 1]
    outputs = weights.repairs[legal]
    shares = np.exp((outputs - outputs.max()) / at.REPAIR_UNIT)
    shares /= shares.sum()
    return [
        Bar(
            engine.step_name(first + int(legal[n])),
            "weighed" if rank else "chosen",
            float(shares[n]),
            f"{shares[n]:.0%}",
            "another repair" if rank else "the net's repair",
        )
        for rank, n in enumerate(np.argsort(-outputs, kind="stable")[:MOST_REPAIRS])
    ]


def _share(score: tuple[int, int]) -> float:
    passed, total = score
    return passed / total if total else 1.0


def _item(item: Item) -> dict[str, Any]:
    return {
        "text": item.text,
        "start": item.start,
        "end": item.end,
        "category": item.categories(),
        "readings": item.categories(features=True),
    }
