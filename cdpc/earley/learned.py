"""How a learned grammar spells its labels and unknown words, within what NLTK can read.

`NP^S` is an NP under an S. `NP^S<DT>` is the rest of that NP after a DT, and is no node of the
tree. `PRP/24/` is `PRP$`, by the character's code. `<unknown lower -ing>` is a class of words;
it holds a space, so no token can be mistaken for it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

HEADER = "# cdpc learned grammar, format 1"
"""The comment line that turns these conventions on."""

_RESERVED = re.compile(r"[^\w-]|^-")
_CODE = re.compile(r"/([0-9A-F]{2,5})/")
_ENDINGS = "ing ed ly ion ity ment ness est er al ive ous ble ic ss us s y"
_ENDING = re.compile(rf"(?<=..)(?:{_ENDINGS.replace(' ', '|')})$")


def phrase_symbol(label: str, ancestors: Iterable[str] = ()) -> str:
    """The symbol of a node, given the labels above it, nearest first."""
    return "^".join(map(_encode, (label, *ancestors)))


def remainder_symbol(phrase: str, siblings: Sequence[str] = ()) -> str:
    """The symbol for those children of `phrase` that follow `siblings`."""
    return f"{phrase}<{'><'.join(map(_encode, siblings))}>"


def label_of(symbol: str) -> str | None:
    """The treebank's label for a symbol, or None for a remainder."""
    if "<" in symbol:
        return None
    return _CODE.sub(lambda code: chr(int(code[1], 16)), symbol.partition("^")[0])


def _encode(label: str) -> str:
    return _RESERVED.sub(lambda character: f"/{ord(character[0]):02X}/", label)


def word_classes(word: str) -> list[str]:
    """The classes that a word belongs to, narrowest first. The last holds every word."""
    features = [shape(word)]
    if "-" in word[1:-1]:
        features.append("hyphen")
    if features[0] in ("lower", "capital") and (ending := _ENDING.search(word[-6:])):
        features.append(f"-{ending[0]}")
    narrow = [" ".join(features[:count]) for count in range(len(features), 0, -1)]
    return [f"<unknown {name}>" for name in (*narrow, "word")]


def shape(word: str) -> str:
    has_letter = any(map(str.isalpha, word))
    if any(map(str.isdigit, word)):
        return "code" if has_letter else "number"
    if not has_letter:
        return "symbol"
    if word.isupper():
        return "upper"
    return "capital" if word[0].isupper() else "lower"
