"""Turning lexemes into the readings of each form, likeliest first."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

import attrs

from cdpc.wordtable.features import (
    ADJECTIVE,
    ADVERB,
    CLASS_OF_TAG,
    FEATURES,
    FREQUENCIES,
    NAME,
    NOUN,
    VERB,
)
from cdpc.wordtable.lexemes import Lexeme, choose_lexemes
from cdpc.wordtable.nouns import lacks_plural, noun_features
from cdpc.wordtable.sources import Sources
from cdpc.wordtable.verbs import verb_features

# How a lexeme's uses divide among its tags, roughly, where the corpora do not say.
_TAG_SHARES = {
    **{"NN": 0.72, "NNS": 0.28, "NNP": 0.7, "NNPS": 0.3, "UH": 1.0},
    **{"VB": 0.24, "VBP": 0.09, "VBZ": 0.08, "VBD": 0.19, "VBN": 0.23, "VBG": 0.17},
    **{"JJ": 0.92, "JJR": 0.05, "JJS": 0.03, "RB": 0.97, "RBR": 0.02, "RBS": 0.01},
}
_RARE_SHARE = 0.08


@attrs.frozen
class Reading:
    tag: str
    features: tuple[str, ...]
    lemmas: tuple[str, ...]  # commonest first; none if the form is its only lemma


@attrs.frozen
class Entry:
    form: str
    count: int
    readings: tuple[Reading, ...]


@attrs.define
class _Evidence:
    """One tag of a form, gathered from all the lexemes that have it."""

    weight: float = 0.0
    features: set[str] = attrs.Factory(set)
    lemmas: list[str] = attrs.Factory(list)
    listed: dict[str, bool] = attrs.Factory(dict)  # what the lists say of common and rare


def build_entries(sources: Sources) -> list[Entry]:
    """The table's entries, sorted by form."""
    forms: dict[str, dict[str, _Evidence]] = defaultdict(dict)
    # The commonest lexeme comes first, and so gives the features of a shared form.
    for lexeme in sorted(choose_lexemes(sources), key=lambda lexeme: -lexeme.uses):
        features = _features(lexeme, sources)
        for form, tag in _forms(lexeme, features, sources):
            new = _Evidence(sources.usage.count(form, tag), features - set(FREQUENCIES))
            evidence = forms[form].setdefault(tag, new)
            evidence.lemmas.append(lexeme.lemma)
            evidence.weight += (lexeme.tagged + 0.1 * lexeme.seen + _prior(lexeme)) * _TAG_SHARES[
                tag
            ]
            if form == lexeme.lemma:
                evidence.listed = sources.classes.changes.get(lexeme.key, {})
    return [_entry(form, forms[form], sources) for form in sorted(forms)]


def _prior(lexeme: Lexeme) -> float:
    """A pseudo-count, larger for a word with many senses, since such words are common."""
    return (0.5 + 0.5 * lexeme.senses) * (1.5 if lexeme.word_class == VERB else 1)


def _features(lexeme: Lexeme, sources: Sources) -> set[str]:
    if lexeme.word_class == VERB:
        return verb_features(lexeme, sources)
    features = set()
    if lexeme.word_class == NOUN:
        features = noun_features(lexeme.lemma, sources)
    elif lexeme.word_class == ADJECTIVE:
        positions = {sense.position for sense in sources.senses(*lexeme.key)}
        features = {"predicative"} if positions == {"p"} else set()
    elif lexeme.word_class == NAME and lexeme.forms.get("NNPS"):
        features = {"human"}
    features = sources.classes.corrected(lexeme.key, features)
    if features & {"human", "collective"}:
        features.discard("thing")
    if lexeme.word_class == ADVERB and not features - set(FREQUENCIES):
        features.add("manner")
    return features


def _forms(lexeme: Lexeme, features: set[str], sources: Sources) -> Iterator[tuple[str, str]]:
    for tag, forms in lexeme.forms.items():
        if tag == "NNS" and "mass" in features and lacks_plural(lexeme.lemma, set(forms), sources):
            continue
        yield from ((form, tag) for form in forms if form not in sources.classes.closed)


def _entry(form: str, by_tag: dict[str, _Evidence], sources: Sources) -> Entry:
    weights: dict[str, float] = defaultdict(float)
    for tag, evidence in by_tag.items():
        weights[CLASS_OF_TAG[tag]] += evidence.weight
    seen = sources.usage.tags.get(form, Counter())
    closed_uses = sum(count for tag, count in seen.items() if tag not in CLASS_OF_TAG)
    total = sum(weights.values()) + closed_uses
    forced = [tag for tag, evidence in by_tag.items() if evidence.listed.get("common")]
    possible = [tag for tag, evidence in by_tag.items() if not evidence.listed.get("rare")]
    likeliest = max(
        (CLASS_OF_TAG[tag] for tag in forced or possible), key=weights.__getitem__, default=""
    )

    def frequency(tag: str) -> tuple[str, ...]:
        scarce = weights[CLASS_OF_TAG[tag]] < _RARE_SHARE * total and tag not in forced
        if by_tag[tag].listed.get("rare", scarce):
            return ("rare",)
        common = ("common",) if CLASS_OF_TAG[tag] == likeliest else ()
        unlikely = tag == "VBD" and _is_participle(form, sources)
        return (*common, "rare") if unlikely or _is_minor_lemma(tag, by_tag) else common

    def order(tag: str) -> tuple[bool, float, float, str]:
        word_class = CLASS_OF_TAG[tag]
        return word_class != likeliest, -weights[word_class], -by_tag[tag].weight, tag

    def reading(tag: str) -> Reading:
        features, lemmas = _in_order(by_tag[tag].features, tag), by_tag[tag].lemmas
        return Reading(tag, (*features, *frequency(tag)), () if lemmas == [form] else tuple(lemmas))

    return Entry(form, sources.usage.count(form), tuple(map(reading, sorted(by_tag, key=order))))


def _is_participle(form: str, sources: Sources) -> bool:
    """Whether a form that could be a past tense is nearly always the participle."""
    past, participle = sources.usage.count(form, "VBD"), sources.usage.count(form, "VBN")
    return (past + 1) / (past + participle + 2) < 0.06


def _is_minor_lemma(tag: str, by_tag: dict[str, _Evidence]) -> bool:
    """Whether the form nearly always belongs to another lemma of the class, as "saw" to "see"."""
    peers = [
        evidence for other, evidence in by_tag.items() if CLASS_OF_TAG[other] == CLASS_OF_TAG[tag]
    ]
    own = sum(evidence.weight for evidence in peers if evidence.lemmas[0] == by_tag[tag].lemmas[0])
    return own < _RARE_SHARE * sum(evidence.weight for evidence in peers)


def _in_order(features: set[str], tag: str) -> list[str]:
    unsuited = "mass" if tag == "NNS" else ""
    return [name for name in FEATURES[CLASS_OF_TAG[tag]] if name in features and name != unsuited]
