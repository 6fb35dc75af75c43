import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.evaluation.spans import scored_spans
from cdpc.trees.penn import read_tree


def test_punctuation_traces_single_words_and_the_whole_are_left_out():
    tree = read_tree(
        "(TOP (S (`` ``) (NP (NP (D a) (N b)) (, 、)) (VP (V c) (NP (-NONE- *))"
        " (PRN (-LRB- -LRB-) (N d) (-RRB- -RRB-))) (. .)))"
    )
    assert scored_spans(tree) == {(0, 2), (2, 4)}


def test_f1_is_averaged_over_sentences_beside_the_baselines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.cfg").write_text("S -> P P\nP -> W W\nW -> 'a' | 'b'")
    trees = [
        "(S (X (W a) (W b)) (X (W a) (W b)))",
        "(S (W a) (X (W b) (X (W a) (W b))))",
        "(S (X (W a) (W b)) (W unknown))",
        "(S (W a) (W b))",
    ]
    Path("gold.mrg").write_text("\n".join(trees))
    arguments = ["evaluate", "spans", "-g", "g.cfg", "gold.mrg", "--format", "json"]
    total = json.loads(CliRunner().invoke(main, arguments).stdout)["total"]
    assert total == pytest.approx(
        {"sentences": 3, "parsed": 200 / 3, "f1": 50, "right_branching": 50, "left_branching": 50}
    )
    Path("gold.mrg").write_text(trees[-1])
    assert CliRunner().invoke(main, arguments).exit_code == 2
