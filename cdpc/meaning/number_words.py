"""Reading numbers in words, by running unicode-rbnf's spelling rules backwards.

The rules, read loosely, propose values. A value counts only if the library spells it as the
sentence does. So no range is ever listed, and the library alone says what is right.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from attrs import frozen
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf import engine as rbnf

from cdpc.graphs import reachable
from cdpc.meaning.normalising import fold, normalise
from cdpc.meaning.prefixes import PrefixTable

LARGEST = 10**15 - 1
"""The library looks its rules up by floats, which are exact this far."""
LONGEST_PHRASE = 300

_SPECIAL = (rbnf.RbnfSpecialRule.NEGATIVE_NUMBER, rbnf.RbnfSpecialRule.IMPROPER_FRACTION)

Number = int | float


@frozen
class _Slot:
    """Where a rule spells its quotient, its remainder or the whole number by a rule set."""

    role: str
    ruleset: str
    before: str = ""
    after: str = ""


_Part = tuple[str, ...] | _Slot
"""A choice of texts, or a slot."""


@frozen
class _Rule:
    """Spells the numbers from `first` to `last`."""

    parts: tuple[_Part, ...]
    first: int
    last: int
    divisor: int
    needs: str
    """A text that is in all its spellings. Looking for that rules out most rules at once."""


@frozen
class _RuleSet:
    whole: list[_Rule]
    negative: tuple[_Part, ...]
    fraction: tuple[_Part, ...]


class NumberWords:
    """The cardinal numbers of one language, in all genders and cases, to one decimal place."""

    def __init__(self, language: str) -> None:
        self._engine = RbnfEngine.for_language(language)
        self._cardinals = [
            name
            for name, ruleset in self._engine.rulesets.items()
            if not ruleset.is_private
            and FormatPurpose.from_ruleset_name(name) is FormatPurpose.CARDINAL
        ]
        self._rulesets = {name: _ruleset(one) for name, one in self._engine.rulesets.items()}
        callees = {name: _callees(ruleset) for name, ruleset in self._rulesets.items()}
        names = reachable(self._cardinals, callees)
        used = [ruleset for name, ruleset in self._engine.rulesets.items() if name in names]
        words = set(_folded(" ".join(_texts(used))).split())
        words |= {word.replace("ß", "ss") for word in words}
        self.words = frozenset(words)
        """All that numbers are made of."""
        self._pieces = PrefixTable(dict.fromkeys([" ", *words]))
        piece = "|".join(map(re.escape, sorted(words)))
        # Each takes the character before a start, which is far quicker than looking behind.
        self._starts = {False: re.compile(rf"\W(?={piece})"), True: re.compile(f".(?={piece})")}
        self._signs = {""} | {_opening(ruleset.negative) for ruleset in self._rulesets.values()}
        self._read = lru_cache(maxsize=4096)(self._numbers_starting)

    def spans(self, key: str, anywhere: bool) -> list[tuple[int, int, Number]]:
        """The start, end and value of each number in a folded sentence. It may end in a word."""
        return [
            (start, start + length, number)
            for start in map(re.Match.start, self._starts[anywhere].finditer(" " + key))
            for length, number in self._read(key[start : self._phrase_end(key, start)].rstrip())
        ]

    def spellings(self, number: Number) -> list[str]:
        spelt = []
        for ruleset in self._cardinals:
            with suppress(rbnf.RbnfError):
                spelt.append(normalise(self._spelling(number, ruleset).replace("\xad", "")))
        swiss = [text.replace("ß", "ss") for text in spelt]
        return list(dict.fromkeys(filter(None, spelt + swiss)))

    def _spelling(self, number: Number, ruleset: str) -> str:
        if number < 0 and number % 1:  # the library drops the fraction of a negative number
            minus_two, two, size = (self._spelling(n, ruleset) for n in (-2, 2, -number))
            return size.join(minus_two.rsplit(two, 1))
        return "".join(self._engine.iter_format_number(number, ruleset))

    def _phrase_end(self, key: str, start: int) -> int:
        """How far the text is made of pieces of number words."""
        ends, waiting = {start}, [start]
        while waiting:
            for end, _ in self._pieces.at(key, waiting.pop()):
                if end not in ends and end - start <= LONGEST_PHRASE:
                    ends.add(end)
                    waiting.append(end)
        return max(ends)

    def _numbers_starting(self, phrase: str) -> list[tuple[int, Number]]:
        reader = _Reader(self._rulesets, _letters(phrase))
        sizes = {
            size
            for sign in self._signs
            if reader.letters.startswith(sign)
            for name in self._cardinals
            for size in reader.sizes(name, len(sign))
        }
        proposed = sizes | {-size for size in sizes}  # the word for minus may also come last
        spelt = {(fold(text), number) for number in proposed for text in self.spellings(number)}
        return sorted({(len(text), number) for text, number in spelt if phrase.startswith(text)})


class _Reader:
    """Matches rules against the letters of one phrase."""

    def __init__(self, rulesets: dict[str, _RuleSet], letters: str) -> None:
        self._rulesets = rulesets
        self.letters = letters
        self._known: dict[tuple[str, int, int], set[tuple[int, int]]] = {}

    def sizes(self, name: str, start: int) -> Iterator[Number]:
        """Numbers without their sign."""
        yield from (number for _, number in self._whole(name, start, LARGEST))
        limits = {"quotient": LARGEST, "remainder": 9, "whole": 0}
        for _, values in self._matches(self._rulesets[name].fraction, start, limits):
            if tenths := values.get("remainder"):
                yield (values.get("quotient", 0) * 10 + tenths) / 10

    def _whole(self, name: str, start: int, limit: int) -> set[tuple[int, int]]:
        """The end and value of each whole number up to `limit`."""
        if (name, start, limit) in self._known or name not in self._rulesets:
            return self._known.get((name, start, limit), set())
        self._known[name, start, limit] = set()  # ends a left recursion
        found = set()
        for rule in self._rulesets[name].whole:
            if rule.first > limit or rule.needs not in self.letters:
                continue
            last = min(rule.last, limit)
            limits = {
                "quotient": last // rule.divisor,
                "remainder": rule.divisor - 1,
                "whole": last,
            }
            for end, values in self._matches(rule.parts, start, limits):
                least = _number(rule, values)
                most = least if values else least + 9  # one word may serve several digits
                found |= {(end, n) for n in range(max(least, rule.first), min(most, last) + 1)}
        self._known[name, start, limit] = found
        return found

    def _matches(
        self, parts: tuple[_Part, ...], start: int, limits: dict[str, int]
    ) -> list[tuple[int, dict[str, int]]]:
        """The end of each match, and its slots' values. Of two with one role, either may tell."""
        matches: list[tuple[int, dict[str, int]]] = [(start, {})]
        for part in parts:
            matches = [
                (end, merged)
                for place, values in matches
                for end, more in self._part(part, place, limits)
                for merged in ([values, values | more] if more.keys() & values else [values | more])
            ]
            if not matches:
                break
        return matches

    def _part(
        self, part: _Part, start: int, limits: dict[str, int]
    ) -> Iterator[tuple[int, dict[str, int]]]:
        stands = self.letters.startswith
        if isinstance(part, tuple):
            yield from ((start + len(text), {}) for text in part if stands(text, start))
            return
        if part.role != "whole":
            yield start, {part.role: 0}  # a zero is mostly left unsaid
        if stands(part.before, start):
            for end, number in self._whole(
                part.ruleset, start + len(part.before), limits[part.role]
            ):
                if stands(part.after, end):
                    yield end + len(part.after), {part.role: number}


def _number(rule: _Rule, values: dict[str, int]) -> int:
    """The least number whose slots in the rule have these values."""
    if "whole" in values:
        return values["whole"]
    if "quotient" in values:
        return values["quotient"] * rule.divisor + values.get("remainder", 0)
    return rule.first + (values.get("remainder", rule.first) - rule.first) % rule.divisor


def _ruleset(ruleset: rbnf.RbnfRuleSet) -> _RuleSet:
    bases = sorted(ruleset.numeric_rules)
    whole = []
    for first, following in zip(bases, [*bases[1:], LARGEST + 1], strict=False):
        rule = ruleset.numeric_rules[first]
        divisor = 1
        while divisor * rule.radix <= first:
            divisor *= rule.radix
        parts = _parts(rule, ruleset.name)
        needs = next((part[0] for part in parts if isinstance(part, tuple) and len(part) == 1), "")
        whole.append(_Rule(parts, first, following - 1, divisor, needs))
    negative, fraction = (ruleset.special_rules.get(kind) for kind in _SPECIAL)
    return _RuleSet(whole, _parts(negative, ruleset.name), _parts(fraction, ruleset.name))


def _opening(parts: tuple[_Part, ...]) -> str:
    return parts[0][0] if parts and isinstance(parts[0], tuple) else ""


def _parts(rule: rbnf.RbnfRule | None, ruleset: str) -> tuple[_Part, ...]:
    parts: list[_Part] = []
    for part in rule.parts if rule else ():
        if isinstance(part, rbnf.ReplaceRulePart):
            parts.append(_Slot("whole", part.ruleset_name))
        elif isinstance(part, rbnf.SubRulePart):
            around = _letters(part.text_before), _letters(part.text_after)
            parts.append(_Slot(part.type.value, part.ruleset_name or ruleset, *around))
        else:
            parts.append(tuple(map(_letters, _part_texts(part))))
    return tuple(parts)


def _callees(ruleset: _RuleSet) -> set[str]:
    rules = [*(rule.parts for rule in ruleset.whole), ruleset.negative, ruleset.fraction]
    return {part.ruleset for parts in rules for part in parts if isinstance(part, _Slot)}


def _texts(rulesets: list[rbnf.RbnfRuleSet]) -> Iterator[str]:
    for ruleset in rulesets:
        special = filter(None, map(ruleset.special_rules.get, _SPECIAL))
        for rule in [*ruleset.numeric_rules.values(), *special]:
            for part in rule.parts:
                yield from _part_texts(part)


def _part_texts(part: rbnf.RbnfRulePart) -> list[str]:
    if isinstance(part, rbnf.PluralFormatPart):
        return re.findall(r"\{(.*?)\}", part.function_name)
    if isinstance(part, rbnf.SubRulePart):
        return [part.text_before, part.text_after]
    return [part.text] if isinstance(part, rbnf.TextRulePart) else []


def _folded(text: str) -> str:
    return fold(normalise(text.replace("\xad", "")))


def _letters(text: str) -> str:
    """Spaces are left to the final comparison."""
    return _folded(text).replace(" ", "").replace("ß", "ss")
