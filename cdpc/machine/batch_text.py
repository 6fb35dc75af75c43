"""Words into the kernel's bytes, and its printed trees back out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cdpc.arrays import Array
from cdpc.trees.tree import escape


def packed_tokens(tokens: Sequence[str]) -> tuple[Array, Array]:
    """A Batch's `text` and `offsets`."""
    spaced = escape(f" {' '.join(tokens)} ").encode("utf-8", "surrogatepass")
    text = np.frombuffer(bytearray(spaced), np.uint8)
    return text, np.flatnonzero(text == ord(" ")) + 1


def printed_text(output: Array) -> str:
    return output.tobytes().decode("utf-8", "surrogatepass")
