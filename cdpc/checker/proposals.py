"""From the scorer's labels to edits of a sentence's own words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cdpc.checker import kinds
from cdpc.checker.articles import article_for
from cdpc.checker.labels import Label
from cdpc.program.compiled import CompiledGrammar
from cdpc.text.spelling import fold
from cdpc.text.splitter import tokenize

_FORMS_REMEMBERED = 10_000


class Proposal(NamedTuple):
    kind: str
    start: int
    end: int
    words: tuple[str, ...] | None
    """What should stand there, if that is known."""
    probability: float = 1.0

    @property
    def tried(self) -> tuple[str, ...]:
        """A word that is missing and unknown is most often an object."""
        return ("it",) if self.words is None else self.words

    def applied(self, tokens: Sequence[str]) -> list[str]:
        return [*tokens[: self.start], *self.tried, *tokens[self.end :]]

    @property
    def marked(self) -> range:
        """Its tokens. A missing word is marked at the token after it."""
        return range(self.start, max(self.end, self.start + 1))

    def touches(self, other: Proposal) -> bool:
        return self.start in other.marked or other.start in self.marked


def is_clitic(token: str) -> bool:
    return len(token) > 1 and (fold(token)[0] == "'" or fold(token) == "n't")


def is_word(token: str) -> bool:
    return token.isalpha() or is_clitic(token)


def joined(tokens: Iterable[str]) -> str:
    return "".join(token if is_clitic(token) else f" {token}" for token in tokens).lstrip()


def cased_like(word: str, model: str) -> str:
    return word[:1].upper() + word[1:] if model[0].isupper() and model != "I" else word


class Proposer:
    def __init__(self, grammar: CompiledGrammar) -> None:
        self._grammar = grammar
        self._form = lru_cache(_FORMS_REMEMBERED)(self._other_form)

    def proposals(
        self, tokens: Sequence[str], labels: Iterable[tuple[float, int, Label]]
    ) -> list[Proposal]:
        """The likeliest first. Labels that come to the same edit add up."""
        found: dict[object, Proposal] = {}
        for probability, token, label in sorted(labels, reverse=True):
            if proposal := self._proposal(tokens, token, label):
                key = proposal.start, proposal.end, proposal.words
                first = found.get(key, proposal._replace(probability=0))
                found[key] = first._replace(probability=first.probability + probability)
        return sorted(found.values(), key=lambda proposal: -proposal.probability)

    def _proposal(self, tokens: Sequence[str], start: int, label: Label) -> Proposal | None:
        end = start + label.width
        span = tokens[start:end]
        if end > len(tokens) or not all(map(is_word, span)):
            return None
        if span and self._is_excused(tokens, start, end, label.kind):
            return None
        if label.how == "unknown":
            return Proposal(label.kind, start, end, None)
        words = self._words(label, span, tokens[end : end + 1])
        if words is None or list(map(fold, words)) == list(map(fold, span)):
            return None
        if not words:
            return _deletion(tokens, start, end)
        return Proposal(label.kind, start, end, words)

    def _is_excused(self, tokens: Sequence[str], start: int, end: int, kind: str) -> bool:
        """Good English that is too rare for the scorer to have learned it."""
        first, after = tokens[start], "".join(tokens[end : end + 1])
        is_name = first != "I" and first[0].isupper() and not _is_first(tokens, start)
        is_possessive = kind == kinds.NOUN_NUMBER and end > start + 1
        lacks_noun = is_possessive and fold(after) in self._grammar.lexicon.declared  # "Sue's is"
        tags = [reading[0] for reading in self._grammar.lexicon.entry(after)]
        is_determiner = fold(first) in ("we", "us", "you") and tags[:1] == ["NNS"]  # "we teachers"
        return is_name or lacks_noun or is_determiner

    def _words(
        self, label: Label, span: Sequence[str], after: Sequence[str]
    ) -> tuple[str, ...] | None:
        if label.how == "swap":
            return span[1], span[0]
        if label.how == "form":
            forms = filter(None, (self._form(fold(word), label.text) for word in span))
            return next(((form,) for form in forms), None)
        if label.how == "ending":
            return self._with_ending(fold(span[0]), *label.text.split(">"))
        if label.text in ("a", "an") and after:
            article = article_for(after[0]) or label.text
            return (
                None if span and article != label.text else (article,)
            )  # "and" is no slip for "a"
        return _tokens_of(label.text)

    def _other_form(self, word: str, tag: str) -> str | None:
        forms = [form.word for form in self._grammar.paradigms.forms(word) if form.tag == tag]
        return next((form for form in forms if form != word), None)

    def _with_ending(self, word: str, old: str, new: str) -> tuple[str, ...] | None:
        words = _tokens_of(word.removesuffix(old) + new)
        is_word = word.endswith(old) and words and words[0] in self._grammar.lexicon.entries
        return words if is_word else None

    def cased(self, tokens: Sequence[str], proposal: Proposal) -> Proposal:
        """A sentence's capital stays at its start, so a deletion or insertion there grows."""
        _, start, end, words, _ = proposal
        if words is None or not (tokens[start][0].isupper() and _is_first(tokens, start)):
            return proposal
        if end == start or not words:
            words, end = (*words, *tokens[end : end + 1]), min(end + 1, len(tokens))
        small = [self._uncapitalised(word) if word == tokens[start] else word for word in words]
        capital = [cased_like(word, "A") for word in small[:1]]
        return proposal._replace(end=end, words=(*capital, *small[1:]))

    def _uncapitalised(self, word: str) -> str:
        entries = self._grammar.lexicon.entries
        return word.lower() if word.lower() in entries and word not in entries else word


def _is_first(tokens: Sequence[str], place: int) -> bool:
    """Of a sentence, or of one that is quoted inside it."""
    return not any(token[0].isalnum() for token in tokens[max(place - 2, 0) : place])


@lru_cache(_FORMS_REMEMBERED)
def _tokens_of(text: str) -> tuple[str, ...]:
    return tuple(tokenize(text).tokens)


def _deletion(tokens: Sequence[str], start: int, end: int) -> Proposal:
    """Of two words that are the same, it is the second that goes."""
    word = fold(tokens[start])
    if end == start + 1 and end < len(tokens) and fold(tokens[end]) == word:
        start, end = end, end + 1
    is_repeat = end == start + 1 and start > 0 and fold(tokens[start - 1]) == word
    return Proposal(kinds.DOUBLED if is_repeat else kinds.EXTRA, start, end, ())
