"""From text to sentences and tokens; the input formats."""

from cdpc.text.splitter import split_sentences, tokenize

__all__ = ["split_sentences", "tokenize"]
