"""Training the 1989 net, and measuring how far it strays from the rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import attrs
import numpy as np

from cdpc.errors import CheckFailed
from cdpc.machine.engine import Engine
from cdpc.net.training import net_folder
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.store import StaleOutput, read_compiled
from cdpc.progress import Progress, silent
from cdpc.proof.generation import NO_SENTENCE, generate
from cdpc.proof.words import example_sentences
from cdpc.research.net1989.coding import Coding
from cdpc.research.net1989.net_file import NET_FILE, find_network, write_network
from cdpc.research.net1989.network import EPOCHS, backpropagate, one_thread
from cdpc.research.net1989.running import Runner
from cdpc.research.net1989.sentences import accepted, variants
from cdpc.research.net1989.templates import derive_templates, rule_steps
from cdpc.text.sentence import Sentence

GENERATED = 1500
_HELD_OUT_EVERY = 5


@attrs.frozen
class Disagreement:
    """With the rules, on sentences that no template was derived from."""

    wrong_steps: int
    steps: int
    wrong_trees: int
    trees: int

    def __str__(self) -> str:
        return (
            f"differs from the rules in {self.wrong_steps} of {self.steps} steps"
            f" and {self.wrong_trees} of {self.trees} trees of unseen sentences"
        )


def train_network(
    grammar: CompiledGrammar, seed: int = 0, progress: Progress = silent
) -> tuple[Runner, Disagreement]:
    engine, coding = Engine(grammar), Coding(grammar)
    seen, unseen = _split_sentences(engine, seed)
    if not seen:
        raise CheckFailed(f"{grammar.name}: {NO_SENTENCE}")
    templates = derive_templates(engine, coding, _counted(seen, progress("templates", len(seen))))
    random, advance = np.random.default_rng(seed), progress("epochs", EPOCHS)
    with one_thread():
        network = backpropagate(templates, len(coding.outputs), random, advance)
        runner = Runner(engine, coding, network)
        return runner, disagreement(runner, unseen)


def _split_sentences(engine: Engine, seed: int) -> tuple[list[Sentence], list[Sentence]]:
    """The examples, their variants and most generated sentences; and the other generated ones."""
    examples = list(map(Sentence, example_sentences(engine.grammar)))
    examples += variants(engine, examples, Random(seed))
    known = {tuple(sentence.tokens) for sentence in examples}
    generated = generate(engine.grammar, GENERATED, seed)
    others = [Sentence(tokens) for tokens in generated if tuple(tokens) not in known]
    unseen = others[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
    del others[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
    return [sentence for sentence, _ in accepted(engine, examples + others)], unseen


def _counted(sentences: list[Sentence], advance: Callable[[int], None]) -> Iterator[Sentence]:
    for sentence in sentences:
        yield sentence
        advance(1)


def disagreement(runner: Runner, sentences: Sequence[Sentence]) -> Disagreement:
    """Steps are judged in the states that the rules reach; trees, with the net left to itself."""
    parsed = accepted(runner.engine, sentences)
    steps = [wrong for sentence, _ in parsed for wrong in _wrong_steps(runner, sentence)]
    trees = [runner.run(sentence).brackets != brackets for sentence, brackets in parsed]
    return Disagreement(sum(steps), len(steps), sum(trees), len(trees))


def _wrong_steps(runner: Runner, sentence: Sentence) -> Iterator[bool]:
    coding = runner.coding
    for stepper, step in rule_steps(runner.engine, sentence):
        if step in coding.output_of:
            choice = runner.choose(stepper, coding.inputs_on(stepper))
            yield choice.template not in coding.outputs[coding.output_of[step]]


def train_grammar_1989(
    path: Path, *, seed: int | None = None, force: bool = False, progress: Progress = silent
) -> tuple[Path, Disagreement] | None:
    """Train a compiled grammar's 1989 net and write it. None if it was fresh and no seed given."""
    grammar = read_compiled(path)
    if not force and seed is None and _has_fresh_network(path, grammar):
        return None
    runner, measured = train_network(grammar, seed or 0, progress)
    file = net_folder(path) / NET_FILE
    write_network(file, runner.network, grammar)
    return file, measured


def _has_fresh_network(path: Path, grammar: CompiledGrammar) -> bool:
    try:
        find_network(path, grammar)
    except StaleOutput:
        return False
    return True
