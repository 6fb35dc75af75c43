"""Hypothesis strategies over a grammar's sentences and machine states."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st

from cdpc.arrays import Array
from cdpc.meaning.reader import Reader
from cdpc.program.compiled import CompiledGrammar
from cdpc.proof.generation import generate
from cdpc.proof.words import WordSampler, pattern_words

Tokens = list[str]


def sentences(
    grammar: CompiledGrammar, *, pool: int = 2000, seed: int = 0, reader: Reader | None = None
) -> st.SearchStrategy[Tokens]:
    """Accepted sentences, from `pool` generated ones. They shrink to the shortest.

    `reader` is that of a parser with other lists or a context.
    """
    found = sorted(map(list, generate(grammar, pool, seed, reader)), key=len)
    return st.sampled_from(found).map(list) if found else st.nothing()


def words(grammar: CompiledGrammar) -> st.SearchStrategy[str]:
    """One word of each class that the rules can tell apart, and an unknown word."""
    return st.sampled_from([*WordSampler(grammar).representatives, *pattern_words(grammar), "zorp"])


def word_strings(grammar: CompiledGrammar, *, max_size: int = 12) -> st.SearchStrategy[Tokens]:
    """Any words in any order."""
    return st.lists(words(grammar), max_size=max_size)


def near_sentences(
    grammar: CompiledGrammar, *, pool: int = 2000, seed: int = 0, reader: Reader | None = None
) -> st.SearchStrategy[Tokens]:
    """Accepted sentences with up to three edits, so that many are just outside the grammar."""
    edit = st.tuples(st.integers(0, 40), st.integers(0, 2), st.lists(words(grammar), max_size=2))
    return st.builds(
        edited, sentences(grammar, pool=pool, seed=seed, reader=reader), st.lists(edit, max_size=3)
    )


def edited(tokens: Tokens, edits: Sequence[tuple[int, int, Tokens]]) -> Tokens:
    for place, removed, added in edits:
        start = place % (len(tokens) + 1)
        tokens[start : start + removed] = added
    return tokens


@st.composite
def matching_states(draw: st.DrawFn, grammar: CompiledGrammar) -> frozenset[int]:
    """The input bits that are on in a state where some rule matches. They shrink to few bits.

    Bits that a template leaves free come from other templates and at random, so that rules compete.
    """
    cubes = st.sampled_from(grammar.cubes)
    cube, rivals = draw(cubes), draw(st.lists(cubes, max_size=4))
    state = dict.fromkeys(draw(st.sets(st.integers(0, grammar.bit_count - 1))), True)
    if density := draw(st.sampled_from([0, 0.05, 0.15, 0.5])):
        noise = np.random.default_rng(draw(st.integers(0, 2**16))).random(grammar.bit_count)
        state |= dict.fromkeys(np.flatnonzero(noise < density).tolist(), True)
    for tested in (*rivals, cube):
        state |= tested
    return frozenset(bit for bit, on in state.items() if on)


def bit_vector(grammar: CompiledGrammar, bits_on: frozenset[int]) -> Array:
    bits = np.zeros(grammar.bit_count, np.uint8)
    bits[list(bits_on)] = 1
    return bits
