"""Files as other systems save them give the same analysis."""

from itertools import product
from unicodedata import normalize

import pytest

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.compiler.driver import compile_text
from cdpc.evaluation.suites import read_suite


@pytest.mark.parametrize(("listed", "typed"), list(product(["NFC", "NFD"], repeat=2)))
def test_an_accent_may_be_joined_to_its_letter_or_not(listed, typed, tmp_path):
    word, text = normalize(listed, "sauté"), normalize(typed, "They sauté.")
    grammar = compile_text(f'import "core"\nword "{word}" = MD\n')
    result = DeterministicParser(grammar, "skip").parse(text)
    assert (result.tags[1], result.tokens[1]) == ("MD", text[5:-1])
    (tmp_path / "g.cfg").write_text(f"S -> 'They' '{word}' '.'", encoding="utf-8")
    assert cdpc.load(tmp_path / "g.cfg").parse(text).grammatical


def test_whole_numbers_written_with_a_point(tmp_path):
    (tmp_path / "suite.tsv").write_text("sentence\twf\nJohn left.\t1.0\nLeft John.\t0,0\n")
    assert [item.is_grammatical for item in read_suite(tmp_path / "suite.tsv")] == [True, False]
