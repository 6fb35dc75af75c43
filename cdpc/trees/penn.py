"""Reading Penn brackets: one tree, a file of trees, or a folder of such files."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from cdpc.errors import InputError
from cdpc.streams import Source, line_batches, read_blocks, source_name
from cdpc.trees.tree import Tree

TREEBANK_SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".penn", ".parse", ".gld", ".tst")
COMMENT_STARTS = ("*x*", "#")  # the first is the Treebank's copyright banner

FaultHandler = Callable[[InputError], None]

# A wrapper in the first column starts a tree, so the one before it must have been closed.
_WRAPPER_START = re.compile(r"\(\s*(?:(?:ROOT|TOP)\s*)?\(|\((?:ROOT|TOP)\s*$")


def read_tree(text: str) -> Tree:
    """The one tree in `text`, exactly as written."""
    batches = tree_batches([(1, text.removeprefix("\ufeff").split("\n"))], "<text>")
    trees = [tree for batch in batches for tree in batch]
    if len(trees) != 1:
        raise InputError("<text>", None, f"expected one tree, found {len(trees)}")
    return trees[0]


def read_treebank(path: Source, *, on_fault: FaultHandler | None = None) -> Iterator[Tree]:
    """The trees of a file or folder, exactly as written.

    A fault raises `InputError`; with `on_fault` it goes there, and the faulty tree is left out.
    """
    for batch in read_tree_batches(path, on_fault=on_fault):
        yield from batch


def read_tree_batches(
    path: Source, *, on_fault: FaultHandler | None = None
) -> Iterator[list[Tree]]:
    """As `read_treebank`, in batches of whatever has arrived."""
    for file in treebank_files(path):
        name = source_name(file)
        yield from tree_batches(line_batches(read_blocks(file), name), name, on_fault)


def treebank_files(path: Source) -> list[Source]:
    """A file by itself, or the treebank files at any depth in a folder, sorted."""
    folder = Path(path)
    if not folder.is_dir():
        return [path]
    files: list[Source] = [file for file in sorted(folder.rglob("*")) if _is_treebank(file)]
    if not files:
        raise InputError(path, None, f"the folder has no {', '.join(TREEBANK_SUFFIXES)} file")
    return files


def _is_treebank(file: Path) -> bool:
    name = file.name.lower().removesuffix(".gz")
    return name.endswith(TREEBANK_SUFFIXES) and not name.startswith(".") and file.is_file()


def tree_batches(
    batches: Iterable[tuple[int, list[str]]], name: str, on_fault: FaultHandler | None = None
) -> Iterator[list[Tree]]:
    """The trees that each batch of numbered lines completes."""
    reader = BracketReader(name, on_fault)
    for first, lines in batches:
        trees: list[Tree] = []
        try:
            for number, line in enumerate(lines, first):
                trees += reader.feed(number, line)
        except InputError:
            if trees:
                yield trees
            raise
        if trees:
            yield trees
    reader.finish()


class BracketReader:
    """Builds trees from lines, however the trees are spread over them."""

    def __init__(self, name: str, on_fault: FaultHandler | None = None) -> None:
        self._name = name
        self._on_fault = on_fault
        self._labels: list[str] = []
        self._levels: list[list[Tree | str]] = []
        self._wants_label = False
        self._first_line = 0
        self._skipping = False

    def feed(self, number: int, line: str) -> list[Tree]:
        """The trees that end on this line."""
        if self._labels and _WRAPPER_START.match(line):
            self.finish()
        if self._skipping and not line.startswith("("):
            return []
        self._skipping = False
        if not self._labels and line.startswith(COMMENT_STARTS):
            return []
        return self._read(number, line.replace("(", " ( ").replace(")", " ) ").split())

    def finish(self) -> None:
        """Check that no tree is left open."""
        if self._labels:
            self._fault(
                self._first_line, f"the tree that starts here lacks {len(self._labels)} ')'"
            )

    def _read(self, number: int, tokens: list[str]) -> list[Tree]:
        labels, levels = self._labels, self._levels
        trees: list[Tree] = []
        for token in tokens:
            if token == "(":
                if not labels:
                    self._first_line = number
                labels.append("")
                levels.append([])
            elif not labels:
                self._fault(number, self._describe_stray(token))
                return trees[:-1]  # the last one may have been closed too early
            elif token == ")":
                tree = Tree(labels.pop(), levels.pop())
                if levels:
                    levels[-1].append(tree)
                else:
                    trees.append(tree)
            elif self._wants_label:
                labels[-1] = token
            else:
                levels[-1].append(token)
            self._wants_label = token == "("
        return trees

    def _describe_stray(self, token: str) -> str:
        if token != ")":
            return f"{token[:40]!r} stands outside any tree; expected Penn brackets"
        if self._first_line:
            return f"surplus ')' in the tree that starts on line {self._first_line}"
        return "surplus ')' outside any tree"

    def _fault(self, number: int, cause: str) -> None:
        error = InputError(self._name, number, cause)
        if self._on_fault is None:
            raise error
        self._on_fault(error)
        self._labels.clear()
        self._levels.clear()
        self._skipping = True
