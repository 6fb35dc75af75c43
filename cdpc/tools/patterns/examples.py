"""Stand-ins for what a program gives at run time, so that a grammar can be tried without one."""

from __future__ import annotations

from random import Random
from typing import Any

from cdpc.program.phrases import Option, Phrases
from cdpc.proof.phrase_sampling import meeting
from cdpc.tools.workbench import Workbench

_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")


class StandIns:
    """`<area>` is a name of a list that is declared empty. It is matched as a made-up word."""

    def __init__(self, phrases: Phrases) -> None:
        lists = {name: p.data for name, p in phrases.by_name.items() if p.kind == "list"}
        empty = (name for name, entries in lists.items() if not entries)
        self.words = {name: f"qx{str(n).translate(_AS_LETTERS)}q" for n, name in enumerate(empty)}
        self._named_keys = {key for own in lists.values() for _, _, keys in own for key in keys}

    def as_matched(self, text: str) -> str:
        for name, word in self.words.items():
            text = text.replace(f"<{name}>", word)
        return text

    def as_shown(self, text: str) -> str:
        for name, word in self.words.items():
            text = text.replace(word, f"<{name}>")
        return text

    def context(self, option: Option) -> dict[str, Any]:
        """What the tests of an alternative want, unless the grammar's own names can give it."""
        tests = [test for test in option.tests if test.key not in self._named_keys]
        return meeting(tests, Random(0)) or {}

    def for_example(self, bench: Workbench, option: Option, text: str) -> Workbench:
        lists = {name: [word] for name, word in self.words.items() if f"<{name}>" in text}
        context = self.context(option) | bench.reader.matcher.context
        return bench.with_lists(lists, context) if lists or option.tests else bench
