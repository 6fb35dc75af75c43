"""Running the kernel on batches of sentences."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from cdpc.arrays import Array, aligned
from cdpc.machine.candidates import plan_search
from cdpc.machine.groups import Groups
from cdpc.machine.kernel.baselines import TUNING
from cdpc.machine.kernel.near_misses import Ranking, log_where_stuck
from cdpc.machine.kernel.running import run_batch
from cdpc.machine.menu import Repair, repair_name
from cdpc.machine.net import Net, arrange, blank_net
from cdpc.machine.outputs import net_outputs, rule_outputs
from cdpc.machine.rivals import arrange_rivals
from cdpc.machine.tree_batch import Labels, Tokens, TreeBatch
from cdpc.machine.vocabulary import Vocabulary
from cdpc.native.jit import Function, compiled, lowest_bit
from cdpc.native.vectors import LINE, whole_lines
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

_USUAL_WORDS, _USUAL_ITEMS = 40_000, 2_000

Mode = Literal["plain", "compiled"]
"""The kernel as plain Python, to test its native code against, or that code."""


class Run(NamedTuple):
    """What the kernel made of a batch."""

    decider: str
    batch: at.Batch
    trees: TreeBatch

    @property
    def brackets(self) -> list[str]:
        return self.trees.brackets

    @property
    def outcomes(self) -> Array:
        return self.batch.outcomes

    @property
    def log(self) -> Array:
        return self.batch.log

    def accepts(self, sentence: int) -> bool:
        """Whether the sentence has words, and templates alone parsed them."""
        has_words = self.batch.starts.item(sentence) < self.batch.starts.item(sentence + 1)
        return bool(has_words and self.outcomes.item(sentence, at.STATUS) == at.PARSED)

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
        tables, losses = grammar.tables, self.net.templates.as_losses()
        outputs = rule_outputs(tables), net_outputs(tables, *losses)
        self._groups = groups = Groups(tables)
        self.rivals = arrange_rivals(tables, *losses, groups)
        self._search_plan = plan_search(tables, *outputs, groups) | groups.fields()
        self._memo = groups.new_memo()
        self._lock = threading.RLock()
        blocks = grammar.tables.sizes[at.CATEGORY_BLOCKS]
        self._function_mask = grammar.tables.masks[at.FUNCTION_MASK, :blocks]
        self.labels = _labels(grammar.tables, self._function_mask)
        self._spare = self._room(_USUAL_WORDS)  # reused, since fresh pages cost a tenth of a run
        self._spare_state = self.new_state(_USUAL_ITEMS, self._memo)

    def runnable(self, kernel: Function) -> Function:
        return kernel if self.mode == "plain" else compiled(kernel)

    def repair_of(self, step: int) -> Repair | None:
        """The repair that a step stands for, unless it is a template."""
        row = step - len(self.grammar.tables.templates)
        return Repair(*self.weights.menu[row].tolist()) if row >= 0 else None

    def step_name(self, step: int) -> str:
        """A rule's or pattern's name, or a repair in a few words."""
        if repair := self.repair_of(step):
            return repair_name(self.grammar, self.net.repairs.prototypes, repair)
        return self.grammar.templates[step].rule.shown_name

    def new_state(self, items: int, memo: dict[str, Array] | None = None) -> at.State:
        """Room for this many words and nodes. It knows the word classes that exist so far."""
        vocabulary, registers = self.vocabulary, whole_lines(self.grammar.register_count)
        rows = items + at.FIRST_WORD + int(self.grammar.tables.sizes[at.MOST_NEW_ITEMS])
        return at.State(
            counters=np.zeros(at.COUNTERS, np.int64),
            items=np.empty((rows, at.ITEM_COLUMNS), np.int32),
            registers=aligned((rows, registers), np.int64),
            atoms=aligned((rows, self.grammar.atoms.blocks), np.int64),
            links=np.empty((rows, 2), np.int32),
            in_play=np.empty(len(self.grammar.tables.members), np.int64),
            is_listed=np.zeros(len(self.grammar.packet_bits), np.uint8),
            places=np.zeros(at.FIRST_REGISTER + registers, np.int64),
            fits=np.zeros(3, np.int64),
            entries=vocabulary.entries,
            readings=vocabulary.readings,
            reading_tags=vocabulary.reading_tags,
            tuning=self.tuning,
            line=aligned((LINE,), np.int64),
            **self._search_plan,
            **(memo or self._groups.new_memo()),
        )

    def new_batch(self, sentences: Sequence[Sentence]) -> at.Batch:
        """The kernel's input, with the room that steps and nodes usually need."""
        tokens = Tokens(sentences)
        with self._lock:
            return self._new_batch(sentences, tokens, *self._room(tokens.count))

    def _room(self, words: int) -> tuple[Array, Array]:
        log = np.empty((16 * words + 200, 1), np.int64)
        return log, np.empty((8 * words + 200, self.labels.columns), np.int32)

    def _new_batch(
        self, sentences: Sequence[Sentence], tokens: Tokens, log: Array, nodes: Array
    ) -> at.Batch:
        starts = tokens.starts
        return at.Batch(
            classes=self.vocabulary.classify(sentences, tokens),
            starts=starts,
            outcomes=np.zeros((len(sentences), at.OUTCOME_COLUMNS), np.int64),
            log=log,
            nodes=nodes,
            node_starts=np.zeros(len(starts), np.int64),
            function_mask=self._function_mask,
            first_function=self.labels.functions.start,
        )

    def word_readings(self, sentence: Sentence) -> list[tuple[Reading, ...]]:
        """The readings with which each word enters the buffer, its quoted-word atom included."""
        return [self.vocabulary.classes[entry] for entry in self.new_batch([sentence]).classes]

    def run(self, sentences: Sequence[Sentence], decider: str, *, logged: bool = False) -> Run:
        """The log has the steps alone, unless it is `logged` as by `explain`."""
        tokens = Tokens(sentences)
        with self._lock:
            room = self._spare if tokens.count <= _USUAL_WORDS else self._room(tokens.count)
            run = self._run(self._new_batch(sentences, tokens, *room), decider, tokens)
        return self.explain(run) if logged else run

    def explain(self, run: Run) -> Run:
        """The run with every column of its log, and what was built where `rules` failed."""
        return self._explain(run.batch, run.log[:, at.STEP], run.decider, run.trees.tokens)

    def explain_as_net(self, run: Run) -> Run:
        """A proved net's log of the sentences that `rules` accepted; the others are left empty.

        It takes the same steps there, so they need not be found again.
        """
        batch, outcomes = run.batch, run.outcomes.copy()
        is_kept = outcomes[:, at.STATUS] == at.PARSED
        steps = np.diff(outcomes[:, at.LOG_END], prepend=0)
        outcomes[:, at.LOG_END] = (steps * is_kept).cumsum()
        pairs = zip(run.trees.tokens.by_sentence, is_kept.tolist(), strict=True)
        tokens = Tokens([Sentence(words if keeps else ()) for words, keeps in pairs])
        classes = batch.classes[is_kept.repeat(np.diff(batch.starts))]
        batch = batch._replace(classes=classes, starts=tokens.starts, outcomes=outcomes)
        return self._explain(batch, run.log[is_kept.repeat(steps), at.STEP], "net", tokens)

    def _explain(self, batch: at.Batch, steps: Array, decider: str, tokens: Tokens) -> Run:
        batch = batch._replace(
            log=_blank_log(steps),
            nodes=self._room(tokens.count)[1],
            node_starts=np.zeros_like(batch.node_starts),
        )
        with self._lock:
            return self._run(batch, decider, tokens)

    def why_not(self, sentence: Sentence, steps: list[int], template: int) -> list[int] | None:
        """The log's row on a template, if it is in play after these steps and fails a test."""
        log = _blank_log([*steps, at.NONE])
        log[-1, at.ASKED] = template
        with self._lock:
            batch = self.new_batch([sentence])._replace(log=log)
            batch.outcomes[0, at.LOG_END] = len(log)
            self._run(batch, "rules", Tokens([sentence]))
        return log[-1].tolist() if log[-1, at.NEAREST] == template else None

    def near_misses(self, run: Run, most: int) -> Array:
        """For each sentence, the log's rows on the nearest rules where `rules` got stuck.

        The nearest comes first, and rows that are left over stay blank.
        """
        logs = np.full((len(run.outcomes), most, at.LOG_COLUMNS), at.NONE, np.int64)
        replay, items = self.runnable(log_where_stuck), _USUAL_ITEMS
        rest = self.weights, run.batch, self.new_ranking(), logs
        with self._lock:
            while not replay(self.grammar.tables, self._state_for(items), *rest):
                items *= 4
        return logs

    def new_ranking(self) -> Ranking:
        return Ranking(self._is_written, np.empty_like(self._spare_state.in_play))

    @cached_property
    def _is_written(self) -> Array:
        templates = range(len(self.grammar.tables.templates))
        return 1 - np.fromiter(map(self.grammar.is_compiled, templates), np.uint8)

    def fired_templates(self, sentences: Sequence[Sentence]) -> set[int]:
        """The templates that the rules use on these sentences."""
        return set(self.run(sentences, "rules").log[:, at.STEP].tolist()) - {at.NONE}

    def _state_for(self, items: int) -> at.State:
        """One state serves most runs, until new words move the vocabulary to larger arrays."""
        if items > _USUAL_ITEMS:
            return self.new_state(items, self._memo)
        spare, vocabulary = self._spare_state, self.vocabulary
        if spare.entries is not vocabulary.entries or spare.readings is not vocabulary.readings:
            self._spare_state = self.new_state(_USUAL_ITEMS, self._memo)
        return self._spare_state

    def _run(self, batch: at.Batch, decider: str, tokens: Tokens) -> Run:
        items = 8 * max(map(len, tokens.by_sentence), default=0) + 200
        is_plain, tables, code = self.mode == "plain", self.grammar.tables, DECIDERS[decider]
        run, words = self.runnable(run_batch), len(batch.classes)
        while not run(tables, self._state_for(items), self.weights, self.rivals, code, batch):
            items, words = 4 * items, 4 * words + 50
            log, nodes = self._room(words)
            batch = batch._replace(log=log if batch.log.shape[1] == 1 else batch.log, nodes=nodes)
        trees = TreeBatch(batch, self.labels, tokens, is_plain)
        steps = batch.outcomes.item(-1, at.LOG_END) if len(batch.outcomes) else 0
        log = batch.log[:steps].copy() if batch.log.shape[1] == 1 else batch.log
        return Run(decider, batch._replace(log=log, nodes=trees.nodes), trees)


def _blank_log(steps: Array | list[int]) -> Array:
    log = np.full((len(steps), at.LOG_COLUMNS), at.NONE, np.int64)
    log[:, at.STEP] = steps
    return log


def _labels(tables: at.Tables, function_mask: Array) -> Labels:
    text = tables.spellings.tobytes()
    names = [text[start:end].decode() for start, end in tables.names.tolist()]
    bits = sum(block << n * at.ATOMS_PER_BLOCK for n, block in enumerate(function_mask.tolist()))
    return Labels(names, range(lowest_bit(bits), bits.bit_length()))
