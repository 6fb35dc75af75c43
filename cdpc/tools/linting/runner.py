"""Checking, and perhaps fixing, many files."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from cdpc.api.parser import Parser
from cdpc.errors import CdpcError, InputError
from cdpc.files import replace_exactly
from cdpc.printing.output import Output
from cdpc.printing.results import encode_json
from cdpc.streams import STDIN, read_exact, source_name
from cdpc.tools.linting.choices import Choices
from cdpc.tools.linting.edits import applied
from cdpc.tools.linting.files import files_below, format_of
from cdpc.tools.linting.linter import Finding, lint
from cdpc.tools.linting.passages import Document
from cdpc.tools.linting.reports import as_json, as_patch, as_text
from cdpc.tools.linting.settings import checked_kinds, settings_for
from cdpc.tools.wording import counted


class Runner:
    def __init__(self, parser: Parser, choices: Choices, output: Output) -> None:
        self._parser, self._choices, self._output = parser, choices, output
        self._ignore = checked_kinds(choices.ignore, "--ignore", None)
        self._settings_for, self._counts = cache(settings_for), Counter[str]()

    @property
    def status(self) -> int:
        return 2 if self._counts["errors"] else min(self._counts["faults"], 1)

    def run(self, paths: Iterable[str]) -> None:
        """A file that cannot be checked is reported, and the others are checked all the same."""
        for file in self._files(paths):
            folder = Path() if file == STDIN else Path(file).parent
            ignore = self._ignore | self._settings_for(folder).ignore
            try:
                self._check(file, ignore)
            except InputError as error:
                self._counts["errors"] += 1
                self._output.warn(str(error))
        if self._choices.output_format == "text" and (summary := ", ".join(self._summary())):
            self._output.warn(summary)

    def _files(self, paths: Iterable[str]) -> Iterable[str]:
        """Each once, whatever links lead to it."""
        files: dict[str, str] = {}
        for path in paths:
            is_folder = path != STDIN and os.path.isdir(path)
            for file in (
                map(str, files_below(Path(path), self._settings_for)) if is_folder else [path]
            ):
                files.setdefault(os.path.realpath(file), file)
        if not files:
            raise CdpcError("there is no Markdown or text file to check")
        return files.values()

    def _check(self, file: str, ignore: frozenset[str]) -> None:
        choices, document = self._choices, Document(source_name(file), read_exact(file))
        input_format = choices.input_format or ("markdown" if file == STDIN else format_of(file))
        findings = lint(document, input_format, self._parser, ignore)
        fixed = applied(document.text, (finding.edit for finding in findings))
        if choices.fix:
            self._write(file, document.text, fixed)
            if fixed != document.text:
                self._counts["fixed"] += _count_sure(findings)
                document = Document(document.name, fixed)
                findings = lint(document, input_format, self._parser, ignore)
        self._counts.update(faults=len(findings), sure=_count_sure(findings))
        if choices.diff:
            self._output.write(as_patch(document, fixed))
        else:
            self._report(document, findings, is_piping_text=choices.fix and file == STDIN)

    def _write(self, file: str, text: str, fixed: str) -> None:
        if file == STDIN:
            self._output.write(fixed)
        elif fixed != text:
            if file.lower().endswith(".gz"):
                raise InputError(file, None, "cannot fix a compressed file; unpack it first")
            replace_exactly(Path(file), text, fixed)

    def _report(self, document: Document, findings: list[Finding], is_piping_text: bool) -> None:
        is_json = self._choices.output_format == "json"
        write = self._output.warn if is_piping_text else self._output.write_line
        for finding in findings:
            write(
                encode_json(as_json(document, finding)) if is_json else as_text(document, finding)
            )

    def _summary(self) -> Iterator[str]:
        counts = self._counts
        if counts["fixed"]:
            yield f"{counted(counts['fixed'], 'fault')} fixed"
        if counts["faults"]:
            yield counted(counts["faults"], "fault") + " left" * self._choices.fix
        if counts["sure"]:
            yield f"{counts['sure']:,} of which --fix can mend"


def _count_sure(findings: list[Finding]) -> int:
    return sum(finding.edit.replacement is not None for finding in findings)
