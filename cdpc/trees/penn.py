"""Reading Penn brackets: one tree, a file of trees, or a folder of such files."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

from cdpc.errors import InputError
from cdpc.streams import Source, line_batches, read_blocks, read_lines, source_name
from cdpc.trees.layout import Lines, TreeSplitter, cut_at_wrappers
from cdpc.trees.tree import EMPTY_TAG, PENN_TAGS, Tree, read_brackets

TREEBANK_SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".penn", ".parse", ".gld", ".tst")

_TAGGED_WORDS = re.compile(r"(?:(?:\([^ ()]* )+(?<!\( )[^ ()]+\)+ ?)+")
_DEPTH_CHANGES = bytes.maketrans(b"()", b"\x01\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()"))

FaultHandler = Callable[[InputError], None]


def read_tree(text: str) -> Tree:
    """The one tree in `text`, exactly as written."""
    reader = BracketReader("<text>", check_leaves=False)
    trees = list(reader.read(enumerate(text.removeprefix("\ufeff").split("\n"), 1)))
    if len(trees) != 1:
        raise InputError("<text>", None, f"expected one tree, found {len(trees)}")
    return trees[0][1]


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


def numbered_trees(
    file: Source, on_fault: FaultHandler | None = None
) -> Iterator[tuple[int, Tree]]:
    """The trees of one file, each after the number of its last line."""
    return BracketReader(source_name(file), on_fault).read(read_lines(file))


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
            trees += (tree for _, tree in reader.feed(enumerate(lines, first)))
        except InputError:
            if trees:
                yield trees
            raise
        if trees:
            yield trees
    if trees := [tree for _, tree in reader.finish()]:
        yield trees


class BracketReader:
    """Builds trees from lines, and gives each after the number of its last line."""

    def __init__(
        self, name: str, on_fault: FaultHandler | None = None, *, check_leaves: bool = True
    ) -> None:
        self._name, self._on_fault, self._check_leaves = name, on_fault, check_leaves
        self._splitter = TreeSplitter(eager=on_fault is None)

    def read(self, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Tree]]:
        yield from self.feed(lines)
        yield from self.finish()

    def feed(self, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Tree]]:
        """The trees that these lines complete. With `on_fault`, they come a tree later."""
        return self._build(self._splitter.feed(lines))

    def finish(self) -> list[tuple[int, Tree]]:
        """The remaining trees. One that is still open is a fault."""
        return list(self._build(self._splitter.finish()))

    def _build(self, groups: Iterable[Lines]) -> Iterator[tuple[int, Tree]]:
        for lines in groups:
            try:
                for tree in self._trees_of(lines):
                    yield lines[-1][0], tree
            except InputError as fault:
                if self._on_fault is None:
                    raise
                if len(parts := cut_at_wrappers(lines)) > 1:
                    yield from self._build(parts)
                else:
                    self._on_fault(fault)

    def _trees_of(self, lines: Lines) -> list[Tree]:
        text = " ".join([line for _, line in lines])
        if printed := _as_printed(text):
            return [Tree.from_printed(printed)]
        check = partial(self._check_leaf, lines[0][0]) if self._check_leaves else None
        if (trees := read_brackets(text, check)) is None:
            raise InputError(self._name, *_bracket_fault(lines))
        return trees

    def _check_leaf(self, start: int, label: str, *words: str) -> None:
        """Refuse `(NNS dogs dog)`, but not `(NP the dog)`, which a context-free grammar builds."""
        stem = words[1][: max(3, len(words[1]) - 2)].lower()
        is_lemma = len(stem) > 2 and words[0].lower().startswith(stem)
        if is_lemma or label in PENN_TAGS or label == EMPTY_TAG:
            cause = (
                f"in the tree that starts here, ({label} {' '.join(words)[:60]}) has more than one "
                "word under a tag; remove any lemma, and join the parts of a word with _"
            )
            raise InputError(self._name, start, cause)


def _as_printed(text: str) -> str | None:
    """The brackets as `str` prints them, if they are one tree with a tag over each word.

    Most trees are, and so their nodes need not be built until they are asked for.
    """
    printed = " ".join(text.replace("(", " (").split()).replace(" )", ")")
    if not _TAGGED_WORDS.fullmatch(printed):
        return None
    changes = printed.encode("ascii", "ignore").translate(_DEPTH_CHANGES, _NOT_BRACKETS)
    *depths, last = accumulate(memoryview(changes).cast("b"))
    return printed if last == 0 and 0 not in depths else None


def _bracket_fault(lines: Lines) -> tuple[int, str]:
    """The line of the first fault, and its cause."""
    depth, start, hint = 0, lines[0][0], ""
    for number, line in lines:
        if "\\)" in line:
            hint = "; if \\) stands for a bracket, write -RRB-"
        for token in re.findall(r"[()]|[^\s()]+", line):
            if depth == 0 and token == ")":
                return number, f"surplus ')' in the tree that starts on line {start}{hint}"
            if depth == 0 and token != "(":
                return number, f"{token[:40]!r} stands outside any tree; expected Penn brackets"
            depth += (token == "(") - (token == ")")
    return start, f"the tree that starts here lacks {depth} ')'"
