"""The forms that a writer may put in place of the right one."""

from __future__ import annotations

from functools import cached_property

from cdpc.net.repair.lookalikes import Lookalikes
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.lexicon import Reading


class Inflections:
    def __init__(self, grammar: CompiledGrammar) -> None:
        self._grammar = grammar

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        return Lookalikes(self._grammar)

    def other_forms(self, word: str, reading: Reading) -> list[str]:
        """Forms that the rules can tell from this one, so not "learnt" for "learned"."""
        lexicon = self._grammar.lexicon
        if forms := self._relatives(word, reading[0]):
            return [form for form in forms if lexicon.entry(form) != lexicon.entry(word)]
        return [f for f in self._lookalikes.other_forms(word, reading) if not self._relatives(f)]

    def _relatives(self, word: str, tag: str | None = None) -> list[str]:
        forms = self._grammar.paradigms.forms(word, tag)
        return list(dict.fromkeys(form.word for form in forms if form.word != word))
