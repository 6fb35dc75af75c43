"""Copying a bundled grammar into the project, with its parts, word tables and tests."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path

from cdpc.errors import CdpcError, InputError
from cdpc.files import read_text, write_atomically
from cdpc.language.tokens import quoted
from cdpc.playground.project import Project, has_rules


def copy_bundled(
    project: Project, name: str, target: str, edits: Mapping[str, str]
) -> dict[str, str]:
    """The new name of each file. Nothing is replaced, so a copy that failed can be made again."""
    original, copy = project.path_of(name), project.path_of(target)
    project.check_exists(name)
    if not project.is_bundled(original) or original.suffix != copy.suffix:
        raise CdpcError(f"only a bundled grammar is copied, and to a {original.suffix} file")
    places = {file: copy.parent / _renamed(file, original, copy) for file in _files_of(original)}
    texts = {}
    for file, place in places.items():
        project.check_inside(place)
        text = project.read_file(file, edits)
        texts[place] = _reimported(text, original, copy) if has_rules(file.name) else text
        if os.path.lexists(place) and read_text(place) != texts[place]:
            raise InputError(project.name_of(place), None, "this file exists; choose another name")
    for place, text in texts.items():
        write_atomically(place, text.encode())
    return {project.name_of(file): project.name_of(place) for file, place in places.items()}


def _files_of(grammar: Path) -> list[Path]:
    """Those in the folder of its name, those beside it of its name, and last itself."""
    near = [*grammar.with_suffix("").rglob("*"), *grammar.parent.glob(f"{grammar.stem}.*")]
    return [*(file for file in sorted(near) if file.is_file() and file != grammar), grammar]


def _renamed(file: Path, original: Path, copy: Path) -> str:
    return copy.stem + file.relative_to(original.parent).as_posix().removeprefix(original.stem)


def _reimported(text: str, original: Path, copy: Path) -> str:
    """With its own parts named by their new folder."""
    part = re.compile(rf'^(\s*(?:import|table)\s+)"{re.escape(original.stem)}/', re.MULTILINE)
    return part.sub(lambda match: match[1] + quoted(f"{copy.stem}/")[:-1], text)
