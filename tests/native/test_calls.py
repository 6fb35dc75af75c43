"""Calling native code: what it accepts, what it refuses, and what other threads can do."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pytest

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.jit import compiled, entry, kernel, lowest_bit
from cdpc.native.vectors import LINE, digest, load_line, nonzero_lanes


class Scaled(NamedTuple):
    rows: Array2[np.int32]
    scale: float


@entry
def row_sum(scaled: Scaled, row: int) -> tuple[float, int]:
    total = 0
    for value in scaled.rows[row]:
        total += value
    return total * scaled.scale, lowest_bit(total)


ROWS = np.arange(12, dtype=np.int32).reshape(3, 4)


def test_native_code_gives_what_plain_python_does():
    frozen = np.frombuffer(ROWS.tobytes(), np.int32).reshape(3, 4)
    for given in (Scaled(ROWS, 0.5), 1), (Scaled(frozen[1:], 2), np.uint8(1)):
        assert compiled(row_sum)(*given) == row_sum(*given)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS.astype(np.int64),
        ROWS.astype(np.uint32),
        ROWS.astype(np.float32),
        ROWS.astype(ROWS.dtype.newbyteorder()),
        ROWS.ravel(),
        ROWS.T,
        ROWS[:, ::2],
        np.zeros(49, np.uint8)[1:].view(np.int32).reshape(3, 4),
        ROWS.tolist(),
        None,
    ],
)
def test_an_array_of_another_type_or_layout_is_refused(rows):
    with pytest.raises(TypeError, match=r"scaled\.rows must be a C-contiguous array of int32"):
        compiled(row_sum)(Scaled(rows, 1.0), 0)


class Pairs(NamedTuple):
    rows: Annotated[Array2[np.int32], 2]


@entry
def second(pairs: Pairs, row: int) -> int:
    return pairs.rows[row, 1]


def test_rows_of_a_declared_length_must_have_it():
    assert compiled(second)(Pairs(ROWS.reshape(-1, 2)), 3) == 7
    with pytest.raises(TypeError, match=r"pairs\.rows must have 2 columns"):
        compiled(second)(Pairs(ROWS), 0)


@kernel
def of_lines(rows: Array) -> tuple[int, int]:
    first, second = load_line(rows, 0), load_line(rows, LINE)
    return digest(first ^ second), nonzero_lanes(first & second)


def test_native_lines_give_what_plain_python_does():
    random = np.random.default_rng(0)
    for _ in range(20):
        rows = random.integers(-(2**63), 2**63, (2, LINE)) * random.integers(2, size=(2, LINE))
        assert compiled(of_lines)(rows) == of_lines(rows)


def test_a_wrong_argument_is_refused_in_a_process_without_numba():
    compiled(row_sum)  # into the cache
    code = "from tests.native.test_calls import *; sys.modules['numba'] = None; compiled(row_sum)()"
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True)
    assert done.returncode == 1
    assert "TypeError: row_sum: its arguments must be 2 values" in done.stderr


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((Scaled(ROWS, 1.0),), "arguments must be 2 values"),
        ((ROWS, 0), "scaled must be 2 values"),
        ((Scaled(ROWS, "1"), 0), "scale must be one float64"),
        ((Scaled(ROWS, 1.0), 0.5), "row must be one int64"),
        ((Scaled(ROWS, 1.0), 2**64), "row must be one int64"),
    ],
)
def test_other_wrong_arguments_are_refused(given, message):
    with pytest.raises(TypeError, match=message):
        compiled(row_sum)(*given)


@kernel
def first(values):
    return values[0]


def test_a_kernel_that_is_no_entry_takes_the_types_that_it_is_given():
    assert [compiled(first)(np.array([x])) for x in (3, 0.5, 4)] == [3, 0.5, 4]


@entry
def vague(values: Array) -> None:
    pass


def test_an_entry_must_declare_its_arrays():
    with pytest.raises(TypeError, match=r"vague\.values must be annotated with its dtype and rank"):
        compiled(vague)


@entry
def wait(flags: Array1[np.int64], counter: int) -> int:
    while flags[0] == 0 and flags[counter] < 10**10:
        flags[counter] += 1
    return flags[0]


def test_other_threads_run_during_a_call():
    flags = np.zeros(2, np.int64)
    with ThreadPoolExecutor(1) as pool:
        seen = pool.submit(compiled(wait), flags, 1)
        while flags[1] == 0:
            pass
        flags[0] = 1
    assert seen.result() == 1
