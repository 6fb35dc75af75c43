"""The forms of a lemma: from the lists, else from the dictionary and the spelling rules.

The dictionary has misspelt forms ("controled", "blueer"), and the rules cannot hear stress. So both
are checked against WordNet's lists of exceptions, and against the forms that texts use.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cdpc.wordtable.features import NAME, NOUN, TAGS, VERB
from cdpc.wordtable.sources import Sources
from cdpc.wordtable.spelling import doubled, with_e_ending, with_ed, with_ing, with_s
from cdpc.wordtable.usage import Usage

Forms = tuple[str, ...]
Paradigm = dict[str, Forms]

_TAKES_ER = re.compile("(?:[^aeiouy]*[aeiouy]+){1,2}[^aeiouy]*e?|.*y")  # short, or in -y
_UNSTRESSED_L = re.compile(".*[aeiou].*[aei]l")  # American "traveled", British "travelled"


def paradigm(lemma: str, word_class: str, sources: Sources) -> Paradigm:
    """The forms under each tag of the class."""
    known = {
        tag: _spelled_like(forms, lemma)
        for tag, forms in sources.inflections(lemma, word_class).items()
    }
    exceptions = _spelled_like(sources.wordnet.exceptions.get((lemma, word_class), ()), lemma)
    base, *others = TAGS[word_class]
    forms: Paradigm = {base: (lemma,)}
    if word_class == VERB:
        forms |= _conjugation(lemma, known, exceptions, sources.usage)
    elif word_class == NOUN:
        forms["NNS"] = _plurals(lemma, known.get("NNS", ()), exceptions, sources.usage)
    elif word_class != NAME:
        for tag, ending in zip(others, ("er", "est"), strict=False):
            forms[tag] = _compared(lemma, ending, known.get(tag, ()), exceptions, sources.usage)
    return {
        tag: sources.classes.forms.get((lemma, tag), forms.get(tag, ())) for tag in TAGS[word_class]
    }


def _spelled_like(forms: Iterable[str], lemma: str) -> Forms:
    """The dictionaries mix spellings, and give "re-built" under "rebuild"."""
    return tuple(
        form
        for form in forms
        if form.isascii() and form.replace("-", "").isalpha() and ("-" in form) == ("-" in lemma)
    )


def _conjugation(lemma: str, known: Paradigm, exceptions: Forms, usage: Usage) -> Paradigm:
    def checked(forms: Forms, ending: str) -> Forms:
        return _with_right_doubling(lemma, ending, forms, exceptions, usage)

    past = checked(known.get("VBD") or (with_ed(lemma),), "ed")
    participles = checked(known.get("VBN") or past, "ed")
    if set(participles) < set(past):  # "learned" and "learnt" both serve as both
        participles = past
    third = known.get("VBZ") if lemma.endswith(("o", "z")) else None  # goes, quizzes
    return {
        "VBP": (lemma,),
        "VBZ": checked(third, "es") if third else (with_s(lemma),),
        "VBD": past,
        "VBN": participles,
        "VBG": checked(known.get("VBG") or (with_ing(lemma),), "ing"),
    }


def _with_right_doubling(
    lemma: str, ending: str, forms: Forms, exceptions: Forms, usage: Usage
) -> Forms:
    """WordNet lists the verbs that double their last letter. The other spelling needs a reason."""
    single, double = lemma + ending, doubled(lemma) + ending
    if single not in forms and double not in forms:
        return forms
    if double in exceptions:
        is_variant = single in forms and (usage.has(single) or _UNSTRESSED_L.fullmatch(lemma))
        right = [single, double] if is_variant else [double]
    elif single in forms and not usage.has(double) and not lemma.endswith("l"):
        right = [single]
    else:
        return forms
    kept = [form for form in forms if form in right or form not in (single, double)]
    return tuple(dict.fromkeys(kept + right))


def _plurals(lemma: str, known: Sequence[str], exceptions: Forms, usage: Usage) -> Forms:
    """The dictionary gives a mass noun as its own plural, so true zero plurals are listed."""
    if lemma.endswith("itis"):
        return ()
    listed = [form for form in known if form != lemma]
    # Latin and Italian nouns in a vowel also take -s: "auroras", "contraltos".
    usual = listed or (() if lemma[-1] in "aio" else exceptions) or _regular_plurals(lemma)
    # A second plural, such as "camerae", is kept only if some text has it.
    seen = [form for form in listed if usage.has(form, "NNS")]
    seen += [form for form in exceptions if usage.count(form, "NNS") and form != lemma]
    return tuple(dict.fromkeys([*usual[:1], *seen]))


def _regular_plurals(lemma: str) -> Forms:
    if lemma.endswith("sis"):
        return (lemma[:-2] + "es",)
    if re.search("[^su]s$", lemma):
        return ()
    if lemma.endswith("man") and not lemma.endswith("human"):
        return (lemma[:-2] + "en",)
    return (with_s(lemma),)


def _compared(lemma: str, ending: str, known: Forms, exceptions: Forms, usage: Usage) -> Forms:
    """The dictionary says whether a word takes -er or -est, but not how that is spelled."""
    listed = [form for form in exceptions if form.endswith(ending) and form != lemma]
    listed += [form for form in known if usage.has(form)]
    if listed or not known or not _TAKES_ER.fullmatch(lemma):
        return tuple(dict.fromkeys(listed))
    return (with_e_ending(re.sub("(?<=...)ey$", "y", lemma), ending),)
