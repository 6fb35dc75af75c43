"""The sentences whose parses the templates are derived from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from cdpc.machine.engine import Engine
from cdpc.proof.words import WordStock
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree

_MOST_A_WORD, _MOST_VARIANTS = 12, 3000

Item = TypeVar("Item")


def accepted(engine: Engine, sentences: Sequence[Sentence]) -> list[tuple[Sentence, str]]:
    """The sentences that the rules parse, each with its brackets."""
    pairs = zip(sentences, engine.run(sentences, "rules").brackets, strict=True)
    return [(sentence, brackets) for sentence, brackets in pairs if brackets]


def variants(engine: Engine, examples: Sequence[Sentence], random: Random) -> list[Sentence]:
    """The examples with each word replaced, in turn, by words that can take its tag.

    Generated text favours common words, but the net must meet each mix of readings in each role.
    The other words are pinned, so it also meets them without ambiguity.
    """
    words = _words_by_tag(WordStock(engine.grammar))
    found = []
    for sentence, brackets in accepted(engine, examples):
        tags = [tag for _, tag in Tree.from_printed(brackets).tagged_words()]
        pins = [tag if tag in words else None for tag in tags]
        for position, tag in enumerate(tags):
            for word in _at_most(_MOST_A_WORD, words.get(tag, []), random):
                tokens = [*sentence.tokens[:position], word, *sentence.tokens[position + 1 :]]
                found.append(Sentence(tokens, [*pins[:position], None, *pins[position + 1 :]]))
    return _at_most(_MOST_VARIANTS, found, random)


def _at_most(count: int, items: list[Item], random: Random) -> list[Item]:
    return random.sample(items, min(count, len(items)))


def _words_by_tag(stock: WordStock) -> dict[str, list[str]]:
    """One word for each set of readings."""
    words = defaultdict(list)
    for readings, word in {tuple(found): word for word, found in stock.readings.items()}.items():
        for tag in dict.fromkeys(stock.tag_of(reading) for reading in readings if reading[0]):
            words[tag].append(word)
    return words
