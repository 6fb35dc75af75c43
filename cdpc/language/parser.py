"""An LALR parser for `.cdpg`, run by `cdpg.json`: the table that Lark makes from `cdpg.lark`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs

from cdpc.language.diagnostics import fault
from cdpc.language.syntax import Leaf, Node, Source
from cdpc.language.tokens import END, NAME, STRING, Token, unquoted

DEEPEST_NESTING = 30

_OPENERS = {")": "(", "]": "[", "}": "{"}

_TABLE = json.loads(Path(__file__).with_name("cdpg.json").read_bytes())
_ACTIONS, _GOTOS, _RULES = _TABLE["actions"], _TABLE["gotos"], _TABLE["rules"]
TERMINALS = frozenset().union(*_ACTIONS)
KEYWORDS = sorted(filter(str.isalpha, TERMINALS))


@attrs.define
class Parser:
    source: Source
    parts: list[Any] = attrs.Factory(list)
    """Finished nodes and leaves that have no parent yet; at the end, the declarations."""
    _stack: list[tuple[int, int, int]] = attrs.Factory(lambda: [(0, 0, 0)])
    """For each symbol: the state after it, its first index in `parts`, and its offset."""
    _end: int = 0

    def copy(self) -> Parser:
        return Parser(self.source, self.parts.copy(), self._stack.copy(), self._end)

    def feed(self, tokens: Iterable[Token]) -> Token | None:
        """Take tokens, up to the first that cannot stand where it does; return that one."""
        source, parts, stack = self.source, self.parts, self._stack
        nesting = dict.fromkeys("([{", 0)
        for token in tokens:
            terminal, text, start, end = token
            actions = _ACTIONS[stack[-1][0]]
            terminal = text if text in actions else terminal
            action = actions.get(terminal)
            while action is not None and action < 0:
                action = _ACTIONS[self._reduce(~action)].get(terminal)
            if action is None:
                return token
            stack.append((action, len(parts), start))
            self._end = end
            if terminal == NAME:
                parts.append(Leaf(source, start, end, text))
            elif terminal == STRING:
                parts.append(Leaf(source, start, end, unquoted(text), True))
            elif text in _OPENERS:
                nesting[_OPENERS[text]] -= 1
            elif text in nesting:
                nesting[text] += 1
                if nesting[text] > DEEPEST_NESTING:
                    message, remedy = "brackets are nested too deeply", "give a part a name"
                    raise fault("limit", source.span(start, end), message, remedy)
        return None

    def _reduce(self, rule: int) -> int:
        symbol, length, is_node, omitted = _RULES[rule]
        parts, stack = self.parts, self._stack
        _, first, start = stack[-length]
        for from_end in omitted:
            parts.insert(stack[-from_end][1] if from_end else len(parts), None)
        if is_node:
            parts[first:] = [Node(self.source, start, self._end, symbol, tuple(parts[first:]))]
        del stack[-length:]
        state: int = _GOTOS[stack[-1][0]][symbol]
        stack.append((state, first, start))
        return state

    def supply(self, *terminals: str) -> None:
        """Take tokens that the text lacks."""
        self.feed((terminal, terminal, self._end, self._end) for terminal in terminals)

    def accepts(self, terminal: str) -> bool:
        states = [state for state, _, _ in self._stack]
        while (action := _ACTIONS[states[-1]].get(terminal)) is not None and action < 0:
            symbol, length, _, _ = _RULES[~action]
            states[-length:] = [_GOTOS[states[-length - 1]][symbol]]
        return action is not None

    def expected(self) -> list[str]:
        return sorted(filter(self.accepts, _ACTIONS[self._stack[-1][0]]))

    def start_statement(self, in_packet: bool) -> None:
        """Give up an unfinished statement, and open or close a packet as the next one needs."""
        while not (self.accepts("rule") or self.accepts(END)):
            del self.parts[self._stack.pop()[1] :]
        if in_packet != self.accepts("rule"):
            self.supply(*(("extend", "packet", NAME, "{") if in_packet else ("}",)))
