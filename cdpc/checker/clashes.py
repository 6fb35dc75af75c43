"""Function words that fail one of the rules' agreement tests, as in "We blamed myself".

The scorer knows nothing of these. The rules seldom misread a function word, so they are believed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cdpc.checker import kinds
from cdpc.checker.problem import Problem
from cdpc.checker.proposals import joined
from cdpc.machine.engine import Engine
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.text.sentence import Sentence
from cdpc.text.spelling import fold

_LONGEST = 12


def clashes(rules: Engine, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, Problem]]:
    """Each after its sentence's number."""
    short = [number for number, tokens in enumerate(sentences) if 0 < len(tokens) <= _LONGEST]
    if not short:
        return
    run = rules.run([Sentence(sentences[number]) for number in short], "rules")
    if rejected := [position for position in range(len(short)) if not run.accepts(position)]:
        run = rules.explain(run)
    for position in rejected:
        number, steps = short[position], run.steps(position)
        if len(steps) and (found := _clash(rules.grammar, sentences[number], steps[-1].tolist())):
            yield number, found


def _clash(grammar: CompiledGrammar, tokens: Sequence[str], step: list[int]) -> Problem | None:
    start, end = step[at.FOUND_START], step[at.FOUND_END] + 1
    if at.NONE in (step[at.NEAREST], step[at.FAILED_WANT], start) or end != start + 1:
        return None
    if grammar.tables.wants[step[at.FAILED_WANT], 0] != at.WANT_AGREEMENT:
        return None
    if fold(tokens[start]) not in grammar.lexicon.declared:
        return None
    rule, message = grammar.rule_label(step[at.NEAREST])
    if not message.startswith("wants "):
        return None
    complaint = kinds.message(kinds.AGREEMENT, joined(tokens[start:end]), None, ())
    return Problem(start, rule, f"{complaint}; the sentence {message}", end, kinds.AGREEMENT)
