"""The text of an imported grammar, before it is laid out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from cdpc.meaning.normalising import has_word
from cdpc.meaning.numbers import NumberRange
from cdpc.meaning.templates import SPACE, Group, Part, RuleReference, Text, leaves
from cdpc.tools.from_hassil import literals
from cdpc.tools.from_hassil.intents import Block, Condition
from cdpc.tools.from_hassil.resolving import Declaration, Grammar, Slot

LONGEST_STRING = 70
"""Longer words are written as several strings, between which the layout can break the line."""

_FRACTIONS = {2: "halves", 10: "tenths"}


def grammar_text(grammar: Grammar, files: Sequence[str]) -> str:
    names = "".join(c if c.isprintable() else "?" for c in ", ".join(files))
    slots = _rule_slots(grammar)
    sections = [
        f"# Imported from hassil's {names}. A sentence means {{intent: NAME, slots: {{...}}}}.",
        "\n".join(_settings(grammar)),
        *_declarations(grammar),
        "\n".join(_rules(grammar)),
        *(
            _intent(grammar, intent, slots)
            for intent in grammar.intents
            if _blocks(grammar, intent)
        ),
        _start(grammar),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _settings(grammar: Grammar) -> Iterator[str]:
    source = grammar.source
    yield f"language {literals.string(source.language)}"
    yield f"spacing {'none' if source.ignore_whitespace else 'compounds'}"
    groups = [*grammar.rules.values(), *(g for some in grammar.sentences.values() for g in some)]
    if any(isinstance(part, Slot) and part.slot == "name" for g in groups for part in leaves(g)):
        yield "prefer name"
    yield f"start {grammar.start}"
    if skipped := [word.strip() for word in dict.fromkeys(source.skip_words) if has_word(word)]:
        yield "skip " + ", ".join(literals.words(Text(word)) for word in skipped)


def _declarations(grammar: Grammar) -> Iterator[str]:
    given = [name for name, one in grammar.declarations.items() if one == Declaration("list")]
    if given:
        yield f"# A program fills these, by with_lists or --lists.\nlist {', '.join(given)}"
    own = (name for name in grammar.declarations if name not in given)
    yield "\n".join(_declaration(grammar, name) for name in _in_file_order(grammar, own))


def _in_file_order(grammar: Grammar, names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: grammar.places[name].line)


def _declaration(grammar: Grammar, name: str) -> str:
    declaration = grammar.declarations[name]
    head = f"{declaration.kind} {name}"
    if declaration.numbers:
        return f"{head} = {', '.join(_range(declaration.numbers, grammar.source.language))}"
    return f"{head} {{ {' | '.join(declaration.entries)} }}" if declaration.entries else head


def _range(numbers: NumberRange, language: str) -> Iterator[str]:
    yield f"{numbers.start} to {int(numbers.stop // 1)}"
    if numbers.step != 1:
        yield f"step {numbers.step}"
    if numbers.parts != 1:
        yield _FRACTIONS[numbers.parts]
    if numbers.multiplier != 1:
        yield f"times {literals.constant(numbers.multiplier)}"
    if numbers.digits != numbers.words:
        yield "digits" if numbers.digits else "words"
    if numbers.words and numbers.language != language:
        yield f"language {literals.string(numbers.language)}"


def _rules(grammar: Grammar) -> Iterator[str]:
    for name in _in_file_order(grammar, grammar.rules):
        yield f"pattern {name} {{ {_alternatives(grammar.rules[name])} }}"


def _start(grammar: Grammar) -> str:
    intents = (grammar.intents[name] for name in sorted(grammar.intents) if _blocks(grammar, name))
    comment = "# The earlier intent wins a tie, and hassil breaks ties by name."
    return f"{comment}\npattern {grammar.start} {{ {' | '.join(intents)} }}"


def _blocks(grammar: Grammar, intent: str) -> list[Block]:
    return [block for block in grammar.source.blocks[intent] if block.sentences]


def _intent(grammar: Grammar, intent: str, rule_slots: dict[str, dict[str, str]]) -> str:
    alternatives = []
    for block in _blocks(grammar, intent):
        groups = grammar.sentences[block]
        sentences = " | ".join(map(_alternatives, groups))
        is_choice = len(groups) > 1 or _is_choice(groups[0])
        tests = [*map(_test, block.requires), *(f"not {_test(test)}" for test in block.excludes)]
        slots = ", ".join(_slot_values(block, _slots(groups, rule_slots)))
        alternatives.append(
            (f"({sentences})" if is_choice else sentences)
            + (f" where {', '.join(tests)}" if tests else "")
            + f" => {{intent: {literals.string(intent)}, slots: {{{slots}}}}}"
        )
    return f"pattern {grammar.intents[intent]} {{ {' | '.join(alternatives)} }}"


def _test(condition: Condition) -> str:
    if condition.values is None:
        return literals.key(condition.key)
    return f"{literals.key(condition.key)} [{' | '.join(map(literals.constant, condition.values))}]"


def _rule_slots(grammar: Grammar) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for name, body in grammar.rules.items():
        found[name] = _slots([body], found)
    return found


def _slots(groups: Iterable[Group], rule_slots: dict[str, dict[str, str]]) -> dict[str, str]:
    """The label of each slot that the groups may fill."""
    found: dict[str, str] = {}
    for part in (leaf for group in groups for leaf in leaves(group)):
        if isinstance(part, RuleReference):
            found |= rule_slots[part.name]
        elif isinstance(part, Slot) and part.slot is not None:
            found[part.slot] = part.label
    return found


def _slot_values(block: Block, labels: dict[str, str]) -> Iterator[str]:
    """A slot comes from the sentence, or else from the context, or else it is fixed."""
    defaults = {slot: literals.constant(value) for slot, value in block.slots.items()}
    defaults |= {
        test.slot: f"context.{literals.key(test.key)}" for test in block.requires if test.slot
    }
    for slot in labels | defaults:
        value = " or ".join(source[slot] for source in (labels, defaults) if slot in source)
        yield slot if value == slot == labels.get(slot) else f"{literals.key(slot)}: {value}"


def _is_choice(group: Group) -> bool:
    return len(group.sequences) > 1 and not group.optional and not group.any_order


def _alternatives(group: Group) -> str:
    """Without the brackets that would surround it as a part."""
    if group.optional:
        return _sequence((group,))
    return (" & " if group.any_order else " | ").join(map(_sequence, group.sequences))


def _sequence(parts: tuple[Part, ...]) -> str:
    """A space at either end stays in a string, where it is needed even beside `~`."""
    words: list[list[Part]] = [[]]
    for place, part in enumerate(parts):
        if part == SPACE and 0 < place < len(parts) - 1:
            words.append([])
        else:
            words[-1].append(part)
    joined = words[:1]
    for word in words[1:]:
        if _fits_a_string(both := [*joined[-1], SPACE, *word]):
            joined[-1] = both
        else:
            joined.append(word)
    return " ".join(map(_glued, joined))


def _glued(parts: list[Part]) -> str:
    if len(parts) == 1:
        return _part(parts[0])
    written: list[str] = []
    for is_literal, run in groupby(parts, _is_literal):
        some = list(run)
        written += [literals.words(*some)] if is_literal else map(_part, some)
    return " ~ ".join(written).replace(' ~ "[ ]" ~ ', " ~ ")  # `~` allows a space anyway


def _part(part: Part) -> str:
    if isinstance(part, RuleReference):
        return part.name
    if isinstance(part, Slot):
        return part.text if part.label == part.text else f"{part.label}:{part.text}"
    if not isinstance(part, Group) or _fits_a_string([part]):
        return literals.words(part)
    inside = (" & " if part.any_order else " | ").join(map(_sequence, part.sequences))
    return f"[{inside}]" if part.optional else f"({inside})"


def _fits_a_string(parts: list[Part]) -> bool:
    return all(map(_is_literal, parts)) and len(literals.words(*parts)) <= LONGEST_STRING


def _is_literal(part: Part) -> bool:
    if isinstance(part, Group):
        return not part.any_order and all(_is_literal(p) for s in part.sequences for p in s)
    return isinstance(part, Text)
