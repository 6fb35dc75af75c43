"""Guessing at sentences by following the rules from packet to packet.

Where rules ask for one word among thousands, random words get nowhere. A walk reads the words off
the rules. It ignores most of their tests, so the parser must still judge what it gives.
"""

from __future__ import annotations

from random import Random

from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.formula import PHRASE, Formula, is_packet_atom
from cdpc.program.program import CELLS, Action
from cdpc.proof.words import WordSampler

_MOST_STEPS, _TRIES = 60, 8


class Walker:
    def __init__(self, grammar: CompiledGrammar, sampler: WordSampler, random: Random) -> None:
        self.grammar, self.sampler, self.random = grammar, sampler, random
        self._labels = {c.name for c in grammar.program.categories if c.kind != "tag"}
        members = at.unpack_lists(grammar.tables.members)
        uses = at.unpack_lists(grammar.tables.uses)
        self._in_play = [[members[packet] for packet in used if members[packet]] for used in uses]
        self._cells = [list(map(t.pattern.description, CELLS)) for t in grammar.templates]

    def walk(self) -> list[str]:
        words: list[str] = []
        stack = [("", self.grammar.tables.start.tolist())]
        buffer: list[str] = []  # the labels of the phrases that have been dropped
        for _ in range(_MOST_STEPS):
            number = self._choose(stack[-1][1], buffer)
            if number is None:
                break
            template = self.grammar.templates[number]
            unread = iter(self._cells[number][len(buffer) :])
            for action in template.rule.actions:
                if action.op == "finish" or (action.op == "drop" and len(stack) == 1):
                    return words
                if action.op == "attach" and not buffer:
                    words.append(self._word(next(unread, None)))
                else:
                    self._follow(action, stack, buffer)
        return words

    def _choose(self, active: list[int], buffer: list[str]) -> int | None:
        """A template in play that suits the first cell, be it a dropped phrase or a free choice."""
        lists = [members for packet in active for members in self._in_play[packet]]
        for _ in range(_TRIES if lists else 0):
            number = self.random.choice(self.random.choice(lists))
            first = self._cells[number][0]
            if first.holds({buffer[0], PHRASE}) if buffer else self._may_be_word_or_end(first):
                return number
        return None

    def _may_be_word_or_end(self, description: Formula) -> bool:
        return self._labels.isdisjoint(description.atoms())

    def _follow(
        self, action: Action, stack: list[tuple[str, list[int]]], buffer: list[str]
    ) -> None:
        atoms = self.grammar.atoms
        if action.op == "create":
            stack.append((action.name, []))
        elif action.op == "wrap":
            stack[-1] = action.name, []
        elif action.op == "drop":
            buffer.insert(0, stack.pop()[0])
        elif action.op == "attach":
            del buffer[0]
        elif action.op == "change":
            removed, added = (
                [atoms.number[name] - atoms.first_packet for name in filter(is_packet_atom, names)]
                for names in (action.removed, action.added)
            )
            kept = [] if action.clears_packets else [p for p in stack[-1][1] if p not in removed]
            stack[-1] = stack[-1][0], kept + added

    def _word(self, description: Formula | None) -> str:
        random, sampler = self.random, self.sampler
        if description and (words := description.required_words()):
            return random.choice(words)[1:-1]
        names = description.atoms() if description else ()
        spellings = (sampler.spellings.get(name, "") for name in names)
        tags = [tag for tag in spellings if tag and tag in sampler.by_tag]
        return (
            sampler.by_tag[random.choice(tags)].draw(random) if tags else sampler.any_word(random)
        )
