"""Joining an ending to a lemma by the rules of English spelling."""

from __future__ import annotations

import re

_DOUBLES = re.compile("(?:[^aeiou]*|.*qu)[aeiou][bdgklmnprtvz]")  # one short syllable


def with_s(lemma: str) -> str:
    if re.search("[^aeiou]y$", lemma) and lemma.islower():
        return lemma[:-1] + "ies"
    return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")


def with_e_ending(lemma: str, ending: str) -> str:
    """For -ed, -er and -est."""
    if re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + "i" + ending
    return _stem(lemma).removesuffix("e") + ending


def with_ed(lemma: str) -> str:
    return with_e_ending(lemma, "ed")


def with_ing(lemma: str) -> str:
    if lemma.endswith("ie"):
        return lemma[:-2] + "ying"
    return re.sub("(?<=[^eoy])e$", "", _stem(lemma)) + "ing"


def doubled(lemma: str) -> str:
    return lemma + ("k" if lemma.endswith("c") else lemma[-1])


def _stem(lemma: str) -> str:
    return doubled(lemma) if _DOUBLES.fullmatch(lemma) else lemma
