"""Corpus files: sentences, each starred or with the tree that is expected of it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs

from cdpc.errors import InputError
from cdpc.files import read_text, rewrite
from cdpc.language.locations import files_in
from cdpc.language.tokens import LINE_END
from cdpc.tools.testing.layout import indented
from cdpc.tools.wording import WIDTH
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


def _split_tree_line(line: str) -> tuple[str, str]:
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
    trees = [tree for _, tree in brackets.feed([(number, " " + _split_tree_line(line)[0])])]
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


def update_corpus(corpus: Corpus, changes: Sequence[tuple[Entry, Tree]]) -> None:
    """Write new trees into the file, and leave every other byte as it was."""
    rewrite(corpus.path, corpus.text, lambda original: _rewritten(original, corpus, changes))


def _rewritten(original: str, corpus: Corpus, changes: Sequence[tuple[Entry, Tree]]) -> str:
    pieces = re.split(f"({LINE_END.pattern})", original)
    lines, ends = ["", *pieces[::2]], ["", *pieces[1::2], ""]  # numbered from 1
    usual_indent = _usual_indent(corpus, lines)
    replaced: dict[int, list[str]] = {}
    for entry, tree in changes:
        if entry.tree_lines:
            replaced |= _replacement(entry, tree, lines)
        else:
            spread = len(usual_indent) + len(str(tree)) > WIDTH
            replaced[entry.line] = [lines[entry.line], *_laid_out(tree, usual_indent, spread)]
    output = []
    for number, (line, end) in enumerate(zip(lines, ends, strict=True)):
        if new := replaced.get(number, [line]):
            output.append((end or ends[1] or "\n").join(new) + end)
    return "".join(output)


def _replacement(entry: Entry, tree: Tree, lines: list[str]) -> dict[int, list[str]]:
    """The new tree takes the old one's last line; comments from within it stand above."""
    *earlier, last = entry.tree_lines
    indent = _indent(lines[entry.tree_lines[0]])
    new = _laid_out(tree, indent, spread=bool(earlier))
    new[-1] += _split_tree_line(lines[last])[1]
    comments = {number: _split_tree_line(lines[number])[1].strip() for number in earlier}
    return {n: [indent + text] if text else [] for n, text in comments.items()} | {last: new}


def _laid_out(tree: Tree, indent: str, spread: bool) -> list[str]:
    return [indent + line for line in (indented(tree) if spread else [str(tree)])]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _usual_indent(corpus: Corpus, lines: list[str]) -> str:
    indents = Counter(_indent(lines[e.tree_lines[0]]) for e in corpus.entries if e.tree_lines)
    return indents.most_common(1)[0][0] if indents else "  "
