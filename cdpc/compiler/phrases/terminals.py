"""Lowering lists and ranges of numbers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cdpc.compiler.phrases.meanings import constant, number
from cdpc.compiler.phrases.strings import forms
from cdpc.language.diagnostics import fault, suggest
from cdpc.language.syntax import Leaf, Node
from cdpc.meaning.numbers import spelling_language

_SWITCHES: dict[str, dict[str, Any]] = {
    "halves": {"parts": 2},
    "tenths": {"parts": 10},
    "digits": {"words": False},
    "words": {"digits": False},
}
_WITH_VALUES = ("step", "times", "language")


def list_entries(node: Node) -> Iterator[list[Any]]:
    """Forms, value and context. With no value, a name of several forms means the words as said."""
    for entry in node.parts:
        string, meaning, context = entry.parts
        found = forms(string)
        value = constant(meaning) if meaning else string.text if len(found) == 1 else None
        yield [found, value, constant(context) if context else {}]


def number_range(node: Node, language: str) -> dict[str, Any]:
    """The fields of a NumberRange."""
    name, first, last, *options = node.parts
    fields = {"start": number(first, whole=True), "stop": number(last), "language": language}
    if fields["stop"] < fields["start"]:
        raise fault("never-matches", last.span, "this range is empty", "give the lower end first")
    given: set[str] = set()
    for option in options:
        added = _option(*option.parts)
        if given & added.keys() or given | added.keys() >= {"digits", "words"}:
            raise fault("duplicate", option.span, "an earlier option settles this", "keep one")
        given.update(added)
        fields |= added
    if "parts" in fields and isinstance(fields["stop"], int):
        fields["stop"] += (fields["parts"] - 1) / fields["parts"]
    if fields.get("words", True) and spelling_language(fields["language"]) is None:
        message = f"the number words of the language {fields['language']!r} are not known"
        raise fault("language", name.span, message, "correct the language, or add `, digits`")
    return fields


def _option(name: Leaf, value: Node | Leaf | None = None) -> dict[str, Any]:
    if name.text in _SWITCHES and value is None:
        return _SWITCHES[name.text]
    if name.text == "times" and value:
        return {"multiplier": number(value)}
    if name.text == "language" and isinstance(value, Leaf):
        return {"language": value.text}
    if name.text == "step" and value and number(value, whole=True) > 0:
        return {"step": number(value)}
    remedy = 'write step 5, halves, tenths, times -1, digits, words or language "fr"'
    others = {*_SWITCHES, *_WITH_VALUES} - {name.text}
    message = "this is not an option of a number"
    raise fault("syntax", name.span, message, suggest(name.text, others, remedy))
