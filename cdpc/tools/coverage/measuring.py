"""Counting what the rules do, batch by batch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

import numpy as np

from cdpc.checker.diagnosis import Diagnosis
from cdpc.machine.engine import Run
from cdpc.program import layout as at
from cdpc.program.lexicon import MATCHED, PASSED
from cdpc.text.sentence import Sentence
from cdpc.tools.coverage.patterns import PatternTotals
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
        self.patterns = PatternTotals(bench)

    def add(self, sentences: Sequence[Sentence]) -> None:
        self.sentences += len(sentences)
        if self.bench.grammar.has_patterns:
            sentences = list(filter(None, map(self._add_patterns, sentences)))
        if sentences:
            self._add_rules(sentences)

    def _add_patterns(self, sentence: Sentence) -> Sentence | None:
        """Returns what the machine is to parse, if written rules have a part in it."""
        reader, marked = self.bench.reader, None
        if reader.needs_machine:
            reading, marked = self.bench.read(sentence)
            match = reading and reading.match
        else:
            match = reader.match(sentence)
        if match:
            self.patterns.add_match(match)
            self.accepted += marked is None
        elif not reader.phrases.has_start_packets:
            self.patterns.add_failure(sentence)
            return None
        return marked

    def _add_rules(self, sentences: Sequence[Sentence]) -> None:
        run = self.bench.engine.run(sentences, "rules", logged=True)
        for number, sentence in enumerate(sentences if self.bench.phrases else ()):
            self.diagnosis.blame_written_rules(sentence, run.steps(number))
        replayed = replay(self.bench.engine, self.ranks, run)
        steps = run.log[:, at.STEP]
        self.firings += np.bincount(steps[steps != at.NONE], minlength=len(self.firings))
        failed = np.flatnonzero(run.outcomes[:, at.STATUS] != at.PARSED).tolist()
        self.accepted += len(sentences) - len(failed)
        self._add_ties(sentences, run, replayed)
        for number in failed:
            self._add_failure(sentences[number], number, run, replayed)

    def coverage(self) -> Coverage:
        firings = dict.fromkeys(self.bench.rules, 0)
        for template, count in zip(self.templates, self.firings.tolist(), strict=True):
            if not template.rule.origin:
                firings[template.rule.name] += count
        causes = [*self.causes.values(), *self.patterns.causes.values()]
        return Coverage(
            self.sentences,
            self.accepted,
            dict(sorted(firings.items(), key=lambda item: -item[1])),
            sorted(self.ties.values(), key=lambda tie: -tie.steps.count),
            sorted(causes, key=lambda cause: -cause.sentences.count),
            self.patterns.uses(),
        )

    def _add_ties(self, sentences: Sequence[Sentence], run: Run, replayed: Replay) -> None:
        rows = np.flatnonzero(replayed.ties != at.NONE)
        owners = np.searchsorted(run.outcomes[:, at.LOG_END], rows, side="right")
        columns = run.log[rows, at.STEP], replayed.ties[rows], owners, run.log[rows, at.TOKEN]
        for winner, loser, owner, token in np.column_stack(columns).tolist():
            names = self.templates[winner].rule.name, self.templates[loser].rule.name
            if not all(name in self.bench.rules for name in names):
                continue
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
        packets = tuple(declared[n].name for n in active if n != at.NONE and not declared[n].origin)
        found = None if category == at.NONE else self.bench.grammar.atom_names[category]
        found = "a pattern's word" if found in (MATCHED, PASSED) else found
        where = f"{found or 'the end'} in {', '.join(packets) or 'no packet'}"
        if category == at.SKIPPED_NAME:
            packets, found, where = (), "unknown word", "unknown word"
        if rule is None:
            return Cause(packets, found, None, f"{where}: no rule can act")
        if want == at.NONE:
            return Cause(packets, found, rule, f"{where}: {rule} cannot act")
        wanted = demand_wording(self.bench.grammar.want(nearest, want))
        return Cause(packets, found, rule, f"{where}: {rule} wants {wanted}")
