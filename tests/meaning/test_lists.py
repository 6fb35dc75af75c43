import random

import pytest

from cdpc.errors import InputError
from cdpc.meaning.lists import name_lists, read_lists
from cdpc.meaning.normalising import fold, normalise


def found(entries, text, start=0):
    key = fold(normalise(text))
    matches = name_lists({"name": entries})["name"].at(key, start)
    return [(key[start:end], entry.value) for end, same in matches for entry in same]


def test_names_are_found_as_by_trying_each():
    generator = random.Random(1)

    def words(most):
        count = generator.randint(1, most)
        return " ".join(generator.choices(["a", "b", "ab", "aa"], k=count))

    for _ in range(30):
        names, sentence = [words(4) for _ in range(40)], words(12)
        for start in range(len(sentence) + 1):
            expected = [(name, name) for name in names if sentence.startswith(name, start)]
            assert found(names, sentence, start) == sorted(expected)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Mr. Coffee", "mr coffee, please"),
        ("A.C.", "a.c."),
        ("Işık", "IŞIK"),
        ("İzmir", "izmir"),
        ("Ann’s lamp", "Ann's  lamp"),
        ("Cafe\u0301", "café"),
        ("living room", "living-room"),
        ("To-Do", "to do"),
        ("ΦΩΣ", "φως"),
        ("Küche", "Küchenlicht"),
        ("客厅", "客厅的灯"),
        ("Lamp (old)", "lamp (old)"),
        ("Lamp (old)", "lamp old"),
        ("smile :)", "smile :)"),
        ("<b> {x}", "<b> {x}"),
        ("Гостин(ая|ой)", "гостиной"),
        ("(big;red) lamp", "red big lamp"),
    ],
)
def test_a_name_matches_however_it_is_typed(name, text):
    assert [value for _, value in found([name], text)] == [name]


def test_entries_that_share_a_name_keep_their_order_and_are_copied():
    entries = [{"in": "top", "out": {"id": [n]}, "context": {"domain": n}} for n in (2, 1)]
    names = name_lists({"name": entries})["name"]
    entries[0]["out"]["id"].clear()
    ((_, same),) = names.at("top", 0)
    assert [(entry.value, entry.context) for entry in same] == [
        ({"id": [2]}, {"domain": 2}),
        ({"id": [1]}, {"domain": 1}),
    ]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (7, "must be a string, or an object"),
        ({"out": 1}, '"in" must be a string'),
        ({"in": True}, '"in" must be a string'),
        ({"in": "a", "value": 1}, "'value' is not one of"),
        ({"in": "a", "context": []}, '"context" must be an object'),
        ({"in": "a", "out": {1}}, '"out" must be JSON data'),
        ({"in": "a", "out": float("nan")}, '"out" must be JSON data'),
        (" ?", "is empty"),
        ("a" * 501, "500 characters"),
        ("(a|b)" * 90, "1,000 forms"),
    ],
)
def test_a_malformed_entry_is_named(entry, cause):
    with pytest.raises(InputError, match=f"list 'color', entry 2 .*{cause}"):
        name_lists({"size": ["big"], "color": ["red", entry]})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": ["x",\n]}', "lists.json:[12]: this is not JSON"),
        ('["x"]', "expected an object"),
        ('{"a": "x"}', "list 'a' must be an array"),
        ('{"a": ["x"], "a": ["y"]}', "'a' is given twice"),
        ('{"a": [null]}', "lists.json: list 'a', entry 1"),
    ],
)
def test_a_malformed_file_is_refused(tmp_path, content, cause):
    (tmp_path / "lists.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_lists(tmp_path / "lists.json")


def test_a_file_may_have_a_bom_and_crlf(tmp_path):
    (tmp_path / "lists.json").write_bytes('\ufeff{\r\n"a": ["é"]}\r\n'.encode())
    assert read_lists(tmp_path / "lists.json") == {"a": ["é"]}
