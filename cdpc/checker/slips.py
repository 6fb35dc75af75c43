"""The faults of a single word that a plain check finds, such as its spelling, and "a" or "an"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cdpc.checker import kinds
from cdpc.checker.articles import article_for
from cdpc.checker.proposals import cased_like
from cdpc.checker.spelling import Speller
from cdpc.program.compiled import CompiledGrammar
from cdpc.text.spelling import fold
from cdpc.treebank.words import FORM_COLUMN, Vocabulary

_WORDS_REMEMBERED = 30_000
_CLEAR_LEAD, _MOST_OPTIONS, _LEAST_SURE_LETTERS = 2.5, 2, 6
_IRREGULAR_PLURAL = re.compile(r".*(?:ren|men|eet|eth|ice|ese|ves|sheep)")
_AFTER_I = frozenset(["VB", "VBP", "VBD", "MD", "RB"])


_NOT_AFTER_ARTICLE = ("EX", "PRP", "PRP$", "DT", "IN", "CC", "TO", "MD", "WDT", "WP", "WRB", "VBZ")
_NEVER_PLURAL = frozenset(
    ["informations", "advices", "furnitures", "equipments", "knowledges", "homeworks", "luggages"]
)
_AS_SUBJECT = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_LONGEST_CONJUNCT = 3
_CONTRACTIONS = [
    *("don't", "doesn't", "didn't", "isn't", "aren't", "wasn't", "weren't", "hasn't", "haven't"),
    *("hadn't", "couldn't", "shouldn't", "wouldn't", "that's", "what's", "there's", "they're"),
    *("you're", "you've", "they've", "a lot"),
]
_RUN_TOGETHER = {
    cased.replace("'", "").replace(" ", ""): cased
    for right in _CONTRACTIONS
    for cased in (right, right.capitalize())
}


class Slip(NamedTuple):
    kind: str
    token: int
    options: Sequence[str]
    """The likeliest first."""
    is_doubtful: bool = False
    """Whether other words may have to change too."""

    def replacement(self, word: str) -> str | None:
        """A short string is near too many words and names, unless it has the right letters."""
        best, *others = self.options
        is_short = len(word) < _LEAST_SURE_LETTERS and {*word.lower()} != {*best.lower()} - {
            "'",
            " ",
        }
        is_unsure = others or self.is_doubtful or (self.kind == kinds.SPELLING and is_short)
        return None if is_unsure else best


class Slips:
    def __init__(self, grammar: CompiledGrammar, vocabulary: Vocabulary) -> None:
        self._grammar, self._common = grammar, set(vocabulary.values[FORM_COLUMN])
        self._plain = self._common - {"a", "an", "i", "and", *_NEVER_PLURAL, *_RUN_TOGETHER}
        """Most tokens, which no check below is about."""
        listed = grammar.lexicon.entries
        common = [word for word in vocabulary.values[FORM_COLUMN] if word in listed]
        self._speller = Speller(vocabulary.classes, common, listed)
        self._misspelt = lru_cache(_WORDS_REMEMBERED)(self._spellings)

    def find(self, tokens: Sequence[str]) -> Iterator[Slip]:
        for place, token in enumerate(tokens):
            if token in self._plain:
                continue
            if token in ("a", "an", "A", "An"):
                yield from self._article(tokens, place)
            elif token == "i":
                yield from self._small_i(tokens, place)
            elif token == "and" and 0 < place <= _LONGEST_CONJUNCT:
                yield from self._joined_subjects(tokens, place)
            elif token in _NEVER_PLURAL:
                yield Slip(kinds.NOUN_NUMBER, place, [token[:-1]], is_doubtful=True)
            elif token in _RUN_TOGETHER:
                yield Slip(kinds.SPELLING, place, [_RUN_TOGETHER[token]])
            elif token not in self._common:
                found = self._misspelt(token, place == 0)
                if found and not _is_cut(tokens, place):
                    yield Slip(found[0], place, found[1])

    def _tag(self, tokens: Sequence[str], place: int) -> str:
        """The likeliest, if there is such a token and it is listed."""
        readings = self._grammar.lexicon.entry(fold("".join(tokens[place : place + 1])))
        return readings[0][0] if readings else ""

    def _article(self, tokens: Sequence[str], place: int) -> Iterator[Slip]:
        """Before a word that no article takes, it is a letter, as in "from a to b", or "and"."""
        token, following = tokens[place], "".join(tokens[place + 1 : place + 2])
        is_listed = following in self._grammar.lexicon.entries or following.lower() in self._common
        is_article = self._tag(tokens, place + 1) not in _NOT_AFTER_ARTICLE and following != "there"
        if is_article and (token.islower() or place == 0) and (following.islower() or is_listed):
            right = article_for(following)
            if right and right != token.lower() and not _is_cut(tokens, place + 1):
                yield Slip(kinds.A_AN, place, [cased_like(right, token)])

    def _small_i(self, tokens: Sequence[str], place: int) -> Iterator[Slip]:
        """Only before a verb, and where the writer uses capitals."""
        if tokens[0].istitle() and self._tag(tokens, place + 1) in _AFTER_I:
            yield Slip(kinds.SPELLING, place, ["I"])

    def _joined_subjects(self, tokens: Sequence[str], place: int) -> Iterator[Slip]:
        """As in "Me and him went", at the start of a sentence. The rules accept it."""
        is_subject = all(self._tag(tokens, n)[:1] in ("", "D", "J", "N", "P") for n in range(place))
        if is_subject and self._tag(tokens, place + 2) in ("VBD", "VBP", "MD"):
            for conjunct in (place - 1, place + 1):
                if right := _AS_SUBJECT.get(tokens[conjunct].lower()):
                    options = [cased_like(right, tokens[conjunct])]
                    yield Slip(kinds.PRONOUN_CASE, conjunct, options, is_doubtful=True)

    def _spellings(self, token: str, is_first: bool) -> tuple[str, list[str]] | None:
        word = token.lower() if is_first and token.istitle() else token
        if not (word.isalpha() and word.islower()) or word in self._common:
            return None
        if self._grammar.lexicon.entry(word) or self._grammar.lexicon.entry(token):
            return None
        if word == token and (inflected := self._irregular(word)):
            return inflected
        found = self._speller.corrections(word)
        options = [other for cost, other in found if cost < found[0][0] + _CLEAR_LEAD]
        if word != token:  # it may be a name, unless it is a word that often starts a sentence
            options = [other.title() for other in options if self._is_opener(other)]
        return (kinds.SPELLING, options[:_MOST_OPTIONS]) if options else None

    def _is_opener(self, word: str) -> bool:
        tags = {reading[0] for reading in self._grammar.lexicon.entry(word)}
        return len(word) > 5 and bool(tags) and not any(tag[0] in "NJV" for tag in tags)

    def _irregular(self, word: str) -> tuple[str, list[str]] | None:
        """The right forms, if a regular ending was put on a stem that does not take it so."""
        if word.endswith("s"):
            plurals = self._forms(word[:-1], "NN", ["NNS"]) or self._forms(
                word[:-1], "NNS", ["NNS"]
            )
            if len(plurals) == 1 and _IRREGULAR_PLURAL.fullmatch(plurals[0]):
                return kinds.NOUN_NUMBER, plurals
        if word.endswith("ed"):
            undoubled = word[:-3] if word[-3:-2] == word[-4:-3] else ""
            for stem in (word[:-1], word[:-2], undoubled):
                forms = self._forms(stem, "VB", ["VBD", "VBN"])
                if forms and not (stem == undoubled and forms[0].endswith("ed")):
                    kind = kinds.SPELLING if forms[0].endswith("ed") else kinds.VERB_FORM
                    return kind, forms[:_MOST_OPTIONS]
        if word.endswith("ing") and not word.endswith("eing"):  # "ageing" is right too
            forms = self._forms(word[:-3], "VB", ["VBG"])
            return (kinds.SPELLING, forms[:1]) if forms else None
        return None

    def _forms(self, stem: str, tag: str, wanted: Sequence[str]) -> list[str]:
        forms = self._grammar.paradigms.forms(stem, tag) if stem in self._common else []
        return list(dict.fromkeys(f.word for name in wanted for f in forms if f.tag == name))


def _is_cut(tokens: Sequence[str], place: int) -> bool:
    """Whether this is only part of a word, as in "nothin'" and "ca n't"."""
    around = [*tokens[max(place - 1, 0) : place], *tokens[place + 1 : place + 2]]
    return any(fold(token) in ("'", "-", "/", "_", "n't") for token in around)
