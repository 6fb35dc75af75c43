from pathlib import Path

import pytest

from cdpc.errors import InputError
from cdpc.tools.testing import run_tests
from cdpc.tools.testing.corpus import entry_text, read_corpus

ON = '{"intent": "switch", "device": "lamp", "state": true}'


def run(bench, text, **options):
    Path("home.corpus").write_text(text)
    return run_tests(bench, **options)


def test_a_meaning_may_have_any_layout_and_order_of_keys(home):
    text = 'Turn the lamp on.\n  => {"state": true,  "device": "lamp",\n"intent": "switch"}  # }\n'
    report = run(home(), text + "*turn on\n")
    assert str(report) == "home: 1 example, 2 corpus sentences; all passed"


def test_a_wrong_meaning_is_shown_by_path_and_true_is_not_one(home):
    text = 'turn on the lamp\n  => {"intent": "switch", "state": 1, "at": [0]}\n'
    (failure,) = run(home(), text).failures
    assert (failure.kind, failure.place) == ("wrong-meaning", "home.corpus:1")
    assert failure.details == ("- state: 1", "+ state: true", "- at: [0]", '+ device: "lamp"')


def test_a_rejection_says_how_far_the_patterns_got(home):
    (failure,) = run(home(), "set the lamp to zorp\n").failures
    assert failure.details == (
        'stopped after "set the lamp to": "zorp" is in no pattern or list',
        "  command could go on with: level (0 to 100)",
    )


def test_a_starred_sentence_states_its_repaired_meaning(home):
    text = f"*turn um on the lamp\n  => {ON}\n*do not turn on the lamp\n  => null\n"
    assert not run(home(), text).failures
    (failure,) = run(home(), "*turn um on the lamp\n  => null\n", update=True).failures
    assert failure.message.startswith("wrong repaired meaning")


def test_update_writes_meanings_and_keeps_the_rest(home):
    long = "add " + "very " * 20 + "much to my list"
    text = f"# c\nturn on the lamp\nturn the lamp on\n    => [1,\n 2]  # why\n{long}\n*turn\n"
    report = run(home(), text, update=True)
    assert str(report).endswith("2 meanings filled in, 1 meaning rewritten; all passed")
    written = Path("home.corpus").read_text()
    assert written.startswith(
        f"# c\nturn on the lamp\n    => {ON}\nturn the lamp on\n    => {ON}  # why\n{long}\n"
        '    => {"intent": "add",\n        "item": "very '
    )
    assert str(run(home(), written, update=True)).endswith("sentences; all passed")


def test_update_keeps_a_byte_order_mark_and_line_ends(home):
    bench, file = home(), Path("home.corpus")
    file.write_bytes(b"\xef\xbb\xbf@context {}\r\nturn on lamp\r\n\t=> [1,\r\n2]\r\nturn lamp on")
    assert not run_tests(bench, update=True).failures
    expected = f"\ufeff@context {{}}\r\nturn on lamp\r\n\t=> {ON}\r\nturn lamp on\r\n\t=> {ON}"
    assert file.read_bytes() == expected.encode()


def test_lists_and_context_hold_for_the_sentences_after_them(home, cdpc):
    text = (
        '*clean the hall\n*open the lamp\n@lists "rooms.json"\nclean the living room\n'
        '=> {"intent": "clean", "room": 2}\n@context {"kind": "door"}\nopen the lamp\nclean hall\n'
        '@lists {"device": ["fan"]}\nopen the fan\n*clean the hall\n'
    )
    assert not run(home(), text).failures
    Path("home.corpus").write_text("clean the hall\nopen the lamp\n")
    assert "room (an empty list)" in cdpc("test", "home.cdpg").output
    given = "--lists", "rooms.json", "--context", "kind", "door"
    assert cdpc("test", "home.cdpg", *given).exit_code == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("=> 1", ":1: this meaning follows no sentence"),
        ("a\n=> 1\n=> 2", ":3: this meaning follows no sentence"),
        ("a\n=> {\nintent: 1}", ":3: this is not JSON"),
        ("a\n=> 1 2", ":2: only a comment may follow"),
        ("a\n=> " + "[" * 100_000, ":2: this value is too deep"),
        ("@list 1", ":1: expected @lists or @context"),
        ('\n@lists {"rooms": []}\na', ":2: grammar home has no list 'rooms'"),
        ('@lists "none.json"', ":1: .*none.json"),
        ("@context 3", ":1: a context is an object"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_line_is_named(home, text, message):
    with pytest.raises(InputError, match=message):
        run(home(), text)


def test_a_grammar_without_meanings_reads_arrows_as_sentences(toy):
    Path("toy.corpus").write_text("=> dogs\n@ dogs\n")
    assert [failure.sentence for failure in run_tests(toy()).failures] == ["=> dogs", "@ dogs"]


@pytest.mark.parametrize("sentence", ["=> a", "@me # b", "*a (b)", "(a)"])
@pytest.mark.parametrize("starred", [False, True])
def test_entry_text_reads_back(tmp_path, sentence, starred):
    meaning = [{"é": "x" * 60}, "]" * 60]
    (path := tmp_path / "a.corpus").write_text(
        entry_text(sentence, meaning=meaning, starred=starred), encoding="utf-8"
    )
    (entry,) = read_corpus(path).entries
    assert (entry.text, entry.meaning, entry.starred) == (sentence, meaning, starred)


def test_an_example_may_stand_in_for_names_and_context(home):
    more = 'pattern mop { "mop" room where floor ["up"] example "mop <room>" example "<room>" }'
    (failure,) = run_tests(home(more)).failures
    assert failure.sentence == "<room>"
    assert failure.details[0] == 'stopped at the start: "<room>" cannot stand here'


def test_an_example_must_use_its_alternative(home):
    more = 'pattern other { "add ham to my list" example "add jam to my list" example "add" }'
    used, rejected = run_tests(home(more)).failures
    assert used.message == "example does not use other"
    assert used.details[0] == "it matches command #3 (home.cdpg:11)"
    assert rejected.message == "example of other is rejected"
