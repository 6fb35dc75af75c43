"""The repair layers while they learn, in floating point, and their rounding to integers."""

from __future__ import annotations

import math

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.menu import repair_menu
from cdpc.machine.net import NO_FLOOR, RepairLayers
from cdpc.native.jit import compiled
from cdpc.net.repair import descent
from cdpc.net.repair.design import Design
from cdpc.net.repair.rollouts import Examples
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar

_SPREAD, _FIRST_SQUARES, _SECOND_SQUARES = 0.03, 0.002, 0.3
_TEMPERATURE, _RISK, _DROPOUT = 30.0, 0.004, 0.15
_PRIOR_POWER = 0.5
_LARGEST = 127


class Learner:
    def __init__(
        self,
        grammar: CompiledGrammar,
        design: Design,
        units: int,
        is_linear: bool,
        random: np.random.Generator,
    ) -> None:
        self.design, self.is_linear, self.random = design, is_linear, random
        self._choices = len(repair_menu(grammar, design.prototypes)) + at.SUSPECTS
        inputs = at.SIGNALS + len(design.atoms) * at.VIEWS + 1
        outputs = self._choices - len(design.shared_rules[1:])
        self.layers = descent.Layers(
            random.normal(0, _SPREAD, (inputs, units)).astype(np.float32),
            random.normal(0, _SPREAD, (outputs, units + 1)).astype(np.float32),
            np.full(inputs, _FIRST_SQUARES, np.float32),
            np.full(outputs, _SECOND_SQUARES, np.float32),
        )
        # At first it skips or else closes, and blames the first cell.
        self.layers.second[[at.SKIP, at.CLOSE, at.NEAR_SUSPECTS - at.SUSPECTS], -1] = 3, 2, 1

    def fit(self, examples: Examples, order: Array, rate: float) -> None:
        inputs, (outputs, width) = len(self.layers.first), self.layers.second.shape
        compiled(descent.descend)(
            self.layers,
            examples,
            order,
            self.random.random(100_003, np.float32),
            np.zeros((4, max(self._choices, width)), np.float32),
            np.arange(outputs - at.SUSPECTS, outputs, dtype=np.int32),
            np.zeros(inputs + 1, np.int32),
            descent.Settings(
                rate, _TEMPERATURE, _RISK, _DROPOUT, -1e30 * self.is_linear, _PRIOR_POWER
            ),
        )

    def rounded(self) -> RepairLayers:
        """In 8 bits, scaled so that an output is REPAIR_UNIT times its logit, about the middle."""
        is_trained = self.layers.first_squares[:-1, None] > np.float32(_FIRST_SQUARES)
        first = self.layers.first[:-1] * is_trained * (1 - _DROPOUT)
        second, bias = self.layers.second[:, :-1], self.layers.second[:, -1].astype(float)
        first_scale = _LARGEST / max(float(np.abs(first).max()), 0.5)
        most = _LARGEST / max(float(np.abs(second).max()), 0.5) * first_scale
        shift = max(0, math.floor(math.log2(most / at.REPAIR_UNIT)))
        scale = at.REPAIR_UNIT * 2.0**shift
        return RepairLayers(
            hidden_weights=np.rint(first * first_scale).astype(np.int8),
            hidden_bias=np.rint(self.layers.first[-1] * first_scale).astype(np.int32),
            repair_weights=np.rint(second * scale / first_scale)
            .clip(-_LARGEST, _LARGEST)
            .astype(np.int8),
            repair_bias=np.rint(bias * scale + (at.REPAIR_CAP // 2 << shift)).astype(np.int64),
            scales=np.array([0, NO_FLOOR if self.is_linear else 0, shift], np.int64),
            **self.design._asdict(),
        )
