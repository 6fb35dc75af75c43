"""All that goes into a kernel's native code, and a key that changes whenever any of it does."""

from __future__ import annotations

import hashlib
import inspect
import math
import platform
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from cdpc.native.signatures import Signature

Function = TypeVar("Function", bound=Callable[..., Any])
Role = Literal["kernel", "inlined", "expanded", "entry", "scalar entry"]

_HERE = Path(__file__).parent
_PLATFORM = sys.platform, platform.machine(), object.__basicsize__


class Mark(NamedTuple):
    role: Role
    source: bytes
    """The function's file as it was imported, which an editor may since have changed."""


def mark(function: Function, role: Role) -> Function:
    vars(function)["mark"] = Mark(role, Path(function.__code__.co_filename).read_bytes())
    return function


def mark_of(value: Any) -> Mark | None:
    return vars(value).get("mark") if inspect.isfunction(value) else None


def role_of(value: Any) -> Role | None:
    return found.role if (found := mark_of(value)) else None


def is_entry(value: Any) -> bool:
    return role_of(value) in ("entry", "scalar entry")


def reached(kernel: Callable[..., Any]) -> dict[str, Any]:
    """A kernel, and the functions and constants that it uses at any depth, by who names them."""
    if mark_of(kernel) is None:
        raise TypeError(f"{kernel.__name__} is not marked as a kernel")
    found, pending = {kernel.__name__: kernel}, [kernel]
    for function in pending:
        for name, value in _used(function):
            found[f"{function.__module__}.{name}"] = value
            if mark_of(value) and value not in pending:
                pending.append(value)
    return found


def _used(function: Any) -> Iterator[tuple[str, Any]]:
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    for number, value in enumerate([*enclosed, *(function.__defaults__ or ())]):
        yield f"{function.__qualname__}.{number}", value
    yield from _looked_up(_names(function.__code__), function.__globals__)


def _looked_up(names: set[str], space: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name in names & space.keys():
        yield name, (value := space[name])
        if inspect.ismodule(value) and value not in (np, math):
            yield from ((f"{name}.{n}", v) for n, v in _looked_up(names - {name}, vars(value)))


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(c) for c in code.co_consts if inspect.iscode(c)))


def key_of(kernel: Callable[..., Any], signature: Signature) -> str:
    """The same in every checkout and under every Python, so that they can share object files."""
    used = reached(kernel)
    compiler = [_HERE / "variants.py", _HERE / "vectors.py", *_HERE.glob("lowering/*.py")]
    sources = {found.source for found in map(mark_of, used.values()) if found}
    values = sorted((name, _described(value)) for name, value in used.items())
    digest = hashlib.sha256(repr((_PLATFORM, _described(signature), values)).encode())
    for source in sorted(sources.union(map(Path.read_bytes, compiler))):
        digest.update(source)
    return digest.hexdigest()[:20]


def _described(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [*map(_described, value)]
    if inspect.ismodule(value):
        return value.__name__
    if inspect.isfunction(value) or inspect.isclass(value):
        fields = [getattr(value, name, None) for name in ("_fields", "_field_defaults")]
        return value.__module__, value.__qualname__, fields
    return repr(value)
