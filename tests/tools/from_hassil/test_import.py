from pathlib import Path

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main

HEAD = "language: en\n"
SAY = "intents: {Say: {data: [{sentences: [%s]}]}}\n"
LIGHTS = """\
language: en
lists:
  state:
    values:
      - {in: "on", out: on}
      - {in: "off", out: "off"}
expansion_rules:
  name: "[the ]{name}"
intents:
  Switch:
    data:
      - sentences: ["turn <name> {state}", "switch[ over] <name>"]
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def imported(content, *options):
    Path("in.yaml").write_bytes(content.encode())
    return run("import", "in.yaml", "-o", "out.cdpg", *options)


def compiled():
    result = run("compile", "out.cdpg")
    assert result.exit_code == 0, result.output
    return cdpc.load("out.cdpg", "rules")


def meaning(content, text, **lists):
    result = imported(content)
    assert result.exit_code == 0, result.output
    return compiled().with_lists(lists).parse(text).meaning


def test_the_grammar_keeps_the_names_and_is_laid_out():
    imported(LIGHTS)
    text = Path("out.cdpg").read_text()
    assert 'pattern name_phrase { "[the]" name }' in text
    assert '"switch [over]" name_phrase' in text
    assert run("fmt", "--check", "out.cdpg").exit_code == 0
    findings = [line for line in run("check", "out.cdpg").output.split("\n") if "warning:" in line]
    assert [line.partition("warning: ")[2] for line in findings] == [
        f"list {name} is never used [unused-list]" for name in ("area", "floor")
    ]


@pytest.mark.parametrize("saved", [LIGHTS, "\ufeff" + LIGHTS.replace("\n", "\r\n")])
def test_a_bare_on_is_true_as_in_hassil(saved):
    found = meaning(saved, "turn the fan on", name=["fan"])
    assert found == {"intent": "Switch", "slots": {"name": "fan", "state": True}}


def test_a_bare_no_is_norwegian():
    found = meaning("language: no\n" + SAY % '"{1..9:n}"', "tre")
    assert found["slots"] == {"n": 3}


def test_the_users_text_stays_text():
    content = r"""
        language: en
        skip_words: ['a"b', '(x']
        lists:
          pattern: {values: [{in: 'q"\} #', out: {'a "b"': ['\ => }', 1.0e-7, null]}}]}
        expansion_rules: {where: '\[sic\] \| "a\\b"', 2 go: <where>}
        intents:
          '} "x" #':
            data: [{sentences: ['<2 go> {pattern:from} {pattern:my slot}'], slots: {"true": ''}}]
    """
    value = {'a "b"': ["\\ => }", 1e-7, None]}
    assert meaning(content, '[sic] | "a\\b" q"} # (x q"} #') == {
        "intent": '} "x" #',
        "slots": {"from": value, "my slot": value, "true": ""},
    }


def test_files_are_merged_and_aliases_followed():
    Path("common.yaml").write_text(HEAD + "lists: {x: {values: [a]}}\nexpansion_rules: {r: go}")
    content = """
        lists: {x: {values: [b]}}
        intents:
          One: {data: [&block {sentences: ["<r> {x}"], slots: {k: 1}}]}
          Two: {data: [{<<: *block, sentences: ["{x}"]}]}
    """
    imported(content, "common.yaml")
    parser = compiled()
    assert parser.parse("go a").meaning == {"intent": "One", "slots": {"x": "a", "k": 1}}
    assert parser.parse("b").meaning == {"intent": "Two", "slots": {"x": "b", "k": 1}}


def test_keywords_that_every_sentence_has_are_no_obstacle():
    block = '{sentences: ["(a|b) light[s]"], required_keywords: [light, Lights]}'
    assert meaning(HEAD + f"intents: {{Say: {{data: [{block}]}}}}", "a lights")["intent"] == "Say"


def test_a_value_without_out_means_the_words_as_typed():
    lists = 'lists: {x: {values: [{in: red}, "blue[r]", green]}}'
    found = meaning(HEAD + SAY % '"{x:a} {x:b} {x:c}"' + lists, "Red Blue Green")
    assert found["slots"] == {"a": "Red", "b": "Blue", "c": "green"}


def test_a_rule_may_be_only_a_space():
    content = HEAD + SAY % "day<gap>light" + 'expansion_rules: {gap: "[ |-]"}'
    assert meaning(content, "daylight") == meaning(content, "day-light") is not None


def test_a_blocks_own_list_leaves_its_name_to_the_programs():
    blocks = '{sentences: ["a {x}"], lists: {x: {values: [own]}}}, {sentences: ["b {x}"]}'
    content = HEAD + f"intents: {{Say: {{data: [{blocks}]}}}}"
    assert meaning(content, "a own", x=["given"])["slots"] == {"x": "own"}
    assert meaning(content, "b given", x=["given"])["slots"] == {"x": "given"}


def test_a_value_with_many_forms_is_split():
    rules = 'expansion_rules: {s: "[a|b|c|d|e|f|g|h|i|j|k|l]"}\n'
    lists = 'lists: {x: {values: [{in: "x<s><s><s>", out: 1}]}}'
    assert meaning(HEAD + SAY % '"{x}"' + rules + lists, "xlka")["slots"] == {"x": 1}


def test_a_fault_that_only_the_compiler_finds_has_its_line():
    result = imported(HEAD + SAY % '"{x}"' + 'lists:\n  x: {values: ["(?|!)"]}')
    assert "in.yaml:4: lists.x: this cannot be converted: this string has no word" in result.stderr


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "in.yaml: the file is empty"),
        ("- a", "in.yaml:1: expected keys with values"),
        (SAY % "a", "`language` is missing"),
        (
            HEAD + "intents: {A: {data: [{sentences: [a], requires_context: {k: [[1]]}}]}}",
            "only with",
        ),
        (HEAD, "there are no `intents`"),
        (HEAD + "intents:\n\tA: 1", "in.yaml:3: this is not YAML"),
        (HEAD + "a: \x07", "in.yaml:2: this is not YAML"),
        (HEAD + "a: &a [*a]", "an alias holds itself"),
        (HEAD + BOMB, "may hold 1,000,000 values"),
        (
            HEAD + SAY % "!!python/name:os.system ''",
            "in.yaml:2: intents.Say.data[1].sentences[1]: YAML cannot",
        ),
        (HEAD + SAY % "a, on", "sentences[2]: YAML reads on as True; put it in quotes"),
        (HEAD + SAY % "{name}", "sentences[1]: expected text, not {'name': None}"),
        (HEAD + SAY % '\n"a (b"', "in.yaml:3: intents.Say.data[1].sentences[1]: cannot read"),
        (HEAD + SAY % '"a]"', "`]` is out of place"),
        (HEAD + SAY % '"a|b;c"', "`|` and `;` are in one group"),
        (HEAD + SAY % ('"' + "(" * 500 + '"'), "nested 40 deep"),
        (HEAD + SAY % '"a;b;c;d;e;f;g;h;i"', "`;` may join 8 parts"),
        (HEAD + SAY % "<r>", "in.yaml:2: intents.Say.data[1].sentences[1]: there is no expansion"),
        (HEAD + SAY % '"{9..1:n}"', "the range 9..1 is empty"),
        (
            HEAD + SAY % "<r>" + 'expansion_rules:\n  r: "a [<r>]"',
            "in.yaml:4: expansion_rules.r: the rule <r> uses",
        ),
        (HEAD + "lists: {x: {values: [a, {out: 1}]}}", "lists.x.values[2]: `in` is missing"),
        (HEAD + "lists: {x: {values: [{in: a, out: 2024-01-01}]}}", "out: this is not JSON"),
        (HEAD + 'lists: {x: {values: [{in: a, out: "a\\nb"}]}}', "cannot hold the character '\\n'"),
        (HEAD + "lists: {x: {range: {from: a, to: 1}}}", "range.from: expected a number"),
        (HEAD + "lists: {x: {range: {from: 2, to: 1}}}", "may not be above"),
        (HEAD + "lists: {x: {value: [a]}}", "lists.x: a list needs"),
        (
            HEAD + SAY % '"{x}"' + 'lists: {x: {values: ["{y}"]}}',
            "in.yaml:3: lists.x.values[1]: a list's",
        ),
        (
            HEAD + "intents: {A: {data: [{sentences: [a], required_keywords: [b]}]}}",
            "'a' can match without",
        ),
    ],
)
def test_a_fault_is_named_with_its_line(content, message):
    result = imported(content)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not Path("out.cdpg").exists()


@pytest.mark.parametrize(
    ("more", "warning"),
    [
        ("skipwords: [a]", "in.yaml:3: `skipwords` means nothing to hassil"),
        ("language: en", "in.yaml:3: `language` is repeated"),
        ("expansion_rules: {r: <s>}", "no expansion rule <s>; unused, so left out"),
    ],
)
def test_what_hassil_passes_over_gets_a_warning(more, warning):
    result = imported(HEAD + SAY % "a" + more)
    assert result.exit_code == 0
    assert warning in result.stderr


def test_only_an_unedited_grammar_is_replaced():
    imported(HEAD + SAY % "a")
    assert imported(LIGHTS).exit_code == 0
    edited = Path("out.cdpg").read_text().replace("turn", "flip")
    Path("out.cdpg").write_text(edited)
    assert "this file was edited" in imported(LIGHTS).stderr
    assert Path("out.cdpg").read_text() == edited
    assert imported(LIGHTS, "--force").exit_code == 0
