"""A model's dictionary, searched in the form in which it is stored.

It lists far more forms than most jobs meet, and making a `dict` of them all would be the largest
part of loading.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from cdpc.arrays import Array1
from cdpc.native.jit import compiled, scalar_entry

Classes = tuple[str, ...]

_BUCKETS = 131_101
"""A prime. A form's bucket is its bytes, read as one number, modulo this."""
_SPACE = ord(" ")


@scalar_entry
def _chain(text: Array1[np.uint8], latest: Array1[np.int32], earlier: Array1[np.int32]) -> None:
    """Link the forms of each bucket. They are numbered from 1, and each has a space after it."""
    form, value = 1, 0
    for byte in text:
        if byte == _SPACE:
            earlier[form], latest[value % _BUCKETS] = latest[value % _BUCKETS], form
            form, value = form + 1, 0
        else:
            value = (value if value < 1 << 54 else value % _BUCKETS) * 256 + int(byte)


class StoredClasses(Mapping[str, Classes]):
    def __init__(self, groups: Sequence[tuple[Sequence[str], str]]) -> None:
        """Each group is some classes, and the forms that have them, between spaces."""
        self._groups = groups
        self._text = " ".join([*(forms for _, forms in groups), ""]).encode(errors="surrogatepass")
        self._sizes = [forms.count(" ") + 1 for _, forms in groups]

    @cached_property
    def _index(self) -> list[memoryview]:
        """Each bucket's latest form; and by form, an earlier one, the next's start and a group."""
        text = np.frombuffer(self._text, np.uint8)
        ends = np.concatenate([[0], np.flatnonzero(text == _SPACE) + 1])
        latest, earlier = np.zeros(_BUCKETS, np.int32), np.zeros(len(ends), np.int32)
        compiled(_chain)(text, latest, earlier)
        groups = np.arange(-1, len(self._groups), dtype=np.int32).repeat([1, *self._sizes])
        return [array.data for array in (latest, earlier, ends, groups)]

    def get(self, form: str, default: Any = None) -> Any:
        latest, earlier, ends, groups = self._index
        key = form.encode("utf-8", "surrogatepass")
        number = latest[int.from_bytes(key) % _BUCKETS]
        while number and self._text[ends[number - 1] : ends[number] - 1] != key:
            number = earlier[number]
        return tuple(self._groups[groups[number]][0]) if number else default

    def __getitem__(self, form: str) -> Classes:
        if (classes := self.get(form)) is None:
            raise KeyError(form)
        return classes

    def __contains__(self, form: Any) -> bool:
        return self.get(form) is not None

    def __iter__(self) -> Iterator[str]:
        return (form for _, forms in self._groups for form in forms.split(" "))

    def __len__(self) -> int:
        return sum(self._sizes)

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredClasses, (self._groups,)
