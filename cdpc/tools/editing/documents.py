"""The texts in the editor, and the grammar that each is a part of."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import attrs

from cdpc.compiler.analysis import analyse
from cdpc.files import BOM, read_text
from cdpc.language.diagnostics import Diagnostic, GrammarError
from cdpc.language.locations import GRAMMARS_FOLDER, files_in, import_candidates
from cdpc.language.reader import read_with_errors
from cdpc.language.tokens import LINE_END
from cdpc.program.lexicon import Lexicon
from cdpc.tools.checking.checker import findings
from cdpc.tools.imports import Stamp, file_names, read_files, stamps

_FOLDERS_SEARCHED = 4
_START = re.compile(r"^\s*start\s+\w", re.MULTILINE)

outline = lru_cache(maxsize=64)(read_with_errors)


def plain(text: str) -> str:
    """The text as the compiler reads it. A BOM becomes a space, so that columns do not move."""
    return LINE_END.sub("\n", text.replace(BOM, " "))


@attrs.frozen
class CheckResult:
    diagnostics: list[Diagnostic]
    lexicon: Lexicon | None = None


@attrs.frozen
class Documents:
    """The files at one moment: open ones as they stand in the editor, others as saved."""

    opened: Mapping[Path, str]
    """Plain text by resolved path."""

    def read(self, path: Path) -> str:
        text = self.opened.get(path.resolve())
        return read_text(path) if text is None else text

    def texts_of(self, grammar: Path) -> dict[Path, str]:
        """The grammar and its imports, by resolved path. One that cannot be read is empty."""
        return {file.resolve(): text for file, text in read_files(grammar, self.read).items()}

    def stamps_of(self, grammar: Path) -> dict[Path, Stamp]:
        """Of the grammar, and of each path at which an import or table of it is looked for."""
        texts = self.texts_of(grammar).items()
        names = [(name, file) for file, text in texts for name in file_names(text)]
        return stamps([grammar, *(path for name in names for path in import_candidates(*name))])

    def grammar_of(self, file: Path) -> Path:
        """The grammar within which a file makes sense: the file itself, or one that imports it.

        That is the smallest complete one in a `grammars` folder, or else the largest.
        """
        nearby = [p for folder in file.parents[:_FOLDERS_SEARCHED] for p in files_in(folder)]
        wholes = {path: self.texts_of(path) for path in dict.fromkeys([file, *nearby])}
        holders = [path for path, texts in wholes.items() if file in texts] or [file]
        complete = [
            path
            for path in holders
            if path.parent.name == GRAMMARS_FOLDER
            and any(map(_START.search, wholes[path].values()))
        ]
        choose = min if complete else max
        return choose(complete or holders, key=lambda path: len(wholes[path]))

    def check(self, grammar: Path) -> CheckResult:
        """What `cdpc check` would say if all were saved. This is the slow part."""
        try:
            analysis = analyse(grammar, read=self.read)
        except GrammarError as error:
            return CheckResult(list(error.diagnostics))
        return CheckResult(findings(analysis, grammar), analysis.lexicon)
