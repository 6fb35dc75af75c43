"""Finding a grammar's source, and the pieces of it that the Program does not keep."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from cdpc.errors import InputError
from cdpc.language.locations import SUFFIX, find_grammar
from cdpc.language.sources import Sources
from cdpc.language.syntax import Node


def find_source(grammar: str | Path) -> Path:
    """The rule file that a path, a name in ./grammars or a bundled name stands for."""
    path = Path(grammar)
    if path.suffix and path.suffix.lower() != SUFFIX and path.is_file():
        raise InputError(path, None, f"this command takes a {SUFFIX} grammar")
    return find_grammar(grammar)


def rule_nodes(sources: Sources) -> Iterator[Node]:
    """Each rule as written: name, priority, patterns, actions, then examples and message."""
    for packet in sources.of_kind("packet", "ordered_packet", "packet_extension"):
        yield from (part for part in packet.parts[1:] if part.kind == "rule")


def place_name(file: str, line: int) -> str:
    """`file:line`, from the working folder where the file lies under it."""
    path, here = Path(file), Path.cwd()
    return f"{path.relative_to(here) if path.is_relative_to(here) else path}:{line}"
