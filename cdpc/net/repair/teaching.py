"""The rounds of training: collect lessons with the net as it stands, then study them."""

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
from cdpc.net.repair.material import LONGEST, Material
from cdpc.net.repair.models import choose_models
from cdpc.net.repair.options import RepairOptions
from cdpc.net.repair.pupil import Pupil
from cdpc.net.repair.rollouts import Lessons
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.progress import Advance, Progress, silent

_ROUNDS, _REMEMBERED_ROUNDS, _REVISIONS, _LAST_PASSES = 24, 12, 2, 2
_CASES_PER_RULE, _FEWEST_CASES, _MOST_CASES, _CASES_PER_SENTENCE = 700, 3000, 220_000, 4
_RATE = 0.03
_FAVOURITES, _HOPEFULS, _PROBED_SHARE, _GUIDED_SHARE = 5, 3, 300, 500
_WORKERS = 2
"""Fixed, so that the net does not depend on the number of cores."""


def teach_repairs(
    grammar: CompiledGrammar, options: RepairOptions, seed: int = 0, progress: Progress = silent
) -> RepairLayers:
    """With no sentence to learn from, the layers only skip and close."""
    usual = min(max(_CASES_PER_RULE * len(grammar.program.rules), _FEWEST_CASES), _MOST_CASES)
    total = max(round(usual * options.effort), _ROUNDS)
    advance = progress("sentences", 1)
    material = Material(grammar, options.kinds, total // _CASES_PER_SENTENCE, seed)
    material.add_real(options.sentences)
    advance(1)
    clean = material.generated + material.accepted
    models = choose_models(grammar.program, material.stock, clean)
    random = np.random.default_rng(seed)
    pupil = Pupil(grammar, models, options.hidden_units, options.is_linear, random)
    if clean:
        _teach(pupil, material, total, progress("repairs", _ROUNDS + _LAST_PASSES))
    return pupil.rounded()


def _teach(pupil: Pupil, material: Material, total: int, advance: Advance) -> None:
    """Early lessons were judged by a weak net's rollouts, so they are forgotten in time."""
    random, remembered = pupil.random, deque[Lessons](maxlen=_REMEMBERED_ROUNDS)
    collector = _Collector(pupil.grammar, pupil.rounded(), random)
    for number in range(_ROUNDS):
        cases = material.draw(total // _ROUNDS, total)
        remembered.append(collector.collect(cases, pupil.rounded(), number))
        lessons = _joined(remembered)
        count, fresh = len(lessons.guilt), len(remembered[-1].guilt)
        revised = random.integers(0, max(count, 1), fresh * _REVISIONS)
        order = random.permutation(np.concatenate([np.arange(count - fresh, count), revised]))
        pupil.study(lessons, order, _RATE)
        advance(1)
    for number in range(_LAST_PASSES):
        pupil.study(lessons, random.permutation(count), _RATE / 2 ** (number + 1))
        advance(1)


class _Collector:
    def __init__(
        self, grammar: CompiledGrammar, layers: RepairLayers, random: np.random.Generator
    ) -> None:
        self.engine = Engine(grammar, attrs.evolve(blank_net(grammar), repairs=layers))
        self.packer, self.random = CasePacker(self.engine), random

    def collect(self, cases: Sequence[Case], layers: RepairLayers, round_number: int) -> Lessons:
        shares = [self.packer.pack(cases[n::_WORKERS]) for n in range(_WORKERS)]
        jobs = [self._job(share, layers, round_number) for share in shares]
        collect = compiled(rollouts.collect)
        with ThreadPoolExecutor(_WORKERS) as pool:
            counts = list(pool.map(lambda job: collect(*job), jobs))
        return _joined([_first(job[-1], count) for job, count in zip(jobs, counts, strict=True)])

    def _job(
        self, cases: rollouts.Cases, layers: RepairLayers, round_number: int
    ) -> tuple[Any, ...]:
        engine, rows = self.engine, 20 * LONGEST
        weights = engine.weights._replace(**arrange_repairs(layers))
        # An untaught net has no favourites worth trying, so the first rounds probe everything.
        probed = 1000 if round_number < 2 else _PROBED_SHARE
        search = rollouts.Search(
            settings=np.array([_FAVOURITES, _HOPEFULS, probed, _GUIDED_SHARE], np.int64),
            noise=self.random.integers(0, 1000, 100_003),
            cursor=np.zeros(1, np.int64),
            hopes=np.zeros((len(weights.menu), 2), np.int64),
            used=np.zeros(len(cases.gold), np.int64),
        )
        room = 3 * len(cases.starts)
        lessons = Lessons(
            ends=np.zeros((room + 1, 2), np.int64),
            inputs=np.empty(room * 300, np.int32),
            repairs=np.empty(room * 300, np.int32),
            worths=np.empty(room * 300, np.int16),
            guilt=np.empty((room, at.SUSPECTS), np.int8),
        )
        states = engine.new_state(rows), engine.new_state(rows)
        return engine.grammar.tables, *states, weights, search, cases, lessons


def _first(lessons: Lessons, count: int) -> Lessons:
    inputs, repairs = lessons.ends[count]
    return Lessons(
        lessons.ends[: count + 1],
        lessons.inputs[:inputs],
        lessons.repairs[:repairs],
        lessons.worths[:repairs],
        lessons.guilt[:count],
    )


def _joined(parts: Sequence[Lessons]) -> Lessons:
    sizes = np.concatenate([np.zeros((1, 2), np.int64), *(np.diff(p.ends, axis=0) for p in parts)])
    _, *columns = zip(*parts, strict=True)
    return Lessons(sizes.cumsum(0), *map(np.concatenate, columns))
