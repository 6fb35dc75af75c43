"""Word classes from WordNet, which tell the net about words that no treebank has."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from cdpc.files import read_text
from cdpc.treebank.words import WordClasses
from cdpc.wordtable.features import ADJECTIVE, NOUN, VERB
from cdpc.wordtable.spelling import with_ed, with_ing, with_s
from cdpc.wordtable.wordnet import Sense, read_wordnet

_EXCEPTIONS = {NOUN: "noun.exc", VERB: "verb.exc", ADJECTIVE: "adj.exc"}
_FRAMES = {
    "intransitive": {1, 2, 3, 23},
    "transitive": {8, 9, 10, 11},
    "ditransitive": {5, 14},
    "predicate": {6, 7},
    "preposition": {4, 12, 13, 22, 27},
    "object-infinitive": {24, 25},
    "clause": {26, 29, 34},
    "infinitive": {28, 32, 33, 35},
}
_LEAST_FRAME_SHARE = 0.15
_LONGEST_COMPARED = 6

Readings = dict[tuple[str, str], list[Sense]]
"""The senses of a form, by word class and ending."""


def wordnet_classes(folder: Path) -> WordClasses:
    """For each form: its likeliest reading, all readings, noun and verb topics, and valency."""
    irregular = _irregular_forms(folder)
    forms: dict[str, Readings] = defaultdict(lambda: defaultdict(list))
    for (lemma, word_class), senses in read_wordnet(folder).senses.items():
        if lemma.isalpha():
            name = word_class if lemma.islower() else f"capital-{word_class}"
            for form, ending in _forms(lemma, word_class, irregular[lemma, word_class]):
                forms[form.lower()][name, ending] += senses
    return {form: _classes(readings) for form, readings in forms.items()}


def _irregular_forms(folder: Path) -> dict[tuple[str, str], list[str]]:
    found = defaultdict(list)
    for word_class, name in _EXCEPTIONS.items():
        for fields in map(str.split, read_text(folder / name).splitlines()):
            for lemma in fields[1:]:
                found[lemma, word_class].append(fields[0])
    return found


def _forms(lemma: str, word_class: str, irregular: list[str]) -> Iterator[tuple[str, str]]:
    yield lemma, ""
    if word_class == NOUN and not lemma.isupper():
        yield from ((form, "s") for form in {with_s(lemma), *irregular} - {lemma})
    elif word_class == VERB:
        for form in {with_s(lemma), with_ed(lemma), with_ing(lemma), *irregular}:
            yield form, next((end for end in ("ing", "s", "n") if form.endswith(end)), "ed")
    elif word_class == ADJECTIVE:
        stem = with_ed(lemma).removesuffix("d")
        regular = [f"{stem}r", f"{stem}st"] if len(lemma) <= _LONGEST_COMPARED else []
        for form in set(irregular or regular) - {lemma}:
            yield form, "est" if form.endswith("st") else "er"


def _weight(senses: list[Sense]) -> float:
    return sum(sense.weight for sense in senses)


def _classes(readings: Readings) -> tuple[str, ...]:
    ranked = sorted(readings, key=lambda reading: (-_weight(readings[reading]), reading))
    names = ["+".join(reading) for reading in ranked]
    is_clear = _weight(readings[ranked[0]]) > 0.85 * sum(map(_weight, readings.values()))
    nouns = [sense for key in ranked if key[0].endswith(NOUN) for sense in readings[key]]
    verbs = [sense for key in ranked if key[0] == VERB for sense in readings[key]]
    likeliest = names[0] if is_clear else " ".join(names[:2])
    return likeliest, " ".join(sorted(names)), _topic(nouns), _topic(verbs), _valency(verbs)


def _topic(senses: list[Sense]) -> str:
    weights: Counter[int] = Counter()
    for sense in senses:
        weights[sense.topic] += round(100 * sense.weight)
    return str(weights.most_common(1)[0][0]) if weights else ""


def _valency(senses: list[Sense]) -> str:
    least = _LEAST_FRAME_SHARE * _weight(senses)
    return " ".join(
        name
        for name, frames in _FRAMES.items()
        if senses and _weight([sense for sense in senses if sense.frames & frames]) > least
    )
