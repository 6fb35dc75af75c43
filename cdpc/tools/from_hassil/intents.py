"""What hassil's YAML files declare, checked and with the place of each part."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import define, field, frozen

from cdpc.errors import InputError
from cdpc.meaning.normalising import normalise
from cdpc.meaning.numbers import NumberRange
from cdpc.meaning.templates import Group, TemplateError, Text, is_template, parse_template
from cdpc.tools.from_hassil.yaml_values import Value, Warn, read_yaml

_FILE_KEYS = ("language", "settings", "skip_words", "lists", "expansion_rules", "intents")
_BLOCK_KEYS = (
    *("sentences", "slots", "requires_context", "excludes_context", "required_keywords"),
    *("lists", "expansion_rules"),
    *("response", "metadata", "settings", "inferred_domain", "name_domains"),  # not in a meaning
)
_RANGE_KEYS = ("from", "to", "step", "fractions", "multiplier", "digits", "words", "words_language")
_PARTS = {None: 1, "halves": 2, "tenths": 10}


@frozen(eq=False)
class Template:
    group: Group
    place: Value


@frozen
class ListValue:
    template: Template
    out: Any = None
    context: dict[str, Any] = field(factory=dict)


@frozen(eq=False)
class SlotList:
    """Values, a range or, with neither, a wildcard."""

    place: Value
    values: list[ListValue] | None = None
    numbers: NumberRange | None = None

    @property
    def is_wildcard(self) -> bool:
        return self.values is None and self.numbers is None


@frozen
class Condition:
    key: str
    values: list[Any] | None
    """None stands for any value."""
    slot: str | None = None
    """The slot that takes the context's value."""


@frozen(eq=False)
class Block:
    """Sentences that share their slots and conditions."""

    place: Value
    sentences: list[Template]
    slots: dict[str, Any]
    requires: list[Condition]
    excludes: list[Condition]
    keywords: Value | None
    rules: dict[str, Template]
    lists: dict[str, SlotList]


@define
class Intents:
    language: str
    ignore_whitespace: bool = False
    skip_words: list[str] = field(factory=list)
    rules: dict[str, Template] = field(factory=dict)
    lists: dict[str, SlotList] = field(factory=dict)
    blocks: dict[str, list[Block]] = field(factory=dict)
    """By the name of their intent."""


def read_intents(files: Iterable[Path], warn: Warn) -> Intents:
    """Several files are merged, as Home Assistant merges those of a language."""
    roots = [read_yaml(file, warn) for file in files]
    documents = [root.members((*_FILE_KEYS, "responses")) for root in roots]
    stated = [document["language"] for document in documents if "language" in document]
    intents = Intents(_language(stated[-1] if stated else roots[0].need("language")))
    for document in documents:
        _add(document, intents)
    if not any(block.sentences for blocks in intents.blocks.values() for block in blocks):
        raise InputError(roots[0].file, None, "there are no `intents` with `sentences`")
    return intents


def _language(value: Value) -> str:
    """YAML reads Norwegian's `no` as false."""
    return "no" if value.node.value == "no" else value.text()


def _add(document: dict[str, Value], intents: Intents) -> None:
    if setting := _members(document, "settings").get("ignore_whitespace"):
        intents.ignore_whitespace = bool(setting.data())
    if "skip_words" in document:
        intents.skip_words += [word.words() for word in document["skip_words"].items()]
    intents.rules |= _rules(document)
    for name, slot_list in _lists(document, intents.language).items():
        if slot_list.values and name in intents.lists:
            slot_list.values[:0] = intents.lists[name].values or []
        intents.lists[name] = slot_list
    for name, intent in _members(document, "intents").items():
        blocks = [_block(block, intents.language) for block in intent.need("data").items()]
        intents.blocks.setdefault(name, []).extend(blocks)


def _members(owner: dict[str, Value], key: str) -> dict[str, Value]:
    return owner[key].members() if key in owner else {}


def _block(value: Value, language: str) -> Block:
    block = value.members(_BLOCK_KEYS)
    return Block(
        place=value,
        sentences=[_template(sentence) for sentence in value.need("sentences").items()],
        slots={name: slot.data() for name, slot in _members(block, "slots").items()},
        requires=_conditions(block, "requires_context"),
        excludes=_conditions(block, "excludes_context"),
        keywords=block.get("required_keywords"),
        rules=_rules(block),
        lists=_lists(block, language),
    )


def _conditions(block: dict[str, Value], kind: str) -> list[Condition]:
    if kind in block and not block[kind].data():
        return []
    conditions = [_condition(key, value) for key, value in _members(block, kind).items()]
    # To exclude no value is to exclude nothing, and to require one of no values is a mistake.
    if kind == "excludes_context":
        return [condition for condition in conditions if condition.values]
    if any(condition.values == [] for condition in conditions):
        raise block[kind].fault("no context can have one of an empty list of values")
    return conditions


def _condition(key: str, value: Value) -> Condition:
    slot, wanted = None, value.data()
    if isinstance(wanted, dict):
        slot, wanted = wanted.get("slot"), wanted.get("value")
        slot = slot if isinstance(slot, str) else key if slot else None
    values = wanted if wanted is None or isinstance(wanted, list) else [wanted]
    if any(isinstance(one, list | dict) for one in values or ()):
        raise value.fault("a context can be compared only with text, numbers, true and false")
    return Condition(key, values, slot)


def _rules(owner: dict[str, Value]) -> dict[str, Template]:
    return {name: _template(rule) for name, rule in _members(owner, "expansion_rules").items()}


def _template(value: Value) -> Template:
    try:
        return Template(parse_template(value.words()), value)
    except TemplateError as error:
        raise value.fault(f"cannot read the template {value.words()!r}: {error}") from None


def _lists(owner: dict[str, Value], language: str) -> dict[str, SlotList]:
    return {name: _slot_list(value, language) for name, value in _members(owner, "lists").items()}


def _slot_list(value: Value, language: str) -> SlotList:
    members = value.members()
    if "values" in members:
        return SlotList(value, values=[_list_value(item) for item in members["values"].items()])
    if "range" in members:
        return SlotList(value, numbers=_range(members["range"], language))
    if "wildcard" in members and members["wildcard"].data():
        return SlotList(value)
    raise value.fault("a list needs `values`, `range` or `wildcard: true`")


def _list_value(value: Value) -> ListValue:
    if not value.has_members:
        return ListValue(_words(value), None if is_template(value.text()) else value.text())
    members = value.members(("in", "out", "context", "metadata"))
    out = members["out"].data() if "out" in members else None
    has_context = "context" in members and members["context"].data()
    context = members["context"].members() if has_context else {}
    return ListValue(_words(value.need("in")), out, {k: v.data() for k, v in context.items()})


def _words(value: Value) -> Template:
    if is_template(value.words()):
        return _template(value)
    if not (words := normalise(value.words())):
        raise value.fault("the name is empty, or only punctuation")
    return Template(Group(((Text(words),),)), value)


def _range(value: Value, language: str) -> NumberRange:
    members = value.members((*_RANGE_KEYS, "type"))
    given = {key: member for key, member in members.items() if member.data() is not None}
    start, stop = (int(value.need(key).number()) for key in ("from", "to"))
    step = int(given["step"].number()) if "step" in given else 1
    digits, words = (key not in members or bool(members[key].data()) for key in ("digits", "words"))
    if start > stop or step < 1:
        raise value.fault("`from` may not be above `to`, and `step` must be at least 1")
    if not (digits or words):
        raise value.fault("`digits` or `words` must be true")
    parts = _PARTS.get(given["fractions"].text() if "fractions" in given else None)
    if parts is None:
        raise given["fractions"].fault("expected `halves` or `tenths`")
    return NumberRange(
        start,
        stop if parts == 1 else (stop * parts + parts - 1) / parts,  # the last has fractions too
        step,
        parts,
        given["multiplier"].number() if "multiplier" in given else 1,
        digits,
        words,
        _language(given["words_language"]) if "words_language" in given else language,
    )
