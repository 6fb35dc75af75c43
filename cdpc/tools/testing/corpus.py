"""Corpus files: sentences, each starred or with the tree and meaning that are expected of it."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

import attrs

from cdpc.errors import CdpcError, InputError
from cdpc.files import read_text, rewrite
from cdpc.language.locations import files_in
from cdpc.language.sources import Read
from cdpc.language.tokens import LINE_END
from cdpc.meaning.lists import name_lists, plain_context, read_lists
from cdpc.meaning.values import ABSENT
from cdpc.tools.patterns.meanings import shown
from cdpc.tools.testing.layout import indented
from cdpc.tools.wording import WIDTH
from cdpc.trees.penn import BracketReader
from cdpc.trees.tree import Tree

SUFFIX = ".corpus"

_SENTENCE_COMMENT = re.compile(r"\s#(?!\S)")
# In a tree, `#` is a word where a bracket closes after it.
_TREE_COMMENT = re.compile(r"(?<=\))\s*#|(?<!\s)\s+#(?=\s*$|\s+[^\s)])")
_ESCAPE = re.compile(r"(?<!\S)\\(?=[#*(])")
_LEADING_ESCAPE = re.compile(r"^\\(?==>|@)")
_SETTING = re.compile(r"@(lists|context)\b\s*")
_ARROW = "=>"

Listed = TypeVar("Listed", bound=Any)


@attrs.frozen(eq=False)
class Setting:
    """The lists and the context that lines of a corpus file give to the sentences after them."""

    line: int = 0
    lists: dict[str, Any] = attrs.Factory(dict)
    context: dict[str, Any] | None = None


@attrs.define
class Entry:
    line: int
    text: str
    starred: bool
    tree: Tree | None = None
    tree_lines: list[int] = attrs.Factory(list)
    meaning: Any = ABSENT
    """For a starred sentence, its repaired meaning."""
    meaning_lines: list[int] = attrs.Factory(list)
    meaning_comment: str = ""
    setting: Setting | None = None


@attrs.frozen
class Update:
    """What to write for an entry."""

    entry: Entry
    tree: Tree | None = None
    meaning: Any = ABSENT


@attrs.frozen
class Corpus:
    path: Path
    text: str
    entries: list[Entry]

    def groups(self, target: Listed) -> Iterator[tuple[Listed, list[Entry]]]:
        """Runs of entries, each with the result of `target.with_lists` for its setting."""
        for setting, entries in groupby(self.entries, attrgetter("setting")):
            try:
                given = target.with_lists(setting.lists, setting.context) if setting else target
            except CdpcError as error:
                raise InputError(self.path, setting.line, str(error)) from None
            yield given, list(entries)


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


def read_corpus(path: Path, has_meanings: bool = True, read: Read = read_text) -> Corpus:
    """For a grammar without meanings, a line that starts with `=>` or `@` is a sentence."""
    text = read(path)
    entries: list[Entry] = []
    brackets, setting = BracketReader(str(path)), None
    lines = enumerate(text.split("\n"), start=1)
    for number, line in lines:
        content, last = line.strip(), entries[-1] if entries else None
        if not content or content.startswith("#"):
            continue
        is_open = bool(last and last.tree_lines and last.tree is None)
        if content[0] in "()" or (is_open and line[0].isspace()):
            _read_tree_line(path, number, line, last, brackets)
            continue
        brackets.finish()
        if has_meanings and content.startswith(_ARROW):
            _read_meaning(path, number, content, last, lines)
        elif has_meanings and content.startswith("@"):
            setting = _read_setting(path, number, content, setting or Setting(), lines, read)
        else:
            entries.append(_read_sentence(path, number, content, has_meanings))
            entries[-1].setting = setting
    brackets.finish()
    return Corpus(path, text, entries)


def _read_sentence(path: Path, number: int, content: str, has_meanings: bool) -> Entry:
    written = _SENTENCE_COMMENT.split(content, maxsplit=1)[0]
    text = _ESCAPE.sub("", written.removeprefix("*")).strip()
    if not text:
        raise InputError(path, number, "the star needs a sentence after it, on the same line")
    text = _LEADING_ESCAPE.sub("", text) if has_meanings else text
    return Entry(number, text, starred=written.startswith("*"))


def _read_meaning(
    path: Path, number: int, content: str, entry: Entry | None, lines: Iterator[tuple[int, str]]
) -> None:
    if entry is None or entry.meaning_lines:
        cause = r"this meaning follows no sentence; write \=> to start a sentence with an arrow"
        raise InputError(path, number, cause)
    entry.meaning, last, entry.meaning_comment = _read_json(
        path, number, content.removeprefix(_ARROW), lines
    )
    entry.meaning_lines = list(range(number, last + 1))


def _read_setting(
    path: Path,
    number: int,
    content: str,
    earlier: Setting,
    lines: Iterator[tuple[int, str]],
    read: Read,
) -> Setting:
    if not (found := _SETTING.match(content)):
        cause = r"expected @lists or @context; write \@ to start a sentence with that sign"
        raise InputError(path, number, cause)
    value, _, _ = _read_json(path, number, content[found.end() :], lines)
    try:
        if found[1] == "context":
            return Setting(number, earlier.lists, plain_context(value))
        if isinstance(value, str):
            return Setting(number, read_lists(path.parent / value, read), earlier.context)
        name_lists(value)
    except CdpcError as error:
        raise InputError(path, number, str(error)) from None
    return Setting(number, value, earlier.context)


def _read_json(
    path: Path, number: int, first: str, lines: Iterator[tuple[int, str]]
) -> tuple[Any, int, str]:
    """A value that goes on until its brackets close, its last line, and the comment after it."""
    taken, depth = [first.strip()], _depth(first)
    while depth > 0 and (following := next(lines, None)):
        taken.append(following[1])
        depth += _depth(following[1])
    text, last = "\n".join(taken), number + len(taken) - 1
    try:
        value, end = json.JSONDecoder().raw_decode(text)
    except json.JSONDecodeError as error:
        cause = f"this is not JSON: {error.msg}; keys and strings need double quotes"
        raise InputError(path, number + error.lineno - 1, cause) from None
    except (ValueError, RecursionError):
        raise InputError(path, number, "this value is too deep or too long") from None
    if text[end:].strip()[:1] not in ("", "#"):
        raise InputError(path, last, "only a comment may follow the value on its line")
    return value, last, text[end:]


def _depth(line: str) -> int:
    bare = re.sub(r'"(?:\\.|[^"\\])*"?|#.*', "", line)
    return sum(map(bare.count, "[{")) - sum(map(bare.count, "]}"))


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


def entry_text(
    sentence: str, *, tree: Tree | str | None = None, meaning: Any = ABSENT, starred: bool = False
) -> str:
    """The lines of one entry. A starred one has no tree."""
    escaped = re.sub(r"(?<!\S)(?=[#*(])|^(?==>|@)", r"\\", " ".join(sentence.split()))
    lines = ["*" * starred + escaped]
    lines += [] if meaning is ABSENT else _meaning_lines(meaning, "  ")
    lines += [] if tree is None or starred else [f"  {tree}"]
    return "\n".join(lines) + "\n"


def update_corpus(corpus: Corpus, updates: Sequence[Update]) -> None:
    """Write new trees and meanings into the file, and leave every other byte as it was."""
    rewrite(corpus.path, corpus.text, lambda original: _rewritten(original, corpus, updates))


def _rewritten(original: str, corpus: Corpus, updates: Sequence[Update]) -> str:
    pieces = re.split(f"({LINE_END.pattern})", original)
    lines, ends = ["", *pieces[::2]], ["", *pieces[1::2], ""]  # numbered from 1
    usual_indent = _usual_indent(corpus, lines)
    replaced: dict[int, list[str]] = {}
    for update in updates:
        entry, tree, added = update.entry, update.tree, []
        if update.meaning is not ABSENT and entry.meaning_lines:
            replaced |= _meaning_replacement(entry, update.meaning, lines)
        elif update.meaning is not ABSENT:
            added += _meaning_lines(update.meaning, usual_indent)
        if tree and entry.tree_lines:
            replaced |= _replacement(entry, tree, lines)
        elif tree:
            added += _laid_out(tree, usual_indent, len(usual_indent) + len(str(tree)) > WIDTH)
        replaced[entry.line] = [lines[entry.line], *added]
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


def _meaning_replacement(entry: Entry, meaning: Any, lines: list[str]) -> dict[int, list[str]]:
    *earlier, last = entry.meaning_lines
    new = _meaning_lines(meaning, _indent(lines[entry.meaning_lines[0]]))
    new[-1] += entry.meaning_comment
    return {number: [] for number in earlier} | {last: new}


def _meaning_lines(meaning: Any, indent: str) -> list[str]:
    """One line if it fits, and else one for each member."""
    line = f"{indent}{_ARROW} {shown(meaning)}"
    if len(line) <= WIDTH or not isinstance(meaning, dict | list):
        return [line]
    if isinstance(meaning, dict):
        members = [f"{shown(key)}: {shown(value)}" for key, value in meaning.items()]
    else:
        members = list(map(shown, meaning))
    opening, closing = "{}" if isinstance(meaning, dict) else "[]"
    body = f",\n{indent}    ".join(members)
    return f"{indent}{_ARROW} {opening}{body}{closing}".split("\n")


def _laid_out(tree: Tree, indent: str, spread: bool) -> list[str]:
    return [indent + line for line in (indented(tree) if spread else [str(tree)])]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _usual_indent(corpus: Corpus, lines: list[str]) -> str:
    expectations = (entry.tree_lines or entry.meaning_lines for entry in corpus.entries)
    indents = Counter(_indent(lines[numbers[0]]) for numbers in expectations if numbers)
    return indents.most_common(1)[0][0] if indents else "  "
