"""Whatever repairs are taken, every word ends up in the tree, once and in order."""

from random import Random

import attrs
import numpy as np
import pytest

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.compiler.driver import compile_text
from cdpc.machine.engine import Engine
from cdpc.machine.kernel import repairs
from cdpc.machine.menu import Prototype
from cdpc.machine.stepper import Stepper
from cdpc.net.repair.design import Design
from cdpc.net.repair.learner import Learner
from cdpc.net.training import train_net
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from tests.machine.grammars import FALLBACK, HEAD, random_grammar, random_strings

MODELS = (
    Prototype("a", ("N", "one")),
    Prototype("d", ("D",)),
    Prototype("e", ("V", "many"), ("mark",)),
)
CORE_WORDS = [
    "John",
    "the",
    "dog",
    "is",
    "have",
    "can",
    "fish",
    "taken",
    "of",
    "him",
    "um",
    ".",
    "?",
]


def with_random_repairs(grammar, prototypes, seed, shared_rules=()):
    random = np.random.default_rng(seed)
    design = Design(tuple(grammar.atom_names[seed:]), prototypes, shared_rules)
    learner = Learner(grammar, design, 8, False, random)
    learner.layers.first_squares[:] = 1
    for weights in learner.layers[:2]:
        weights[:] = random.normal(0, 0.3, weights.shape)
    return attrs.evolve(train_net(grammar, repair=None), repairs=learner.rounded())


def legal_repairs(stepper):
    weights = stepper.engine.weights
    repairs.list_legal_repairs(stepper.tables, stepper.state, weights)
    return weights.open[1 : weights.open[0] + 1].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_any_legal_repairs_keep_the_words(seed):
    grammar, random, kinds = random_grammar(seed)[0], Random(seed), set()
    engine = Engine(grammar, with_random_repairs(grammar, MODELS, seed))
    for tokens in random_strings(seed, 40):
        stepper = Stepper(engine, Sentence(tokens))
        while not stepper.is_over:
            step = stepper.decide("rules")
            if stepper.is_over_budget:
                step = stepper.passing_step()
            elif step is None or random.random() < 0.4:
                step = len(grammar.templates) + random.choice(legal_repairs(stepper))
                kinds.add(engine.repair_of(step).kind)
            stepper.take(step)
        assert stepper.tree().words() == tokens
    assert kinds >= {at.SKIPS, at.CLOSES, at.SWAPS, at.FORCES, at.SUPPLIES, at.RECASTS}


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_computes_the_nets_definition(seed):
    core = cdpc.load("core").engine
    net = core.net
    if seed:
        shared = tuple(range(0, 40, 3)) if seed > 1 else ()
        net = with_random_repairs(core.grammar, net.repairs.prototypes, seed, shared)
    plain, compiled = (Engine(core.grammar, net, mode) for mode in ("plain", "compiled"))
    random, count = Random(seed), len(core.grammar.templates)
    for _ in range(4):
        sentence, steps = Sentence(random.choices(CORE_WORDS, k=5)), []
        stepper = Stepper(plain, sentence)
        while not (stepper.is_over or stepper.is_over_budget):
            steps.append(stepper.decide("net"))
            outputs = net.outputs(stepper.bits(), stepper.context())
            legal = [*range(count), *(count + repair for repair in legal_repairs(stepper))]
            assert steps[-1] == max(legal, key=outputs.__getitem__)
            stepper.take(steps[-1])
        assert compiled.run([sentence], "net").steps(0)[:, at.STEP].tolist() == steps


@pytest.mark.parametrize("decider", ["skip", "scored", "net", "random net"])
def test_word_salad_gets_a_tree_and_problems_in_order(decider):
    core, random = cdpc.load("core").engine, Random(0)
    net = core.net
    if decider == "random net":
        decider, net = "net", with_random_repairs(core.grammar, net.repairs.prototypes, 1)
    strings = [random.choices(CORE_WORDS, k=random.randint(1, 12)) for _ in range(1000)]
    for result in DeterministicParser(core.grammar, decider, net).pipe(strings):
        assert result.tree.words() == result.tokens
        assert bool(result.problems) != result.grammatical
        places = [problem.token for problem in result.problems]
        assert places == sorted(places)
        assert all(p.message.startswith(f'"{result.tokens[p.token]}": ') for p in result.problems)
        assert decider != "net" or len(result.word_strengths) == len(result.tokens)


def test_declaring_a_feature_leaves_the_repairs_as_they_were():
    text = HEAD + FALLBACK.replace("[not empty] => attach", "[N] => attach") % ("", "", "")
    grammar, edited = compile_text(text), compile_text("feature unused\n" + text)
    assert grammar.fingerprint == edited.fingerprint and grammar.atom_names != edited.atom_names
    net, sentences = with_random_repairs(grammar, MODELS, 0), random_strings(0, 200)
    trees = [Engine(g, net).run(list(map(Sentence, sentences)), "net") for g in (grammar, edited)]
    assert trees[0].brackets == trees[1].brackets
    assert (trees[0].outcomes[:, at.STATUS] == at.REPAIRED).sum() > 50
