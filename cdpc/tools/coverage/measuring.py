"""Counting what the rules do, batch by batch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

import numpy as np

from cdpc.checker.diagnosis import Diagnosis
from cdpc.machine.engine import Run
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.tools.coverage.replay import Replay, replay, template_ranks
from cdpc.tools.coverage.report import Cause, Coverage, Tie
from cdpc.tools.tracing.reasons import demand_wording
from cdpc.tools.workbench import Workbench

BATCH_SIZE = 1024


def measure_coverage(bench: Workbench, sentences: Iterable[Sentence | str]) -> Coverage:
    """Run the rules on a stream of sentences. Those with no words are left out."""
    source = (sentence for sentence in map(bench.sentence, sentences) if sentence.tokens)
    totals = _Totals(bench)
    while batch := list(islice(source, BATCH_SIZE)):
        totals.add(batch)
    return totals.coverage()


class _Totals:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.templates = bench, bench.grammar.templates
        self.diagnosis = Diagnosis(bench.engine)
        self.ranks = template_ranks(bench.program)
        self.sentences = self.accepted = 0
        self.firings = np.zeros(len(self.templates), np.int64)
        self.ties: dict[tuple[str, str], Tie] = {}
        self.causes: dict[str, Cause] = {}
        self._stuck = cache(self._stuck_cause)

    def add(self, sentences: Sequence[Sentence]) -> None:
        run = self.bench.engine.run(sentences, "rules", logged=True)
        replayed = replay(self.bench.engine, self.ranks, run)
        steps = run.log[:, at.STEP]
        self.firings += np.bincount(steps[steps != at.NONE], minlength=len(self.firings))
        failed = np.flatnonzero(run.outcomes[:, at.STATUS] != at.PARSED).tolist()
        self.sentences += len(sentences)
        self.accepted += len(sentences) - len(failed)
        self._add_ties(sentences, run, replayed)
        for number in failed:
            self._add_failure(sentences[number], number, run, replayed)

    def coverage(self) -> Coverage:
        firings = dict.fromkeys(self.bench.rules, 0)
        for template, count in zip(self.templates, self.firings.tolist(), strict=True):
            firings[template.rule.name] += count
        return Coverage(
            self.sentences,
            self.accepted,
            dict(sorted(firings.items(), key=lambda item: -item[1])),
            sorted(self.ties.values(), key=lambda tie: -tie.steps.count),
            sorted(self.causes.values(), key=lambda cause: -cause.sentences.count),
        )

    def _add_ties(self, sentences: Sequence[Sentence], run: Run, replayed: Replay) -> None:
        rows = np.flatnonzero(replayed.ties != at.NONE)
        owners = np.searchsorted(run.outcomes[:, at.LOG_END], rows, side="right")
        columns = run.log[rows, at.STEP], replayed.ties[rows], owners, run.log[rows, at.TOKEN]
        for winner, loser, owner, token in np.column_stack(columns).tolist():
            names = self.templates[winner].rule.name, self.templates[loser].rule.name
            if names not in self.ties:
                self.ties[names] = Tie(*names)
            self.ties[names].steps.add(sentences[owner].tokens, token)

    def _add_failure(self, sentence: Sentence, number: int, run: Run, replayed: Replay) -> None:
        steps, outcome = run.steps(number), run.outcomes[number].tolist()
        (problem,), last = self.diagnosis.problems(sentence, steps, outcome), steps[-1].tolist()
        if outcome[at.STATUS] == at.LOOPED:
            cause = Cause((), None, problem.rule, f"{problem.rule} loops until the steps run out")
        else:
            packets = tuple(replayed.packets[number].tolist())
            is_unknown = problem.token == last[at.UNKNOWN_TOKEN]
            category = at.SKIPPED_NAME if is_unknown else int(replayed.categories[number])
            cause = self._stuck(
                packets, category, problem.rule, last[at.NEAREST], last[at.FAILED_WANT]
            )
        self.causes.setdefault(cause.message, cause).add(sentence.tokens, problem.token)

    def _stuck_cause(
        self, active: tuple[int, ...], category: int, rule: str | None, nearest: int, want: int
    ) -> Cause:
        declared = self.bench.grammar.program.packets
        packets = tuple(declared[packet].name for packet in active if packet != at.NONE)
        found = None if category == at.NONE else self.bench.grammar.atom_names[category]
        where = f"{found or 'the end'} in {', '.join(packets) or 'no packet'}"
        if category == at.SKIPPED_NAME:
            packets, found, where = (), "unknown word", "unknown word"
        if rule is None:
            return Cause(packets, found, None, f"{where}: no rule can act")
        if want == at.NONE:
            return Cause(packets, found, rule, f"{where}: {rule} cannot act")
        wanted = demand_wording(self.bench.grammar.want(nearest, want))
        return Cause(packets, found, rule, f"{where}: {rule} wants {wanted}")
