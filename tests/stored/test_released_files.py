"""What version 0.1.0 stored still opens, and gives the trees that it gave then."""

import json
import lzma
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.treebank.model import read_model

HERE = Path(__file__).parent
PARSE = "parse --input tokens --format penn sentences.txt"
WELL_FORMED = 6  # a net that is trained again may repair the last sentence in another way


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "project", tmp_path / "project"))
    for packed in Path().glob("*.xz"):
        packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))


def invoke(command):
    return CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)


def run(command):
    result = invoke(command)
    assert result.exit_code == 0, result.output
    return result.stdout.splitlines()


def run_after_rebuilding(command):
    """Compiled output and a grammar's nets may be refused, if the message names the remedy."""
    for _ in ("compiled output", "net"):
        result = invoke(command)
        if result.exit_code == 0:
            return result.stdout.splitlines()
        remedies = re.findall(r"cdpc ((?:compile|train)[^`&]*)", result.stderr)
        assert remedies, result.output
        for remedy in remedies:
            run(remedy)
    return run(command)


def expected(name):
    return (HERE / "expected" / name).read_text().splitlines()


def loaded_trees(name, **options):
    sentences = map(str.split, Path("sentences.txt").read_text().splitlines())
    return [str(result.tree or "") for result in cdpc.load(name, **options).pipe(sentences)]


@pytest.mark.parametrize(
    "name",
    [
        "learned.pcfg",
        "induced.pcfg",
        "treebank.model",
        "trace.model",
        "raam.model",
        "recurrent.model",
        "words.model",
    ],
)
def test_a_learned_model_opens_by_itself(name):
    stem, suffix = name.split(".")
    if stem in ("raam", "recurrent", "words"):
        pytest.importorskip("torch")
    shutil.rmtree("grammars")
    shutil.rmtree("generated")
    assert run(f"{PARSE} {'-g' if suffix == 'pcfg' else '-m'} {name}") == expected(f"{stem}.mrg")
    assert loaded_trees(name) == expected(f"{stem}.mrg")


def test_a_role_model():
    lines = run(
        "roles -m treebank.model --roles roles.model --input tokens --format json sentences.txt"
    )
    for line, stored in zip(lines, expected("roles.jsonl"), strict=True):
        assert json.loads(line).items() >= json.loads(stored).items()


def test_compiled_output_its_nets_its_corpus_and_its_shards():
    for decider, name in ("rules", "pets"), ("net", "pets"), ("net-1989", "net-1989"):
        trees = expected(f"{name}.mrg")[:WELL_FORMED]
        assert run_after_rebuilding(f"{PARSE} -g pets --decider {decider}")[:WELL_FORMED] == trees
        assert loaded_trees("pets", decider=decider)[:WELL_FORMED] == trees
    assert "5 corpus sentences" in run("test")[-1]
    run(f"{PARSE} -g pets -o shards")
    (shard,) = Path("shards").glob("*.mrg")
    assert shard.read_text().splitlines()[:WELL_FORMED] == expected("pets.mrg")[:WELL_FORMED]


def test_learned_rules():
    run("compile learned.cdpg")
    assert run(f"{PARSE} -g learned.cdpg --decider rules") == expected("rules.mrg")


def test_an_induction_checkpoint():
    pytest.importorskip("torch")
    options = "--phrases 2 --tags 4 --starts 1 --epochs 1 --no-simplify"
    assert "resuming after start 1, epoch 1" in run(f"induce text.txt -o resumed.pcfg {options}")[1]
    assert run(f"{PARSE} -g resumed.pcfg") == expected("induced.mrg")


def test_a_treebank_model_sees_words_spelled_as_in_its_training():
    vocabulary = read_model(Path("treebank.model")).vocabulary
    plain, odd = vocabulary.rows(["the", "t\xadhe"]).tolist()
    assert plain != odd
