"""Parsers go to worker processes, and results come back."""

import multiprocessing
import pickle

import numpy as np
import pytest

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.api.shipping import content_digest
from cdpc.compiler.driver import compile_text
from cdpc.research.net1989.coding import Coding
from cdpc.research.net1989.network import Network, layer_shapes
from cdpc.research.net1989.parser import Net1989Parser
from cdpc.research.recording import accepted
from cdpc.research.traces.parser import TraceParser
from cdpc.research.traces.training import record, train_on_traces
from cdpc.text import tokenize

SENTENCES = ["John left.", "The dog bark.", ""]


def earley(folder):
    (path := folder / "g.pcfg").write_text("S -> 'John' V '.' [1]\nV -> 'left' [0.5]\n")
    parser = cdpc.load(path)
    path.unlink()
    return parser


def trace_net(_):
    engine = cdpc.load("core", "rules").engine
    traces = record(engine, accepted(engine, [tokenize("John left.")]))
    return TraceParser(engine.grammar, train_on_traces(engine.grammar, traces))


def untrained_1989_net(_):
    grammar = cdpc.load("core", "rules").grammar
    coding, random = Coding(grammar), np.random.default_rng(0)
    shapes = layer_shapes(len(coding.inputs), len(coding.outputs))
    return Net1989Parser(grammar, Network(*(random.normal(size=shape) for shape in shapes)))


KINDS = {
    **{d: lambda _, d=d: cdpc.load("core", d) for d in ("rules", "skip", "scored", "net")},
    "in memory": lambda _: DeterministicParser(compile_text('import "core"'), "skip"),
    "earley": earley,
    "treebank": lambda _: cdpc.load("treebank"),
    "fallback": lambda _: cdpc.load("english"),
    "traces": trace_net,
    "1989": untrained_1989_net,
}


@pytest.fixture(scope="module")
def pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        yield pool


def everything(result):
    return result.as_json(), result.steps, result.details(), result.roles("elimination")


@pytest.mark.parametrize("kind", KINDS)
def test_a_spawned_worker_gives_the_same_results(kind, pool, tmp_path):
    parser = KINDS[kind](tmp_path)
    unused = content_digest(parser)
    expected = [everything(parser.parse(sentence)) for sentence in SENTENCES]
    assert expected[0][0]["tree"]
    results = pool.map_async(parser.parse, SENTENCES).get(180)
    assert list(map(everything, results)) == expected
    assert pool.apply(content_digest, [parser]) == content_digest(parser) == unused


def test_a_result_travels_without_its_parser():
    result = cdpc.load("core").parse("The dog bark.")
    packed = pickle.dumps(result)
    assert len(packed) < 3000
    assert everything(pickle.loads(pickle.dumps(pickle.loads(packed)))) == everything(result)


def test_a_changed_setting_travels_and_copies_stay_apart(tmp_path):
    parser = earley(tmp_path)
    before = pickle.loads(pickle.dumps(parser))
    parser.max_length = 2
    assert pickle.loads(pickle.dumps(parser)).parse("John left.").tree is None
    assert before.parse("John left.").tree is not None


def test_datasets_map(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    import datasets

    parser = cdpc.load("core")

    def add_trees(batch):
        return {"tree": [str(result.tree) for result in parser.pipe(batch["text"])]}

    table = datasets.Dataset.from_dict({"text": SENTENCES * 2})
    mapped = table.map(add_trees, batched=True, num_proc=2)
    assert list(mapped["tree"]) == [str(parser.parse(text).tree) for text in SENTENCES * 2]
    fingerprint = datasets.fingerprint.Hasher.hash
    assert fingerprint(parser) == fingerprint(cdpc.load("core"))
    assert fingerprint(parser) != fingerprint(cdpc.load("core", "skip"))
