"""`--format conllu`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat

from cdpc.api.result import Result
from cdpc.text.conllu import NO_SPACE
from cdpc.text.sentence import Sentence, Written
from cdpc.text.tokens import split_word

_MOST_PARTS = 4


def conllu_block(result: Result) -> str:
    """The text, a row for each word and multiword token, and a blank line; or nothing at all."""
    found, tags = result.dependencies, result.tags
    if found is None or tags is None:
        return ""
    forms = result.tokens
    spaced, miscs, multiwords = [f"{form} " for form in forms], ["_"] * len(forms), {}
    for first, token in _written(result.sentence):
        misc, end = "_" if token.has_space_after else NO_SPACE, first + token.words
        spaced[first:end] = [token.text + " " * token.has_space_after, *[""] * (token.words - 1)]
        if token.words > 1:
            multiwords[first] = "\t".join([f"{first + 1}-{end}", token.text, *"_" * 7, misc])
        else:
            forms[first], miscs[first] = token.text, misc
    ids, blank = [*map(str, range(1, len(forms) + 1)), "0"], repeat("_")  # the root's head is -1
    heads = map(ids.__getitem__, found.heads)
    columns = forms, found.lemmas or blank, found.upos, tags, blank, heads, found.relations, blank
    rows = list(map("\t".join, zip(ids, *columns, miscs, strict=False)))
    for first, row in multiwords.items():
        rows[first] = f"{row}\n{rows[first]}"
    return "\n".join([f"# text = {''.join(spaced).rstrip()}", *rows, "\n"])


def _written(sentence: Sentence) -> Iterator[tuple[int, Written]]:
    """The tokens that may not be one word before a space, each after its first word's position."""
    tokens, offsets, written = sentence.tokens, sentence.offsets or (), sentence.written
    joints = [n for n, (own, after) in enumerate(pairwise(offsets)) if own[1] == after[0]]
    free = 0
    for first in range(len(tokens)) if written else joints:
        if first >= free:
            token = written[first] if written else _from_offsets(tokens, offsets, first)
            if token is not None and first + token.words <= len(tokens):
                yield first, token
                free = first + token.words


def _from_offsets(tokens: Sequence[str], offsets: Sequence[tuple[int, int]], first: int) -> Written:
    """Words are one token if the tokeniser cut them from one word, as it does `do` and `n't`."""
    end = first + 1
    while (
        end < min(first + _MOST_PARTS + 1, len(tokens)) and offsets[end - 1][1] == offsets[end][0]
    ):
        end += 1
    for stop in range(min(end, first + _MOST_PARTS), first + 1, -1):
        parts = list(tokens[first:stop])
        if parts[0][-1].isalnum() and split_word(word := "".join(parts)) == parts:
            return Written(word, len(parts), stop == end)
    return Written(tokens[first], 1, first + 1 == end)
