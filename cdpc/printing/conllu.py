"""`--format conllu`."""

from __future__ import annotations

from collections.abc import Iterator

from cdpc.api.result import Result
from cdpc.text.conllu import NO_SPACE
from cdpc.text.sentence import Sentence, Written
from cdpc.text.tokens import split_word

_MOST_PARTS = 4


def conllu_lines(result: Result) -> Iterator[str]:
    """The text, a row for each word and multiword token, and a blank line; or none at all."""
    found, tokens, tags = result.dependencies, result.sentence.tokens, result.tags
    if found is None or tags is None:
        return
    written = list(_written(result.sentence))
    text = "".join(token.text + " " * token.has_space_after for _, token in written)
    yield f"# text = {text.rstrip()}"
    for first, token in written:
        misc = "_" if token.has_space_after else NO_SPACE
        if token.words > 1:
            yield "\t".join([f"{first + 1}-{first + token.words}", token.text, *"_" * 7, misc])
        for n in range(first, first + token.words):
            form, own_misc = (tokens[n], "_") if token.words > 1 else (token.text, misc)
            word = f"{form}\t{found.lemmas[n] if found.lemmas else '_'}\t{found.upos[n]}\t{tags[n]}"
            yield f"{n + 1}\t{word}\t_\t{found.heads[n] + 1}\t{found.relations[n]}\t_\t{own_misc}"
    yield ""


def _written(sentence: Sentence) -> Iterator[tuple[int, Written]]:
    """Each token of the text, after the position of its first word."""
    first, count = 0, len(sentence.tokens)
    while first < count:
        token = sentence.written[first] if sentence.written else _from_offsets(sentence, first)
        if token is None or first + token.words > count:
            token = Written(sentence.tokens[first], 1, True)
        yield first, token
        first += token.words


def _from_offsets(sentence: Sentence, first: int) -> Written | None:
    """Words are one token if the tokeniser cut them from one word, as it does `do` and `n't`."""
    tokens, offsets, end = sentence.tokens, sentence.offsets, first + 1
    if offsets is None:
        return None
    while (
        end < min(first + _MOST_PARTS + 1, len(tokens)) and offsets[end - 1][1] == offsets[end][0]
    ):
        end += 1
    for stop in range(min(end, first + _MOST_PARTS), first + 1, -1):
        parts = list(tokens[first:stop])
        if parts[0][-1].isalnum() and split_word(word := "".join(parts)) == parts:
            return Written(word, len(parts), stop == end)
    return Written(tokens[first], 1, first + 1 == end)
