"""What corpora show of each word: its tags, a verb's complements, a noun's determiners."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import attrs

from cdpc.errors import InputError
from cdpc.text.conllu import read_conllu
from cdpc.trees.penn import read_treebank
from cdpc.trees.tree import EMPTY_TAG
from cdpc.wordtable.complements import dependency_uses, tree_uses

_COUNTING = frozenset({"a", "an", "each", "every", "another"})
_GLOSS_NOUN = re.compile(
    r"\b(?=(an?|of|with|without|for|in|by|from|much) ([a-z]+)"
    r"(?:[;\")]| *$| (?:of|in|that|to|for|with|from|by|on|is|was|as|at)\b))"
)


@attrs.define
class Usage:
    """Counts by word form."""

    tags: dict[str, Counter[str]] = attrs.Factory(lambda: defaultdict(Counter))
    # Of a verb: "uses", and each feature that a use shows.
    complements: dict[str, Counter[str]] = attrs.Factory(lambda: defaultdict(Counter))
    bare: Counter[str] = attrs.Factory(Counter)  # a singular noun with no determiner
    counted: Counter[str] = attrs.Factory(Counter)  # after "a", "each" and the like
    in_glosses: Counter[str] = attrs.Factory(Counter)

    def count(self, form: str, *tags: str) -> int:
        """Uses of a form under these tags, or under any."""
        seen = self.tags.get(form, Counter())
        return sum(seen[tag] for tag in tags) if tags else seen.total()

    def has(self, form: str, *tags: str) -> bool:
        """Whether the glosses have a form, or the corpora have it under these tags."""
        return bool(self.in_glosses[form] or self.count(form, *tags))

    def add_corpus(self, path: Path, on_fault: Callable[[InputError], None] | None = None) -> None:
        """Count a CoNLL-U file with Penn tags, or a file or folder of Penn trees."""
        if path.suffix.lower() == ".conllu":
            for sentence in read_conllu(path):
                self.add_sentence([(token.form, token.xpos) for token in sentence])
                self._add_uses(dependency_uses(sentence))
            return
        trees = list(read_treebank(path, on_fault=on_fault))
        # Without traces, a passive or a questioned object would look intransitive.
        traced = any(node.label == EMPTY_TAG for tree in trees for node in tree.subtrees())
        for tree in trees:
            self.add_sentence(tree.tagged_words())
            if traced:
                self._add_uses(tree_uses(tree))

    def add_sentence(self, words: Sequence[tuple[str, str]]) -> None:
        for position, (word, tag) in enumerate(words):
            if not tag.startswith("NNP"):
                self.tags[word.lower()][tag] += 1
            if word[:1].isupper() and (tag.startswith("NNP") or (tag == "JJ" and position)):
                self.tags[word][tag] += 1
            if tag == "NN" and word.islower():
                self._add_determiner(words, position)

    def add_glosses(self, glosses: Iterable[str]) -> None:
        """Dictionary text has no tags, so only a noun between function words counts."""
        for gloss in glosses:
            self.in_glosses.update(re.findall("[A-Za-z]+", gloss))
            for before, noun in _GLOSS_NOUN.findall(re.sub(r"\b(kind|type|form)s? of", "", gloss)):
                (self.counted if before in _COUNTING else self.bare)[noun] += 1

    def _add_uses(self, uses: Iterable[tuple[str, set[str]]]) -> None:
        for form, features in uses:
            self.complements[form.lower()].update({"uses", *features})

    def _add_determiner(self, words: Sequence[tuple[str, str]], position: int) -> None:
        following = words[position + 1][1] if position + 1 < len(words) else "."
        if following.startswith(("NN", "JJ", "HYPH", "CD", "CC", "VBG", "VBN", "POS", "SYM")):
            return  # it may not be the head of its phrase
        start = position
        while start and words[start - 1][1] in ("JJ", "NN"):
            start -= 1
        word, tag = words[start - 1] if start else ("", "")
        if word.lower() in _COUNTING:
            self.counted[words[position][0]] += 1
        elif tag in ("IN", "VB", "VBP", "VBZ", "VBD") and word not in ("per", "as"):
            self.bare[words[position][0]] += 1
