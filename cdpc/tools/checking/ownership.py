"""Which parts of a grammar its writer can change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from cdpc.compiler.symbols import Symbols
from cdpc.language.diagnostics import Span
from cdpc.language.locations import BUNDLE, GRAMMARS_FOLDER
from cdpc.language.sources import Sources
from cdpc.language.syntax import Leaf, Node, walk


class Ownership:
    """The writer owns every file but the bundled ones, unless that grammar is being checked."""

    def __init__(self, sources: Sources, path: Path) -> None:
        self.sources, self.path = sources, path.resolve()
        self._owns_file = cache(self._decide)

    def owns(self, span: Span) -> bool:
        return self._owns_file(span.file)

    def _decide(self, name: str) -> bool:
        file = Path(name).resolve()
        is_part = file == self.path or file.is_relative_to(self.path.with_suffix(""))
        return is_part or not file.is_relative_to(BUNDLE / GRAMMARS_FOLDER)

    def names_in_bundled_files(self, symbols: Symbols) -> set[str]:
        """The names that must be declared because a bundled import uses them."""
        names = set(_names(node for node in self.sources.declarations if not self.owns(node.span)))
        definitions = {s.name: s.node for s in symbols.of_kind("definition") if s.node}
        while reached := names & definitions.keys():
            names.update(_names([definitions.pop(name) for name in reached]))
        return names


def _names(nodes: Iterable[Node]) -> Iterator[str]:
    parts = (part for node in nodes for part in walk(node))
    return (part.text for part in parts if isinstance(part, Leaf) and not part.quoted)
