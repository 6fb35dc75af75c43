"""From the rules of a parse to its tree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from cdpc.earley.trie import Trie
from cdpc.trees.tree import Tree, escape

_WORD, _CHILD, _CLOSE = range(3)


class TreeBuilder:
    def __init__(self, trie: Trie) -> None:
        self._trie = trie
        self._plans: dict[int, tuple[str, list[int]]] = {}

    def build(self, rules: Iterable[int], tokens: Sequence[str]) -> Tree:
        """`rules` come parents first and left to right."""
        words = map(escape, tokens)
        pieces = []
        pending: list[int] = []
        for rule in rules:
            opening, moves = self._plans.get(rule) or self._plan(rule)
            pieces.append(opening)
            pending += moves
            while pending and (move := pending.pop()) != _CHILD:
                pieces.append(")" if move == _CLOSE else f" {next(words)}")
        return Tree.from_printed("".join(pieces)[1:])

    def _plan(self, rule: int) -> tuple[str, list[int]]:
        """A rule's opening bracket, and what follows it, last first."""
        trie = self._trie
        moves = [_CHILD if s < trie.nonterminals else _WORD for s in reversed(trie.rhs[rule])]
        label = trie.grammar.label(trie.rules[rule].lhs)
        plan = ("", moves) if label is None else (f" ({escape(label)}", [_CLOSE, *moves])
        self._plans[rule] = plan
        return plan
