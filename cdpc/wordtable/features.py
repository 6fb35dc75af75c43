"""The word classes, tags and features that the table may use."""

from __future__ import annotations

NOUN, VERB, ADJECTIVE, ADVERB = "noun", "verb", "adjective", "adverb"
NAME, INTERJECTION = "name", "interjection"

TAGS = {
    NOUN: ("NN", "NNS"),
    VERB: ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"),
    ADJECTIVE: ("JJ", "JJR", "JJS"),
    ADVERB: ("RB", "RBR", "RBS"),
    NAME: ("NNP", "NNPS"),
    INTERJECTION: ("UH",),
}
CLASS_OF_TAG = {tag: word_class for word_class, tags in TAGS.items() for tag in tags}


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


PREPOSITIONS = {
    word: f"with-{word}" for word in _words("of to for on in at with about from into like as")
}
PARTICLES = {
    word: f"with-{word}" for word in _words("up out off down over away back around along through")
} | {"on": "particle-on", "in": "particle-in"}

FREQUENCIES = ("common", "rare")

# In the order in which a reading prints them.
FEATURES = {
    NOUN: (
        *_words(
            "mass human male female thing collective temporal measure takes-that takes-infinitive"
        ),
        *PREPOSITIONS.values(),
    ),
    VERB: (
        *_words(
            """transitive intransitive ditransitive dative takes-that takes-object-that
            takes-question takes-object-question subject-control raising object-control promising
            object-raising takes-for-clause prepositional-control takes-gerund takes-object-gerund
            takes-bare takes-object-bare takes-object-participle takes-adjective takes-nominal
            takes-object-adjective takes-object-nominal takes-subjunctive saying stative extraposing
            existential weather motion mostly-transitive mostly-intransitive"""
        ),
        *PREPOSITIONS.values(),
        *PARTICLES.values(),
    ),
    ADJECTIVE: (
        *_words(
            """takes-that takes-infinitive raising tough extraposing takes-question attributive
            predicative ordinal"""
        ),
        *PREPOSITIONS.values(),
    ),
    ADVERB: _words("sentential manner degree focus preverbal temporal locative negative"),
    NAME: _words("human male female"),
    INTERJECTION: (),
}
