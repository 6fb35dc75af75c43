"""What patterns match, and what they mean."""

import json
import pickle

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.errors import CdpcError
from cdpc.language.formatter import format_text
from cdpc.text.splitter import tokenize
from tests.meaning.grammars import HOME, meaning, oracle_for, parser_for

AB = 'list a { "x" => 1 | "y" => 2 } list b { "z" => {k: [3]} } number n = 0 to 100 text t\n'


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (
            '"go" => {a: -0.5, "b c": [true, null, 1e3]}',
            "go",
            {"a": -0.5, "b c": [True, None, 1e3]},
        ),
        ("a+ => a", "x y", 2),
        ("a+ => [a, 0]", "x y x", [1, 2, 1, 0]),
        ('"go" a* => [a]', "go", []),
        ('"go" [a] => {a, b: a or 7}', "go", {"b": 7}),
        ('"go" [a] => {k: 0, k: a}', "go", {"k": 0}),
        ("b => {...b, not: true}", "z", {"k": [3], "not": True}),
        ("a => {...a}", "x", {"a": 1}),
        ("a+ b => [{a, b} for a]", "x y z", [{"a": 1, "b": {"k": [3]}}, {"a": 2, "b": {"k": [3]}}]),
        ('l:(a+ => [a]) "and" l:(n => n) => [...l]', "x y and 5", [1, 2, 5]),
        ('to:a "from" by:a => {to, by}', "y from x", {"to": 2, "by": 1}),
        ('way:("Up" | "down") => way', "UP", "up"),
        ('way:["up"] "go" => {way}', "go", {}),
        ('"go" a', "go y", 2),
        ("a n a", "x 0 y", {"a": [1, 2], "n": 0}),
        ('"go home"', "Go home!", "go home"),
        ('t "by" who:t => [t, who]', "A by B by C", ["A", "B by C"]),
        ('"add" t', "add Vitamin B12, now.", "Vitamin B12 now"),
        ('"add" t n => t', "add vitamin B12", None),
        ('n "%" => n', "50%", 50),
        ('a ~ "s" => a', "xs", 1),
        ('a "s" => a', "xs", None),
        ('a ~ [" s"] => a', "xs", None),
        ('"l\'" a => a', "L’y", 2),
        ('"wi-fi on" => 1', "Wi Fi-on", 1),
        ('"day[ ]light[s]" => 1', "daylights", 1),
        ('"light[s]" => 1', "light s", None),
        (r'"\\[a\\] {b}" => 1', "[a] {b}", 1),
        ('"a[b][c][d][e][f][g][h][i]" => 1', "abdi", 1),
        ('t ~ "ing" => t', "walking", "walk"),
    ],
)
def test_meanings(pattern, text, expected):
    grammar = f"{AB}pattern p {{ {pattern} }}"
    result = parser_for(grammar).parse(text)
    assert result.meaning == expected
    assert parser_for(grammar).parse(tokenize(text)).meaning == expected
    assert [text[start:end] for start, end in result.offsets] == result.tokens
    assert result.tree.words() == result.tokens
    if expected is not None:
        assert (result.source, result.problems) == ("rules", [])
        assert parser_for(grammar).engine.run([result.reading.marked], "rules").accepts(0)


def test_parts_are_lent_through_patterns_without_a_meaning():
    assert meaning(HOME, "turn on the lamp in the living room")["room"] == "living room"


def test_a_pattern_that_matches_no_words_is_absent():
    grammar = 'pattern the { "[the]" } pattern p { "get" the "it" => {the} }'
    assert (meaning(grammar, "get it"), meaning(grammar, "get the it")) == ({}, {"the": "the"})


def test_the_tree_shows_the_named_phrases():
    tree = parser_for(HOME).parse("please lights on in the hall.").tree
    assert str(tree) == (
        "(command (X please) (W lights) (state (W on)) "
        "(place (W in) (W the) (room (W hall))) (X .))"
    )


def test_raw_text_is_cut_where_parts_meet_and_given_tokens_are_not():
    parser = parser_for(AB + 'pattern p { a ~ b "go" }')
    assert str(parser.parse("xz go").tree) == "(p (a (W x)) (b (W z)) (W go))"
    result = parser.parse(["xz", "um", "go"])
    assert str(result.tree) == "(p (a (W xz)) (X um) (W go))"
    assert (result.problems[0].token, result.meaning_spans[2]) == (1, (("b",), 0, 1))


def test_meaning_spans():
    result = parser_for(HOME).parse("um, turn the kitchen light off")
    assert result.meaning_spans == [((), 2, 7), (("device",), 4, 6), (("state",), 6, 7)]


@pytest.mark.parametrize(
    ("declarations", "text", "expected"),
    [
        ('pattern p { t => "text" | a => "name" }', "x", "name"),
        ('pattern p { a => "name" | "x" => "word" }', "x", "word"),
        ('prefer a pattern p { "x" => "word" | a => "name" }', "x", "name"),
        ("pattern p { a => 1 | c:a => 2 }", "x", 1),
        ('pattern p { "q" => 1 } pattern q { "q" => 2 } start q, p', "q", 2),
        (
            'list s { "q" | "r" | "q r" } pattern u { s (["and"] s)* => [s] } pattern p { u }',
            "q r",
            ["q r"],
        ),
        ("pattern p { [a] t => t }", "x q", "q"),
        ('skip "please" pattern p { "say" t }', "say hi please there please", "hi there"),
        ('skip "oh" verbatim text v pattern p { "say" v }', "oh say oh hi oh", "oh hi oh"),
        ("skip any pattern p { a+ => [a] }", "i want x and then y", [1, 2]),
        ("skip any pattern p { a }", "x z", None),
        ("skip any pattern p { a }", "x 7", None),
        ("skip any pattern p { a }", "i don't want x", None),
        ('skip any keep "hold the" pattern p { a }', "hold the x", None),
        ('spacing compounds pattern p { a "light" }', "xlight", 1),
        ('language "zh" spacing none pattern p { "打开" t "的灯" }', "打开 厨 房的灯", "厨房"),
        ('language "de" pattern p { n }', "einundzwanzig", 21),
        ("number m = -5 to 5, halves, times 2 pattern p { m }", "-2.5", -5),
        ("number m = 0 to 50, step 5, words pattern p { m }", "10", None),
    ],
)
def test_settings_and_preferences(declarations, text, expected):
    assert meaning(AB + declarations, text) == expected


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("name", "red please lamp", "red lamp"),
        ("name", "big please please hall", "big hall"),
        ('name ["s"] | name:other', "lamps", "other"),
        ('h:n ~ ":" ~ m:n => [h, m]', "7:30", [7, 30]),
        ('n ~ ",5" => n', "7,5", 7),
        ('"note:" ~ n', "note:7", 7),
        ('"note:" n', "Note: 7", 7),
        ("h:n m:n", "7.30", None),
    ],
)
def test_what_may_stand_inside_names_and_words(pattern, text, expected):
    grammar = f"""
        list name {{ "red lamp" | "lamp" | "(big|small) hall" }}
        list other {{ "lamps" => "other" }}
        number n = 0 to 59
        skip "please"
        spacing compounds
        prefer name
        pattern top {{ {pattern} }}
    """
    assert meaning(grammar, text) == expected
    if expected:
        assert str(parser_for(grammar).parse(text.split()).tree) == oracle_for(grammar).parse(
            text.split()
        )


def test_a_match_that_fails_its_context_gives_way():
    entries = [{"in": "big", "out": d, "context": {"domain": d}} for d in ("lock", "light")]
    parser = parser_for(HOME).with_lists({"device": entries})
    assert parser.parse("turn on big").meaning["device"] == "light"
    assert parser.parse("lock big").meaning == {"lock": "lock"}
    assert parser.with_lists({}, {"domain": "lock"}).parse("turn on big").meaning is None


def test_the_context_can_be_required_and_used():
    parser = parser_for('pattern p { "here" where area, not mode ["away"] => context.area }')
    contexts = {}, {"area": "hall"}, {"area": {"value": 1}}, {"area": "hall", "mode": "away"}
    found = [parser.with_lists({}, context).parse("here").meaning for context in contexts]
    assert found == [None, "hall", 1, None]


def test_with_lists_changes_no_other_parser_or_result():
    first, lists = parser_for(HOME), {"device": [{"in": "fan", "out": ["a"]}]}
    second = first.with_lists(lists)
    lists["device"][0]["out"].append("b")
    second.parse("set fan to 1").meaning["device"].append("c")
    assert second.parse("set fan to 1").meaning["device"] == ["a"]
    assert first.parse("set fan to 1").meaning is second.parse("set lamp to 1").meaning is None
    assert second.engine is first.engine


def test_an_undeclared_list_is_refused():
    with pytest.raises(CdpcError, match="no list 'devices'; did you mean device"):
        parser_for(HOME).with_lists({"devices": []})


def test_parsers_and_results_pickle():
    parser = pickle.loads(pickle.dumps(parser_for(HOME).with_lists({"device": ["fan"]})))
    result = pickle.loads(pickle.dumps(parser.parse("set fan to 2")))
    assert result.meaning == {"device": "fan", "level": 2}


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("", ["add", "lights", "lock", "set", "switch", "turn"]),
        ("please turn on", ["kitchen", "lamp", "the"]),
        ("lock the", ["front"]),
        ("turn on the kitchen", ["light", "lights"]),
        ("turn on the ki", ["kitchen"]),
        ("add milk", ["to"]),
        ("lock the front door", []),
        ("sing", []),
    ],
)
def test_complete(prefix, expected):
    assert parser_for(HOME).complete(prefix) == expected


def test_complete_spells_numbers_and_joins_glued_parts():
    assert {"50", "fifty"} <= set(parser_for(HOME).complete("set the lamp to"))
    assert {"one", "percent"} <= set(parser_for(HOME).complete("set the lamp to twenty"))
    assert parser_for(AB + 'pattern p { "de" ~ a ~ ["s"] }').complete("de") == [
        "x",
        "xs",
        "y",
        "ys",
    ]


def test_the_generated_parser_takes_lists():
    oracle = oracle_for(HOME)
    oracle.GRAMMAR.use_lists({"device": ["fan"]}, {})
    assert oracle.parse(["set", "fan", "to", "ten"]) == (
        "(command (W set) (device (W fan)) (W to) (level (W ten)))"
    )


def test_formatting_keeps_a_tidy_grammar():
    assert format_text(HOME.lstrip()) == HOME.lstrip()
    untidy = "pattern p{x : a + ~b=>{ ... x , k :[ - 1 . 5 , context . k ] }}"
    assert format_text(untidy) == "pattern p { x:a+ ~ b => {...x, k: [-1.5, context.k]} }\n"


def test_from_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "home.cdpg").write_text(HOME)
    (tmp_path / "lists.json").write_text('{"device": ["fan"]}')
    for command in ("compile", "train"):
        assert CliRunner().invoke(main, [command, "home.cdpg"]).exit_code == 0
    options = "-g home.cdpg --lists lists.json --context domain light --format json"
    output = CliRunner().invoke(main, ["parse", *options.split(), "-t", "Turn the fan on."]).stdout
    assert json.loads(output)["meaning"] == {"device": "fan", "state": True}


def test_complete_finishes_a_word_that_free_text_could_take_too():
    parser = parser_for('text task pattern p { task "later" | "stop the desk lamp" => 1 }')
    assert parser.complete("stop the d") == ["desk"]
    assert parser.complete("stop the fan") == ["later"]
