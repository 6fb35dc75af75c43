"""Each step of a parse, with the rules and repairs that competed for it."""

from __future__ import annotations

from typing import Any

import attrs
import numpy as np

from cdpc.machine.engine import Engine
from cdpc.machine.kernel import nearest
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.program.program import Rule
from cdpc.text.sentence import Sentence
from cdpc.tools.tracing.reasons import Judge, advantage
from cdpc.tools.tracing.state import Item, StateView

MOST_RULES, MOST_REPAIRS, MOST_STEPS = 6, 3, 1000


def steps_of(engine: Engine, sentence: Sentence, decider: str) -> dict[str, Any]:
    """The steps, and how the parse ended: parsed, repaired, stuck, looped or cut."""
    stepper = Stepper(engine, sentence)
    contest, steps = _Contest(stepper), list[dict[str, Any]]()
    while not stepper.is_over:
        if stepper.is_over_budget or len(steps) == MOST_STEPS:
            return {"steps": steps, "outcome": "looped" if stepper.is_over_budget else "cut"}
        choice = stepper.decide(decider)
        steps.append(contest.record(choice, decider))
        if choice is None:
            return {"steps": steps, "outcome": "stuck"}
        stepper.take(choice)
    is_repaired = any(step["repair"] for step in steps)
    return {"steps": steps, "outcome": "repaired" if is_repaired else "parsed"}


@attrs.frozen
class Bar:
    name: str
    result: str
    """fired, beaten or failed for a rule; chosen or weighed for a repair."""
    share: float
    """Of a rule's tests, those that pass; for a repair, its share of the net's activation."""
    figure: str
    note: str


class _Contest:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self.engine = stepper, stepper.engine
        self.view = StateView(stepper)
        self.judge = Judge(self.view)

    def record(self, choice: int | None, decider: str) -> dict[str, Any]:
        view, matching = self.view, self.judge.matching_rules()
        name = None if choice is None else self.engine.step_name(choice)
        is_repair = choice is not None and self.engine.repair_of(choice) is not None
        repairs = self._repair_bars() if is_repair and decider == "net" else []
        return {
            "depth": view.depth,
            "stack": list(map(_item, view.stack())),
            "buffer": list(map(_item, view.buffer())),
            "registers": {register: _item(item) for register, item in view.registers().items()},
            "packets": view.packets(),
            "rule": None if is_repair else name,
            "repair": name if is_repair else None,
            "bars": [attrs.asdict(bar) for bar in repairs + self._rule_bars(matching)],
        }

    def _rule_bars(self, matching: list[Rule]) -> list[Bar]:
        """The rules that match, in their order, and then those that come closest."""
        closest: dict[str, tuple[Rule, int, int]] = {}
        for rule, passed, total in sorted(self._scores(), key=lambda row: -_share(*row[1:])):
            closest.setdefault(rule.name, (rule, passed, total))
        names = list(dict.fromkeys([*(rule.name for rule in matching), *closest]))
        return [self._rule_bar(*closest[name], matching) for name in names[:MOST_RULES]]

    def _scores(self) -> list[tuple[Rule, int, int]]:
        """For each template in play, its rule, the tests that pass, and all its tests."""
        tables, state, scores = self.stepper.tables, self.stepper.state, []
        for number in self.stepper.templates_in_play():
            total = (
                tables.templates[number, at.WANTS_END] - tables.templates[number, at.WANTS_START]
            )
            missed = nearest.count_misses(tables, state, number)[0]
            unmet = not self.stepper.is_legal(number)  # counts as one more test, which fails
            rule = self.engine.grammar.templates[number].rule
            scores.append((rule, int(total - missed), int(total + unmet)))
        return scores

    def _rule_bar(self, rule: Rule, passed: int, total: int, matching: list[Rule]) -> Bar:
        if not any(other is rule for other in matching):
            result, note = "failed", "; ".join(m.message for m in self.judge.misses(rule)[:1])
        elif matching[0] is rule:
            result, note = "fired", "fires"
        else:
            result, note = "beaten", f"matches, but loses: {advantage(matching[0], rule)}"
        return Bar(rule.name, result, _share(passed, total), f"{passed}/{total}", note)

    def _repair_bars(self) -> list[Bar]:
        """Deciding has left the outputs of the legal repairs in the weights' scratch space."""
        weights, first = self.engine.weights, len(self.engine.grammar.templates)
        legal = weights.open[1 : weights.open[0] + 1]
        outputs = weights.repairs[legal]
        shares = np.exp((outputs - outputs.max()) / at.REPAIR_UNIT)
        shares /= shares.sum()
        return [
            Bar(
                self.engine.step_name(first + int(legal[n])),
                "weighed" if rank else "chosen",
                float(shares[n]),
                f"{shares[n]:.0%}",
                "another repair" if rank else "the net's repair",
            )
            for rank, n in enumerate(np.argsort(-outputs, kind="stable")[:MOST_REPAIRS])
        ]


def _share(passed: int, total: int) -> float:
    return passed / total if total else 1.0


def _item(item: Item) -> dict[str, Any]:
    return {
        "text": item.text,
        "start": item.start,
        "end": item.end,
        "category": item.categories(),
        "readings": item.categories(features=True),
    }
