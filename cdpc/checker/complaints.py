"""What a rule wanted and did not get, in terms of the sentence's own words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.formula import EMPTY, Formula, atom, has_atom, negation
from cdpc.program.program import CELLS, Agreement, Test

UNKNOWN_WORD = "unknown word, for which the lexicon has no entry and no guess"
_MOST_QUOTED = 5
_OPEN_NODES = {"current": "open", "parent": "enclosing", "clause": "enclosing"}


def quoted(tokens: Sequence[str], first: int, last: int) -> str:
    if last - first < _MOST_QUOTED:
        return f'"{" ".join(tokens[first : last + 1])}"'
    return f'"{tokens[first]} {tokens[first + 1]} ... {tokens[last]}"'


class Complaints:
    def __init__(self, grammar: CompiledGrammar) -> None:
        self.grammar = grammar
        self._glosses = _glosses(grammar)

    def about(self, step: Sequence[int], tokens: Sequence[str], blamed: int | None) -> str:
        """`step` is a row of the log. The caller names the `blamed` token, so this need not."""
        template = self.grammar.templates[step[at.NEAREST]]
        name, wording = template.rule.name, template.rule.message
        if wording:
            return f"rule {name}{' ' if wording.startswith('wants ') else ': '}{wording}"
        if step[at.FAILED_WANT] == at.NONE:
            return f"rule {name} cannot act here"
        failed = self.grammar.want(step[at.NEAREST], step[at.FAILED_WANT])
        if isinstance(failed, Agreement):
            return f"rule {name} wants {self._agreement(failed, step, tokens, blamed)}"
        if failed.place in CELLS:
            return f"rule {name} wants {_in_cell(self._wanted(failed), step, tokens, blamed)}"
        return f"rule {name} wants {self._of_node(failed, step, tokens)}"

    def _wanted(self, failed: Test) -> str:
        if failed.formula == atom(EMPTY):
            return "another word" if failed.mode == "never" else "the end of the sentence"
        if failed.formula == negation(atom(EMPTY)):
            return "another word"
        if failed.wording == failed.formula.atom:
            return self._glosses.get(_options(failed.formula), failed.wording)
        return failed.wording

    def _agreement(
        self, failed: Agreement, step: Sequence[int], tokens: Sequence[str], blamed: int | None
    ) -> str:
        cells = [place for place in (failed.left, failed.right) if place in CELLS]
        place = max(cells, default=failed.left)  # as in the kernel's tables
        other = failed.left if place == failed.right else failed.right
        value = "" if step[at.OTHER_VALUE] < 0 else self.grammar.atoms.names[step[at.OTHER_VALUE]]
        has_words = step[at.OTHER_START] != at.NONE
        # An open node's features say what it expects, so its words would mislead.
        gloss = self._glosses.get(frozenset([value]), value)
        is_expectation = other in _OPEN_NODES and (gloss != value or not has_words)
        if cells and failed.wanted and value and is_expectation:
            wanted = f"{failed.feature} {value}" if gloss == value else gloss
            return _in_cell(wanted, step, tokens, blamed)
        found = _words_or(place, tokens, step[at.FOUND_START], step[at.FOUND_END])
        theirs = _words_or(other, tokens, step[at.OTHER_START], step[at.OTHER_END])
        verb, link = ("agree", "with") if failed.wanted else ("differ", "from")
        return f"{found} to {verb} in {failed.feature} {link} {theirs}"

    def _of_node(self, failed: Test, step: Sequence[int], tokens: Sequence[str]) -> str:
        place = failed.place
        if failed.formula in (atom(EMPTY), negation(atom(EMPTY))):
            article = "no" if failed.formula.atom else "some"
            return f"{article} {_place_name(place)}"
        subject = f"the {_place_name(place)}"
        if place in _OPEN_NODES and step[at.FOUND_NAME] > at.TRACE_NAME:
            subject = f"the {_OPEN_NODES[place]} {self.grammar.atoms.names[step[at.FOUND_NAME]]}"
        elif place not in _OPEN_NODES and step[at.FOUND_START] != at.NONE:
            subject = quoted(tokens, step[at.FOUND_START], step[at.FOUND_END])
        wording = failed.wording.removeprefix("something other than ")
        link = "to" if wording == failed.wording else "not to"
        if not wording.startswith("a child "):
            return f"{subject} {link} be {wording}"
        children = frozenset(name.removeprefix(has_atom("")) for name in failed.formula.atoms())
        return (
            f"{subject} {link} hold {self._glosses.get(children, wording.replace('a child ', ''))}"
        )


def _glosses(grammar: CompiledGrammar) -> dict[frozenset[str], str]:
    """How the grammar speaks of each set of alternative atoms, as its tests show."""
    glosses = {}
    for test in (test for template in grammar.templates for test in template.pattern.tests):
        formula, wording = test.formula, test.wording
        if formula.op == "not":
            formula, wording = formula.parts[0], wording.removeprefix("something other than ")
        is_gloss = " " in wording and not wording.startswith(("something ", "nothing "))
        if is_gloss and " or " not in wording and _options(formula):
            glosses[_options(formula)] = wording
    # A tag that alone implies a value can borrow its gloss.
    implied = Counter(value for tag in grammar.program.categories for value in tag.features)
    for tag in grammar.program.categories:
        for value in tag.features:
            if implied[value] == 1 and frozenset([value]) in glosses:
                glosses.setdefault(frozenset([tag.name]), glosses[frozenset([value])])
    return glosses


def _options(formula: Formula) -> frozenset[str]:
    """The atoms of a formula that is one atom or a choice of them; else none."""
    parts = formula.parts if formula.op == "any" else (formula,)
    return frozenset(part.atom for part in parts if all(part.atom for part in parts))


def _in_cell(wanted: str, step: Sequence[int], tokens: Sequence[str], blamed: int | None) -> str:
    start, end = step[at.FOUND_START], step[at.FOUND_END]
    place = f'after "{tokens[start - 1]}"' if start else "at the start"
    if start == blamed or end < start:
        return f"{wanted} {place}"
    return f"{wanted} {place}, not {quoted(tokens, start, end)}"


def _place_name(place: str) -> str:
    names = {"current": "open phrase", "parent": "enclosing phrase", "clause": "enclosing clause"}
    if place in CELLS:
        return "missing word"
    return "word or phrase before it" if place == "last" else names.get(place, place)


def _words_or(place: str, tokens: Sequence[str], start: int, end: int) -> str:
    return quoted(tokens, start, end) if 0 <= start <= end else f"the {_place_name(place)}"
