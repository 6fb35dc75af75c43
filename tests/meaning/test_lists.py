import pytest

from cdpc.errors import InputError
from cdpc.meaning.lists import name_lists, read_lists
from cdpc.meaning.normalising import fold, normalise


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Mr. Coffee", "mr coffee!"),
        ("A.C.", "a.c."),
        ("Işık", "IŞIK"),
        ("İzmir", "izmir"),
        ("Ann’s lamp", "Ann's  lamp"),
        ("Cafe\u0301", "café"),
        ("living room", "living-room"),
        ("To-Do", "to do"),
        ("ΦΩΣ", "φως"),
        ("Lamp (old)", "lamp (old)"),
        ("Lamp (old)", "lamp old"),
        ("smile :)", "smile :)"),
        ("<b> {x}", "<b> {x}"),
        ("Гостин(ая|ой)", "гостиной"),
        ("(big;red) lamp", "red big lamp"),
    ],
)
def test_a_name_matches_however_it_is_typed(name, text):
    (entry,) = name_lists({"name": [name]})["name"]
    assert fold(normalise(text)) in map(fold, entry.forms)
    assert entry.value == name


def test_entries_that_share_a_name_keep_their_order_and_are_copied():
    entries = [{"in": "top", "out": {"id": [n]}, "context": {"domain": n}} for n in (2, 1)]
    same = name_lists({"name": entries})["name"]
    entries[0]["out"]["id"].clear()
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
