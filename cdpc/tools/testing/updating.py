"""Writing new trees into a corpus file, and leaving every other byte as it was."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from cdpc.language.tokens import LINE_END
from cdpc.tools.rewriting import rewrite
from cdpc.tools.testing.corpus import Corpus, Entry, split_tree_line
from cdpc.tools.testing.layout import indented
from cdpc.tools.wording import WIDTH
from cdpc.trees.tree import Tree


def update_corpus(corpus: Corpus, changes: Sequence[tuple[Entry, Tree]]) -> None:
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
    new[-1] += split_tree_line(lines[last])[1]
    comments = {number: split_tree_line(lines[number])[1].strip() for number in earlier}
    return {n: [indent + text] if text else [] for n, text in comments.items()} | {last: new}


def _laid_out(tree: Tree, indent: str, spread: bool) -> list[str]:
    return [indent + line for line in (indented(tree) if spread else [str(tree)])]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _usual_indent(corpus: Corpus, lines: list[str]) -> str:
    indents = Counter(_indent(lines[e.tree_lines[0]]) for e in corpus.entries if e.tree_lines)
    return indents.most_common(1)[0][0] if indents else "  "
