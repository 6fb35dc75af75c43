"""Taking the features and lexicon of a base grammar, and none of its rules."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cdpc.compiler.driver import Analysis
from cdpc.language.locations import find_import
from cdpc.language.syntax import Leaf, Node, listed_forms, walk
from cdpc.language.tokens import quoted
from cdpc.research.rules.lexicon import readings_text, word_lines

_DECLARATIONS = ("tags", "phrases", "clauses", "functions", "feature", "flags", "paradigm")
_WORDS = ("words", "more_words")
_GUESSES = ("guess", "capitalised_guess")


def borrowed_text(base: Analysis, output: Path) -> str:
    """Word tables and files of words are referred to; what stands among rules is copied."""
    files = _word_files(base)
    copied = [node for node in base.sources.declarations if node.span.file not in files]
    lines = [f"import {_reference(Path(file), base, output)}" for file in files]
    lines += [f"table {_reference(Path(t.file), base, output)}" for t in base.sources.tables]
    lines += ["", *_declarations(base, copied)]
    lines += [f"fragment {base.program.fragment}" if base.program.fragment else "", ""]
    lines += _copied_words(base, copied)
    if any(node.kind in _GUESSES for node in copied):
        lines += _guesses(base)
    return "\n".join(lines)


def _word_files(base: Analysis) -> list[str]:
    """The files that hold only words, and need only declarations from the base grammar."""
    by_file = defaultdict[str, list[Node]](list)
    for node in base.sources.declarations:
        by_file[node.span.file].append(node)
    declared = _names(base.sources.of_kind(*_DECLARATIONS))
    return [
        file
        for file, nodes in by_file.items()
        if all(node.kind in (*_WORDS, *_GUESSES, "define") for node in nodes)
        and any(node.kind != "define" for node in nodes)
        and _names(nodes) <= declared | {n.parts[0].text for n in nodes if n.kind == "define"}
    ]


def _names(nodes: list[Node]) -> set[str]:
    parts = (part for node in nodes for part in walk(node))
    return {part.text for part in parts if isinstance(part, Leaf) and not part.quoted}


def _declarations(base: Analysis, copied: list[Node]) -> Iterator[str]:
    """A category's features are spelled out, since they may have been given by a definition."""
    categories = {category.name: category for category in base.program.categories}
    for node in copied:
        if node.kind in ("tags", "phrases", "clauses"):
            members = (categories[part.parts[0].text] for part in node.parts)
            entries = (
                c.name
                + f" {quoted(c.spelling)}" * (c.spelling != c.name)
                + f"({', '.join(c.features)})" * (c.kind == "tag" and bool(c.features))
                for c in members
            )
            yield f"{node.kind.removesuffix('s')} {', '.join(entries)}"
        elif node.kind in _DECLARATIONS:
            yield node.text


def _reference(path: Path, base: Analysis, output: Path) -> str:
    """The base grammar's name for a file, if that finds it from the output too; else its path."""
    for dependency in base.sources.dependencies[1:]:
        found = find_import(dependency.reference, output)
        if found and found.samefile(path):
            return quoted(dependency.reference)
    return quoted(Path(os.path.relpath(path.resolve(), output.resolve().parent)).as_posix())


def _copied_words(base: Analysis, copied: list[Node]) -> list[str]:
    words = (leaf.text for n in copied if n.kind in _WORDS for leaf, _ in listed_forms(n))
    return word_lines({word: base.lexicon.readings(word) for word in words})


def _guesses(base: Analysis) -> Iterator[str]:
    lexicon = base.lexicon
    for pattern, capital, number in lexicon.data["guesses"]:
        readings = [lexicon.all_readings[member] for member in lexicon.data["classes"][number]]
        yield f"guess {'capitalised ' * capital}{quoted(pattern)} = {readings_text(readings)}"
