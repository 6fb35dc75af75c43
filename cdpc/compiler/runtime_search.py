"""The search for patterns that each generated parser with patterns holds a copy of.

It works on strings and dictionaries and shares no code with the native search, so that each
checks the other.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cdpc.compiler.runtime import Grammar
from cdpc.meaning.marking import (
    LONGEST_BUILT,
    Line,
    Stretch,
    pins_of_phrase,
    rejoined,
    spaces_between,
)
from cdpc.meaning.normalising import fold, normalise
from cdpc.program.phrases import ContextTest, Edge, State, read_phrases

Key = tuple[tuple[tuple[str, int, int], ...], str, int, tuple[tuple[str, Any], ...]]
"""The calls (pattern, state and edge) that are open, the pattern, its state, and the context."""

_MOST_SKIPS_IN_NAME = 3
_UNSPACED_LETTER = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_SIGN = re.compile("[\0-/:-`{-\xbf\u2010-\u2bff]")
_NUMBER_IN_DIGITS = re.compile(r"[−-]?\d+(?=([.,]\d+)?)")


class Path(NamedTuple):
    """A way to a state. The least is the best."""

    costs: tuple[int, ...]
    """Words passed over; minus preferred letters; free texts; minus letters; letters of text."""
    opened_at: int
    step: tuple[int, int, int, int]
    """The last one's start, state, edge and alternative."""
    previous: Any
    """A Path, or () at the start."""
    stretch: Stretch
    opener: Any
    """The Path by which the open pattern was entered."""


class PatternGrammar(Grammar):
    def __init__(
        self, declarations: dict[str, Any], lexicon: dict[str, Any], patterns: dict[str, Any]
    ) -> None:
        super().__init__(declarations, lexicon)
        self.phrases = read_phrases(patterns["phrases"])
        self.number_words: dict[str, list[str]] = patterns["number words"]
        ends, by_name = [(0, False)], self.phrases.by_name
        self.states = {name: phrase.states for name, phrase in by_name.items() if phrase.states}
        loop = [Edge("(text)", 1, False, "")]
        for name in (name for name, phrase in by_name.items() if phrase.kind == "text"):
            self.states[name] = [State(loop, []), State(loop, ends)]
        whole = [Edge(name, 1, True, name) for name in self.phrases.starts]
        pieces = [Edge(name, 1, True, name) for name in (*self.phrases.embedded, "(other)")]
        self.states["(whole)"] = [State(whole, []), State([], ends)]
        self.states["(pieces)"] = [State(pieces, []), State(pieces, ends)]
        self.use_lists({}, {})

    def use_lists(self, lists: Mapping[str, Sequence[Any]], context: Mapping[str, Any]) -> None:
        """An entry is a string, or an object with "in" and perhaps "context"."""
        phrases, self.context = self.phrases, context
        found: list[Any] = [(form, "(skip)", {}) for form in phrases.skipped]
        found += [(form, "(keep)", {}) for form in phrases.kept]
        found += [(form, symbol, {}) for symbol, form in phrases.words.items()]
        found += [(form, n, {}) for n, forms in self.number_words.items() for form in forms]
        for name, phrase in phrases.by_name.items():
            if phrase.kind == "list" and name not in lists:
                found += [(form, name, own) for forms, _, own in phrase.data for form in forms]
            for given in lists.get(name, ()):
                entry = {"in": given} if isinstance(given, str) else given
                found.append((entry["in"], name, entry.get("context", {})))
        self.strings = defaultdict(list)
        for form, symbol, own in found:
            key = fold(normalise(form, phrases.spacing == "none") or form)
            self.strings[" ".join(key.split())].append((symbol, own))

    def parse(self, tokens: Sequence[str], pins: Sequence[str | None] | None = None) -> str | None:
        line = Line(tokens, spaces_between(tokens), self.phrases.spacing == "none")
        search = Search(self, fold(line.text) + " ", list(self._built(line, pins)))
        for root in ("(whole)", "(pieces)")[: 1 + self.phrases.has_start_packets]:
            if match := search.best(root):
                pieces = line.marked(match, pins, root == "(whole)")
                if tree := super().parse([p.text for p in pieces], [p.pin for p in pieces]):
                    return rejoined(tree, tokens)
        return super().parse(tokens, pins)

    def _built(self, line: Line, pins: Sequence[str | None] | None) -> Iterator[Stretch]:
        stretches = line.token_stretches
        for name, phrase in self.phrases.by_name.items():
            longest = (LONGEST_BUILT if phrase.data else 1) * (phrase.kind == "built")
            for start, first in enumerate(stretches):
                for end, last in enumerate(stretches[start : start + longest], start + 1):
                    marks = pins_of_phrase(name, pins, start, end)
                    if first and last and super().parse(line.tokens[start:end], marks):
                        yield Stretch("built", name, first[0], last[1])


class Search:
    def __init__(self, grammar: PatternGrammar, text: str, built: list[Stretch]) -> None:
        self.grammar, self.phrases, self.text = grammar, grammar.phrases, text
        self.spans: dict[tuple[int, str], list[tuple[int, tuple[int, ...], Any]]] = defaultdict(
            list
        )
        """By start and symbol: the end, the costs and the context."""
        self.protected: set[int] = set()
        for _, name, start, end in [*built, *self._digits()]:
            self._add(name, start, end, 0, {})
        longest = max(map(len, grammar.strings), default=0)
        for start in (start for start, letter in enumerate(text) if letter != " "):
            for end in range(start + 1, min(start + 2 * longest, len(text))):
                key = " ".join(text[start:end].split()) * (text[end - 1] != " ")
                for symbol, context in grammar.strings.get(key, ()):
                    self._add_string(symbol, start, end, len(key), context)
            self._add_interrupted_names(start, longest)
            self._add_any(start)

    def _add_interrupted_names(self, start: int, longest: int) -> None:
        key, position, skips = "", start, 0
        while position < len(self.text) and len(key) < longest:
            ends = self._ends_of_skips(position) if key.endswith(" ") else []
            if ends and skips < _MOST_SKIPS_IN_NAME:
                position, skips = max(ends), skips + 1
                continue
            key += self.text[position]
            position = self._after(position) if key.endswith(" ") else position + 1
            for symbol, context in self.grammar.strings.get(key, ()) if skips else ():
                if symbol in self.phrases.by_name and symbol not in self.grammar.number_words:
                    self._add_string(symbol, start, position, len(key), context)

    def _ends_of_skips(self, start: int) -> list[int]:
        return [
            self._after(end)
            for end in range(start + 1, len(self.text))
            if self._starts_word(self._after(end))
            and ("(skip)", {})
            in self.grammar.strings.get(" ".join(self.text[start:end].split()), ())
        ]

    def _after(self, position: int) -> int:
        return len(self.text) - len(self.text[position:].lstrip(" "))

    def _starts_word(self, position: int) -> bool:
        around = self.text[max(position - 1, 0) : position + 1]
        is_unspaced = self.phrases.spacing == "none" and _UNSPACED_LETTER.search(around)
        return position == 0 or around[0] == " " or bool(is_unspaced)

    def _needs_no_space(self, position: int) -> bool:
        if self._starts_word(position) or position in self.after_names:
            return True
        pair = self.text[position - 1 : position + 1]
        has_one_digit = (pair[0] in "0123456789") != (pair[1] in "0123456789")
        return not {*pair} & {".", ","} and (has_one_digit or bool(_SIGN.search(pair)))

    def _digits(self) -> Iterator[Stretch]:
        ranges = [(n, p.data) for n, p in self.phrases.by_name.items() if p.kind == "number"]
        for match in _NUMBER_IN_DIGITS.finditer(self.text):
            for name, numbers in ranges:
                parts, first = numbers.get("parts", 1), numbers["start"]
                digits = match[0] + (match[1] or "") * (parts > 1)
                value = float(digits.replace("−", "-").replace(",", "."))
                fits = first <= value <= numbers["stop"] and round(value * parts) / parts == value
                if (
                    fits
                    and (value // 1 - first) % numbers.get("step", 1) == 0
                    and numbers.get("digits", True)
                ):
                    yield Stretch("number", name, match.start(), match.start() + len(digits))

    def _add_string(self, symbol: str, start: int, end: int, letters: int, context: Any) -> None:
        if symbol in self.grammar.number_words:
            is_glued = self.phrases.spacing == "none" or "number" in self.phrases.glued
            if is_glued or start == 0 or self.text[start - 1] in " '":
                self._add(symbol, start, end, letters, {})
        elif symbol != "(skip)" or (
            self._starts_word(start) and self._starts_word(self._after(end))
        ):
            self._add(
                symbol, start, end, letters * (symbol in self.phrases.words), context, letters
            )

    def _add(
        self, symbol: str, start: int, end: int, letters: int, context: Any, length: int = 0
    ) -> None:
        end = self._after(end)
        self.spans[start, symbol].append((end, (0, -length, 0, -letters, 0), context))
        is_whole = self._starts_word(start) and self._starts_word(end)
        if is_whole and (symbol == "(keep)" or symbol in self.phrases.by_name):
            self.protected.update(range(start, end))

    def _add_any(self, start: int) -> None:
        is_start, is_glued = self._starts_word(start), "text" in self.phrases.glued
        end = letter_end = self._after(start + 1)
        while not self._starts_word(end):
            end = self._after(end + 1)
        if is_start or is_glued or self.text[start - 1] == "'":
            text_end = letter_end if is_glued else end
            self.spans[start, "(text)"].append((text_end, (0, 0, 0, 0, text_end - start), {}))
        if is_start or (self.text[start - 1] == "'" and not is_glued):
            self.spans[start, "(other)"].append((end, (1, 0, 0, 0, 0), {}))
        if is_start and self.phrases.skips_any and start not in self.protected:
            self.spans[start, "(skip)"].append((end, (1, 0, 0, 0, 0), {}))

    def best(self, root: str) -> list[Stretch]:
        """The words and phrases of the best match, if there is one."""
        self.chart: dict[int, dict[Key, Path]] = defaultdict(dict)
        self.after_names: set[int] = set()
        start = self._after(0)
        first = Path((0,) * 5, 0, (0, 0, 0, 0), (), Stretch("", "", start, start), ())
        self.chart[start][(), root, 0, ()] = first
        for position in range(start, len(self.text) + 1):
            here = self.chart[position]
            for depth in range(max((len(key[0]) for key in here), default=0), 0, -1):
                for key in [key for key in here if len(key[0]) == depth]:
                    self._end_pattern(position, key, here[key])
            for key, path in list(here.items()):
                self._advance(position, key, path, may_skip=True)
        last = min((p for key, p in here.items() if key[:3] == ((), root, 1)), default=None)
        stretches = []
        while last:
            stretches += [last.stretch] * bool(last.stretch.kind)
            last = last.previous
        return stretches[::-1]

    def _offer(self, key: Key, path: Path) -> None:
        here = self.chart[path.stretch.end]
        if key not in here or path[:4] < here[key][:4]:
            here[key] = path

    def _holds(self, test: ContextTest, context: Mapping[str, Any]) -> bool:
        def holds_of(value: Any) -> bool:
            value = value.get("value", value) if isinstance(value, dict) else value
            return (
                value is not None and (test.values is None or value in test.values)
            ) == test.wanted

        given = self.grammar.context.get(test.key)
        return (given is None or holds_of(given)) and holds_of(context.get(test.key, given))

    def _end_pattern(self, position: int, key: Key, path: Path) -> None:
        calls, name, state, context = key
        phrase, (caller, source, edge) = self.phrases.by_name[name], calls[-1]
        for option, ends_word in self.grammar.states[name][state].endings:
            tests = phrase.options[option].tests if phrase.options else ()
            is_allowed = all(self._holds(test, dict(context)) for test in tests)
            if is_allowed and (not ends_word or self._needs_no_space(position)):
                target = self.grammar.states[caller][source].edges[edge].target
                outer, start = path.opener, path.opened_at
                stretch = Stretch(phrase.kind, name, start, position)
                step = start, source, edge, option
                ended = Path(path.costs, outer.opened_at, step, path, stretch, outer.opener)
                self._offer((calls[:-1], caller, target, context), ended)
                return

    def _advance(self, position: int, key: Key, path: Path, may_skip: bool) -> None:
        calls, name, state, context = key
        for number, edge in enumerate(self.grammar.states[name][state].edges):
            if edge.spaced and not self._needs_no_space(position):
                continue
            if edge.symbol in self.grammar.states:
                is_text = self.phrases.by_name[edge.symbol].kind == "text"
                costs = _sum(path.costs, (0, 0, is_text, 0, 0))
                stretch, step = Stretch("", "", position, position), (position, state, number, 0)
                inner = (*calls, (name, state, number)), edge.symbol, 0, context
                self._advance(
                    position, inner, Path(costs, position, step, path, stretch, path), False
                )
            else:
                self._take(key, path, edge, number)
        if may_skip:
            self._take(key, path, Edge("(skip)", state, False, ""), -1)

    def _take(self, key: Key, path: Path, edge: Edge, number: int) -> None:
        (calls, name, state, context), start = key, path.stretch.end
        phrase = self.phrases.by_name.get(edge.symbol)
        kind = phrase.kind if phrase else "skip" if number < 0 else "word" * (edge.symbol[0] == '"')
        for end, costs, own in self.spans.get((start, edge.symbol), ()):
            is_preferred = kind == "list" and edge.name in self.phrases.preferred
            costs = _sum(path.costs, (costs[0], costs[1] * is_preferred, *costs[2:]))
            if phrase and self.phrases.spacing != "words":
                self.after_names.add(end)
            values = {k: v.get("value") if isinstance(v, dict) else v for k, v in own.items()}
            values = {k: tuple(v) if isinstance(v, list) else v for k, v in values.items()}
            overlaid = tuple(sorted((dict(context) | values).items()))
            step = start, state if number >= 0 else -1, number, 0
            stretch = Stretch(kind, edge.symbol, start, end)
            taken = Path(costs, path.opened_at, step, path, stretch, path.opener)
            self._offer((calls, name, edge.target, overlaid), taken)


def _sum(*costs: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*costs, strict=True)))
