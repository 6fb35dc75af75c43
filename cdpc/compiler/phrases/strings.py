"""The strings of patterns and lists, in which brackets mark choices and optional letters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from cdpc.compiler.phrases.automata import NOTHING, SPACE, Expression, choice, sequence, spaced
from cdpc.language.diagnostics import fault
from cdpc.language.syntax import Leaf
from cdpc.meaning.lists import LONGEST_NAME, MOST_FORMS
from cdpc.meaning.normalising import fold, normalise
from cdpc.meaning.templates import Group, Part, TemplateError, Text, expansions, parse_template
from cdpc.program.formula import word_atom
from cdpc.text.spelling import plain_marks

_MOST_SPELT_OUT, _MOST_PIECES = 64, 20
"""A word with more forms or pieces than this is matched piece by piece."""
_SPECIAL = re.compile(r"\\.|[{}<>;]")
_OPENING_MARKS, _CLOSING_MARKS = frozenset(".,:，："), frozenset(":，：")
_ESCAPE_ADVICE = r"match the brackets, or write \\ before one that is meant as a character"


def _template(string: Leaf) -> Group:
    """Only brackets and bars are special, and the spaces at either end count."""
    text = _SPECIAL.sub(lambda match: "\\" + match[0][-1], plain_marks(string.text))
    text = re.sub(r"^\s", r"\\ ", text) + "\\." * text[-1:].isspace()
    try:
        return parse_template(text)
    except TemplateError as error:
        raise fault("syntax", string.span, f"in this string, {error}", _ESCAPE_ADVICE) from None


def forms(string: Leaf) -> list[str]:
    """The normalised texts that the string of a list, of `skip` or of `keep` stands for."""
    if len(string.text) > LONGEST_NAME:
        message = f"this string may have {LONGEST_NAME} characters"
        raise fault("limit", string.span, message, "split it in several")
    texts = list(islice(expansions(_template(string)), MOST_FORMS + 1))
    if len(texts) > MOST_FORMS:
        message = f"this string has more than {MOST_FORMS:,} forms"
        raise fault("limit", string.span, message, "split it in several, or write a pattern")
    if not (found := [text for text in map(normalise, texts) if fold(text).strip()]):
        raise fault(
            "syntax", string.span, "this string has no word", "add one; punctuation is ignored"
        )
    return list(dict.fromkeys(found))


class StringLowering:
    def __init__(self) -> None:
        self.words: dict[str, str] = {}
        """The first spelling of each word in quotes."""
        self._lowered: dict[str, Expression] = {}

    def expression(self, string: Leaf) -> Expression:
        if string.text not in self._lowered:
            self._lowered[string.text] = self._part(_template(string))
        return self._lowered[string.text]

    def _part(self, part: Part) -> Expression:
        if isinstance(part, Text):
            return self._text(part.text)
        assert isinstance(part, Group)
        options = [spaced(map(self._run, _runs(parts))) for parts in part.sequences]
        return choice([*options, *[NOTHING] * part.optional])

    def _run(self, parts: Sequence[Part]) -> Expression:
        """Parts that touch are spelt out, so that rules and trees have whole words."""
        if 1 < len(parts) <= _MOST_PIECES:
            texts = list(islice(expansions(Group((tuple(parts),))), _MOST_SPELT_OUT + 1))
            if len(texts) <= _MOST_SPELT_OUT:
                return choice(map(self._text, dict.fromkeys(texts)))
        return sequence(map(self._part, parts))

    def _text(self, text: str) -> Expression:
        return spaced(map(self._marked_word, re.split(r"\s+", text)))

    def _marked_word(self, text: str) -> Expression:
        """A mark at the edge of a word that is glued on stays in the sentence, as in 7:30."""
        first = text[:1] if text[:1] in _OPENING_MARKS else ""
        last = text[-1:] if text[1:][-1:] in _CLOSING_MARKS else ""
        before, after = ([choice([self._word(m), NOTHING]) for m in mark] for mark in (first, last))
        return sequence([*before, self._word(normalise(text)), *after])

    def _word(self, spelling: str) -> Expression:
        """A hyphen at either end is a space."""
        key = fold(spelling)
        if not (letters := key.split()):
            return SPACE if key else NOTHING
        symbol = word_atom("-".join(letters))
        self.words.setdefault(symbol, spelling[len(key) - len(key.lstrip()) : len(key.rstrip())])
        before, after = [SPACE] * key.startswith(" "), [SPACE] * key.endswith(" ")
        return sequence([*before, Expression("symbol", symbol=symbol), *after])


def _runs(parts: Sequence[Part]) -> Iterator[list[Part]]:
    """The parts, cut at the spaces that are outside brackets."""
    run: list[Part] = []
    for part in parts:
        if not isinstance(part, Text):
            run.append(part)
            continue
        for number, piece in enumerate(re.split(r"\s+", part.text)):
            if number:
                yield run
                run = []
            run += [Text(piece)] * bool(piece)
    yield run
