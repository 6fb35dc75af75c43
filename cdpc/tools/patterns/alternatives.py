"""The alternatives of a grammar's patterns, with the names and places that reports give them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cdpc.compiler.analysis import Analysis
from cdpc.language.diagnostics import Span
from cdpc.language.syntax import Leaf, Node, walk
from cdpc.program.phrases import Option, OptionKey
from cdpc.tools.wording import place_name


class Alternative(NamedTuple):
    pattern: str
    """A pattern's name, or `pattern:group` for a named group."""
    name: str
    """With its number, if the pattern has several."""
    option: Option
    node: Node | Leaf

    @property
    def span(self) -> Span:
        return self.node.span

    @property
    def place(self) -> str:
        return place_name(self.span.file, self.span.line)

    @property
    def examples(self) -> list[Leaf]:
        notes = self.node.parts[3:] if isinstance(self.node, Node) else ()
        return [note.parts[0] for note in notes]

    @property
    def condition(self) -> str:
        """Its `where`, as written."""
        where = self.node.parts[1] if isinstance(self.node, Node) else None
        return " ".join(where.text.split()) if where else ""

    def __str__(self) -> str:
        return f"{self.name} ({self.place})"


def alternatives(analysis: Analysis) -> dict[OptionKey, Alternative]:
    """In the order of the source."""
    found = {}
    for name, pattern, nodes in _patterns(analysis):
        assert analysis.phrases
        options = analysis.phrases.by_name[name].options
        for number, (option, node) in enumerate(zip(options, nodes, strict=True)):
            shown = f"{pattern} #{number + 1}" if len(options) > 1 else pattern
            found[name, number] = Alternative(pattern, shown, option, node)
    return found


def _patterns(analysis: Analysis) -> Iterator[tuple[str, str, tuple[Node | Leaf, ...]]]:
    """Each phrase's key, its name for the user, and the source of its alternatives."""
    groups = {origin.span: name for name, origin in analysis.origins.items()}
    for declaration in analysis.sources.of_kind("phrase_pattern"):
        name, options = declaration.parts
        yield name.text, name.text, options.parts
        for node in walk(options):
            if isinstance(node, Node) and node.kind == "named" and node.parts[0].span in groups:
                label, part = node.parts
                nodes = (part,) if isinstance(part, Leaf) else part.parts[0].parts
                yield groups[label.span], f"{name.text}:{label.text}", nodes
