"""What a place can hold. "Nothing" is always right; an example may be one that no parse meets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest

from cdpc.compiler.satisfying import Solver
from cdpc.program.formula import EMPTY, PHRASE, Formula, all_of, atom, negation
from cdpc.program.lexicon import Lexicon
from cdpc.program.program import CELLS, Action, Program
from cdpc.tools.checking.words import Reading, WordReadings

Content = tuple[Reading, ...]
Demand = tuple[Formula, bool]
"""Some reading satisfies the formula, or none does."""

_IS_WORD = all_of([negation(atom(PHRASE)), negation(atom(EMPTY))])


class Possible:
    """Its methods raise `TooHard` where the search gives up."""

    def __init__(self, program: Program, lexicon: Lexicon) -> None:
        self.program = program
        self.solver, self.words = Solver(program, lexicon), WordReadings(program, lexicon)
        self.changing_in_cells = frozenset(_changed_in_buffer(program))
        self._allowing = cache(self._readings_allowing)

    def node(self, place: str, demands: Sequence[Demand]) -> Content | None:
        """For a place with one reading."""
        formula = _together(demands)
        atoms = self.solver.solve(place, formula)
        if atoms is None and place in self.program.registers:
            atoms = self.solver.solve("current", formula)  # it may hold the bottom of the stack
        if atoms is None:
            return None
        return (atoms | {PHRASE} if atoms & self.solver.of_nodes else atoms,)

    def empty_cell(self, demands: Sequence[Demand]) -> Content | None:
        return (frozenset({EMPTY}),) if _together(demands).holds({EMPTY}) else None

    def filled_cell(self, demands: Sequence[Demand]) -> Content | None:
        return self.node(CELLS[0], [(atom(PHRASE), True), *demands]) or self._word(demands)

    def _word(self, demands: Sequence[Demand]) -> Content | None:
        """Each wanted formula may be met by another reading, but all are of one word."""
        barred = [demand for demand in demands if not demand[1]]
        unbarred = self.words.all
        for demand in barred:
            unbarred &= self._allowing(demand)
        wanted = [demand for demand in demands if demand[1]] or [(_IS_WORD, True)]
        masks = [self._allowing(demand) & unbarred for demand in wanted]
        word = next((w for w in self.words.words if all(mask & w for mask in masks)), None)
        if word is None:
            return None
        content = []
        for demand, mask in zip(wanted, masks, strict=True):
            if (reading := self._changed(self.words.first(mask & word), [demand, *barred])) is None:
                return None
            content.append(reading)
        return tuple(content)

    def _changed(self, reading: Reading, demands: list[Demand]) -> Reading | None:
        """The reading, with such features as rules would have to give it."""
        if _together(demands).holds(reading):
            return reading
        atoms = self.solver.solve(CELLS[0], all_of([_IS_WORD, _together(demands)]))
        changing = self.changing_in_cells
        return None if atoms is None else reading - changing | atoms & changing

    def _readings_allowing(self, demand: Demand) -> int:
        return self.words.allowing(*demand, self.changing_in_cells)


def _together(demands: Sequence[Demand]) -> Formula:
    return all_of(formula if wanted else negation(formula) for formula, wanted in demands)


def may_change_word(action: Action) -> bool:
    return action.op in ("change", "copy") and action.place not in ("current", "parent", "clause")


def _changed_in_buffer(program: Program) -> Iterator[str]:
    """The atoms that an action may add to or take from a word that stays in the buffer."""
    for rule in program.rules:
        for action, following in zip_longest(rule.actions, rule.actions[1:]):
            leaves = action.place == CELLS[0] and following and following.op == "attach"
            if may_change_word(action) and action.place != "last" and not leaves:
                yield from (*action.removed, *action.added)
