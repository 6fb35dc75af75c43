"""Every way of finding a tree's subject and main verb, by name or by a role model's path."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from cdpc.errors import CdpcError
from cdpc.language.locations import BUNDLE
from cdpc.trees.roles import METHODS, Roles
from cdpc.trees.tree import Tree

LEARNED, DEPENDENCIES = "learned", "dependencies"
"""The second reads no tree, so `Result` answers for it."""
_BUNDLED = BUNDLE / "generated" / "treebank" / "roles.safetensors"


def role_finder(method: str | Path) -> Callable[[Tree], Roles]:
    """`heads`, `elimination`, `learned`, or a file that `cdpc learn roles` wrote."""
    if isinstance(method, str) and method in METHODS:
        return METHODS[method]
    if method == LEARNED:
        return _read(_BUNDLED, 0)
    if not os.path.isfile(method):
        names = ", ".join([*METHODS, LEARNED, DEPENDENCIES])
        raise CdpcError(f"unknown method {str(method)!r}; give a role model's file, or: {names}")
    return _read(method, os.stat(method).st_mtime_ns)


@lru_cache(maxsize=4)
def _read(path: str | Path, modified: int) -> Callable[[Tree], Roles]:
    from cdpc.treebank.roles.ranker import read_role_model

    return read_role_model(Path(path)).find
