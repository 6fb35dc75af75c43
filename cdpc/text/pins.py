"""The `tagged` format, in which any word may be pinned to a tag as `can/VBP`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

from cdpc.text.sentence import Sentence
from cdpc.trees.tree import PENN_TAGS

_TAG_SHAPE = re.compile(r"[A-Z]{1,5}\$?")


def read_pinned(line: str, tags: Collection[str], warn: Callable[[str], None]) -> Sentence:
    r"""What follows a token's last slash is a pin if it is exactly one of `tags`.

    Any other token is a word, slashes and all; `warn` hears of those that look like a mistyped
    pin. `\/` is a slash that never starts a pin.
    """
    tokens = line.split()
    if "/" not in line:
        return Sentence(tokens)
    pins: list[str | None] = [None] * len(tokens)
    for position, token in enumerate(tokens):
        word, _, tag = token.rpartition("/")
        if word and not word.endswith("\\"):
            if tag in tags:
                token, pins[position] = word, tag
            elif _resembles_pin(word, tag, tags):
                warn(_describe_near_miss(word, tag, tags))
        tokens[position] = token.replace("\\/", "/")
    return Sentence(tokens, pins if any(pins) else None)


def _resembles_pin(word: str, tag: str, tags: Collection[str]) -> bool:
    if "://" in word:
        return False
    if tag.upper() in tags or tag in PENN_TAGS:
        return True
    return not word.isupper() and bool(_TAG_SHAPE.fullmatch(tag))


def _describe_near_miss(word: str, tag: str, tags: Collection[str]) -> str:
    hint = f" (did you mean {tag.upper()}?)" if tag.upper() in tags else ""
    return (
        f"{tag} is not one of the parser's tags{hint}, so {word}/{tag} is read as one word; "
        f"write {word}\\/{tag} if it is one"
    )
