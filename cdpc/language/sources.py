"""Reading a grammar together with everything that it imports."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import attrs

from cdpc.errors import InputError
from cdpc.files import read_text
from cdpc.language.diagnostics import Diagnostic, GrammarError, fault
from cdpc.language.limits import count_headings
from cdpc.language.locations import digest, find_import
from cdpc.language.memo import Memo
from cdpc.language.reader import read_syntax
from cdpc.language.syntax import Leaf, Node, Source

DEEPEST_IMPORT = 40

Read = Callable[[Path], str]


@attrs.frozen
class Dependency:
    """How a file was reached and what it held: enough to tell later whether it changed."""

    importer: int
    """The position of the importing file among the dependencies; -1 for the grammar itself."""
    reference: str
    digest: str


@attrs.define
class Sources:
    name: str
    declarations: list[Node] = attrs.Factory(list)
    """Of all files, imports first."""
    tables: list[Source] = attrs.Factory(list)
    dependencies: list[Dependency] = attrs.Factory(list)
    memo: Memo = attrs.Factory(Memo)

    def of_kind(self, *kinds: str) -> list[Node]:
        return [node for node in self.declarations if node.kind in kinds]

    def final(self, kind: str) -> Node | None:
        """The declaration that counts: a file overrides its imports, but not itself."""
        nodes = self.of_kind(kind)
        if len(nodes) > 1 and nodes[-2].span.file == nodes[-1].span.file:
            message = f"this was already declared at line {nodes[-2].span.line}"
            raise fault("duplicate", nodes[-1].span, message, "keep one")
        return nodes[-1] if nodes else None

    def members(self, kind: str) -> Iterator[tuple[Leaf, Node]]:
        """Each rule, use or priority, with the name of its packet."""
        for packet in self.of_kind("packet", "ordered_packet", "packet_extension"):
            yield from ((packet.parts[0], part) for part in packet.parts[1:] if part.kind == kind)


def read_sources(
    path: Path, text: str | None = None, read: Read = read_text, memo: Memo | None = None
) -> Sources:
    """`text` stands in for the file's content, for a grammar that is not saved.

    `read` gives the content of any other file, so that an editor can supply its own.
    """
    text = read(path) if text is None else text
    dependencies = [Dependency(-1, "", digest(text))]
    reader = _Reader(Sources(path.stem, dependencies=dependencies, memo=memo or Memo()), read)
    reader.read(path, text, ())
    if reader.errors:
        raise GrammarError(reader.errors)
    return reader.sources


@attrs.define
class _Reader:
    sources: Sources
    text_of: Read
    errors: list[Diagnostic] = attrs.Factory(list)
    seen: set[Path] = attrs.Factory(set)
    headings: Counter[str] = attrs.Factory(Counter)

    def read(self, path: Path, text: str, chain: tuple[Path, ...]) -> None:
        """The file is the last of the dependencies so far, and `chain` are its importers."""
        number = len(self.sources.dependencies) - 1
        try:
            count_headings(Source(str(path), text), self.headings)
            declarations = self.sources.memo.result(
                path, text, lambda: read_syntax(text, str(path))
            )
        except GrammarError as error:
            self.errors += error.diagnostics
            return
        for kind in ("import", "table"):
            for node in (node for node in declarations if node.kind == kind):
                try:
                    self.follow(kind, node.parts[0], path, number, (*chain, path.resolve()))
                except GrammarError as error:
                    self.errors += error.diagnostics
        self.sources.declarations += declarations

    def follow(
        self, kind: str, name: Leaf, importer: Path, number: int, chain: tuple[Path, ...]
    ) -> None:
        path = find_import(name.text, importer)
        if path is None:
            message = f"there is no other file {name.text!r} beside this one or bundled with cdpc"
            raise fault("missing-file", name.span, message, "give the path from this file's folder")
        if path.resolve() in chain:
            circle = " imports ".join(file.name for file in (*chain, path))
            raise fault("import-cycle", name.span, circle, "move what they share to a third file")
        if len(chain) > DEEPEST_IMPORT:
            message = f"imports are nested more than {DEEPEST_IMPORT} deep"
            raise fault("limit", name.span, message, "import the files side by side")
        if path.resolve() in self.seen:
            return
        self.seen.add(path.resolve())
        text = self.text_named(name, path)
        self.sources.dependencies.append(Dependency(number, name.text, digest(text)))
        if kind == "import":
            self.read(path, text, chain)
        else:
            self.sources.tables.append(Source(str(path), text))

    def text_named(self, name: Leaf, path: Path) -> str:
        """If the file cannot be read, the error is shown where it is named."""
        try:
            return self.text_of(path)
        except InputError as error:
            raise fault("unreadable", name.span, str(error), "correct that file") from None
        except GrammarError as error:
            raise GrammarError([attrs.evolve(error.diagnostics[0], span=name.span)]) from None
