"""Reading real text to train repairs on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from cdpc.errors import InputError
from cdpc.proof.samples import Sample, sample_of
from cdpc.streams import Source, read_lines, source_name
from cdpc.text.listed import NO_WORDS, ListedWords
from cdpc.text.splitter import split_sentences
from cdpc.trees.normalise import MARKUP, category, function_tags, prune, strip_wrapper
from cdpc.trees.penn import FaultHandler, read_treebank


def text_sentences(
    sources: Iterable[Source], listed: ListedWords = NO_WORDS
) -> Iterator[Sequence[str]]:
    """The tokens of each sentence. A line may hold several, but a sentence ends with its line."""
    for source in sources:
        lines = read_lines(source)
        found = [listed.join(s).tokens for _, line in lines for s in split_sentences(line, listed)]
        if not found:
            raise InputError(source_name(source), None, "there is no sentence in this file")
        yield from found


def treebank_samples(
    sources: Iterable[Source], on_fault: FaultHandler | None = None
) -> Iterator[Sample]:
    for source in sources:
        for whole in read_treebank(source, on_fault=on_fault):
            if tree := prune(strip_wrapper(whole), MARKUP):
                sample = sample_of(tree.words(), tree)
                phrases = [p._replace(label=_plain_label(p.label)) for p in sample.phrases]
                yield sample._replace(phrases=phrases)


def _plain_label(label: str) -> str:
    return "-".join([category(label), *sorted(function_tags(label))])
