"""The text that is typed into the page, as sentences."""

from __future__ import annotations

from itertools import pairwise

from cdpc.api.parser import Parser
from cdpc.errors import CdpcError
from cdpc.meaning.normalising import fold
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import split_sentences
from cdpc.tools.workbench import Warn, tokenize_pinned

MOST_TEXT, MOST_CHARACTERS, MOST_TOKENS = 100_000, 2000, 100
_ADVICE = "use cdpc parse for more"


def pieces_of(text: str, listed: ListedWords) -> list[str]:
    """Each sentence with the space after it, so that together they are the text."""
    if len(text) > MOST_TEXT:
        raise CdpcError(f"the text is over {MOST_TEXT:,} characters; {_ADVICE}")
    starts = [s.offsets[0][0] for s in split_sentences(text, listed) if s.offsets]
    return [text[start:end] for start, end in pairwise([0, *starts[1:], len(text)]) if starts]


def continuations(parser: Parser, text: str) -> list[tuple[str, str]]:
    """The words that may finish the last one or follow it, each with the text that it leads to."""
    _check_length(text)
    typed = text.rstrip()
    last = typed.split()[-1] if typed else ""
    head = typed.removesuffix(last)
    following = sorted(parser.complete(typed), key=lambda word: not word[:1].isalpha())
    begun = [w for w in parser.complete(head) if w != fold(last) and w.startswith(fold(last))]
    if set(following) <= set(begun):
        following = []
    elif typed != text:
        begun = []
    return [(w, f"{head}{w} ") for w in begun] + [(w, f"{typed} {w} ") for w in following]


def _check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise CdpcError(f"the sentence is over {MOST_CHARACTERS:,} characters; {_ADVICE}")


def sentence_for(parser: Parser, text: str, warn: Warn = lambda _: None) -> Sentence:
    _check_length(text)
    sentence = parser.listed_words.join(tokenize_pinned(text, parser.tags or (), warn))
    if len(sentence.tokens) > MOST_TOKENS:
        raise CdpcError(f"the sentence is over {MOST_TOKENS} tokens; {_ADVICE}")
    if not sentence.tokens:
        raise CdpcError("the sentence is empty")
    return sentence
