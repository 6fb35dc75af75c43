"""Training the 1989 net, and measuring how often it differs from the rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import attrs
import numpy as np

from cdpc.errors import CheckFailed
from cdpc.machine.engine import Engine
from cdpc.net.training import net_folder
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.folders import StaleOutput
from cdpc.program.store import read_compiled
from cdpc.progress import Progress, silent
from cdpc.proof.generation import NO_SENTENCE, generate
from cdpc.proof.words import WordSampler, example_sentences
from cdpc.research.net1989.coding import Coding
from cdpc.research.net1989.net_file import NET_FILE, find_network, write_network
from cdpc.research.net1989.network import EPOCHS, Network, backpropagate, one_thread
from cdpc.research.net1989.parser import Net1989Parser
from cdpc.research.net1989.templates import derive_templates
from cdpc.research.recording import Parse, accepted, replay
from cdpc.text.sentence import Sentence

_GENERATED, _HELD_OUT_EVERY = 1500, 5
_MOST_A_WORD, _MOST_VARIANTS = 12, 3000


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


def _train(grammar: CompiledGrammar, seed: int, progress: Progress) -> tuple[Network, Disagreement]:
    engine, coding = Engine(grammar), Coding(grammar)
    seen, unseen = _split_sentences(engine, seed)
    if not seen:
        raise CheckFailed(f"{grammar.name}: {NO_SENTENCE}")
    templates = derive_templates(engine, coding, seen, progress("templates", len(seen)))
    random, advance = np.random.default_rng(seed), progress("epochs", EPOCHS)
    with one_thread():
        network = backpropagate(templates, len(coding.outputs), random, advance)
        return network, _disagreement(Net1989Parser(grammar, network), unseen)


def _split_sentences(engine: Engine, seed: int) -> tuple[list[Parse], list[Parse]]:
    """The examples, their variants and most generated sentences; and the other generated ones."""
    examples = list(map(Sentence, example_sentences(engine.grammar)))
    examples += _variants(engine, examples, Random(seed))
    known = {tuple(sentence.tokens) for sentence in examples}
    generated = generate(engine.grammar, _GENERATED, seed)
    others = [Sentence(tokens) for tokens in generated if tuple(tokens) not in known]
    unseen = others[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
    del others[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
    return accepted(engine, examples + others), accepted(engine, unseen)


def _variants(engine: Engine, examples: Sequence[Sentence], random: Random) -> list[Sentence]:
    """The examples with each word replaced, in turn, by words that can take its tag.

    Generated text favours common words, but the net must meet each mix of readings in each role.
    The other words are pinned, so it also meets them without ambiguity.
    """
    words, found = _words_by_tag(WordSampler(engine.grammar)), []
    for sentence, tree, _ in accepted(engine, examples):
        tags = tree.tags()
        pins = [tag if tag in words else None for tag in tags]
        for position, tag in enumerate(tags):
            others = words.get(tag, [])
            for word in random.sample(others, min(_MOST_A_WORD, len(others))):
                tokens = [*sentence.tokens[:position], word, *sentence.tokens[position + 1 :]]
                found.append(Sentence(tokens, [*pins[:position], None, *pins[position + 1 :]]))
    return random.sample(found, min(_MOST_VARIANTS, len(found)))


def _words_by_tag(sampler: WordSampler) -> dict[str, list[str]]:
    """One word for each set of readings."""
    words = defaultdict(list)
    for readings, word in {tuple(found): word for word, found in sampler.readings.items()}.items():
        for tag in dict.fromkeys(sampler.tag_of(reading) for reading in readings if reading[0]):
            words[tag].append(word)
    return words


def _disagreement(parser: Net1989Parser, parses: Sequence[Parse]) -> Disagreement:
    """Steps are judged in the states that the rules reach; trees, with the net left to itself."""
    output_of, steps = parser.coding.output_of, []
    for parse in parses:
        for stepper, step in replay(parser.engine, parse):
            if step in output_of:
                choice = parser.propose(stepper).choice
                steps.append(choice is None or output_of[choice.step] != output_of[step])
    outcomes = parser.run([parse.sentence for parse in parses])
    trees = [a.tree != b.tree for a, b in zip(outcomes, parses, strict=True)]
    return Disagreement(sum(steps), len(steps), sum(trees), len(trees))


def train_grammar_1989(
    path: Path, *, seed: int | None = None, force: bool = False, progress: Progress = silent
) -> tuple[Path, Disagreement] | None:
    """Train a compiled grammar's 1989 net and write it. None if it was fresh and no seed given."""
    grammar = read_compiled(path)
    grammar.refuse_patterns("the 1989 net")
    if not force and seed is None:
        with suppress(StaleOutput):
            find_network(path, grammar)
            return None
    network, disagreement = _train(grammar, seed or 0, progress)
    file = net_folder(path) / NET_FILE
    write_network(file, network, grammar)
    return file, disagreement
