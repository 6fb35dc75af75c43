"""The bare words of a corpus, in whichever form it was saved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

from cdpc.streams import Source, read_lines
from cdpc.text.formats import format_of, read_sentences
from cdpc.text.splitter import Splitter
from cdpc.trees.normalise import MARKUP, prune
from cdpc.trees.penn import FaultHandler, read_treebank

_SAMPLED_LINES = 2000
_LEAST_WRAP = 50
_FULL_SHARE = 0.85
"""Of the margin. Text that was wrapped by hand, or edited since, is ragged."""


def read_words(
    source: Source, input_format: str, on_fault: FaultHandler | None = None
) -> Iterator[Sequence[str]]:
    """`auto` knows a treebank by its name, and takes any other file for plain text."""
    if input_format == "auto":
        input_format = format_of(source, otherwise="auto")
    if input_format == "auto":
        return _plain_sentences(line for _, line in read_lines(source))
    if input_format == "trees":
        trees = (prune(tree, MARKUP) for tree in read_treebank(source, on_fault=on_fault))
        return (tree.words() for tree in trees if tree is not None)
    return (sentence.tokens for sentence in read_sentences(source, input_format))


def _plain_sentences(lines: Iterator[str]) -> Iterator[Sequence[str]]:
    """A sentence ends at a stop, and at a line end unless the text is wrapped."""
    sample = list(islice(lines, _SAMPLED_LINES))
    line_end = "\n" if _is_wrapped(sample) else "\n\n"
    splitter = Splitter()
    for line in chain(sample, lines, [""]):
        yield from (sentence.tokens for sentence in splitter.feed(line + line_end))


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether most lines end because the next word would not fit."""
    breaks = [(len(a), len(b.split()[0])) for a, b in pairwise(lines) if a.strip() and b.strip()]
    if not breaks:
        return False
    margin = sorted(length for length, _ in breaks)[len(breaks) * 9 // 10]
    full = sum(length + 1 + word > _FULL_SHARE * margin for length, word in breaks)
    return margin >= _LEAST_WRAP and 3 * full > 2 * len(breaks)
