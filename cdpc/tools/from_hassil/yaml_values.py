"""The values of a YAML file, each of which knows its line and checks its own type."""

from __future__ import annotations

import json
import re
import reprlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import yaml
from attrs import evolve, field, frozen

from cdpc.errors import InputError
from cdpc.files import read_text

MOST_VALUES = 1_000_000
"""With aliases written out, by which a short file can stand for billions."""

_UNWRITABLE = re.compile("[\\n\\r\\0\\ud800-\\udfff\\ufeff]")

Warn = Callable[[InputError], None]


@frozen
class Value:
    node: yaml.Node = field(repr=False)
    file: Path
    warn: Warn
    path: str = ""
    """The keys and positions that lead to it, as in `intents.TurnOn.data[2]`."""

    @property
    def line(self) -> int:
        return self.node.start_mark.line + 1

    def fault(self, cause: str) -> InputError:
        place = f"{self.path}: " if self.path else ""
        return InputError(self.file, self.line, place + cause)

    def members(self, known: Collection[str] | None = None) -> dict[str, Value]:
        """As in hassil, the last of a repeated key counts, and an unknown key is passed over."""
        if not self.has_members:
            raise self._unexpected("keys with values")
        members: dict[str, Value] = {}
        for key_node, node in self.node.value:
            key = evolve(self, node=key_node)
            name = key.text()
            if known is not None and name not in known:
                self.warn(key.fault(f"`{name}` means nothing to hassil, and is left out"))
                continue
            members[name] = evolve(self, node=node, path=f"{self.path}.{name}".lstrip("."))
        return members

    def need(self, key: str) -> Value:
        if (value := self.members().get(key)) is None:
            raise self.fault(f"`{key}` is missing")
        return value

    def items(self) -> list[Value]:
        if not isinstance(self.node, yaml.SequenceNode):
            raise self._unexpected("a list")
        numbered = enumerate(self.node.value, 1)
        return [evolve(self, node=node, path=f"{self.path}[{n}]") for n, node in numbered]

    @property
    def has_members(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def words(self) -> str:
        """Text in which a line end is a space."""
        return self._writable(re.sub(r"\s+", " ", self._text()))

    def text(self) -> str:
        return self._writable(self._text())

    def _text(self) -> str:
        if isinstance(text := self._read(), str):
            return text
        if not isinstance(self.node, yaml.ScalarNode) or not self.node.value:
            raise self._unexpected("text")
        raise self.fault(f"YAML reads {self.node.value} as {text!r}; put it in quotes")

    def number(self) -> int | float:
        """hassil also takes a number in quotes."""
        try:
            number = float(self.data())
        except (TypeError, ValueError, OverflowError):
            number = float("nan")
        if not abs(number) < 10**15:
            raise self._unexpected("a number of up to 15 digits")
        return int(number) if number.is_integer() else number

    def data(self) -> Any:
        """As JSON data. A bare `on` is true, as hassil reads it."""
        try:
            text = json.dumps(self._read(), allow_nan=False, ensure_ascii=False)
        except (TypeError, ValueError) as error:
            raise self.fault(f"this is not JSON data ({error}); put it in quotes") from None
        for string in re.finditer(r'"(?:\\.|[^"\\])*"', text):
            self._writable(json.loads(string[0]))
        return json.loads(text)

    def _writable(self, text: str) -> str:
        if found := _UNWRITABLE.search(text):
            raise self.fault(f"a grammar cannot hold the character {found[0]!r}")
        return text

    def _read(self) -> Any:
        try:
            return yaml.constructor.SafeConstructor().construct_document(self.node)
        except (yaml.YAMLError, ValueError, KeyError, AttributeError) as error:
            raise self.fault(f"YAML cannot read this: {getattr(error, 'problem', error)}") from None

    def _unexpected(self, wanted: str) -> InputError:
        found = self._read()
        return self.fault(
            f"expected {wanted}, not {'nothing' if found is None else reprlib.repr(found)}"
        )


def read_yaml(file: Path, warn: Warn) -> Value:
    text = read_text(file)
    try:
        if (root := yaml.compose(text, yaml.SafeLoader)) is None:
            raise InputError(file, None, "the file is empty")
        _Aliases(file, warn).size(root)
    except yaml.MarkedYAMLError as error:
        raise _malformed(file, error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(file, line, f"this is not YAML: {error.reason}") from None
    except RecursionError:
        raise InputError(file, None, "it is nested too deeply, or an alias holds itself") from None
    return Value(root, file, warn)


def _malformed(file: Path, error: yaml.MarkedYAMLError) -> InputError:
    cause = f"this is not YAML: {error.problem}"
    if error.context and error.context_mark:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    return InputError(file, error.problem_mark.line + 1 if error.problem_mark else None, cause)


@frozen
class _Aliases:
    """Measures a document with its aliases written out, and applies its merge keys."""

    file: Path
    warn: Warn
    sizes: dict[yaml.Node, int] = field(factory=dict)

    def size(self, node: yaml.Node) -> int:
        if isinstance(node, yaml.ScalarNode):
            return 1
        if node not in self.sizes:
            is_mapping = isinstance(node, yaml.MappingNode)
            children = [value for _, value in node.value] if is_mapping else node.value
            self.sizes[node] = 1 + sum(map(self.size, children))
            if self.sizes[node] > MOST_VALUES:
                raise self._fault(node, f"a file may hold {MOST_VALUES:,} values")
            if isinstance(node, yaml.MappingNode):
                self._warn_of_repeats(node)
                yaml.constructor.SafeConstructor().flatten_mapping(node)
        return self.sizes[node]

    def _warn_of_repeats(self, mapping: yaml.MappingNode) -> None:
        seen = set()
        for key, _ in mapping.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._fault(key, "a key must be text; a template with { or [ needs quotes")
            if key.value in seen:
                self.warn(self._fault(key, f"`{key.value}` is repeated; hassil uses only the last"))
            seen.add(key.value)

    def _fault(self, node: yaml.Node, cause: str) -> InputError:
        return Value(node, self.file, self.warn).fault(cause)
