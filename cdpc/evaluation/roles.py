"""Subject and main verb against Universal Dependencies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import attrs

from cdpc.api.parser import Parser
from cdpc.errors import InputError
from cdpc.evaluation.batches import with_results
from cdpc.evaluation.report import Miss, Report, Tally
from cdpc.streams import Source, source_name
from cdpc.text.conllu import read_conllu
from cdpc.treebank.roles.gold import root_roles


@attrs.frozen
class RoleItem:
    """A sentence, and the positions that count as right for each role."""

    file: str
    number: int
    tokens: list[str]
    subjects: frozenset[int]
    """The root's first subject, with the rest of its name."""
    verbs: frozenset[int]
    """The root, with its copula."""


def read_role_items(source: Source) -> Iterator[RoleItem]:
    """The CoNLL-U sentences whose root has a subject, and is a verb or has a copula."""
    name, is_empty = source_name(source), True
    for number, words in enumerate(read_conllu(source), 1):
        if (roles := root_roles(words)) and roles.subject and roles.verbs:
            is_empty = False
            subjects, verbs = frozenset(roles.subject), frozenset([roles.root, *roles.verbs])
            yield RoleItem(name, number, [word.form for word in words], subjects, verbs)
    if is_empty:
        raise InputError(name, None, "no sentence has a root with a subject and a verb")


def evaluate_roles(parser: Parser, items: Iterable[RoleItem], method: str | None = None) -> Report:
    """How often the first subject and first verb that `method` gives are right, by file."""
    tally = Tally()
    for item, result in with_results(parser, items, lambda item: item.tokens):
        subjects, verbs = result.roles(method) or ([], [])
        subject_fault = _fault("subject", subjects, item.subjects, item.tokens)
        verb_fault = _fault("verb", verbs, item.verbs, item.tokens)
        cause = "; ".join(filter(None, (subject_fault, verb_fault)))
        tally.add(item.file, sentences=1, subject=not subject_fault, verb=not verb_fault)
        tally.add(item.file, both=not cause)
        if cause:
            place = f"{item.file}, sentence {item.number}"
            tally.misses.append(Miss(place, " ".join(item.tokens), cause))
    shares = dict.fromkeys(["subject", "verb", "both"], "sentences")
    return tally.report("file", {"sentences": None, **shares})


def _fault(role: str, found: list[int], right: frozenset[int], tokens: list[str]) -> str | None:
    if found and found[0] in right:
        return None
    expected = " or ".join(f'"{tokens[position]}"' for position in sorted(right))
    return f'{role} "{tokens[found[0]]}", not {expected}' if found else f"no {role} for {expected}"
