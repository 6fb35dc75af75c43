"""Giving each rule, list and slot one name in one namespace.

hassil keeps the three apart, and looks a name up first in the block of the sentence that is being
matched. So one rule may need a pattern for each block that changes what it refers to.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import count

from attrs import define, evolve, field, frozen

from cdpc.compiler.phrases.lowering import MOST_IN_ANY_ORDER
from cdpc.errors import InputError
from cdpc.meaning.normalising import has_word
from cdpc.meaning.numbers import NumberRange, spelling_language
from cdpc.meaning.templates import Group, ListReference, Part, RuleReference, Text, leaves
from cdpc.tools.from_hassil import literals
from cdpc.tools.from_hassil.entries import entries
from cdpc.tools.from_hassil.intents import Block, Intents, SlotList, Template
from cdpc.tools.from_hassil.yaml_values import Value

DEEPEST_RULES = 50

HOME_LISTS = ("name", "area", "floor")
"""Home Assistant gives these whether or not a sentence uses them, so they are always declared."""

_SUFFIXES = {"text": "_trimmed", "verbatim text": "_verbatim"}
_INLINE_RANGE = re.compile(r"(\d{1,15})\.\.(\d{1,15})(?:,(\d{1,15}))?")


@frozen
class Slot(ListReference):
    """A use of a declared list, number or text, whose name is `text`."""

    label: str
    slot: str | None
    is_number: bool


@frozen
class Declaration:
    kind: str
    """`list`, `number`, `text` or `verbatim text`."""
    entries: tuple[str, ...] = ()
    numbers: NumberRange | None = None


@define
class Grammar:
    """Its sentences and rules refer to each other by their names in the grammar."""

    source: Intents
    declarations: dict[str, Declaration] = field(factory=dict)
    rules: dict[str, Group] = field(factory=dict)
    """Each after those that it uses."""
    places: dict[str, Value] = field(factory=dict)
    """Where each rule, list and intent came from."""
    sentences: dict[Block, list[Group]] = field(factory=dict)
    intents: dict[str, str] = field(factory=dict)
    """The pattern of each intent."""
    start: str = "command"


def resolve(intents: Intents) -> Grammar:
    resolver = _Resolver(intents)
    grammar = resolver.grammar
    grammar.intents = {name: resolver.names.fresh(name, "_intent") for name in intents.blocks}
    for name, blocks in intents.blocks.items():
        for block in blocks:
            grammar.sentences[block] = [resolver.sentence(one, block) for one in block.sentences]
            grammar.places.setdefault(grammar.intents[name], block.place)
    resolver.add_unused()
    for name in HOME_LISTS:
        grammar.declarations.setdefault(name, Declaration("list"))
    grammar.start = resolver.names.fresh("command")
    return grammar


@frozen
class _Names:
    taken: set[str] = field(factory=set)
    given: dict[Hashable, str] = field(factory=dict)

    def fresh(self, wanted: str, suffix: str = "") -> str:
        stem = literals.name_like(wanted)
        name = next(name for name in _variants(stem, suffix) if name not in self.taken)
        self.taken.add(name)
        return name

    def of(self, owner: Hashable, wanted: str, suffix: str = "") -> str:
        """The same name each time for one owner."""
        if owner not in self.given:
            self.given[owner] = self.fresh(wanted, suffix)
        return self.given[owner]


def _variants(stem: str, suffix: str) -> Iterator[str]:
    yield from (stem, stem + suffix)
    yield from (f"{stem}{suffix}_{number}" for number in count(2))


class _Resolver:
    def __init__(self, intents: Intents) -> None:
        self.intents, self.grammar, self.names = intents, Grammar(intents), _Names()
        self._rules: dict[tuple[str, Block | None], Part] = {}
        self._declared: dict[tuple[str, Declaration], str] = {}
        self._lists: dict[tuple[str, Block | None], Declaration] = {}
        self._open: list[str] = []
        # Lists and slots choose their names first, since programs know them by those.
        references = list(_references(intents))
        outer = (name for name, _, is_local in references if not is_local)
        self._outer_lists = dict.fromkeys([*HOME_LISTS, *intents.lists, *outer])
        wanted = [*self._outer_lists, *(name for one in references for name in one[:2] if name)]
        for name in sorted(dict.fromkeys(wanted), key=lambda name: not literals.is_name(name)):
            self.names.of(name, name)

    def sentence(self, template: Template, block: Block) -> Group:
        scope = block if block.rules or block.lists else None
        return self._group(template.group, template.place, scope, self._keeps_skipped(template))

    def add_unused(self) -> None:
        """hassil does not mind a fault in a rule or list that no sentence uses."""
        used_rules = {name for name, _ in self._rules}
        for name, rule in self.intents.rules.items():
            if name not in used_rules:
                with self._left_out_if_faulty(rule.place):
                    self._rule(name, rule.place, None)
        used_lists = {name for name, _ in self._declared}
        for name, slot_list in self.intents.lists.items():
            if name not in used_lists:
                with self._left_out_if_faulty(slot_list.place):
                    self._slot(ListReference(name), slot_list.place, None, verbatim=False)

    @contextmanager
    def _left_out_if_faulty(self, place: Value) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._open.clear()
            place.warn(InputError(error.source, error.line, f"{error.cause}; unused, so left out"))

    def _keeps_skipped(self, template: Template) -> bool:
        """hassil leaves skip words in the wildcards of a sentence that starts or ends with one."""
        first, *others = template.group.sequences
        ends = [part for part in (first[0], first[-1]) if isinstance(part, ListReference)]
        lists = [self.intents.lists.get(_split(part.text)[0]) for part in ends]
        return not others and any(one and one.is_wildcard for one in lists)

    def _group(self, group: Group, place: Value, scope: Block | None, verbatim: bool) -> Group:
        def resolved(part: Part) -> Part:
            if isinstance(part, Group):
                return self._group(part, place, scope, verbatim)
            if isinstance(part, RuleReference):
                return self._rule(part.name, place, scope)
            return part if isinstance(part, Text) else self._slot(part, place, scope, verbatim)

        if group.any_order and len(group.sequences) > MOST_IN_ANY_ORDER:
            raise place.fault(f"`;` may join {MOST_IN_ANY_ORDER} parts")
        return evolve(group, sequences=tuple(tuple(map(resolved, s)) for s in group.sequences))

    def _rule(self, name: str, place: Value, scope: Block | None) -> Part:
        if (name, scope) not in self._rules:
            rule = self._enter(name, place, scope)
            body = self._group(rule.group, rule.place, scope, verbatim=False)
            self._open.pop()
            self._rules[name, scope] = self._pattern(name, body, rule.place)
        return self._rules[name, scope]

    def _pattern(self, name: str, body: Group, place: Value) -> Part:
        """A pattern needs a word, so a rule of only spaces and marks is written out."""
        if all(isinstance(leaf, Text) and not has_word(leaf.text) for leaf in leaves(body)):
            return body
        pattern = self.names.of((name, body), name, "_phrase")
        self.grammar.rules[pattern] = body
        self.grammar.places.setdefault(pattern, place)
        return RuleReference(pattern)

    def _enter(self, name: str, place: Value, scope: Block | None) -> Template:
        if (rule := (scope and scope.rules.get(name)) or self.intents.rules.get(name)) is None:
            raise place.fault(f"there is no expansion rule <{name}>")
        if name in self._open:
            raise place.fault(f"the rule <{name}> uses itself")
        if len(self._open) >= DEEPEST_RULES:
            raise place.fault(f"rules may use rules {DEEPEST_RULES} deep")
        self._open.append(name)
        return rule

    def _slot(self, part: ListReference, place: Value, scope: Block | None, verbatim: bool) -> Slot:
        name, slot = _split(part.text)
        if (name, scope) not in self._lists:
            self._lists[name, scope] = self._declaration(name, place, scope)
        declaration = self._lists[name, scope]
        if verbatim and declaration.kind == "text":
            declaration = Declaration("verbatim text")
        if (name, declaration) not in self._declared:
            local = scope.lists.get(name) if scope else None
            declared = self._list_name(name, declaration, place, is_local=local is not None)
            owner = local or self.intents.lists.get(name)
            self.grammar.places[declared] = owner.place if owner else place
            self._declared[name, declaration] = declared
            self.grammar.declarations[declared] = declaration
        label = self.names.of(slot, slot or "unused")
        return Slot(self._declared[name, declaration], label, slot, declaration.kind == "number")

    def _list_name(self, name: str, declaration: Declaration, place: Value, is_local: bool) -> str:
        if numbers := _INLINE_RANGE.fullmatch(name) and declaration.numbers:
            return self.names.fresh(f"from_{numbers.start}_to_{numbers.stop}")
        own = self.names.of(name, name)
        if own in self.grammar.declarations or (is_local and name in self._outer_lists):
            return self.names.fresh(name, _SUFFIXES.get(declaration.kind, ""))
        if own != name and declaration.kind == "list":
            place.warn(place.fault(f"the list `{name}` is called `{own}` in the grammar"))
        return own

    def _declaration(self, name: str, place: Value, scope: Block | None) -> Declaration:
        found = (scope and scope.lists.get(name)) or self.intents.lists.get(name)
        if found is None and (inline := _INLINE_RANGE.fullmatch(name)):
            start, stop, step = (int(number or 1) for number in inline.groups())
            if start > stop or step < 1:
                raise place.fault(f"the range {name} is empty")
            found = SlotList(
                place, numbers=NumberRange(start, stop, step, language=self.intents.language)
            )
        if found is None:
            return Declaration("list")
        if found.numbers:
            return Declaration("number", numbers=_readable(found.numbers, found.place))
        if found.values is None:
            return Declaration("text")
        rules = self.intents.rules | (scope.rules if scope else {})
        return Declaration(
            "list", tuple(e for value in found.values for e in entries(value, rules))
        )


def _references(intents: Intents) -> Iterator[tuple[str, str | None, bool]]:
    """The list and slot of each reference, and whether its own block declares that list."""
    blocks = (block for some in intents.blocks.values() for block in some)
    scopes = [([*block.sentences, *block.rules.values()], block.lists) for block in blocks]
    for templates, local in [(list(intents.rules.values()), {}), *scopes]:
        for leaf in (leaf for template in templates for leaf in leaves(template.group)):
            if isinstance(leaf, ListReference):
                name, slot = _split(leaf.text)
                yield name, slot, name in local


def _split(reference: str) -> tuple[str, str | None]:
    """The list and the slot. A capture, marked with @, fills no slot."""
    name, colon, slot = reference.partition(":")
    if colon:
        return name, None if slot.startswith("@") else slot
    return (name[1:], None) if name.startswith("@") else (name, name)


def _readable(numbers: NumberRange, place: Value) -> NumberRange:
    """As in hassil, a language without known number words has digits alone."""
    if not numbers.words or spelling_language(numbers.language):
        return numbers
    if not numbers.digits:
        raise place.fault(f"the number words of the language {numbers.language!r} are not known")
    return evolve(numbers, words=False)
