"""An analysis that reuses earlier work, against one that starts afresh."""

import random

from cdpc.compiler.analysis import analyse
from cdpc.language.diagnostics import GrammarError
from cdpc.language.memo import Memo
from cdpc.tools.checking import findings

RULES = (
    'clause S\nstart s\npacket s { rule r { [N] => create S; attach 1st; finish } }\ntable "t"\n'
)
DECLARATIONS = [
    "tag N, V\nfeature number = one | many\ndefine both = one",
    "tag N, V\nfeature number = one | many\ndefine both = many",
    "tag N(many), V\nfeature number = one | many\ndefine both = one",
    "tag N, V\nfeature number = one | few\ndefine both = one",
    'tag N, V\nfeature number = one | many\ndefine both = one\nword "geese" = V',
    'tag N, V\nfeature number = one | many\ndefine both = one\nword "mice" of "mouse" = N',
]
TABLES = [
    "goose 1 N\ngeese 1 N(many) of goose\nsheep 2 N(both) | V",
    "goose 3 N(one)\ngeese 1 N of gander",
    "goose 1 N\ngoose 1 V",
    "goose 1 N\nbroken",
    "",
]


def outcome(path, memo):
    try:
        analysis = analyse(path, memo=memo)
    except GrammarError as error:
        return error.diagnostics
    return analysis.program, analysis.lexicon.data, findings(analysis, path)


def test_each_edit_gives_what_a_fresh_analysis_does(tmp_path):
    path, memo, choose, kinds = tmp_path / "g.cdpg", Memo(), random.Random(0).choice, set()
    for turn in range(100):
        path.write_text(RULES + choose(DECLARATIONS))
        if turn % 5 == 0:
            (tmp_path / "t").write_text(choose(TABLES))
        found = outcome(path, memo)
        assert found == outcome(path, None)
        kinds.add(isinstance(found[-1], list))
    assert kinds == {True, False}
