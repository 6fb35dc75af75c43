"""The forms of a lemma: from the lists, else from the dictionary, else by spelling rules."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cdpc.wordtable.features import NAME, NOUN, TAGS, VERB
from cdpc.wordtable.sources import Sources

Paradigm = dict[str, tuple[str, ...]]

_DOUBLES = re.compile("(?:[^aeiou]*|.*qu)[aeiou][bdgklmnprtvz]")  # one short syllable


def with_s(lemma: str) -> str:
    if re.search("[^aeiou]y$", lemma) and lemma.islower():
        return lemma[:-1] + "ies"
    return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")


def with_ed(lemma: str) -> str:
    if re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + "ied"
    return _doubled(lemma).removesuffix("e") + "ed"


def with_ing(lemma: str) -> str:
    if lemma.endswith("ie"):
        return lemma[:-2] + "ying"
    return re.sub("(?<=[^eoy])e$", "", _doubled(lemma)) + "ing"


def _doubled(lemma: str) -> str:
    return lemma + lemma[-1] if _DOUBLES.fullmatch(lemma) else lemma


def paradigm(lemma: str, word_class: str, sources: Sources) -> Paradigm:
    """The forms under each tag of the class."""
    known = {
        tag: tuple(form for form in forms if _is_spelled_like(form, lemma))
        for tag, forms in sources.inflections(lemma, word_class).items()
    }
    base, *others = TAGS[word_class]
    forms: Paradigm = {base: (lemma,)}
    if word_class == VERB:
        forms |= _conjugation(lemma, known)
    elif word_class == NOUN:
        forms["NNS"] = _plurals(lemma, known.get("NNS", ()), sources)
    elif word_class != NAME:
        forms |= {tag: known.get(tag, ()) for tag in others}
    return {
        tag: sources.classes.forms.get((lemma, tag), forms.get(tag, ())) for tag in TAGS[word_class]
    }


def _is_spelled_like(form: str, lemma: str) -> bool:
    """The dictionary mixes spellings, and gives "re-built" under "rebuild"."""
    return form.isascii() and form.replace("-", "").isalpha() and ("-" in form) == ("-" in lemma)


def _conjugation(lemma: str, known: Paradigm) -> Paradigm:
    past = known.get("VBD") or (with_ed(lemma),)
    participles = known.get("VBN") or past
    if set(participles) < set(past):  # "learned" and "learnt" both serve as both
        participles = past
    third = known.get("VBZ") if lemma.endswith(("o", "z")) else None  # goes, quizzes
    return {
        "VBP": (lemma,),
        "VBZ": third or (with_s(lemma),),
        "VBD": past,
        "VBN": participles,
        "VBG": known.get("VBG") or (with_ing(lemma),),
    }


def _plurals(lemma: str, known: Sequence[str], sources: Sources) -> tuple[str, ...]:
    """The dictionary gives a mass noun as its own plural, so true zero plurals are listed."""
    distinct = [form for form in known if form != lemma]
    if distinct:
        # A second plural, such as "camerae", is kept only if some text has it.
        usage = sources.usage
        seen = [form for form in distinct[1:] if usage.in_glosses[form] or usage.count(form, "NNS")]
        return (distinct[0], *seen)
    if lemma.endswith("sis"):
        return (lemma[:-2] + "es",)
    if re.search("[^su]s$|itis$", lemma):
        return ()
    if lemma.endswith("man") and not lemma.endswith("human"):
        return (lemma[:-2] + "en",)
    return (with_s(lemma),)
