"""The valency of a verb, from WordNet's sentence frames and its uses in the corpora."""

from __future__ import annotations

from collections import Counter

from cdpc.wordtable.features import PARTICLES, PREPOSITIONS, VERB
from cdpc.wordtable.lexemes import Lexeme
from cdpc.wordtable.sources import Sources
from cdpc.wordtable.wordnet import Sense, share

_OBJECT_FRAMES = {5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31}
_OBJECTLESS_FRAMES = {1, 2, 3, 4, 22, 23}

# Each feature's frames, and the share of the verb's uses whose senses must have one of them.
# The frames for control, raising and predicates do not tell these apart, so the lists give those.
_FRAMES = {
    "transitive": (_OBJECT_FRAMES, 0.05),
    "intransitive": (_OBJECTLESS_FRAMES, 0.2),
    "dative": ({15}, 0.3),
    "takes-that": ({26}, 0.3),
    "with-to": ({12, 27}, 0.3),
    "with-on": ({13, 19}, 0.3),
    "with-from": ({16}, 0.3),
    "with-with": ({17, 31}, 0.4),
    "with-of": ({18}, 0.3),
    "with-into": ({30}, 0.4),
}
# These often head adjuncts, so they must follow the verb more often to count as selected.
_ADJUNCT_PREPOSITIONS = ("with-in", "with-at", "with-on", "with-for", "with-with")
_PRIOR_USES = 4
_MOSTLY = 0.75


def verb_features(verb: Lexeme, sources: Sources) -> set[str]:
    """The lemma's features, corrected by the lists."""
    senses = sources.senses(*verb.key)
    shown: Counter[str] = Counter()
    for form in verb.spellings():
        shown.update(sources.usage.complements.get(form, {}))
    features = {
        name for name, (frames, least) in _FRAMES.items() if _share(senses, frames) >= least
    }
    features |= _phrasal(verb.lemma, sources) | _attested(shown)
    uses = shown["uses"] - shown["phrasal"]
    if uses >= 20 and shown["intransitive"] + shown["prepositional"] < 0.04 * uses:
        features.discard("intransitive")
    if not features & {"transitive", "intransitive"}:
        features |= {"transitive"} if senses else {"transitive", "intransitive"}
    features = sources.classes.corrected(verb.key, features)
    return sources.classes.corrected(verb.key, features | _preference(features, senses, shown))


def _share(senses: list[Sense], frames: set[int]) -> float:
    return share(senses, lambda sense: sense.frames & frames)


def _phrasal(lemma: str, sources: Sources) -> set[str]:
    """From entries such as "give_up" and "look_at"; "get_in" does not say what kind "in" is."""
    return {
        name
        for word, name in (PARTICLES | PREPOSITIONS).items()
        if word not in ("on", "in", "about") and sources.senses(f"{lemma}_{word}", VERB)
    }


def _attested(shown: Counter[str]) -> set[str]:
    def often(name: str, least: int, part: float) -> bool:
        return shown[name] >= max(least, part * shown["uses"])

    features = {name for name in ("transitive", "intransitive") if often(name, 3, 0.15)}
    features |= {name for name in PARTICLES.values() if often(name, 2, 0.01)}
    return features | {
        name
        for name in PREPOSITIONS.values()
        if often(name, 3, 0.3 if name in _ADJUNCT_PREPOSITIONS else 0.12)
    }


def _preference(features: set[str], senses: list[Sense], shown: Counter[str]) -> set[str]:
    """Whether the verb mostly has an object, or mostly has neither that nor a clause."""
    prior = 1.0 if "transitive" in features else 0.0
    if {"transitive", "intransitive"} <= features:
        with_object, without = _share(senses, _OBJECT_FRAMES), _share(senses, _OBJECTLESS_FRAMES)
        prior = (with_object + 0.1) / (with_object + without + 0.2)
    total = shown["uses"] - shown["phrasal"] + _PRIOR_USES
    objects = shown["transitive"] + _PRIOR_USES * prior
    objectless = shown["intransitive"] + shown["prepositional"] + _PRIOR_USES * (1 - prior)
    if "transitive" in features and objects > _MOSTLY * total:
        return {"mostly-transitive"}
    if "intransitive" in features and objectless > _MOSTLY * total:
        return {"mostly-intransitive"}
    return set()
