import pytest

import cdpc
from cdpc import Problem

FAULTS = {
    ("dogs", "is"): (1, 2, "agreement", "are"),
    ("dog", "are"): (1, 2, "agreement", None),
    ("Foo", "are"): (1, 2, "agreement", "is"),
    ("the", "the"): (1, 2, "doubled-word", ""),
    ("now", "now"): (1, 2, "doubled-word", ""),
    ("Foo", "Foo"): (1, 2, "doubled-word", ""),
    ("Items", "Items"): (1, 2, "doubled-word", ""),
    ("want", "go"): (1, 1, "no-rule", "to"),
    ("want", "."): (1, 1, "no-rule", "it"),
    ("have", "should"): (0, 2, "no-rule", "should have"),
    ("its", "raining"): (0, 1, "no-rule", "it's"),
    ("it", "’s"): (0, 2, "no-rule", "its"),
    ("they", "'s"): (1, 2, "agreement", "are"),
    ("um", "1"): (0, 1, "no-rule", ""),
}


class ListedFaults:
    """A checker that finds the pairs of words above, so that no test rests on a model."""

    def problems(self, sentences):
        return [list(self._in(sentence.tokens)) for sentence in sentences]

    def _in(self, tokens):
        for n in range(len(tokens) - 1):
            if fault := FAULTS.get((tokens[n], tokens[n + 1])):
                start, end, kind, replacement = fault
                yield Problem(n + start, None, "wrong", n + end, kind, replacement)


@pytest.fixture(scope="session")
def parser():
    parser = cdpc.load()
    parser.checker = ListedFaults()
    return parser
