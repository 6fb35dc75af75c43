"""Putting the steps at which no rule matched into words."""

from __future__ import annotations

from collections.abc import Sequence

from cdpc.api.result import Problem
from cdpc.machine.compiled import CompiledGrammar
from cdpc.machine.kernel import layout as at
from cdpc.machine.program import CELLS, Agreement, Test


def problem_at(grammar: CompiledGrammar, tokens: Sequence[str], step: Sequence[int]) -> Problem:
    token, nearest = step[at.TOKEN], step[at.NEAREST]
    if nearest == at.NONE:
        return Problem(token, None, f'"{tokens[token]}": no rule in play can act here')
    template = grammar.templates[nearest]
    wants: list[Test | Agreement] = [*template.pattern.tests, *template.pattern.agreements]
    # Agreements that each hold alone may still fail together; the last one is then blamed.
    failed = wants[
        max(step[at.FAILED_WANT] - grammar.tables.templates[nearest, at.WANTS_START], -1)
    ]
    complaint = template.rule.message or _complaint(failed)
    return Problem(
        token, template.rule.name, f'"{tokens[token]}": rule {template.rule.name} {complaint}'
    )


def _complaint(failed: Test | Agreement) -> str:
    if isinstance(failed, Agreement):
        verb = "agree" if failed.wanted else "differ"
        return f"wants {failed.left} and {failed.right} to {verb} in {failed.feature}"
    return f"wants {failed.wording}" + ("" if failed.place in CELLS else f" as {failed.place}")


def loop_problem(
    grammar: CompiledGrammar, tokens: Sequence[str], outcome: Sequence[int]
) -> Problem:
    token, step = min(outcome[at.WORDS_TAKEN], len(tokens) - 1), outcome[at.LOOPING_TEMPLATE]
    rule = grammar.templates[step].rule.name if step < len(grammar.templates) else None
    culprit = f"rule {rule}" if rule else "a repair"
    return Problem(token, rule, f'"{tokens[token]}": {culprit} loops: the parse ran out of steps')
