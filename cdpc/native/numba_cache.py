"""Compiling with numba, with a cache wherever one can be kept."""

from __future__ import annotations

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba


def cached_njit(**options: Any) -> Callable[..., Any]:
    """As `numba.njit(cache=True)`, which fails if neither the install nor the home is writable."""

    def compile_lazily(function: Callable[..., Any]) -> Any:
        with suppress(RuntimeError):
            return numba.njit(cache=True, **options)(function)
        with suppress(RuntimeError, OSError):
            vars(numba.config)["CACHE_DIR"] = str(_private_folder())
            return numba.njit(cache=True, **options)(function)
        return numba.njit(**options)(function)

    return compile_lazily


def _private_folder() -> Path:
    """The cache holds code, so nobody else may be able to write to it."""
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir(), f"cdpc-numba-{user}")
    folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != user or status.st_mode & 0o022:
        raise PermissionError(folder)
    return folder
