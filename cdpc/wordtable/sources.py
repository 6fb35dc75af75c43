"""Everything that the table is built from."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import attrs

from cdpc.errors import InputError, needing_extra
from cdpc.wordtable.classes import WordClasses, read_classes
from cdpc.wordtable.features import ADJECTIVE, ADVERB, NOUN, VERB
from cdpc.wordtable.usage import Usage
from cdpc.wordtable.wordnet import Sense, WordNet, read_wordnet

# From a lemma and its word class to its forms by tag; empty for an unknown word.
Inflector = Callable[[str, str], Mapping[str, Sequence[str]]]

_UNIVERSAL_TAGS = {NOUN: "NOUN", VERB: "VERB", ADJECTIVE: "ADJ", ADVERB: "ADV"}


@attrs.frozen
class Sources:
    wordnet: WordNet
    usage: Usage
    classes: WordClasses
    inflections: Inflector

    def senses(self, lemma: str, word_class: str) -> list[Sense]:
        return self.wordnet.senses.get((lemma, word_class), [])


def read_sources(
    corpora: Sequence[Path],
    wordnet: Path,
    classes: Path,
    *,
    inflections: Inflector | None = None,
    on_fault: Callable[[InputError], None] | None = None,
) -> Sources:
    """Read the files. A faulty tree goes to `on_fault`; inflections default to lemminflect's."""
    inflections = inflections or _lemminflect()
    lists = read_classes(classes)
    database = read_wordnet(wordnet)
    usage = Usage()
    usage.add_glosses(database.glosses)
    for corpus in corpora:
        usage.add_corpus(corpus, on_fault)
    return Sources(database, usage, lists, inflections)


def _lemminflect() -> Inflector:
    with needing_extra("words"):
        from lemminflect import getAllInflections

    def inflections(lemma: str, word_class: str) -> Mapping[str, Sequence[str]]:
        tag = _UNIVERSAL_TAGS.get(word_class)
        return getAllInflections(lemma, tag) if tag else {}

    return inflections
