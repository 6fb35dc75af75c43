"""How far a template is from matching: for repairs, the `scored` decider and messages."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.machine.kernel.matching import agreement_holds, fitting, is_legal
from cdpc.machine.kernel.packets import list_members
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables


@kernel
def find_closest_readings(g: Tables, s: State, template: int) -> None:
    """Leave in `s.fits` the readings of each cell that fail fewest of the template's tests."""
    start, end = g.templates[template, at.WANTS_START], g.templates[template, at.WANTS_END]
    for cell in range(3):
        item = s.places[cell]
        fewest = end - start + 1
        readings = s.items[item, at.ALIVE]
        while readings:
            reading = readings & -readings
            readings -= reading
            failed = 0
            for want in range(start, end):
                if g.wants[want, 0] == at.WANT_IS and g.wants[want, 1] == cell:
                    failed += fitting(g, s, item, g.wants[want, 2]) & reading == 0
            if failed < fewest:
                fewest, s.fits[cell] = failed, 0
            if failed == fewest:
                s.fits[cell] |= reading


@inlined
def _keep_agreeing_pairs(g: Tables, s: State, agreement: int) -> bool:
    """Narrow `s.fits` if some pair agrees, so that later agreements judge the same readings."""
    left_place, right_place = g.agreements[agreement, 0], g.agreements[agreement, 1]
    kept_left = kept_right = 0
    left = s.fits[left_place] if left_place <= at.THIRD else 1
    while left:
        right = s.fits[right_place] if right_place <= at.THIRD else 1
        while right:
            if agreement_holds(g, s, agreement, lowest_bit(left), lowest_bit(right)):
                kept_left |= left & -left
                kept_right |= right & -right
            right &= right - 1
        left &= left - 1
    if kept_left and left_place <= at.THIRD:
        s.fits[left_place] = kept_left
    if kept_right and right_place <= at.THIRD:
        s.fits[right_place] = kept_right
    return kept_left != 0


@inlined
def want_is_met(g: Tables, s: State, want: int) -> bool:
    """Judge one test by the readings that `find_closest_readings` left."""
    kind, place, target = g.wants[want, 0], g.wants[want, 1], g.wants[want, 2]
    if kind == at.WANT_AGREEMENT:
        return _keep_agreeing_pairs(g, s, target)
    found = fitting(g, s, s.places[place], target)
    if kind == at.WANT_IS and place <= at.THIRD:
        found &= s.fits[place] & -s.fits[place]
    return (found == 0) == (kind == at.WANT_NEVER)


@kernel
def count_misses(g: Tables, s: State, template: int) -> tuple[int, int]:
    """How many of the template's tests fail, and the first that does."""
    find_closest_readings(g, s, template)
    misses, first = 0, at.NONE
    for want in range(g.templates[template, at.WANTS_START], g.templates[template, at.WANTS_END]):
        if not want_is_met(g, s, want):
            misses += 1
            first = want if first == at.NONE else first
    return misses, first


@inlined
def _sort_of(g: Tables, want: int) -> int:
    if g.wants[want, 0] == at.WANT_AGREEMENT:
        return at.AGREEMENT_TEST
    return min(g.wants[want, 1], at.CURRENT)


@kernel
def score_template(g: Tables, s: State, template: int, weights: Array) -> int:
    """The weight of the tests passed, less that of those failed."""
    find_closest_readings(g, s, template)
    score = 0
    for want in range(g.templates[template, at.WANTS_START], g.templates[template, at.WANTS_END]):
        if want_is_met(g, s, want):
            score += weights[_sort_of(g, want)]
        else:
            score -= weights[at.TEST_SORTS + _sort_of(g, want)]
    return score


@kernel
def best_template(g: Tables, s: State, weights: Array, legal: bool) -> int:
    """Of the legal templates in play, or else of the others, the one that scores best; or NONE."""
    best, best_score = at.NONE, 0
    for listed in range(list_members(g, s, g.members)):
        template = s.in_play[listed]
        if is_legal(g, s, template) == legal:
            score = score_template(g, s, template, weights)
            if best == at.NONE or score > best_score or (score == best_score and template < best):
                best, best_score = template, score
    return best


@kernel
def nearest_template(g: Tables, s: State) -> int:
    """For messages. At the end of the words none may be legal, yet one can say what is missing."""
    for legal in range(1, -1, -1):
        template = best_template(g, s, s.tuning[at.FOR_MESSAGES], legal == 1)
        if template != at.NONE and (legal or count_misses(g, s, template)[0]):
            return template
    return at.NONE


@kernel
def nearest_alternative(g: Tables, s: State, first: int) -> int:
    """Of a rule's templates, given the first, the one whose tests score best."""
    best, best_score, template = first, 0, first
    while template < len(g.templates) and (
        g.templates[template, at.RULE] == g.templates[first, at.RULE]
    ):
        score = score_template(g, s, template, s.tuning[at.FOR_MESSAGES])
        if template == first or score > best_score:
            best, best_score = template, score
        template += 1
    return best
