import json

import numpy as np
import pytest

import cdpc
from cdpc.api.result import Result
from cdpc.printing.results import json_lines
from cdpc.text.sentence import Sentence

TEXTS = ['He said "a\\b" (twice).', "The boys is leaving.", "Café\x07\x7f 😀 </script>", ""]


@pytest.mark.parametrize("options", [{}, {"grammar": "treebank"}, {"decider": "rules"}])
def test_they_are_what_the_standard_library_writes(options):
    results = list(cdpc.load(**options).pipe(TEXTS))
    assert [*json_lines(results)] == [json.dumps(r.as_json(), ensure_ascii=False) for r in results]


def test_a_numpy_float_is_a_number():
    class Strong(Result):
        strength = np.float64(0.25)

    assert '"strength": 0.25' in next(json_lines([Strong(Sentence([]), None)]))


def test_a_meaning_keeps_the_spelling_of_its_numbers():
    class Tiny(Result):
        meaning = 1e-5

    assert '"meaning": 1e-05' in next(json_lines([Tiny(Sentence([]), None)]))
