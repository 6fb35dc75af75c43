"""The meaning of a parse by written rules, found by going through its steps again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from cdpc.meaning.match import Found
from cdpc.meaning.values import ABSENT, Part, evaluate, implied
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.phrases import Meaning
from cdpc.program.program import Action
from cdpc.trees import nodes as node
from cdpc.trees.nodes import Nodes


@attrs.define(eq=False)
class _Node:
    label: str
    children: list[_Node | None] = attrs.Factory(list)
    """None stands for a word."""
    held: list[_Node | None] = attrs.Factory(list)
    meaning: Meaning | None = None


class _Replay:
    """The machine's stack and buffer, with only what decides the shape of the tree."""

    def __init__(self, words: int) -> None:
        self.buffer: list[_Node | None] = [None] * words
        self.stack = [_Node("")]
        self.root = self.stack[0]

    def fire(self, actions: Sequence[Action], meaning: Meaning | None) -> None:
        closed = [self._act(action) for action in actions]
        if meaning is not None:
            next(filter(None, closed), self.stack[-1]).meaning = meaning

    def _act(self, action: Action) -> _Node | None:
        """Returns the node that the action drops or finishes."""
        stack, buffer, current = self.stack, self.buffer, self.stack[-1]
        match action.op:
            case "create":
                stack.append(_Node(action.name, held=[buffer.pop() for _ in range(action.shift)]))
            case "wrap":
                stack[-1] = _Node(action.name, [current], current.held)
            case "relabel":
                current.label = action.name
            case "attach":
                current.children.append(buffer.pop())
            case "drop":
                buffer += [current, *reversed(current.held)]
                return stack.pop()
            case "finish":
                self.root = current
                return stack.pop()
        return None

    def phrases(self) -> Iterator[_Node]:
        """In the order of the brackets."""
        pending = [self.root]
        while pending:
            yield (phrase := pending.pop())
            pending += filter(None, reversed(phrase.children))


class RuleMeanings:
    def __init__(self, grammar: CompiledGrammar) -> None:
        assert grammar.phrases
        self._grammar, self._phrases = grammar, grammar.phrases
        categories = grammar.program.categories
        self._tags = {c.spelling: c.name for c in reversed(categories) if c.kind == "tag"}
        self._spellings = {category.name: category.spelling for category in categories}

    def root(
        self,
        tokens: Sequence[str],
        nodes: Nodes,
        steps: Sequence[int],
        embedded: Sequence[Found],
        context: Mapping[str, Any],
    ) -> tuple[Any, bool]:
        """Its meaning, and whether that is more than its words. Patterns matched `embedded`."""
        replay = _Replay(len(tokens))
        for rule in (self._grammar.templates[step].rule for step in steps):
            replay.fire(rule.actions, self._phrases.rule_meanings.get(rule.name))
        rows = (row for row, kind in enumerate(nodes.kinds) if kind == node.PHRASE)
        phrases = dict(zip(rows, replay.phrases(), strict=True))
        children: list[list[_Child]] = [[] for _ in nodes.kinds]
        matched = self._matched_rows(nodes, phrases) if embedded else []
        ready = dict(zip(matched, embedded, strict=False))
        for row in reversed(range(len(nodes.kinds))):
            words = _Words(tokens, nodes.starts[row], nodes.ends[row])
            names = self._names(nodes.labels[row], phrases.get(row))
            if row in ready:
                _, parts, is_meant = ready[row]
                child = _Child(names, parts[-1][1] if parts else ABSENT, is_meant, [], parts[:-1])
            elif nodes.kinds[row] == node.TRACE:
                continue
            else:
                meaning = phrases[row].meaning if row in phrases else None
                child = self._phrase(names, meaning, children[row][::-1], words, context)
            children[nodes.parents[row]].append(child)
        return None if child.value is ABSENT else _spelt(child.value), child.is_meant

    def _matched_rows(self, nodes: Nodes, phrases: dict[int, _Node]) -> list[int]:
        inside = {row for row, phrase in phrases.items() if phrase.label in self._phrases.by_name}
        outermost, end = [], 0
        for row in sorted(inside):
            if nodes.starts[row] >= end:
                outermost.append(row)
                end = nodes.ends[row]
        return outermost

    def _names(self, printed: str, phrase: _Node | None) -> list[str]:
        """A word's tag; or a phrase's label and functions."""
        if phrase is None:
            return [self._tags.get(printed, printed)]
        suffix = printed.removeprefix(self._spellings[phrase.label]) + "-"
        return [phrase.label, *(f for f in self._grammar.program.functions if f"-{f}-" in suffix)]

    def _phrase(
        self,
        names: list[str],
        meaning: Meaning | None,
        children: list[_Child],
        words: _Words,
        context: Mapping[str, Any],
    ) -> _Child:
        meant = [(child.names[0], child.value) for child in children if child.is_meant]
        lender = _Child(names, implied(meant, words), bool(meant), children)
        if meaning is None:
            return lender
        wanted = set(_part_names(meaning))
        value = evaluate(meaning, list(lender.lent_parts(wanted)), context)
        return _Child(names, value, value is not ABSENT)


@attrs.frozen
class _Words:
    """Joined only when used, since joining at each level of a deep tree takes quadratic time."""

    tokens: Sequence[str]
    start: int
    end: int


def _spelt(value: Any) -> Any:
    if isinstance(value, _Words):
        return " ".join(value.tokens[value.start : value.end])
    return value


@attrs.frozen
class _Child:
    names: list[str]
    value: Any
    is_meant: bool
    lenders: list[_Child] = attrs.Factory(list)
    lent: list[Part] = attrs.Factory(list)

    def lent_parts(self, wanted: set[str]) -> Iterator[Part]:
        """The parts below it that have these names. The nearest of a name hide those in them."""
        pending = [(child, wanted) for child in reversed(self.lenders)]
        while pending:
            child, sought = pending.pop()
            if child.value is not ABSENT:
                yield from ((name, _spelt(child.value)) for name in child.names if name in sought)
            sought = sought.difference(child.names)
            yield from (part for part in child.lent if part[0] in sought)
            pending += ((inner, sought) for inner in reversed(child.lenders))


def _part_names(meaning: Meaning) -> Iterator[str]:
    op, operand = meaning
    if op == "part":
        yield operand
    for member in operand if op in ("or", "object", "list") else ():
        yield from _part_names(member if op == "or" else member[1])
        if op == "list" and member[0]:
            yield member[0]
