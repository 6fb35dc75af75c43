"""What bracket scoring ignores: the defaults, and EVALB's parameter files."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from cdpc.errors import InputError
from cdpc.streams import Source, read_lines, source_name
from cdpc.trees.normalise import WRAPPER_LABELS
from cdpc.trees.tree import EMPTY_TAG


@attrs.frozen
class Parameters:
    """EVALB's settings. The two mappings send each label or word to one of its equals."""

    labelled: bool = True
    cutoff_length: int = 40
    deleted: frozenset[str] = frozenset()
    deleted_for_length: frozenset[str] = frozenset()
    quote_labels: frozenset[str] = frozenset()
    equal_labels: Mapping[str, str] = attrs.Factory(dict)
    equal_words: Mapping[str, str] = attrs.Factory(dict)
    gold_decides: bool = False
    """Delete a word by its gold tag in both trees, so that a wrong tag cannot void a sentence."""


DEFAULT_PARAMETERS = Parameters(
    deleted=WRAPPER_LABELS | {EMPTY_TAG, ",", ":", "``", "''", "."},
    deleted_for_length=frozenset({EMPTY_TAG}),
    equal_labels={"PRT": "ADVP"},
    equal_words={"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    gold_decides=True,
)

_NUMBERS = ("DEBUG", "MAX_ERROR", "CUTOFF_LEN", "LABELED")
_SETS = ("DELETE_LABEL", "DELETE_LABEL_FOR_LENGTH", "QUOTE_LABEL")
_PAIRS = ("EQ_LABEL", "EQ_WORD")


def read_parameters(source: Source) -> Parameters:
    """An EVALB `.prm` file. `DEBUG` and `MAX_ERROR` are read and have no effect."""
    found: dict[str, list[list[str]]] = {key: [] for key in _NUMBERS + _SETS + _PAIRS}
    for number, line in read_lines(source):
        if line.strip() and not line.lstrip().startswith("#"):
            key, *values = line.split()
            if fault := _fault(key.upper(), values):
                raise InputError(source_name(source), number, fault)
            found[key.upper()].append(values)
    numbers = {key: int(values[0]) for key in _NUMBERS for values in found[key]}
    deleted, for_length, quotes = (frozenset(value for (value,) in found[key]) for key in _SETS)
    return Parameters(
        labelled=bool(numbers.get("LABELED", 1)),
        cutoff_length=numbers.get("CUTOFF_LEN", 40),
        deleted=deleted,
        deleted_for_length=for_length,
        quote_labels=quotes,
        equal_labels=_representatives(found["EQ_LABEL"]),
        equal_words=_representatives(found["EQ_WORD"]),
    )


def _fault(key: str, values: list[str]) -> str | None:
    if key in _NUMBERS:
        is_number = len(values) == 1 and values[0].isdecimal() and len(values[0]) < 10
        return None if is_number else f"{key} takes one whole number"
    if key in _SETS:
        return None if len(values) == 1 else f"{key} takes one label"
    if key in _PAIRS:
        return None if len(values) == 2 else f"{key} takes two values"
    return f"unknown parameter {key[:40]!r}; expected {', '.join(_NUMBERS + _SETS + _PAIRS)}"


def _representatives(pairs: list[list[str]]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for first, second in pairs:
        kept, lost = chosen.setdefault(first, first), chosen.setdefault(second, second)
        chosen = {name: kept if value == lost else value for name, value in chosen.items()}
    return chosen
