from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.cli import main
from cdpc.compiler.driver import analyse, build
from cdpc.errors import CdpcError, InputError
from cdpc.language.locations import find_grammar
from cdpc.net.training import train_net
from cdpc.proof.generation import generate
from cdpc.research.rules import learner
from cdpc.research.rules.derivation import derive
from cdpc.research.rules.examples import overt, read_examples
from cdpc.research.rules.inventory import take_inventory
from cdpc.research.rules.learner import induce, learn_rules
from cdpc.research.rules.observations import needs
from cdpc.trees.penn import read_tree
from cdpc.trees.tree import Tree

PETS = "(S (NP-SBJ (DT the) (NN dog)) (VP (VBZ sees) (NP (DT a) (NN cat))))\n"


@pytest.fixture(scope="module")
def core():
    return analyse(find_grammar("core"))


@pytest.fixture(scope="module")
def core_trees():
    rules = cdpc.load("core", decider="rules")
    return [result.tree for result in rules.pipe(generate(rules.grammar, 700, seed=3))]


def reproduced(grammar, trees):
    results = DeterministicParser(grammar, "rules").pipe([tree.words() for tree in trees])
    return [result.tree == overt(tree) for result, tree in zip(results, trees, strict=True)]


@pytest.mark.slow
def test_400_trees_give_a_short_grammar_that_generalises_and_trains(core, core_trees):
    learned = learn_rules(core_trees[:400], core)
    analysis = analyse(Path("learned.cdpg"), learned.text)
    assert not analysis.warnings
    assert len(analysis.program.rules) < 80
    grammar = build(analysis)
    assert sum(reproduced(grammar, core_trees[400:])) >= 0.9 * 300
    net = DeterministicParser(grammar, "net", train_net(grammar, repair=None))
    assert net.parse(core_trees[0].words()).tree == overt(core_trees[0])


def test_without_a_grammar_the_lexicon_comes_from_the_trees(core_trees):
    learned = learn_rules(core_trees[:200])
    assert "import" not in learned.text
    assert learned.reproduced >= 195
    assert sum(reproduced(learned.grammar, core_trees[400:])) >= 0.6 * 300


def random_tree(random, depth=3):
    if depth == 0 or (depth < 3 and random.random() < 0.5):
        word = random.choice("abcdef")
        return Tree(random.choice(["NN", "NNS"]) if word < "c" else word.upper(), [word])
    children = [random_tree(random, depth - 1) for _ in range(random.randint(1, 2))]
    return Tree(random.choice(["P", "Q", "P-F", "Q-F-G"]), children)


def slowly_right(lists, situation):
    for rule in lists[situation.decision].rules:
        tests = (*rule.tests, *needs(rule.move))
        if all((fact in situation.facts) == wanted for fact, wanted in tests):
            return rule.move in situation.moves
    return situation.decision == "reading" and not situation.moves[0].category


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2))])
def test_the_written_grammar_decides_as_the_plain_lists_do(seed):
    random = Random(seed)
    trees = [random_tree(random) for _ in range(20)]
    inventory = take_inventory(trees, None, Path("learned.cdpg"))
    lists = induce(trees, inventory)
    expected = [all(slowly_right(lists, s) for s in derive(tree, inventory)) for tree in trees]
    assert any(expected)
    assert reproduced(learn_rules(trees).grammar, trees) == expected


ODD = ['"', "\\", '"}', "#", "rule", "not", "empty", "read", "*", "$", "-", "名詞", "²", "’", "\0"]


@pytest.mark.parametrize("borrows", [False, True])
def test_any_label_or_word_stays_text(core, borrows):
    trees = [
        Tree(f"P-{odd}", [Tree(odd, [Tree(odd, [odd])]), Tree(f"T{n}", [f"w{n}{odd}"])])
        for n, odd in enumerate(ODD)
    ]
    trees += map(read_tree, ["(S-NP (-LRB- -LRB-))", "(S-B-A (X x))", "(S-A-B (Y y))"])
    learned = learn_rules(trees, core if borrows else None)
    assert all(reproduced(build(analyse(Path("learned.cdpg"), learned.text)), trees))


def test_a_base_grammar_in_one_file_gives_words_and_guesses_but_no_rule(tmp_path):
    (tmp_path / "words.tsv").write_text("dog 3 NN(alive)\n")
    (tmp_path / "own.cdpg").write_text(
        'table "words.tsv" tag DT, NN, VBZ phrase S feature alive define living = alive\n'
        'word "the", "a" = DT word "sees" = VBZ guess "*" = NN(living)\n'
        "start p packet p { rule lent { [DT] => create S; attach 1st } }"
    )
    output = tmp_path / "new" / "learned.cdpg"
    output.parent.mkdir()
    learned = learn_rules([read_tree(PETS)], analyse(tmp_path / "own.cdpg"), output)
    assert learned.reproduced == 1
    assert 'table "../words.tsv"' in learned.text
    assert "lent" not in learned.text
    assert learned.grammar.lexicon.readings("wug") == [("NN", "alive")]


def test_wrappers_traces_and_indices_are_ignored():
    tree = read_tree("( (S (NP-SBJ-1 (NN it)) (VP (VBN seen) (NP (-NONE- *-1)))))")
    parser = DeterministicParser(learn_rules([tree]).grammar, "rules")
    assert str(parser.parse("it seen").tree) == "(S (NP-SBJ (NN it)) (VP (VBN seen)))"


def test_contradictory_trees_are_counted_as_not_reproduced():
    learned = learn_rules(map(read_tree, ["(S (A a))", "(T (A a))"]))
    assert (learned.reproduced, learned.trees) == (1, 2)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [("(S (NP the dog))", "no tag"), ("(NN dog)", "no phrase"), ("(S (A a)", "lacks 1")],
)
def test_a_broken_tree_gets_file_and_line(tmp_path, bad, cause):
    (tmp_path / "t.mrg").write_text(f"\ufeff{PETS}\r\n{bad}\n", encoding="utf-8")
    with pytest.raises(InputError, match=rf"t\.mrg:3.*{cause}"):
        list(read_examples([tmp_path / "t.mrg"]))


def test_no_trees_and_too_many_are_refused():
    with pytest.raises(CdpcError, match="no tree"):
        learn_rules([])
    with pytest.raises(CdpcError, match="--first"):
        learn_rules([read_tree(PETS)] * (learner.MOST_NODES // 9 + 1))


def test_learning_stops_when_the_rules_become_too_many(monkeypatch):
    monkeypatch.setattr(learner, "MOST_RULES", 12)
    with pytest.raises(CdpcError, match="over 12 rules; use --first"):
        learn_rules([read_tree(PETS), *(random_tree(Random(n)) for n in range(9))])


def test_the_command_replaces_its_own_output_but_not_an_edited_one(tmp_path):
    trees, output = tmp_path / "t.mrg", tmp_path / "pets.cdpg"
    trees.write_text(PETS)
    arguments = ["learn", "rules", str(trees), "-o", str(output)]
    for _ in range(2):
        assert "reproduce 1 of the 1" in CliRunner().invoke(main, arguments).output
    output.write_text(edited := output.read_text() + 'word "cow" = NN\n')
    assert CliRunner().invoke(main, arguments).exit_code == 2
    assert output.read_text() == edited
    assert CliRunner().invoke(main, [*arguments, "--force"]).exit_code == 0
