"""The rounds of training: collect examples with the net as it stands, then fit them."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import attrs
import numpy as np

from cdpc.machine.engine import Engine
from cdpc.machine.net import RepairLayers, arrange_repairs, blank_net
from cdpc.native.jit import compiled
from cdpc.net.repair import rollouts
from cdpc.net.repair.cases import Case, CasePacker
from cdpc.net.repair.corpus import LONGEST, Corpus
from cdpc.net.repair.design import choose_design
from cdpc.net.repair.learner import Learner
from cdpc.net.repair.options import RepairOptions
from cdpc.net.repair.rollouts import Examples
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.progress import Advance, Progress, silent

_ROUNDS, _REPLAYED_ROUNDS, _REPLAYS, _LAST_PASSES = 24, 12, 2, 2
_CASES_PER_RULE, _FEWEST_CASES, _MOST_CASES, _CASES_PER_SENTENCE = 700, 3000, 220_000, 4
_RATE = 0.03
_TOP_SCORED, _FURTHEST, _PROBED_SHARE, _GUIDED_SHARE = 5, 3, 300, 500
_WORKERS = 2
"""Fixed, so that the net does not depend on the number of cores."""


def train_repairs(
    grammar: CompiledGrammar, options: RepairOptions, seed: int = 0, progress: Progress = silent
) -> RepairLayers:
    """With no sentence to learn from, the layers only skip and close."""
    usual = min(max(_CASES_PER_RULE * len(grammar.program.rules), _FEWEST_CASES), _MOST_CASES)
    total = max(round(usual * options.effort), _ROUNDS)
    advance = progress("sentences", 1)
    corpus = Corpus(grammar, options.kinds, total // _CASES_PER_SENTENCE, seed)
    corpus.add_real(options.sentences)
    advance(1)
    clean = corpus.generated + corpus.accepted
    design = choose_design(grammar, corpus.sampler, clean)
    random = np.random.default_rng(seed)
    learner = Learner(grammar, design, options.hidden_units, options.is_linear, random)
    if clean:
        _train(learner, corpus, total, progress("repairs", _ROUNDS + _LAST_PASSES))
    return learner.rounded()


def _train(learner: Learner, corpus: Corpus, total: int, advance: Advance) -> None:
    """Early examples were judged by a weak net's rollouts, so they are forgotten in time."""
    random, replay = learner.random, deque[Examples](maxlen=_REPLAYED_ROUNDS)
    collector = _Collector(corpus.grammar, learner.rounded(), random)
    for number in range(_ROUNDS):
        cases = corpus.draw(total // _ROUNDS, total)
        replay.append(collector.collect(cases, learner.rounded(), number))
        examples = _joined(replay)
        count, fresh = len(examples.blame), len(replay[-1].blame)
        replayed = random.integers(0, max(count, 1), fresh * _REPLAYS)
        order = random.permutation(np.concatenate([np.arange(count - fresh, count), replayed]))
        learner.fit(examples, order, _RATE)
        advance(1)
    for number in range(_LAST_PASSES):
        learner.fit(examples, random.permutation(count), _RATE / 2 ** (number + 1))
        advance(1)


class _Collector:
    def __init__(
        self, grammar: CompiledGrammar, layers: RepairLayers, random: np.random.Generator
    ) -> None:
        self.engine = Engine(grammar, attrs.evolve(blank_net(grammar), repairs=layers))
        self.packer, self.random = CasePacker(self.engine), random

    def collect(self, cases: Sequence[Case], layers: RepairLayers, round_number: int) -> Examples:
        shares = [self.packer.pack(cases[n::_WORKERS]) for n in range(_WORKERS)]
        jobs = [self._job(share, layers, round_number) for share in shares]
        collect = compiled(rollouts.collect)
        with ThreadPoolExecutor(_WORKERS) as pool:
            counts = list(pool.map(lambda job: collect(*job), jobs))
        found = _joined([_first(job[-1], count) for job, count in zip(jobs, counts, strict=True)])
        return found._replace(
            repairs=self.engine.weights.output_rows[found.repairs].astype(np.int32)
        )

    def _job(
        self, cases: rollouts.Cases, layers: RepairLayers, round_number: int
    ) -> tuple[Any, ...]:
        engine, rows = self.engine, 20 * LONGEST
        weights = engine.weights._replace(**arrange_repairs(layers))
        # An untrained net's scores say nothing, so the first rounds probe everything.
        probed = 1000 if round_number < 2 else _PROBED_SHARE
        search = rollouts.Search(
            settings=np.array([_TOP_SCORED, _FURTHEST, probed, _GUIDED_SHARE], np.int64),
            noise=self.random.integers(0, 1000, 100_003),
            cursor=np.zeros(1, np.int64),
            priorities=np.zeros((len(weights.menu), 2), np.int64),
            used=np.zeros(len(cases.gold), np.int64),
        )
        room = 3 * len(cases.starts)
        examples = Examples(
            ends=np.zeros((room + 1, 2), np.int64),
            inputs=np.empty(room * 300, np.int32),
            repairs=np.empty(room * 300, np.int32),
            rewards=np.empty(room * 300, np.int16),
            blame=np.empty((room, at.SUSPECTS), np.int8),
        )
        states = engine.new_state(rows), engine.new_state(rows)
        return engine.grammar.tables, *states, weights, search, cases, examples


def _first(examples: Examples, count: int) -> Examples:
    inputs, repairs = examples.ends[count]
    return Examples(
        examples.ends[: count + 1],
        examples.inputs[:inputs],
        examples.repairs[:repairs],
        examples.rewards[:repairs],
        examples.blame[:count],
    )


def _joined(parts: Sequence[Examples]) -> Examples:
    sizes = np.concatenate([np.zeros((1, 2), np.int64), *(np.diff(p.ends, axis=0) for p in parts)])
    _, *columns = zip(*parts, strict=True)
    return Examples(sizes.cumsum(0), *map(np.concatenate, columns))
