"""The features of a noun."""

from __future__ import annotations

import re

from cdpc.wordtable.features import NOUN
from cdpc.wordtable.sources import Sources
from cdpc.wordtable.spelling import with_s
from cdpc.wordtable.wordnet import Sense, share

# WordNet's lexicographer files.
PERSON = 18
_ANIMAL, _ARTIFACT, _BODY, _FOOD, _GROUP, _LOCATION, _OBJECT = 5, 6, 8, 13, 14, 15, 17
_QUANTITY, _SHAPE, _SUBSTANCE = 23, 25, 27
_COUNTABLE = PERSON, _ANIMAL, _ARTIFACT, _BODY, _GROUP, _LOCATION, _OBJECT, _QUANTITY, _SHAPE

_ABSTRACT = re.compile(".{3,}(ness|ism|ology|ics|ity|tion|sis|ence|ance|ency|ing|ware|phy)")
_DEFINED_AS = r"(?:\(.*?\) )?(?:an?|the|your) (?:[a-z]+ )?(?:{})\b(?!')"
_FEMALE = re.compile(_DEFINED_AS.format("woman|girl|female|wife|mother|sister|daughter"))
_MALE = re.compile(_DEFINED_AS.format("man|boy|male|husband|father|brother|son"))
_UNIT = re.compile(r"[^;]*\bunit of\b")


def noun_features(lemma: str, sources: Sources) -> set[str]:
    senses = sources.senses(lemma, NOUN)
    features = {"mass"} if _is_mass(lemma, senses, sources) else set()
    if not senses:
        return features
    if _topic_share(senses, PERSON) >= 0.5:
        features |= {"human", *_gender(senses[0].gloss)}
    elif _topic_share(senses, PERSON, _GROUP) < 0.15:
        features.add("thing")
    if senses[0].topic == _QUANTITY and _UNIT.match(senses[0].gloss):
        features.add("measure")
    return features


def _topic_share(senses: list[Sense], *topics: int) -> float:
    return share(senses, lambda sense: sense.topic in topics)


def _gender(gloss: str) -> set[str]:
    if re.match(r"[^;]*\b(man or|or woman|or female|or girl|or mother)\b", gloss):
        return set()
    return {"female"} if _FEMALE.match(gloss) else {"male"} if _MALE.match(gloss) else set()


def _is_mass(lemma: str, senses: list[Sense], sources: Sources) -> bool:
    """Compares bare uses with plurals and uses after "a". The dictionaries give the prior."""
    if _topic_share(senses, PERSON) >= 0.5:
        return False
    uncountable = lemma in sources.inflections(lemma, NOUN).get("NNS", ())
    concrete = _topic_share(senses, *_COUNTABLE) >= 0.6
    if _topic_share(senses, _SUBSTANCE) >= 0.5:
        prior = 0.8
    elif concrete:
        prior = 0.15 if uncountable else 0.0
    elif uncountable:
        prior = 0.6
    else:
        stuff = _ABSTRACT.fullmatch(lemma) or _topic_share(senses, _FOOD) >= 0.5
        prior = 0.4 if stuff else 0.0
    bare, counted = sources.usage.bare[lemma], sources.usage.counted[lemma]
    counted += (sources.usage.count(with_s(lemma), "NNS") + 1) // 2
    return (bare + 4 * prior) / (bare + counted + 4) >= (0.3 if prior > 0.3 else 0.55)


def lacks_plural(lemma: str, plurals: set[str], sources: Sources) -> bool:
    """Whether a mass noun is never counted, as "information" and "kindliness" are not."""
    usage = sources.usage
    if (lemma, "NNS") in sources.classes.forms:
        return False
    if any(usage.in_glosses[form] or usage.count(form, "NNS") for form in plurals):
        return False
    return not usage.counted[lemma] and (usage.bare[lemma] >= 5 or bool(_ABSTRACT.fullmatch(lemma)))
