"""Putting mistakes into a sentence, with the labels that undo them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from cdpc.checker import kinds
from cdpc.checker.articles import article_for
from cdpc.checker.labels import KEEP, Label
from cdpc.checker.training.confusions import confusions
from cdpc.checker.training.mistakes import Mistake, Mistakes
from cdpc.program.paradigms import Paradigms
from cdpc.treebank.training.annotations import Annotation

_UNDAMAGED, _SPOKEN, _UNFINISHED, _WITHOUT_COMMAS = 0.2, 0.04, 0.04, 0.12
_USUAL_LENGTH = 20
_MOST_RATE = 0.5
"""No word's mistakes add up to more, so most draws need no look at them."""
_COMMON_DICTIONARY_WORD = 3


class Damaged(NamedTuple):
    words: list[str]
    tags: list[str]
    """Of the words that were left as they were; the others' are empty."""
    labels: list[Label]


class Damage:
    def __init__(self, sentences: Sequence[Annotation], paradigms: Paradigms) -> None:
        lines = [[word.lower() for word in known.words] for known in sentences]
        counts = Counter(word for words in lines for word in words)
        common = {word for word, count in counts.items() if count >= _COMMON_DICTIONARY_WORD}
        counts.update(map("_".join, (pair for words in lines for pair in pairwise(words))))
        self._mistakes, self._confusions = Mistakes(paradigms, common), confusions(counts)

    def __call__(self, known: Annotation, random: Random) -> Damaged:
        """Some writers err far more than others, and a short sentence needs its share too."""
        strength = random.uniform(0.3, 1.9) * min(2, (_USUAL_LENGTH / len(known.words)) ** 0.4)
        strength *= random.random() > _UNDAMAGED
        first = next((n for n, word in enumerate(known.words) if word[0].isalnum()), 0)
        words = list(known.words)
        is_capital = words[first][0].isupper()
        if words[first].istitle() and words[first] != "I" and known.tags[first][:3] != "NNP":
            words[first] = words[first].lower()
        found = self._damaged(known._replace(words=words), strength, random)
        if is_capital and first < len(found.words):
            found.words[first] = found.words[first][0].upper() + found.words[first][1:]
        return _restyled(found, random)

    def _damaged(self, known: Annotation, strength: float, random: Random) -> Damaged:
        found, below = Damaged([], [], []), _dependents(known.heads)
        place, size = 0, len(known.words)
        while place < size:
            draw, label = random.random() / max(strength, 1e-9), KEEP
            if draw < _MOST_RATE and (mistake := self._drawn(known, place, below, draw)):
                wrong = list(random.choice(mistake.choices))
                place += mistake.width
                if wrong == ["a"] and place < size:
                    wrong = [article_for(known.words[place]) or "a"]
                for number, word in enumerate(wrong):
                    _add(found, word, "", KEEP if number else mistake.label)
                if wrong and mistake.width:
                    continue
                label = KEEP if wrong else mistake.label
            _add(found, known.words[place], known.tags[place], label)
            place += 1
        return found

    def _drawn(
        self, known: Annotation, place: int, below: list[list[int]], draw: float
    ) -> Mistake | None:
        for mistake in (*self._mistakes.at(known, place, below), *self._confused(known, place)):
            draw -= mistake.rate
            if draw < 0:
                return mistake if _can_be_written(mistake, known.words, place) else None
        return None

    def _confused(self, known: Annotation, place: int) -> Iterator[Mistake]:
        for rate, right, wrong, label in self._confusions.get(known.words[place].lower(), ()):
            if list(known.words[place : place + len(right)]) == right:
                is_determiner = known.relations[place] == "det"
                if is_determiner or label.kind != kinds.DETERMINER_NOUN or right != ["that"]:
                    yield Mistake(rate, len(right), [wrong], label)


def _add(found: Damaged, word: str, tag: str, label: Label) -> None:
    found.words.append(word)
    found.tags.append(tag)
    found.labels.append(label)


def _dependents(heads: Sequence[int]) -> list[list[int]]:
    below: list[list[int]] = [[] for _ in heads]
    for word, head in enumerate(heads):
        if head >= 0:
            below[head].append(word)
    return below


def _can_be_written(mistake: Mistake, words: Sequence[str], place: int) -> bool:
    """A missing word's label needs a token after it, and a clitic needs its own word before it."""
    following = words[place + mistake.width : place + mistake.width + 1]
    if not following:
        return mistake.label.width > 0
    is_clitic = following[0][0] == "'" or following[0] == "n't"
    return not is_clitic or mistake.label.kind == kinds.SUBJECT_VERB


def _restyled(found: Damaged, random: Random) -> Damaged:
    """Now and then as speech is written down, or with no commas or no stop. None is a fault."""
    draw = random.random()
    if draw < _SPOKEN:
        kept = [n for n, word in enumerate(found.words) if word not in ".,?!"]
        found = found._replace(words=[word.lower() for word in found.words])
    elif draw > 1 - _WITHOUT_COMMAS:
        kept = [n for n, word in enumerate(found.words) if word != ","]
    else:
        is_cut = draw < _SPOKEN + _UNFINISHED and found.words[-1] in ".?!"
        kept = list(range(len(found.words) - is_cut))
    return Damaged._make([part[n] for n in kept] for part in found) if kept else found
