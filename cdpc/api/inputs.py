"""Checking what a caller gives a parser, and turning it into sentences."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from typing import Any

from cdpc.errors import CdpcError
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import tokenize

Parsable = str | Sentence | Sequence[str | tuple[str, str | None]]
"""One sentence: raw text, or tokens, each a word or a word with its tag."""


def as_sentences(items: Sequence[Any], tags: Collection[str] | None) -> list[Sentence]:
    """Many items at once; plain token lists are checked together, at almost no cost each."""
    if _are_plain_token_lists(items):
        return list(map(Sentence, items))
    return [as_sentence(item, tags) for item in items]


def _are_plain_token_lists(items: Sequence[Any]) -> bool:
    if not set(map(type, items)) <= {list, tuple}:
        return False
    try:
        text = "".join(map("".join, items))
    except TypeError:
        return False
    return all(map(all, items)) and _is_token(text)


def _is_token(text: str) -> bool:
    return text.split(None, 1) == [text]


def as_sentence(item: Parsable, tags: Collection[str] | None) -> Sentence:
    """One item. `tags` are those that a word may be pinned to; None allows any."""
    if isinstance(item, str):
        return tokenize(item)
    if isinstance(item, Sentence):
        if item.pins is not None and len(item.pins) != len(item.tokens):
            raise CdpcError(f"{len(item.pins)} pins were given for {len(item.tokens)} tokens")
        _check(item, tags)
        return item
    if isinstance(item, bytes | Set | Mapping) or not isinstance(item, Iterable):
        raise CdpcError(f"a sentence is a string or a list of tokens, not {type(item).__name__}")
    pairs = [_as_pair(token) for token in item]
    pins = [pin for _, pin in pairs]
    is_pinned = pins.count(None) < len(pins)
    sentence = Sentence([word for word, _ in pairs], pins if is_pinned else None)
    _check(sentence, tags)
    return sentence


def _as_pair(token: Any) -> tuple[Any, Any]:
    if isinstance(token, tuple | list) and len(token) == 2:
        return token[0], token[1]
    return token, None


def _check(sentence: Sentence, tags: Collection[str] | None) -> None:
    if not _are_plain_token_lists([sentence.tokens]):
        for position, token in enumerate(sentence.tokens):
            _check_token(position, token)
    for position, pin in enumerate(sentence.pins or ()):
        if pin is not None and not (isinstance(pin, str) and (tags is None or pin in tags)):
            known = f"; its tags are {' '.join(sorted(tags))}" if tags else ""
            raise CdpcError(f"token {position}: {pin!r} is not one of the parser's tags{known}")


def _check_token(position: int, token: object) -> None:
    if not isinstance(token, str):
        raise CdpcError(f"token {position} is {token!r}; give a string or a (word, tag) pair")
    if not token:
        raise CdpcError(f"token {position} is empty")
    if not _is_token(token):
        raise CdpcError(
            f"token {position}, {token[:40]!r}, holds white space; "
            "split it, or give the sentence as one string"
        )
