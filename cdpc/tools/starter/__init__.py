"""A new project, made from the files beside this one."""

from __future__ import annotations

import os
import re
from contextlib import ExitStack
from importlib import resources
from pathlib import Path

from cdpc.errors import InputError
from cdpc.files import replacing
from cdpc.language.locations import GRAMMARS_FOLDER, SUFFIX

# What would make a name a hidden file, an option, or the path of some kind of grammar.
_MISLEADING = re.compile(r"\A[\s.-]+|(\.(cdpg|cfg|pcfg|gr)|[\s.])+\Z", re.IGNORECASE)


def grammar_name(folder: Path) -> str:
    """The folder's name, as far as `-g` can take it."""
    name = "".join(c if c.isprintable() else "-" for c in Path(os.path.abspath(folder)).name)
    return _MISLEADING.sub("", name) or "grammar"


def create_project(folder: Path, *, starter: str = "sentences", force: bool = False) -> list[Path]:
    """Write all the files, the grammar first, or none. Only `force` replaces any that exist."""
    name = grammar_name(folder)
    templates = {
        folder / GRAMMARS_FOLDER / f"{name}{SUFFIX}": f"{starter}{SUFFIX}",
        folder / GRAMMARS_FOLDER / f"{name}.corpus": f"{starter}.corpus",
        folder / "tests" / "test_grammars.py": "regression.py.txt",
    }
    existing = list(filter(os.path.lexists, templates))
    if existing and not force:
        cause = "this exists already, so nothing was written; --force replaces it"
        raise InputError(existing[0], None, cause)
    with ExitStack() as drafts, ExitStack() as undo:
        for path, template in templates.items():
            content = resources.files(__package__).joinpath(template).read_bytes()
            if path in existing:
                drafts.enter_context(replacing(path)).write_bytes(content)
            else:
                _create(path, content, undo)
        undo.pop_all()
    return list(templates)


def _create(path: Path, content: bytes, undo: ExitStack) -> None:
    try:
        for folder in reversed(path.parents):
            if not folder.exists():
                folder.mkdir()
                undo.callback(folder.rmdir)
        with path.open("xb") as file:
            undo.callback(path.unlink)
            file.write(content)
    except OSError as error:
        raise InputError(path, None, f"cannot write: {error.strerror}") from None
