import itertools

import pytest

from cdpc.api import batching
from cdpc.api.parser import Parser
from cdpc.api.result import Result
from cdpc.errors import CdpcError
from cdpc.text.sentence import Sentence


class Recorder(Parser):
    tags = frozenset({"MD", "VB"})

    def __init__(self):
        self.sizes = []

    def parse_batch(self, sentences):
        self.sizes.append(len(sentences))
        return [Result(sentence, None) for sentence in sentences]


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time passes only when a test says so."""
    now = [0.0]
    monkeypatch.setattr(batching, "perf_counter", lambda: now[0])
    return now


def test_a_sentence_is_text_tokens_or_pairs():
    items = [
        "Go. Now",
        ["Go", ".", "Now"],
        (("Go", "VB"), ".", "Now"),
        Sentence(["Go", ".", "Now"]),
    ]
    results = list(Recorder().pipe(items))
    assert [result.tokens for result in results] == [["Go", ".", "Now"]] * 4
    assert [result.sentence.pins for result in results] == [None, None, ["VB", None, None], None]
    assert Recorder().parse("").tokens == Recorder().parse([]).tokens == []


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (["a", ""], "token 1 is empty"),
        (["a b"], "white space"),
        (["a\n"], "white space"),
        ([" a"], "white space"),
        (["a", 3], "token 1 is 3"),
        ([("can", "VBX")], "not one of the parser's tags"),
        (None, "not NoneType"),
        (b"go", "not bytes"),
        (Sentence(["a"], ["MD", "MD"]), "2 pins"),
    ],
)
def test_a_bad_item_is_named_after_those_before_it_are_answered(item, message):
    results = Recorder().pipe([["a"], ["b"], item])
    assert [next(results).tokens, next(results).tokens] == [["a"], ["b"]]
    with pytest.raises(CdpcError, match=message):
        next(results)


def test_batches_double_over_an_endless_source():
    parser = Recorder()
    results = itertools.islice(parser.pipe(([str(n)] for n in itertools.count()), 8), 20)
    assert [result.tokens for result in results] == [[str(n)] for n in range(20)]
    assert parser.sizes == [1, 2, 4, 8, 8]


def test_a_slow_source_is_answered_item_by_item(clock):
    def source():
        for number in range(7):
            clock[0] += number >= 3
            yield ["a"]

    parser = Recorder()
    assert len(list(parser.pipe(source()))) == 7
    assert parser.sizes == [1, 2, 1, 1, 1, 1]


def test_a_source_may_refill_one_list_and_fail():
    def source():
        tokens = [""]
        for tokens[0] in "abcd":
            yield tokens
        raise OSError

    seen = []
    with pytest.raises(OSError):
        seen.extend(Recorder().pipe(source()))
    assert [result.tokens for result in seen] == [["a"], ["b"], ["c"], ["d"]]


def test_pipe_refuses_a_bare_string():
    with pytest.raises(CdpcError, match="split_sentences"):
        Recorder().pipe("The dog barked.")
