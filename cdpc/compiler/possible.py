"""Finding an example of what a place can hold under some demands.

None proves that nothing meets them. An example does not prove that a real parse gets there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import zip_longest
from typing import TypeVar

from cdpc.compiler.alternatives import Demands, Key
from cdpc.compiler.satisfying import Solver
from cdpc.compiler.word_readings import Demand, Reading, WordReadings
from cdpc.program.formula import EMPTY, PHRASE, Formula, all_of, atom, negation
from cdpc.program.lexicon import Lexicon
from cdpc.program.program import CELLS, Action, Program

Content = tuple[Reading, ...]
Wanted = TypeVar("Wanted")
Found = TypeVar("Found")

_IS_WORD = all_of([negation(atom(PHRASE)), negation(atom(EMPTY))])


class Possible:
    """Its methods raise `TooHard` where the search gives up."""

    def __init__(self, program: Program, lexicon: Lexicon) -> None:
        self.program = program
        self.solver, self.words = Solver(program, lexicon), WordReadings(lexicon)
        self.changing_in_cells = frozenset(_changed_in_buffer(program))
        self._required_by = cache(self._find_required)

    def content(self, place: str, demands: Sequence[Demand], empty: bool = False) -> Content | None:
        """`empty` says whether a cell is to be empty or filled."""
        if place not in CELLS:
            return self.node(place, demands)
        if empty:
            return (frozenset({EMPTY}),) if together(demands).holds({EMPTY}) else None
        return self._word(demands) or self.node(place, [(atom(PHRASE), True), *demands])

    def node(self, place: str, demands: Sequence[Demand]) -> Content | None:
        """For a place with one reading."""
        formula = together(demands)
        atoms = self.solver.solve(place, formula)
        if atoms is None and place in self.program.registers:
            atoms = self.solver.solve("current", formula)  # it may hold the bottom of the stack
        if atoms is None:
            return None
        return (atoms | {PHRASE} if atoms & self.solver.of_nodes else atoms,)

    def _word(self, demands: Sequence[Demand]) -> Content | None:
        barred = [demand for demand in demands if not demand[1]]
        wanted = [demand for demand in demands if demand[1]] or [(_IS_WORD, True)]
        for word, masks in self.words.meeting(demands, self.changing_in_cells):
            readings = (self.words.first(mask).union([word] if word else ()) for mask in masks)
            content = [
                self._changed(r, [d, *barred]) for r, d in zip(readings, wanted, strict=True)
            ]
            return None if None in content else tuple(r for r in content if r is not None)
        return None

    def _changed(self, reading: Reading, demands: list[Demand]) -> Reading | None:
        """The reading, with such features as rules would have to give it."""
        if all(formula.holds(reading) == wanted for formula, wanted in demands):
            return reading
        atoms = self.solver.solve(CELLS[0], all_of([_IS_WORD, together(demands)]))
        changing = self.changing_in_cells
        return None if atoms is None else reading - changing | atoms & changing

    def required(self, demands: Demands) -> dict[Key, frozenset[str]]:
        """For some places and groups, atoms of which a reading there must have one."""
        return {
            (place, group): atoms
            for place, here in demands.items()
            for formula, wanted in reversed(here)
            if wanted
            for group, atoms in self._required_by(formula).items()
        }

    def _find_required(self, formula: Formula) -> dict[str, frozenset[str]]:
        if formula.op in ("is", "not"):
            group = self.solver.group.get(formula.atom)
            return {group: frozenset([formula.atom])} if group else {}
        parts = list(map(self._required_by, formula.parts))
        if formula.op == "all":
            return {group: atoms for part in parts for group, atoms in part.items()}
        shared = (group for group in parts[0] if all(group in part for part in parts))
        return {group: frozenset().union(*(part[group] for part in parts)) for group in shared}


def find_state(
    wanted: Mapping[str, Wanted], content: Callable[[str, Wanted, bool], Found | None]
) -> dict[str, Found] | None:
    """A content for each place, or None. The cells come in order, and stay empty once one is."""
    state, has_ended = {}, False
    for place, here in wanted.items():
        found = None if has_ended and place in CELLS else content(place, here, False)
        if found is None and place in CELLS:
            found, has_ended = content(place, here, True), True
        if found is None:
            return None
        state[place] = found
    return state


def together(demands: Sequence[Demand]) -> Formula:
    """What they ask of a place with one reading."""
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
