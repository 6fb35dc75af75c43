"""Running the kernel on batches of sentences."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from itertools import chain
from typing import Literal

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.machine.batch_text import packed_tokens, printed_text
from cdpc.machine.candidates import plan_search
from cdpc.machine.kernel.baselines import TUNING
from cdpc.machine.kernel.memo import new_memo
from cdpc.machine.kernel.running import run_batch
from cdpc.machine.menu import Repair, repair_name
from cdpc.machine.net import Net, arrange, blank_net
from cdpc.machine.outputs import net_outputs, rule_outputs
from cdpc.machine.vocabulary import Vocabulary
from cdpc.native.jit import compiled
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.lexicon import Reading
from cdpc.text.sentence import Sentence

DECIDERS = {
    "rules": at.RULES_DECIDER,
    "skip": at.SKIP_DECIDER,
    "scored": at.SCORED_DECIDER,
    "net": at.NET_DECIDER,
}

Mode = Literal["plain", "compiled"]
"""The kernel as plain Python, to test its native code against, or that code."""


@attrs.frozen
class Run:
    """What the kernel made of a batch."""

    brackets: list[str]
    """Empty where there is no tree."""
    outcomes: Array
    log: Array

    def steps(self, sentence: int) -> Array:
        """A sentence's rows of the log."""
        start = self.outcomes[sentence - 1, at.LOG_END] if sentence else 0
        return self.log[start : self.outcomes[sentence, at.LOG_END]]


class Engine:
    def __init__(
        self, grammar: CompiledGrammar, net: Net | None = None, mode: Mode = "compiled"
    ) -> None:
        self.grammar, self.net, self.mode = grammar, net or blank_net(grammar), mode
        self.vocabulary = Vocabulary(grammar)
        prototypes = [
            self.vocabulary.class_of([prototype.reading])
            for prototype in self.net.repairs.prototypes
        ]
        self.weights = arrange(self.net, grammar, prototypes)
        self.tuning = np.array(TUNING, np.int64)
        tables = grammar.tables
        outputs = rule_outputs(tables), net_outputs(tables, *self.net.templates.as_losses())
        self._search_plan, self._memo_columns = plan_search(tables, *outputs)
        self._memo = new_memo(self._memo_columns)
        self._lock = threading.Lock()

    def repair_of(self, step: int) -> Repair | None:
        """The repair that a step stands for, unless it is a template."""
        row = step - len(self.grammar.tables.templates)
        return Repair(*self.weights.menu[row].tolist()) if row >= 0 else None

    def step_name(self, step: int) -> str:
        """A rule's name, or a repair in a few words."""
        if repair := self.repair_of(step):
            return repair_name(self.grammar, self.net.repairs.prototypes, repair)
        return self.grammar.templates[step].rule.name

    def new_state(self, items: int, memo: Array | None = None) -> at.State:
        """Room for this many words and nodes. It knows the word classes that exist so far."""
        vocabulary, registers = self.vocabulary, self.grammar.register_count
        rows = items + at.FIRST_WORD + int(self.grammar.tables.sizes[at.MOST_NEW_ITEMS])
        return at.State(
            counters=np.zeros(at.COUNTERS, np.int64),
            items=np.empty((rows, at.REGISTERS + registers), np.int32),
            atoms=np.empty((rows, self.grammar.atoms.blocks), np.int64),
            links=np.empty((rows, 2), np.int32),
            in_play=np.empty(len(self.grammar.tables.templates), np.int64),
            is_listed=np.zeros(len(self.grammar.packet_bits), np.uint8),
            places=np.zeros(at.FIRST_REGISTER + registers, np.int64),
            fits=np.zeros(3, np.int64),
            entries=vocabulary.entries,
            readings=vocabulary.readings,
            reading_tags=vocabulary.reading_tags,
            satisfying=vocabulary.satisfying,
            memo=new_memo(self._memo_columns) if memo is None else memo,
            memo_rows=np.zeros(at.MEMO_PLACES, np.int64),
            tuning=self.tuning,
            **self._search_plan,
        )

    def new_batch(self, sentences: Sequence[Sentence]) -> at.Batch:
        """The kernel's input, with no room yet for output or log."""
        lists = [sentence.tokens for sentence in sentences]
        tokens = list(chain.from_iterable(lists))
        starts = np.cumsum([0, *map(len, lists)], dtype=np.int64)
        text, offsets = packed_tokens(tokens)
        return at.Batch(
            classes=self.vocabulary.classify(sentences, tokens, starts),
            starts=starts,
            text=text,
            offsets=offsets,
            output=np.empty(0, np.uint8),
            outcomes=np.zeros((len(sentences), at.OUTCOME_COLUMNS), np.int64),
            log=np.empty((0, at.LOG_COLUMNS), np.int64),
        )

    def word_readings(self, sentence: Sentence) -> list[tuple[Reading, ...]]:
        """The readings with which each word enters the buffer, its quoted-word atom included."""
        return [self.vocabulary.classes[entry] for entry in self.new_batch([sentence]).classes]

    def run(
        self,
        sentences: Sequence[Sentence],
        decider: str,
        *,
        logged: bool | Literal["steps"] = False,
        asked: tuple[int, int] = (0, 0),
    ) -> Run:
        """Logging "steps" alone is much quicker than explaining them too."""
        columns = 1 if logged == "steps" else at.LOG_COLUMNS
        with self._lock:
            batch = self.new_batch(sentences)
            batch.outcomes[:, at.ASKED_STEP :] = asked
            words, longest = len(batch.classes), int(np.diff(batch.starts).max(initial=0))
            items, steps, size = 8 * longest + 200, 8 * words + 200, len(batch.text) + 40 * words
            while True:
                batch = batch._replace(
                    output=np.empty(size + len(sentences), np.uint8),
                    log=np.empty((steps if logged else 0, columns), np.int64),
                )
                size = max(size, written := self._call(items, DECIDERS[decider], batch))
                if 0 <= written <= len(batch.output):
                    break
                if written == at.NONE:
                    items, steps = 4 * items, 4 * steps
        lines = printed_text(batch.output[:written]).split("\n")
        return Run(lines[:-1], batch.outcomes, batch.log)

    def why_not(self, sentence: Sentence, step: int, template: int) -> list[int] | None:
        """Where the rules reject a sentence, the log's row on a template that fails at a step."""
        row = self.run([sentence], "rules", logged=True, asked=(step + 1, template)).log[step]
        return row.tolist() if row[at.NEAREST] == template else None

    def fired_templates(self, sentences: Sequence[Sentence]) -> set[int]:
        """The templates that the rules use on these sentences."""
        run = self.run(sentences, "rules", logged="steps")
        end = run.outcomes[:, at.LOG_END].max(initial=0)
        return set(run.log[:end, at.STEP].tolist()) - {at.NONE}

    def _call(self, items: int, decider: int, batch: at.Batch) -> int:
        run = run_batch if self.mode == "plain" else compiled(run_batch)
        state = self.new_state(items, self._memo)
        return int(run(self.grammar.tables, state, self.weights, decider, batch))
