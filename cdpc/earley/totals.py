"""The total weight of all the trees of each symbol: the least solution of a polynomial system.

Over the rules that can derive nothing, this is the weight of deriving nothing. Over all rules it
is the partition function, which is 1 only in a proper and consistent grammar.
"""

from __future__ import annotations

import math

import numpy as np

from cdpc.earley.closure import Graph, add_edge, closure_steps, run_steps
from cdpc.earley.semirings import ABSENT, BEST, LOG_SUM, Semiring
from cdpc.graphs import components

Term = tuple[float, tuple[int, ...]]
"""A coefficient, and the symbols whose totals multiply it."""
System = dict[int, list[Term]]
Totals = dict[int, float]

_SUM = Semiring(LOG_SUM)
_TOLERANCE = 1e-14
_NEWTON_ROUNDS = 200
_LARGE_SYSTEM = 30
_PLAIN_ROUNDS = 5000


def solve(system: System, semiring: Semiring) -> Totals:
    """Each symbol's total. Every symbol must have at least one tree."""
    uses = {symbol: {s for _, body in terms for s in body} for symbol, terms in system.items()}
    totals: Totals = {}
    for component in components(uses):
        first = component[0]
        if len(component) == 1 and first not in uses[first]:
            totals[first] = _evaluate(system[first], totals, semiring)
            continue
        inner = {s: [_substitute(t, totals, semiring) for t in system[s]] for s in component}
        found = _solve_recursive(inner, semiring)
        totals.update(found or dict.fromkeys(component, semiring.unbounded))
    return totals


def _evaluate(terms: list[Term], totals: Totals, semiring: Semiring) -> float:
    return semiring.sum(_substitute(term, totals, semiring)[0] for term in terms)


def _substitute(term: Term, totals: Totals, semiring: Semiring) -> Term:
    weight, body = term
    for symbol in body:
        if symbol in totals:
            weight = semiring.times(weight, totals[symbol])
    return weight, tuple(symbol for symbol in body if symbol not in totals)


def _apply(system: System, totals: Totals, semiring: Semiring) -> Totals:
    return {symbol: _evaluate(terms, totals, semiring) for symbol, terms in system.items()}


def _solve_recursive(system: System, semiring: Semiring) -> Totals | None:
    """The totals of symbols that all use each other, or None if they diverge."""
    if any(weight == math.inf for terms in system.values() for weight, _ in terms):
        return None
    if semiring.kind == BEST:
        return _best(system, semiring)
    if semiring.kind != LOG_SUM:
        return None
    totals = (_iterate(system) if len(system) > _LARGE_SYSTEM else None) or _newton(system)
    return totals and _round_to_one(system, totals)


def _best(system: System, semiring: Semiring) -> Totals | None:
    """Unless a cycle gains weight, no best tree has a path longer than the number of symbols."""
    totals = dict.fromkeys(system, ABSENT)
    for _ in range(len(system) + 1):
        previous, totals = totals, _apply(system, totals, semiring)
        if totals == previous:
            return totals
    return None


def _iterate(system: System) -> Totals | None:
    """Plain iteration, which settles a treebank's grammar sooner than Newton's method does."""
    place = {symbol: index for index, symbol in enumerate(system)}
    terms = [term for terms in system.values() for term in terms]
    weights = np.array([weight for weight, _ in terms])
    factors = np.array([place[symbol] for _, body in terms for symbol in body])
    owners = np.repeat(np.arange(len(terms)), [len(body) for _, body in terms])
    heads = np.repeat(np.arange(len(system)), [len(terms) for terms in system.values()])
    totals = np.full(len(system), ABSENT)
    with np.errstate(all="ignore"):
        for _ in range(_PLAIN_ROUNDS):
            products = np.exp2(weights + np.bincount(owners, totals[factors], len(terms)))
            previous, totals = totals, np.log2(np.bincount(heads, products))
            if np.all(np.abs(totals - previous) < _TOLERANCE):
                return dict(zip(system, totals.tolist(), strict=True))
            if totals.max() == math.inf:
                break
    return None


def _newton(system: System) -> Totals | None:
    """Newton's method, which rises to the least solution (Etessami and Yannakakis 2009)."""
    totals = dict.fromkeys(system, ABSENT)
    for _ in range(_NEWTON_ROUNDS + len(system)):
        raised = _apply(system, totals, _SUM)
        changes = {symbol: _excess(raised[symbol], totals[symbol]) for symbol in system}
        if max(changes.values()) == ABSENT:
            break
        run_steps(closure_steps(_jacobian(system, totals), _SUM), changes, _SUM)
        if max(changes.values()) == math.inf:
            return None
        totals = {symbol: _SUM.plus(totals[symbol], changes[symbol]) for symbol in system}
    return totals


def _excess(a: float, b: float) -> float:
    """a − b in logarithms, or nothing if rounding could explain it."""
    if a == ABSENT or a - b < _TOLERANCE * max(1, abs(a)):
        return ABSENT
    return a + math.log2(-math.expm1((b - a) * math.log(2)))


def _jacobian(system: System, totals: Totals) -> Graph:
    graph: Graph = {}
    for head, terms in system.items():
        for weight, body in terms:
            for index, symbol in enumerate(body):
                slope = weight + sum(totals[other] for other in body[:index] + body[index + 1 :])
                if slope != ABSENT:
                    add_edge(graph, symbol, head, slope, _SUM)
    return graph


def _round_to_one(system: System, totals: Totals) -> Totals:
    """At a double root, as of A -> A A [0.5] | 'x' [0.5], only half the digits can be found."""
    ones = dict.fromkeys(system, _SUM.one)
    is_near = all(abs(total) < 1e-6 for total in totals.values())
    if is_near and all(abs(total) < 1e-13 for total in _apply(system, ones, _SUM).values()):
        return ones
    return totals
