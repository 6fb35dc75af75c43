"""docs/reference/api.md lists each public member of what it covers, with its true signature."""

import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import cdpc

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "api.md").read_text(encoding="utf-8")
SECTIONS = {
    title: dict(re.findall(r"^\| `([\w.]+)(\(.*?\))?` \|", body, re.MULTILINE))
    for title, body in re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", PAGE, re.MULTILINE)
}
OWNERS = [title for title in SECTIONS if title.startswith("`")]


def members(owner):
    """A class's own public names, and those that its constructor sets for all subclasses."""
    if owner is cdpc:
        return set(cdpc.__all__)
    names = {name for name in vars(owner) if name[0] != "_"}
    if owner is cdpc.Result:
        return names | set(vars(cdpc.Result(None, None)))
    return names - set(dir(cdpc.Result)) - {"tree"} if issubclass(owner, cdpc.Result) else names


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def check(member, shown):
    if shown.endswith("...)"):
        assert signature(member).startswith(shown.removesuffix("...)"))
    elif shown or inspect.isfunction(member) or inspect.ismethod(member):
        assert signature(member) == shown


@pytest.mark.parametrize("title", OWNERS)
def test_each_member_is_listed(title):
    owner = pkgutil.resolve_name(title.strip("`"))
    assert set(SECTIONS[title]) == members(owner)
    for name, shown in SECTIONS[title].items():
        check(getattr(owner, name, None), shown)


def test_each_exported_class_has_a_section():
    classes = {f"`cdpc.{name}`" for name in cdpc.__all__ if name not in ("load", "CdpcError")}
    assert classes <= set(OWNERS)


@pytest.mark.parametrize("title", ["Functions", "Errors"])
def test_each_function_is_as_shown(title):
    assert SECTIONS[title]
    for name, shown in SECTIONS[title].items():
        check(pkgutil.resolve_name(name), shown)
