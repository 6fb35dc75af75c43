from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.cli import main
from cdpc.compiler.driver import compile_text
from cdpc.evaluation import repair
from cdpc.machine.stepper import Stepper
from cdpc.net.repair import rollouts
from cdpc.net.repair.cases import Case, CasePacker
from cdpc.net.repair.damage import KINDS, Damager, Word
from cdpc.net.repair.inflections import Inflections
from cdpc.net.repair.options import RepairOptions
from cdpc.net.training import train_net
from cdpc.proof.samples import sample_of
from cdpc.proof.words import WordSampler
from cdpc.trees.penn import read_tree

# No word, tag or label of English, and no example.
TOY = """
clause K
phrase G
tag X1, Y1, Z1
word "pa", "po" = X1
word "ti", "tu" = Y1
word "ko" = Z1
start begin
packet begin {
  rule open { [X1] [Y1] => create K; create G; attach 1st; attach 1st; drop; attach 1st;
              activate middle }
}
packet middle { rule link { [Z1] => attach 1st; switch to tail } }
packet tail {
  rule group { [X1] [Y1] => create G; attach 1st; attach 1st; drop; attach 1st; switch to end }
}
packet end { use middle  rule end { [empty] => finish } }
"""


@pytest.fixture(scope="module")
def core():
    return cdpc.load("core")


def parsed_sample(parser, text):
    return sample_of(text.split(), parser.parse(text.split()).tree)


@pytest.mark.parametrize(
    ("word", "tag", "some", "none"),
    [
        ("scheduled", "VBN", {"schedule", "scheduling", "schedules"}, {"liked"}),
        ("dog", "NN", {"dogs"}, {"do", "does"}),
        ("is", "VBZ", {"are", "be", "been"}, {"has"}),
        ("he", "PRP", {"him"}, {"the"}),
        ("this", "DT", {"these"}, {"thing"}),
        ("saw", "VBD", {"see", "seen"}, {"sang", "sat"}),
    ],
)
def test_other_forms_come_from_the_lexicon(core, word, tag, some, none):
    reading = next(r for r in core.grammar.lexicon.readings(word) if r[0] == tag)
    forms = set(Inflections(core.grammar).other_forms(word, reading))
    assert some <= forms and not none & forms


@pytest.mark.parametrize(
    ("kind", "lengths", "untouched"),
    list(
        zip(
            KINDS,
            [{5}, {7}, {7}, {6}, {6}, {5}, {1, 2, 3, 4, 5}],
            [{5}, {6}, {6}, {4}, {5}, {5}, {1, 2, 3, 4, 5}],
            strict=True,
        )
    ),
)
def test_damage_keeps_track_of_the_words(core, kind, lengths, untouched):
    sampler, clean = WordSampler(core.grammar), parsed_sample(core, "The boy saw the dog .")
    damager = Damager(core.grammar, sampler, lambda _: "um")
    found = [damager.damage(clean, [kind], Random(seed)) for seed in range(60)]
    assert set(map(len, found)) == lengths
    assert {sum(word.is_untouched for word in words) for words in found} == untouched
    for words in found:
        assert any(word.is_site for word in words)
        assert all(w.text == clean.tokens[w.origin] for w in words if w.is_untouched)


def test_f1_is_over_untouched_words_and_leaves_out_x(core):
    clean = parsed_sample(core, "The boy left .")
    words = [Word("The", 0), Word("boy", 1), Word("um", None), Word("left", 2), Word(".", 3)]
    tree = "(S (NP-SBJ (DT The)) (VP (NN boy) (X (NN um)) (NP (NN um0)) (VBD left)) (. .))"
    words.insert(3, Word("um0", None))
    result = cdpc.Result(repair.Twin(clean, words).sentence, read_tree(tree))
    assert repair.bracket_counts(repair.Twin(clean, words), result) == {"matched": 1, "brackets": 6}


def test_rollouts_count_the_brackets_that_the_evaluation_does(core, monkeypatch):
    for name in ("RIGHT_FUNCTION", "RIGHT_TAG", "SKIPPED_WORD", "MISPLACED_WORD", "ANY_REPAIR"):
        monkeypatch.setattr(rollouts, name, 0)
    monkeypatch.setattr(rollouts, "RIGHT_BRACKET", 1000)
    monkeypatch.setattr(rollouts, "ANY_BRACKET", 0)
    twins = repair.damaged_twins(core.grammar, repair.clean_sentences(core.grammar, ()), 8)
    for twin in (twin for kind in KINDS if kind != "inflect" for twin in twins[kind]):
        cases = CasePacker(core.engine).pack([Case(twin.words, twin.clean)])
        stepper = Stepper(core.engine, twin.sentence)
        while not stepper.is_over:
            stepper.take(stepper.decide("skip"))
        state, used = stepper.state, np.zeros(len(cases.gold), np.int64)
        reward = rollouts.tree_reward(
            stepper.tables, state, core.engine.weights, cases.words, cases.gold, used
        )
        result = cdpc.load("core", "skip").parse(twin.sentence)
        assert reward == 1000 * repair.bracket_counts(twin, result)["matched"]


def test_the_bundled_core_net_beats_both_baselines(core):
    twins = repair.damaged_twins(core.grammar, repair.clean_sentences(core.grammar, ()), 100)
    total = repair.evaluate_repair(core.grammar, core.engine.net, twins).total
    assert total["net"] > max(88, total["skip"] + 5, total["scored"] + 5)
    assert total["located"] > 80 and total["weaker"] > 90


def test_any_grammar_learns_repairs():
    grammar = compile_text(TOY)
    parser = DeterministicParser(grammar, "net", train_net(grammar))
    result = parser.parse(["pa", "ti", "po", "tu"])
    assert str(result.tree) == "(K (G (X1 pa) (Y1 ti)) (G (X1 po) (Y1 tu)))"
    assert [(p.token, p.rule) for p in result.problems] == [(2, "link")]
    doubled = parser.parse(["pa", "ti", "ko", "ko", "po", "tu"])
    assert str(doubled.tree) == "(K (G (X1 pa) (Y1 ti)) (Z1 ko) (X (Z1 ko)) (G (X1 po) (Y1 tu)))"


def test_a_grammar_that_accepts_nothing_still_trains():
    grammar = compile_text(TOY.replace("=> finish", "=> drop"))
    parser = DeterministicParser(grammar, "net", train_net(grammar, repair=RepairOptions()))
    assert parser.parse(["ko", "pa"]).tree.words() == ["ko", "pa"]


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.cdpg").write_text(TOY)
    CliRunner().invoke(main, ["compile", "toy.cdpg"])
    return lambda *options: CliRunner().invoke(main, ["train", "toy.cdpg", *options])


def test_a_net_is_fresh_only_with_repairs_as_asked(toy):
    runs = [toy("--no-repair"), toy("--no-repair"), toy(), toy(), toy("--no-repair")]
    assert ["wrote" in run.stdout for run in runs] == [True, False, True, False, True]


def test_trees_teach_what_the_rules_lack(toy):
    tree = "(K (G (X1 pa) (Y1 ti)) (Z1 ko) (G (G (X1 po) (Y1 tu)) (Y1 tu)))"
    flat = "(K (G (X1 pa) (Y1 ti)) (Z1 ko) (Z1 ko) (G (X1 po) (Y1 tu)))"
    Path("gold.mrg").write_text(f"(ROOT {flat})\n{tree}\n" * 200)
    assert toy("--trees", "gold.mrg").exit_code == 0
    assert str(cdpc.load("toy.cdpg").parse("pa ti ko ko po tu").tree) == flat


def test_sentences_are_read_or_refused_by_name(toy):
    toy()
    before = Path("generated/toy/net.safetensors").read_bytes()
    Path("own.txt").write_text("\ufeffpa ti ko po tu\r\n\r\npa ko ko tu\r\n", "utf-8")
    assert "wrote" in toy("--sentences", "own.txt").stdout
    assert Path("generated/toy/net.safetensors").read_bytes() != before
    Path("empty.txt").write_text("\n")
    for option, name in (("--sentences", "empty.txt"), ("--sentences", "no"), ("--trees", "no")):
        result = toy(option, name)
        assert result.exit_code == 2 and result.stderr.startswith(name)
