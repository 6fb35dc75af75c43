"""The kinds of fault, and what is said of each."""

from __future__ import annotations

from collections.abc import Sequence

SUBJECT_VERB, DETERMINER_NOUN = "subject-verb-agreement", "determiner-noun-agreement"
VERB_FORM, NOUN_NUMBER, WORD_FORM = "verb-form", "noun-number", "word-form"
PRONOUN_CASE, A_AN, PREPOSITION = "pronoun-case", "a-an", "preposition"
MISSING, EXTRA, DOUBLED, ORDER = "missing-word", "extra-word", "doubled-word", "word-order"
CONFUSED, SPELLING = "confused-word", "spelling"
AGREEMENT = "agreement"
"""Of any features, as a grammar's own rules find it."""

_MESSAGES = {
    SUBJECT_VERB: "{found} does not agree with its subject",
    DETERMINER_NOUN: "{found} does not agree with {partner}",
    VERB_FORM: "{found} is the wrong form of the verb here",
    NOUN_NUMBER: "{found} has the wrong number here, singular or plural",
    WORD_FORM: "{found} is the wrong form of the word here",
    PRONOUN_CASE: "{found} is the wrong form of the pronoun here",
    A_AN: "{found} does not suit the sound that {partner} starts with",
    PREPOSITION: "{found} is the wrong preposition here",
    MISSING: "a word is missing before {found}",
    EXTRA: "{found} does not belong here",
    DOUBLED: "{found} is repeated",
    ORDER: "the words {found} are in the wrong order",
    CONFUSED: "{found} looks like a mistake for another word",
    SPELLING: "{found} is misspelt",
    AGREEMENT: "{found} does not agree with the words around it",
}
KINDS = tuple(_MESSAGES)


def message(kind: str, found: str, partner: str | None, options: Sequence[str]) -> str:
    """`partner` is the word that it must fit, if known, and `options` are what to try."""
    other = f'"{partner}"' if partner else "its noun"
    complaint = _MESSAGES[kind].format(found=f'"{found}"', partner=other)
    advice = " or ".join(f'"{option}"' for option in options)
    return f"{complaint}; try {advice}" if advice else complaint
