"""Tuning Python's collector for a short command that keeps nearly all that it makes."""

import atexit
import gc


def collect_rarely() -> None:
    """Else a third of the time of checking a grammar goes to looking for garbage in vain."""
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)
