import pytest

from cdpc.language.locations import BUNDLE, grammars_in
from cdpc.tools.checking import check_grammar
from cdpc.tools.testing import run_tests
from cdpc.tools.workbench import Workbench

pytestmark = pytest.mark.parametrize("path", grammars_in(BUNDLE), ids=lambda path: path.stem)


def test_examples_and_corpora_pass(path):
    report = run_tests(Workbench(path), warn=pytest.fail)
    assert not report.failures, str(report)
    assert report.without_example == []
    assert report.examples > 0


def test_check_finds_nothing(path):
    assert list(map(str, check_grammar(path))) == []
