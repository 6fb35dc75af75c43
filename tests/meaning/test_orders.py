"""The bundled grammar `orders`, beyond its corpus, and the scoring of meanings."""

import gzip
import json
import random
import re

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.evaluation.meanings import comparable, evaluate_meanings, read_meaning_items
from cdpc.meaning.languages import language


@pytest.fixture(scope="module")
def parser():
    return cdpc.load("orders")


@pytest.fixture
def with_menu(parser, data):
    return parser.with_lists(json.loads((data / "commands/pizza/menu.json").read_text()))


def any_meaning(parser, text):
    result = parser.parse(text)
    return result.meaning or result.repaired_meaning


def refusals(parser):
    """The language's negations, and every wording of the pattern `negation`."""
    phrases = parser.grammar.phrases
    states = phrases.by_name["negation"].states

    def wordings(state):
        if states[state].endings:
            yield ""
        for edge in states[state].edges:
            word = " " * edge.spaced + phrases.words[edge.symbol]
            yield from (word + rest for rest in wordings(edge.target))

    return sorted({*wordings(0), *language("en").negations})


def test_no_refusal_is_lost(parser):
    assert {"don't", "hold", "leave off"} <= set(refusals(parser))
    for refusal in refusals(parser):
        meaning = parser.parse(f"a large pizza {refusal} onions").meaning
        if meaning is not None:
            assert meaning["pizzas"][0]["toppings"] == [{"topping": "ONIONS", "negated": True}]
        assert parser.parse(f"{refusal} two large pizzas").meaning is None, refusal


def test_real_orders(with_menu, data):
    items = read_meaning_items(data / "commands/pizza/dev.jsonl")
    total = evaluate_meanings(with_menu, items).total
    assert total["right"] >= 92 and total["right_of_sure"] >= 95


@pytest.mark.parametrize("genre", ["fiction", "speeches", "news", "policies", "dialogue"])
def test_prose_is_no_order(with_menu, data, genre):
    text = gzip.decompress((data / f"text/{genre}.txt.gz").read_bytes()).decode()
    sentences = random.Random(0).sample(re.findall(r"\w[^.!?\n]*", text), 100)
    assert sum(any_meaning(with_menu, sentence) is not None for sentence in sentences) <= 2


def test_meanings_are_compared_without_order_or_empty_fields():
    assert comparable({"a": [{"n": 2.0, "x": False}, {"n": 1}], "b": [], "c": None}) == {
        "a": [{"n": 1}, {"n": 2}]
    }
    assert comparable({"level": 0}) != comparable({})
    assert comparable([1, 1]) != comparable([1])


def evaluate(tmp_path, *records):
    path = tmp_path / "gold.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    options = ["-g", "orders", "--format", "json", "--errors", str(path)]
    return CliRunner().invoke(main, ["evaluate", "meanings", *options], catch_exceptions=False)


def test_sure_and_repaired_meanings_are_scored(tmp_path):
    coke = {"drinks": [{"drink": "COKE", "number": 1}]}
    texts = ["a coke", "a can can of coke", "two cokes", "a lamp"]
    can = {"drinks": [{**coke["drinks"][0], "container": "CAN"}]}
    records = [
        {"text": t, "meaning": m} for t, m in zip(texts, [coke, can, coke, None], strict=True)
    ]
    report = json.loads(evaluate(tmp_path, *records).stdout)
    figures = {"sentences": 4, "right": 75, "sure": 50, "repaired": 25, "right_of_sure": 50}
    assert report["total"] == figures
    assert [miss["sentence"] for miss in report["misses"]] == ["two cokes"]


def test_a_record_without_a_meaning_is_refused(tmp_path):
    result = evaluate(tmp_path, {"text": "a coke", "meaning": None}, {"text": "a coke"})
    assert result.exit_code == 2
    assert "gold.jsonl:2: expected an object with a meaning" in result.stderr


def test_a_batch_gives_what_each_sentence_gives_alone(parser):
    orders = ["two large pizzas with ham", "a a small coke", "hello", "", "one pizza, no onions!"]
    texts = random.Random(1).choices([*orders, *map(str.split, orders)], k=300)
    results = list(parser.pipe(texts))
    assert {result.grammatical for result in results} == {True, False}
    for text, result in reversed(list(zip(texts, results, strict=True))):
        assert result.as_json() == parser.parse(text).as_json()
