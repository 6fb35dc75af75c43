"""Each step of a parse, with the rules and repairs that competed for it."""

from __future__ import annotations

from collections.abc import Iterator

import attrs
import numpy as np

from cdpc.api.deterministic import DeterministicParser
from cdpc.errors import CdpcError
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.machine.tree_batch import ParsedTree
from cdpc.playground.answers import Json, picture_json
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.tools.tracing.reasons import RuleMatcher
from cdpc.tools.tracing.state import Item
from cdpc.tools.tracing.tracer import Tracer
from cdpc.trees import nodes as node

MOST_RULES, MOST_REPAIRS, MOST_STEPS = 6, 3, 1000
_OUTCOMES = {at.PARSED: "parsed", at.REPAIRED: "repaired", at.STUCK: "stuck", at.LOOPED: "looped"}


def steps_json(parser: DeterministicParser, sentence: Sentence) -> Json:
    """The steps, how the parse ended, and for each node the step that attached it."""
    engine = parser.engine
    run = engine.run([sentence], parser.decider, logged=True)
    rows, tree = run.steps(0)[:, [at.STEP, at.TOKEN]].tolist(), run.trees.listed[0]
    assert isinstance(tree, ParsedTree)
    return {
        "steps": [{"token": token} | _taken(engine, step) for step, token in rows[:MOST_STEPS]],
        "outcome": "cut" if len(rows) > MOST_STEPS else _OUTCOMES[run.outcomes.item(0, at.STATUS)],
        "tokens": sentence.tokens,
        **picture_json(tree, {}),
        "parents": tree.rows[:, node.PARENT].tolist(),
        "attached": tree.rows[:, node.STEP].tolist(),
    }


def _taken(engine: Engine, step: int) -> Json:
    """Neither, where the parser is stuck."""
    if step == at.NONE:
        return {"rule": None, "repair": None}
    name = engine.step_name(step)
    return (
        {"rule": None, "repair": name} if engine.repair_of(step) else {"rule": name, "repair": None}
    )


def step_json(parser: DeterministicParser, sentence: Sentence, number: int) -> Json:
    """Only this step is explained, since explaining is far slower than replaying."""
    engine, decider = parser.engine, parser.decider
    taken = engine.run([sentence], decider).steps(0)[:MOST_STEPS, at.STEP].tolist()
    if number not in range(len(taken)):
        raise CdpcError(f"the parse has no step {number + 1}")
    tracer = Tracer(Stepper(engine, sentence))
    for earlier in taken[:number]:
        tracer.stepper.take(earlier)
    step = next(tracer.steps(decider))
    repairs = _repair_bars(engine) if step.repair and decider == "net" else []
    return {
        "depth": step.depth,
        "stack": list(map(_item, step.stack)),
        "buffer": list(map(_item, step.buffer)),
        "registers": {register: _item(item) for register, item in step.registers.items()},
        "packets": step.packets,
        "bars": list(map(attrs.asdict, [*repairs, *_rule_bars(tracer.matcher)])),
    }


@attrs.frozen
class Bar:
    name: str
    result: str
    """fired, beaten or failed for a rule; chosen or weighed for a repair."""
    share: float
    """Of a rule's tests, those that pass; for a repair, its share of the net's activation."""
    figure: str
    note: str


def _rule_bars(matcher: RuleMatcher) -> Iterator[Bar]:
    """The rules that match, in their order, and then those that come closest."""
    scores = {
        name: max((_score(matcher.stepper, template) for template in own), key=_share)
        for name, own in matcher.in_play.items()
    }
    closest = sorted(scores, key=lambda name: -_share(scores[name]))
    for name in list(dict.fromkeys(matcher.matching + closest))[:MOST_RULES]:
        verdict, (passed, total) = matcher.verdict(name), scores[name]
        shown = matcher.templates[matcher.in_play[name][0]].rule.shown_name
        yield Bar(shown, verdict.result, _share(scores[name]), f"{passed}/{total}", verdict.message)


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


def _item(item: Item) -> Json:
    return {
        "text": item.text,
        "start": item.start,
        "end": item.end,
        "category": item.categories(),
        "readings": item.categories(features=True),
    }
