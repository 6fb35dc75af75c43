"""A result that has left its parser, as when a worker process sends it back."""

from __future__ import annotations

from typing import Any

from cdpc.api.result import Result

_FIELDS = (
    "grammatical",
    "problems",
    "strength",
    "word_strengths",
    "steps",
    "parses",
    "log2_probability",
)
_MORE_FIELDS = "dependencies", "source", "meaning", "repaired_meaning", "meaning_spans"


def _stored(name: str) -> Any:
    return property(lambda result: result._fields[name], doc=getattr(Result, name).__doc__)


class StoredResult(Result):
    """Every field is worked out beforehand, so no grammar, net or chart travels with it."""

    grammatical, problems, strength, word_strengths, steps, parses, log2_probability = map(
        _stored, _FIELDS
    )
    dependencies, source, meaning, repaired_meaning, meaning_spans = map(_stored, _MORE_FIELDS)

    def __init__(self, result: Result) -> None:
        super().__init__(result.sentence, result.tree)
        self.role_method = result.role_method
        self._fields = {name: getattr(result, name) for name in (*_FIELDS, *_MORE_FIELDS)}
        self._details = result.details()

    def details(self) -> str | None:
        return self._details

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (StoredResult,), vars(self)
