"""`cdpc learn net` on a small verb-final language, and the models that it writes."""

import json
import random

import numpy as np
import pytest

import cdpc
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.treebank.model import FORMAT_VERSION, KIND
from cdpc.treebank.training import driver as training
from cdpc.trees.normalise import normalise
from cdpc.trees.penn import read_tree
from tests.treebank.small_english import run

NOUNS, VERBS = ["猫", "犬", "鳥", "魚", "人"], ["見る", "追う", "知る"]


def noun_phrase(rng):
    noun = f"(名 {rng.choice(NOUNS)})"
    return (
        f"(名句 (属句 (名句 {noun}) (助 の)) (名 子))" if rng.random() < 0.3 else f"(名句 {noun})"
    )


def clause(rng):
    inner = f"{clause(rng)} (助 と)" if rng.random() < 0.2 else f"{noun_phrase(rng)} (助 を)"
    subject = f"(格句-SBJ {noun_phrase(rng)} (助 が))"
    return f"(文 {subject} (動句 (格句 {inner}) (動 {rng.choice(VERBS)})))"


def treebank(count, seed):
    rng = random.Random(seed)
    return [f"( {clause(rng)} )" for _ in range(count)]


def learn(folder, *options, trees=None, name="model"):
    path = folder / "trees.mrg"
    path.write_text("\n".join(trees or treebank(60, 0)) + "\n", encoding="utf-8")
    return run("learn", "net", path, "-o", folder / name, "--units", 16, "--epochs", 1, *options)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("net")
    return folder / "model", learn(folder, "--epochs", 6, trees=treebank(200, 0))


def test_any_language_and_labels_are_learned(trained):
    gold = [normalise(read_tree(text)) for text in treebank(50, 1)]
    results = cdpc.load(trained[0]).pipe(tree.words() for tree in gold)
    assert sum(result.tree == tree for result, tree in zip(results, gold, strict=True)) >= 47


def test_each_epoch_is_scored(trained):
    lines = trained[1].stdout.splitlines()
    assert lines[0] == "190 trees; scoring on 10 dev trees"
    assert [line.split(":")[0] for line in lines[1:7]] == [f"epoch {n}" for n in range(1, 7)]
    assert lines[6] == "epoch 6: dev F1 100.0, tags 100.0"


def test_parse_takes_the_model(trained):
    options = "--input", "tokens", "--format", "json", "-t", "猫 が 犬 を 見る"
    answer = json.loads(run("parse", "-m", trained[0], *options).stdout)
    assert answer["tags"] == ["名", "助", "名", "助", "動"]
    assert answer["grammatical"] is answer["problems"] is None


def test_the_seed_fixes_the_model(tmp_path):
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        learn(tmp_path, "--seed", seed, name=name)
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c


def test_one_tree_is_enough_and_the_score_says_what_it_is_on(tmp_path):
    result = learn(tmp_path, "--epochs", 60, trees=["(S (NP (N dogs)) (VP (V bark)))"])
    assert "epoch 60: training F1 100.0" in result.stdout


def test_silver_trees_dependencies_and_a_notice_are_taken_in(tmp_path):
    rows = ["1\t馬\t_\tNOUN\t名\t_\t2\tnsubj\t_\t_", "2\t走る\t_\tVERB\t?\t_\t0\troot\t_\t_", ""]
    files = {
        "--silver": "(文 (感 ああ))",
        "--dependencies": "\n".join(rows * 9),
        "--notice": "CC0",
        "--dev": "(文 (新 猫))",
    }
    for option, text in files.items():
        (tmp_path / option).write_text(text, encoding="utf-8")
    result = learn(tmp_path, *(f"{option}={tmp_path / option}" for option in files))
    assert result.stdout.startswith("70 trees; scoring on 1 dev trees")
    parser = cdpc.load(tmp_path / "model")
    assert (set(parser.tags), parser.notice) == ({"名", "助", "動", "感"}, "CC0")


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("( (S (N a))", "lacks 1 ')'"),
        ("( (S (N a))) )", "surplus ')'"),
        ("(S (NP the dog) (V ran))", "'the' has no tag of its own"),
        ("(S " * 20 + "(N a)" + ")" * 20, "phrases span the same words"),
        ("(S " + "(N a)" * 2001 + ")", "over 2,000 words"),
    ],
    ids=range(5),
)
def test_a_broken_tree_is_reported_before_training(tmp_path, broken, cause):
    trees = [*treebank(2, 0), broken, *treebank(2, 1)]
    result = learn(tmp_path, trees=trees)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"{tmp_path / 'trees.mrg'}:3: ") and cause in result.stderr
    assert not (tmp_path / "model").exists()
    assert learn(tmp_path, "--skip-faults", trees=trees).stdout.startswith("4 trees")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("trees.mrg", "is an input"), (".", "is a folder"), ("trees.mrg/model", "cannot write")],
)
def test_a_bad_output_is_refused_before_training(tmp_path, name, cause):
    result = learn(tmp_path, name=name)
    assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr


def test_an_empty_treebank_is_refused(tmp_path):
    assert "there is no tree" in learn(tmp_path, trees=["( (S (-NONE- *)) )"]).stderr


def test_an_interrupted_run_leaves_the_old_model(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    assert learn(tmp_path).exit_code == 0
    old = (tmp_path / "model").read_bytes()
    monkeypatch.setattr(training, "annotate", interrupt)
    assert learn(tmp_path).exit_code == 130
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "trees.mrg"]
    assert (tmp_path / "model").read_bytes() == old


@pytest.mark.parametrize(
    ("kind", "version", "changes", "cause"),
    [
        ("role model", 1, {}, "this is a role model, not a"),
        (KIND, 99, {}, "this treebank net has format 99"),
        (KIND, FORMAT_VERSION, {"moves": np.zeros((3, 3), np.float32)}, "is damaged"),
        (KIND, FORMAT_VERSION, {"words": np.zeros(3, np.uint8)}, "is damaged"),
    ],
)
def test_a_wrong_model_is_refused_by_name(trained, tmp_path, kind, version, changes, cause):
    header, arrays = read_tensors(trained[0], KIND, FORMAT_VERSION)
    kept = {key: header[key] for key in ("labels", "notice")}
    write_tensors(tmp_path / "other", kind, version, kept, arrays | changes)
    result = run("parse", "-m", tmp_path / "other", "-t", "a")
    assert result.exit_code == 2
    assert result.stderr.startswith(str(tmp_path / "other")) and cause in result.stderr


def test_a_cut_or_missing_model_is_refused(trained, tmp_path):
    (tmp_path / "cut").write_bytes(trained[0].read_bytes()[:-100])
    with pytest.raises(cdpc.CdpcError, match="cut: this is not a cdpc model, or it is damaged"):
        cdpc.load(tmp_path / "cut")
    assert "there is no model 'treebnak'" in run("parse", "-m", "treebnak", "-t", "a").stderr


@pytest.mark.parametrize("other", [("-g", "core"), ("--decider", "rules")])
def test_a_model_takes_no_grammar_or_decider(trained, other):
    assert run("parse", "-m", trained[0], *other, "-t", "a").exit_code == 2
