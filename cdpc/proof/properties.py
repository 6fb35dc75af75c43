"""Property tests of agreement: the net against the rules, and the kernel against parser.py."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import TypeVar

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample, Unsatisfiable

from cdpc.compiler.python_parser import load_parser
from cdpc.machine.engine import Engine
from cdpc.machine.net import Net
from cdpc.meaning.context import unwrapped
from cdpc.meaning.marking import rejoined
from cdpc.meaning.reader import Reader
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.proof import strategies
from cdpc.text.sentence import Sentence

Case = TypeVar("Case")
Symbolic = Callable[[Sequence[str]], str | None]
"""The generated parser: tokens to brackets, or None."""


def symbolic_parser(source: str, reader: Reader | None = None) -> Symbolic:
    """Run a generated parser.py with the reader's lists. A rule that loops counts as no parse."""
    module = load_parser(source)
    if reader and reader.phrases.by_name:
        lists = {
            name: [{"in": form, "context": unwrapped(e.context)} for e in own for form in e.forms]
            for name, own in reader.matcher.given_lists.items()
        }
        module.GRAMMAR.use_lists(lists, reader.matcher.context)

    def parse(tokens: Sequence[str]) -> str | None:
        with suppress(module.RuleLoop):
            return module.parse(tokens)
        return None

    return parse


def state_fault(grammar: CompiledGrammar, net: Net, bits_on: frozenset[int]) -> str | None:
    """How the net's winner differs from the first matching rule in a state, if it does."""
    matching = (
        number
        for number, cube in enumerate(grammar.cubes)
        if all((bit in bits_on) == on for bit, on in cube.items())
    )
    expected = next(matching, None)
    outputs = net.templates.outputs(strategies.bit_vector(grammar, bits_on))
    winner = int(outputs.argmax()) if outputs.max(initial=0) > at.REPAIR_CAP else None
    if winner == expected:
        return None
    rules, chosen = (
        "no rule" if n is None else grammar.templates[n].title for n in (expected, winner)
    )
    heading = f"{rules} matches first, but the net chooses {chosen}, with only these bits on:"
    return "\n".join([heading, *(f"  {grammar.encoding.bits[bit]}" for bit in sorted(bits_on))])


def marked(engine: Engine, tokens: Sequence[str], reader: Reader | None) -> Sentence:
    """The words as the machine is to parse them."""
    if not (tokens and engine.grammar.has_patterns):
        return Sentence(tokens)
    return (reader or Reader(engine)).marked(Sentence(tokens))


def sentence_fault(
    engine: Engine, symbolic: Symbolic, tokens: Sequence[str], reader: Reader | None = None
) -> str | None:
    """How the net, the rules and parser.py differ on some words, if they do."""
    batch = [marked(engine, tokens, reader)]
    by_net = engine.run(batch, "net")
    trees = {"rules": engine.run(batch, "rules").brackets[0], "parser.py": symbolic(tokens) or ""}
    # Where the rules fail, the net must need a repair.
    unaided = by_net.outcomes[0, at.STATUS] == at.PARSED
    trees["net"] = by_net.brackets[0] if unaided else ""
    if len(batch[0].tokens) > len(tokens):
        trees |= {name: rejoined(trees[name], tokens) for name in ("rules", "net")}
    if len(set(trees.values())) == 1:
        return None
    lines = (f"  {name}: {tree or 'no parse'}" for name, tree in trees.items())
    return "\n".join([f"the parsers differ on: {' '.join(tokens)}", *lines])


def smallest_fault(
    cases: st.SearchStrategy[Case], fault: Callable[[Case], str | None], examples: int, seed: int
) -> str | None:
    """Search the cases for a fault, and shrink it."""
    settings = hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    )
    try:
        case = hypothesis.find(
            cases, lambda case: fault(case) is not None, settings=settings, random=Random(seed)
        )
    except (NoSuchExample, Unsatisfiable):
        return None
    return fault(case)


def find_state_fault(
    grammar: CompiledGrammar, net: Net, examples: int = 300, seed: int = 0
) -> str | None:
    if not grammar.cubes:
        return None
    states = strategies.matching_states(grammar)
    return smallest_fault(states, lambda bits: state_fault(grammar, net, bits), examples, seed)


def find_sentence_fault(
    engine: Engine,
    symbolic: Symbolic,
    examples: int = 300,
    seed: int = 0,
    reader: Reader | None = None,
) -> str | None:
    grammar = engine.grammar
    near = strategies.near_sentences(grammar, seed=seed, reader=reader)
    cases = st.one_of(near, strategies.word_strings(grammar))
    return smallest_fault(
        cases, lambda tokens: sentence_fault(engine, symbolic, tokens, reader), examples, seed
    )
