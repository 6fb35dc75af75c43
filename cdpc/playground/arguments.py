"""A request's body as the arguments of a call."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable
from typing import Any

import cattrs

from cdpc.errors import CdpcError


def _exactly(value: object, kind: type) -> object:
    """In place of the default, which would take 1 for "1"."""
    if type(value) is not kind:
        raise TypeError
    return value


_CONVERTER = cattrs.Converter(forbid_extra_keys=True)
for _kind in (str, int, bool):
    _CONVERTER.register_structure_hook(_kind, _exactly)


def arguments_of(method: Callable[..., Any], body: bytes) -> dict[str, Any]:
    """The body's fields, if they are the method's parameters and have their types."""
    types = inspect.get_annotations(method, eval_str=True)
    del types["return"]
    try:
        fields = json.loads(body)
        json.dumps(fields, ensure_ascii=False).encode()  # refuses halves of surrogate pairs
    except (ValueError, RecursionError):
        raise CdpcError("the request is not JSON in UTF-8") from None
    try:
        if fields.keys() == types.keys():
            return {key: _CONVERTER.structure(value, types[key]) for key, value in fields.items()}
    except (cattrs.BaseValidationError, AttributeError, TypeError):
        pass
    wanted = ", ".join(f"{key} ({kind.__name__})" for key, kind in types.items())
    raise CdpcError(f"{method.__name__} takes an object with {wanted or 'no fields'}")
