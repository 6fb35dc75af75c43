"""An edit to anything that a kernel uses gives it new native code."""

import sys
from importlib import import_module, invalidate_caches

import pytest

from cdpc.native.jit import compiled

FILES = {
    "top": """
import settings
from cdpc.native.jit import entry
from helper import scaled
from settings import SHIFT

@entry
def answer(x: int) -> int:
    return scaled(x) + SHIFT + settings.TABLE[0]
""",
    "helper": """
from cdpc.native.jit import inlined
from settings import DEFAULT, SCALE

@inlined
def scaled(x, more=DEFAULT):
    return x * SCALE + more + 1000
""",
    "settings": """
import numpy as np
SHIFT, SCALE, DEFAULT, TABLE, UNUSED = 1, 20, 300, np.array([50000]), 7
""",
}


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Writes the files with one replacement, and imports their entry afresh."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def imported(old="", new=""):
        for name, text in FILES.items():
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
        invalidate_caches()
        forget()
        return import_module("top").answer

    yield imported
    forget()


def forget():
    for name in FILES:
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    "edit",
    [
        ("+ SHIFT", "- SHIFT"),
        ("1000", "2000"),
        ("= 1,", "= 2,"),
        ("20", "30"),
        ("300", "400"),
        ("50000", "60000"),
    ],
)
def test_an_edit_takes_effect(imported, edit):
    before, after = imported(), imported(*edit)
    assert compiled(before)(1) == before(1) != after(1) == compiled(after)(1)


def test_code_is_kept_until_something_that_it_uses_changes(imported, tmp_path):
    for edit in ("", ""), ("7", "8"):
        assert compiled(imported(*edit))(1) == 51321
    assert len(list(tmp_path.glob("cache/cdpc/*.o"))) == 1


def test_a_kernel_runs_where_no_cache_can_be_written(imported, tmp_path):
    (tmp_path / "cache").write_text("a file, so no folder can be made in it")
    assert compiled(imported())(1) == 51321
