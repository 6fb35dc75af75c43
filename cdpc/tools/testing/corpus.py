"""Reading corpus files: sentences, each starred or with the tree that is expected of it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

import attrs

from cdpc.errors import InputError
from cdpc.files import read_text
from cdpc.language.locations import files_in
from cdpc.trees.penn import BracketReader
from cdpc.trees.tree import Tree

SUFFIX = ".corpus"

_SENTENCE_COMMENT = re.compile(r"\s#(?!\S)")
# In a tree, `#` is a word where a bracket closes after it.
_TREE_COMMENT = re.compile(r"(?<=\))\s*#|(?<!\s)\s+#(?=\s*$|\s+[^\s)])")
_ESCAPE = re.compile(r"(?<!\S)\\(?=[#*(])")


@attrs.define
class Entry:
    line: int
    text: str
    starred: bool
    tree: Tree | None = None
    tree_lines: list[int] = attrs.Factory(list)


@attrs.frozen
class Corpus:
    path: Path
    text: str
    entries: list[Entry]


def default_corpora(grammar: Path) -> list[Path]:
    """`NAME.corpus` beside the grammar, and those at any depth in the folder `NAME`."""
    beside = [file for file in files_in(grammar.parent, SUFFIX) if file.stem == grammar.stem]
    return beside + files_in(grammar.with_suffix(""), SUFFIX, "**/*")


def named_corpora(paths: Iterable[str | Path]) -> list[Path]:
    """Files by any name, and the corpus files in folders; each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        files = files_in(path, SUFFIX, "**/*") if path.is_dir() else [path]
        if not files:
            raise InputError(path, None, f"the folder has no {SUFFIX} file")
        if path.suffix.lower() == ".cdpg":
            raise InputError(path, None, "this is a grammar; name one grammar, then corpus files")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def split_tree_line(line: str) -> tuple[str, str]:
    """A line of a tree, and the comment after it with the space between."""
    comment = _TREE_COMMENT.search(line)
    return (line[: comment.start()], line[comment.start() :]) if comment else (line, "")


def read_corpus(path: Path) -> Corpus:
    text = read_text(path)
    entries: list[Entry] = []
    brackets = BracketReader(str(path))
    for number, line in enumerate(text.split("\n"), start=1):
        content = line.strip()
        if not content or content.startswith("#"):
            continue
        is_open = bool(entries and entries[-1].tree_lines and entries[-1].tree is None)
        if content[0] in "()" or (is_open and line[0].isspace()):
            _read_tree_line(path, number, line, entries[-1] if entries else None, brackets)
        else:
            brackets.finish()
            entries.append(_read_sentence(path, number, content))
    brackets.finish()
    return Corpus(path, text, entries)


def _read_sentence(path: Path, number: int, content: str) -> Entry:
    written = _SENTENCE_COMMENT.split(content, maxsplit=1)[0]
    text = _ESCAPE.sub("", written.removeprefix("*")).strip()
    if not text:
        raise InputError(path, number, "the star needs a sentence after it, on the same line")
    return Entry(number, text, starred=written.startswith("*"))


def _read_tree_line(
    path: Path, number: int, line: str, entry: Entry | None, brackets: BracketReader
) -> None:
    if line.lstrip()[0] == "(" and (entry is None or entry.tree is not None):
        cause = r"this tree follows no sentence; write \( to start a sentence with a bracket"
        raise InputError(path, number, cause)
    trees = [tree for _, tree in brackets.feed([(number, " " + split_tree_line(line)[0])])]
    assert entry is not None  # the reader refuses a `)` that closes nothing
    if entry.starred:
        cause = f"the sentence on line {entry.line} is starred, so it cannot have a tree"
        raise InputError(path, number, cause)
    entry.tree_lines.append(number)
    if trees:
        if len(trees) > 1 or not any(isinstance(child, Tree) for child in trees[0].children):
            cause = (
                r"expected one tree of tagged words; write \( to start a sentence with a bracket"
            )
            raise InputError(path, number, cause)
        entry.tree = trees[0]
