"""Saying why a sentence matches no pattern, and what its repair skipped or supplied."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from cdpc.checker.problem import NO_RULE, UNKNOWN_WORD, Problem
from cdpc.meaning.prospects import Place
from cdpc.meaning.repairs import FILLER, REPEATED, UNKNOWN, Gap, Repair, Repairer, words_of
from cdpc.meaning.tables import ANY, WORD
from cdpc.text.sentence import Sentence

MISSING, CONTEXT = "missing-word", "context"

_MOST_SHOWN = 8
_SKIPPED_AS = {FILLER: "a filler", REPEATED: "a repetition", UNKNOWN: "an unknown word"}
KINDS = (MISSING, CONTEXT, *_SKIPPED_AS)


def skipped(repair: Repair, given: Sentence, origins: Sequence[int] | None) -> Iterator[Problem]:
    """`origins` has the given token of each piece, if positions are to count pieces."""
    _, _, match, is_whole, _ = repair.reading
    rule = match.outermost() if match and is_whole else None
    for start, end, kind in repair.skips:
        words = " ".join(word.text for word in words_of(Sentence(given.tokens[start:end])))
        if origins:
            start, end = (bisect_left(origins, token) for token in (start, end))
        yield Problem(start, rule, f'"{words}": skipped as {_SKIPPED_AS[kind]}', end, kind, "")


def missing(gap: Gap) -> Problem:
    message = f"{_choices(gap.wanted)} is missing"
    return Problem(gap.token, gap.pattern, message, gap.token, MISSING, gap.supplied)


def stopped(repairer: Repairer, sentence: Sentence) -> Problem:
    """At the first word that no pattern gets past."""
    line, words = repairer.reader.line(sentence), words_of(sentence)
    furthest, places = repairer.prospects.furthest(line.text)
    unread = (
        n for n, stretch in enumerate(line.token_stretches) if stretch and stretch[1] > furthest
    )
    token = next(unread, len(sentence.tokens))
    rule, expected = _expectation(repairer, places)
    if token == len(sentence.tokens):
        if not expected:
            message = "a pattern matches, but not with these names in this context"
            return Problem(0, rule, message, token, CONTEXT)
        return Problem(token, rule, f"{_choices(expected)} is missing", token, MISSING)
    word = next(word for word in words if word.end > token)
    if word.start < token:  # a word that merely starts like a known one
        text = repairer.reader.line(sentence, range(word.start, len(sentence.tokens))).text
        rule, expected = _expectation(repairer, repairer.prospects.furthest(text)[1])
    is_known = repairer.is_known(word.key)
    cause = "it cannot stand here" if is_known else "it is in no pattern or list"
    wish = f"expected {_choices(expected)}" if expected else "expected the end"
    message = f'"{word.text}": {cause}; {wish}'
    return Problem(word.start, rule, message, word.end, NO_RULE if is_known else UNKNOWN_WORD)


def _expectation(repairer: Repairer, places: Sequence[Place]) -> tuple[str | None, list[str]]:
    """The one outermost pattern that is open, if there is one; and what may come next."""
    prospects = repairer.prospects
    moves, spellings = prospects.tables.moves, repairer.reader.phrases.words
    found = [prospect for place in places for prospect in prospects.following(place)]
    patterns = {moves[place.calls[0]].symbol for place in places if place.calls}
    words = {
        f'"{spellings[move.symbol]}"'
        for move, after, _ in found
        if move.kind == WORD and prospects.can_end(after)
    }
    phrases = {move.phrase.label for move, _, _ in found if move.kind not in (WORD, ANY)}
    return patterns.pop() if len(patterns) == 1 else None, [*sorted(phrases), *sorted(words)]


def _choices(names: Sequence[str]) -> str:
    if len(names) > _MOST_SHOWN:
        return f"{', '.join(names[:_MOST_SHOWN])} or one of {len(names) - _MOST_SHOWN} more"
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
