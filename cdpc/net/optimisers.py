"""Adam's update, for whole arrays in numpy and for one weight at a time in compiled code."""

from __future__ import annotations

from typing import Any

import numpy as np

from cdpc.native.jit import inlined

# In single precision, so that compiled code is not widened to double.
_ONE, _TINY = np.float32(1), np.float32(1e-8)


@inlined
def adam(
    mean: Any, square: Any, gradient: Any, rate: Any, momentum: Any, smoothing: Any
) -> tuple[Any, Any, Any]:
    """The new running mean and mean square of the gradient, and the step to subtract.

    Both start at 0. There is no bias correction: callers set the rate of the first steps.
    """
    mean = momentum * mean + (_ONE - momentum) * gradient
    square = smoothing * square + (_ONE - smoothing) * gradient * gradient
    return mean, square, rate * mean / (np.sqrt(square) + _TINY)
