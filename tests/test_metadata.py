"""The version, the licences and the hints for installing extras."""

import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.errors import EXTRAS, needing_extra

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_version_is_printed():
    assert CliRunner().invoke(main, ["--version"]).output == f"cdpc {cdpc.__version__}\n"


def test_hints_name_the_packages_of_each_extra():
    extras = PROJECT["optional-dependencies"]
    assert {name: extras[name] for name in extras.keys() - {"dev", "benchmarks"}} == EXTRAS
    with pytest.raises(cdpc.CdpcError) as caught, needing_extra("onnx"):
        raise ModuleNotFoundError(name="onnx")
    assert str(caught.value).endswith("pip install 'onnx>=1.16' 'onnxruntime>=1.18'")


def test_every_bundled_notice_is_a_licence_file():
    notices = [*ROOT.glob("grammars/*/NOTICE"), *ROOT.glob("generated/*/NOTICE"), ROOT / "LICENSE"]
    assert sorted(notices) == sorted(ROOT / name for name in PROJECT["license-files"])
