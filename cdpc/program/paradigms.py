"""The lemmas of a lexicon's words, and the forms that share one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from os.path import commonprefix
from typing import NamedTuple

from cdpc.program.lexicon import Lexicon
from cdpc.text.spelling import straighten


class Form(NamedTuple):
    word: str
    tag: str
    """Its name in the grammar, as in a reading."""


def packed(lemmas: Iterable[tuple[Form, str]]) -> dict[str, str]:
    """Words grouped by tag, their ending and their lemma's, which keeps the stored text short."""
    groups = defaultdict(list)
    for (word, tag), lemma in lemmas:
        is_suffixed = word.startswith(lemma)  # as most are, and this is quicker to find
        stem = len(lemma if is_suffixed else commonprefix([word, lemma]))  # noqa: RUF071 (words)
        groups[f"{tag} {word[stem:]} {lemma[stem:]}"].append(word)
    return {key: " ".join(words) for key, words in groups.items()}


def _unpacked(groups: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    for key, words in groups.items():
        tag, ending, lemma_ending = key.split(" ")
        for word in words.split():
            yield word, tag, word.removesuffix(ending) + lemma_ending


class Paradigms:
    """A reading with no lemma is its own. A word that is not listed as written is lower-cased."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        groups = enumerate(lexicon.data["paradigms"])
        self._word_class = {tag: number for number, tags in groups for tag in tags}
        self._lemmas: dict[tuple[str, str], tuple[str, ...]] = {}
        self._inflected: dict[str, tuple[tuple[str, str], ...]] = {}
        for word, tag, lemma in _unpacked(lexicon.data["lemmas"]):
            self._lemmas[word, tag] = (*self._lemmas.get((word, tag), ()), lemma)
            self._inflected[lemma] = (*self._inflected.get(lemma, ()), (word, tag))

    def lemmas(self, word: str, tag: str) -> tuple[str, ...]:
        """The lemmas of a word under one tag: nearly always one, and none if it is not listed."""
        word = self._as_listed(word, tag)
        return self._lemmas.get((word, tag), (word,)) if tag in self._tags(word) else ()

    def forms(self, word: str, tag: str | None = None) -> list[Form]:
        """The paradigms of a word under one tag, or under any. The word is among the forms."""
        found: list[Form] = []
        for own in [tag] if tag else self._tags(self._as_listed(word, None)):
            word_class = self._word_class.get(own)
            for lemma in self.lemmas(word, own):
                found += (f for f in self._of(lemma) if self._word_class.get(f.tag) == word_class)
        return list(dict.fromkeys(found))

    def _of(self, lemma: str) -> list[Form]:
        plain = [(lemma, tag) for tag in self._tags(lemma) if (lemma, tag) not in self._lemmas]
        return [Form(*form) for form in (*plain, *self._inflected.get(lemma, ()))]

    def _as_listed(self, word: str, tag: str | None) -> str:
        word = straighten(word)
        tags = self._tags(word)
        return word if (tag in tags if tag else tags) else word.lower()

    def _tags(self, word: str) -> list[str]:
        return [reading[0] for reading in self._lexicon.entry(word)]
