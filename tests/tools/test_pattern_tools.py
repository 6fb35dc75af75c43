"""trace, coverage, diff, generate, verify and the other commands, on grammars with patterns."""

import json
import re
from pathlib import Path

import pytest

from cdpc import load
from cdpc.proof.generation import generate
from cdpc.tools.comparing import Comparison, find_differences
from cdpc.tools.coverage import measure_coverage
from cdpc.tools.tracing import trace, trace_lines
from cdpc.tools.workbench import Workbench
from tests.meaning.test_mixing import PATTERNS, RULES

COMPILED_NAME = re.compile(r"\w/(\d|parts|drop|pass|end|finish)|\((start|anywhere|more)\)|:g:\d")


def lines(bench, text, **options):
    return list(trace_lines(trace(bench, text, **options), features=True))


def test_trace_shows_each_part_and_the_rivals(home):
    bench = home('pattern add { "add" item "to" place:item => [item] }')
    assert lines(bench, "Please add ham to my list") == [
        'skipped: "Please"',
        'command #3 (home.cdpg:11): "add ham to my list" => {"intent": "add", "item": "ham"}',
        '  "add"',
        '  item: "ham"',
        '  "to my list"',
        'rival: add (home.cdpg:15) => ["ham"]',
        "  command #3 (home.cdpg:11) wins, as it has fewer free texts",
        "parsed: (command (X Please) (W add) (item (W ham)) (W to) (W my) (W list))",
        'meaning: {"intent": "add", "item": "ham"}',
    ]
    assert "too, but command #3" in trace(bench, "add ham to my list", why="add").why
    assert trace(bench, "turn on lamp", why="state").why == 'state matched "on"'
    assert 'after "add ham"' in trace(bench, "add ham", why="add").why


@pytest.mark.parametrize(
    ("text", "stop", "expected"),
    [
        ("turn on", '"turn on", where the sentence ends', 'device, "the"'),
        ("turn on the lampx", '"turn on the": "lampx" is in no pattern', "device"),
        ("set lamp to 200", '"set lamp to": "200" cannot stand here', "level (0 to 100)"),
        ("turn on lamp on", '"turn on lamp": "on" cannot stand here', "the end"),
        ("add ham to my lust", '"add ham to my": "lust"', '"list"'),
        ("add ham", '"add ham", where', 'more of item, "to"'),
        ("open lamp", '"open lamp", where', 'not `where kind ["door"]`'),
        ("zorp", 'the start: "zorp"', 'item, "add", "clean", "open", "set", "switch", "turn"'),
    ],
)
def test_trace_shows_how_far_a_mismatch_got(home, text, stop, expected):
    """A pattern that starts with free text could take any of them whole."""
    heading, following, _ = lines(home('pattern timer { item "timer" }'), text)
    assert stop in heading
    assert following.endswith(expected)


def test_trace_shows_a_repair_and_takes_lists(home, cdpc):
    home()
    options = "--decider", "skip", "--lists", "rooms.json", "--format", "json"
    found = json.loads(cdpc("trace", "-g", "home.cdpg", "-t", "clean um hall", *options).output)
    assert (found["outcome"], found["meaning"]["room"]) == ("repaired", "hall")
    assert (found["mismatch"]["token"], found["steps"]) == (1, [])


@pytest.mark.parametrize("grammar", [RULES, PATTERNS], ids=["in rules", "of rules"])
def test_no_compiled_name_is_shown(tmp_path, monkeypatch, cdpc, grammar):
    monkeypatch.chdir(tmp_path)
    Path("g.cdpg").write_text(grammar + 'pattern z { "z" g:("a" | "b") }')
    texts = ["boil for five minutes", "boil for five minutes the", "the", "for one minute", "z a"]
    texts += ["swap the egg the one", "swap the egg the", "just boil", "z"]
    Path("g.corpus").write_text("\n".join(texts))
    given = [part for text in texts for part in ("-t", text)]
    cdpc("compile", "g.cdpg"), cdpc("train", "g.cdpg", "--no-repair")
    commands = [("trace", "--features"), ("trace", "--format", "json", "--decider", "scored")]
    commands += [("coverage",), ("parse", "--decider", "rules"), ("parse", "--format", "json")]
    outputs = [cdpc(*command, "-g", "g.cdpg", *given) for command in commands]
    outputs += [cdpc("test", "g.cdpg"), cdpc("verify", "g.cdpg", "--examples", "5")]
    for result in outputs:
        assert result.exit_code < 2
        assert not COMPILED_NAME.search(result.output), result.output


def test_rules_are_blamed_past_a_phrase_that_a_pattern_found():
    bench = Workbench("g.cdpg", RULES)
    found = trace(bench, "boil for five minutes the")
    assert [step.rule for step in found.steps] == ["verb", "time", None]
    (cause,) = measure_coverage(bench, ["boil for five minutes the"]).failures
    assert cause.rule == found.steps[-1].nearest.rule == "object"
    (problem,) = bench.parser.parse("boil for five minutes the").problems
    assert (problem.token, problem.rule in bench.rules) == (4, True)


def test_coverage_counts_alternatives_and_groups_mismatches(home):
    texts = ["turn on lamp", "turn lamp off", "turn on the fan", "switch off the tv", "turn on"]
    coverage = measure_coverage(home(), texts)
    assert (coverage.sentences, coverage.accepted, coverage.firings) == (5, 2, {})
    counts = {use.name: use.count for use in coverage.patterns if use.count}
    assert counts == {"command #1": 2, "state #1": 1, "state #2": 1}
    assert [(cause.sentences.count, cause.message) for cause in coverage.failures] == [
        (2, "unknown word in command: expected device"),
        (1, 'the end in command: expected device, "the"'),
    ]
    assert "  command #5 (home.cdpg:13)" in coverage.lines()


def test_diff_shows_meanings_with_the_lists_of_a_corpus(home, cdpc):
    home(), home("list spare", '"clean", room', '"mop", room', name="new.cdpg")
    text = 'turn on lamp\n  => 1\n@lists {"room": ["hall"], "spare": []}\nclean hall\n'
    Path("a.corpus").write_text(text)
    result = cdpc("diff", "home.cdpg", "new.cdpg", "a.corpus")
    assert result.output.splitlines() == [
        "meaning changed: clean hall",
        '    - intent: "clean"',
        '    + intent: "mop"',
        "",
        "2 sentences: 1 meaning changed",
    ]


def test_diff_finds_a_changed_range_and_value(home):
    old = home('list x { "a" => 1 } pattern y { x }', name="old.cdpg")
    new = home('list x { "a" => true } pattern y { x }', "0 to 100", "0 to 99")
    lost, changed = find_differences(Comparison(old, new), sentences=200)
    assert (lost.kind, lost.old_meaning["level"], lost.old_pattern) == ("lost", 100, "command")
    assert (changed.kind, changed.tokens) == ("meaning", ("a",))


@pytest.mark.parametrize(
    ("grammar", "expected"),
    [
        ('pattern p { "a" & ["b"] & "c" }', "a c, c a, a b c, a c b, b a c, b c a, c a b, c b a"),
        ('list l { "x y" } pattern q { l ~ ["s"] } pattern p { q ~ "z" }', "x yz, x ysz"),
        ("number n = 1 to 1, halves, digits pattern p { n }", "1, 1.5"),
        ('list l { "x" | "y" } start l', "x, y"),
        ('list l { "x" with {k: 1} | "y" } list e pattern p { l where k [1] | e "a" }', "x"),
    ],
)
def test_generate_finds_all_of_a_finite_language(grammar, expected):
    found = generate(Workbench("g.cdpg", grammar).grammar, 20)
    assert sorted(map(" ".join, found)) == sorted(expected.split(", "))


@pytest.mark.parametrize("grammar", [RULES, PATTERNS], ids=["in rules", "of rules"])
def test_generate_mixes_rules_and_patterns(grammar):
    bench = Workbench("g.cdpg", grammar)
    coverage = measure_coverage(bench, map(" ".join, generate(bench.grammar, 40)))
    assert coverage.accepted == coverage.sentences > 10
    assert not coverage.never_fired
    assert all(use.count for use in coverage.patterns)


def test_the_commands_of_a_compiled_grammar(home, cdpc):
    home()
    cdpc("compile", "home.cdpg"), cdpc("train", "home.cdpg", "--no-repair")
    lists, grammar = ("--lists", "rooms.json"), ("-g", "home.cdpg")
    assert "empty lists room" in cdpc("generate", *grammar).stderr
    made = cdpc("generate", *grammar, *lists, "-n", "50").stdout.splitlines()
    parser = load("home.cdpg").with_lists(json.loads(Path("rooms.json").read_text()))
    intents = {parser.parse(line.split()).meaning["intent"] for line in made}
    assert (len(set(made)), len(intents)) == (50, 5)
    verified = cdpc("verify", "home.cdpg", *lists, "--examples", "20")
    assert verified.output.endswith("80 generated sentences, which use every pattern\n")
    for command in (
        ("export", "onnx", "home.cdpg"),
        ("train", "home.cdpg", "--method", "1989"),
        ("parse", *grammar, "--decider", "net-1989", "-t", "a"),
        ("evaluate", "repair", *grammar),
    ):
        refused = cdpc(*command)
        assert (refused.exit_code, "home has patterns" in refused.output) == (2, True), command
