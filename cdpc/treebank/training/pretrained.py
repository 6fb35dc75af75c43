"""A pretrained encoder, as a vector for each word."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.errors import CdpcError, needing_extra
from cdpc.text.spelling import straighten
from cdpc.treebank.training.layers import padded
from cdpc.treebank.words import printed_form

with needing_extra("teach"):
    import transformers

_MOST_PIECES_A_WORD = 8
_POSITIONS_RESERVED = 2
"""RoBERTa numbers its positions from 2."""


class Pretrained(nn.Module):
    def __init__(self, name: str) -> None:
        """`name` is a Hugging Face model's, or a folder."""
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._pieces: dict[str, list[int]] = {}
        try:
            self.encoder = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            self._ends = self._tokenizer("")["input_ids"]
            self.read(["a"])
            self.size = self([["a"]]).shape[2]
        except Exception as error:  # the libraries raise errors of many kinds
            advice = "give an encoder's Hugging Face name, or its folder"
            cause = str(error).strip().partition("\n")[0]
            raise CdpcError(f"cannot load the teacher {name!r}; {advice}\n{cause}") from None
        positions = getattr(self.encoder.config, "max_position_embeddings", np.inf)
        self.window = min(self._tokenizer.model_max_length, positions - _POSITIONS_RESERVED)
        # Words that no tree has must stay comparable with those that trees have.
        self.encoder.get_input_embeddings().requires_grad_(False)

    def read(self, words: Iterable[str]) -> None:
        """Cut words into pieces, which must be done before they are encoded."""
        distinct = list(set(words))
        texts = [" " + straighten(printed_form(word)).replace("—", "--") for word in distinct]
        found = self._tokenizer(texts, add_special_tokens=False)["input_ids"]
        for word, pieces in zip(distinct, found, strict=True):
            self._pieces[word] = pieces[:_MOST_PIECES_A_WORD] or [self._tokenizer.unk_token_id or 0]

    def length(self, words: Sequence[str]) -> int:
        """In pieces."""
        return len(self._ends) + sum(len(self._pieces[word]) for word in words)

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """(B, T, size): the mean of each word's first and last piece."""
        before, after = self._ends[:-1], self._ends[-1:]
        cut = [[self._pieces[word] for word in words] for words in sentences]
        rows = [[*before, *chain.from_iterable(words), *after] for words in cut]
        pieces = padded(rows, max(map(len, rows)))
        with torch.autocast("cpu", enabled=_has_bfloat16()):
            states = self.encoder(pieces.clamp(0), attention_mask=(pieces >= 0).long())[0].float()
        sizes = padded([list(map(len, words)) for words in cut], max(map(len, cut)), 0)
        ends = len(before) + sizes.cumsum(1)
        places = torch.stack([torch.minimum(ends - sizes, ends - 1), ends - 1])
        return states[torch.arange(len(rows))[:, None], places].mean(0)

    def word_vectors(self, words: Sequence[str], size: int) -> Tensor:
        """The means of the pieces' embeddings, on up to `size` main axes, with variance 1."""
        self.read(words)
        pieces = [self._pieces[word] for word in words]
        flat, starts = list(chain.from_iterable(pieces)), [0, *accumulate(map(len, pieces[:-1]))]
        table = self.encoder.get_input_embeddings().weight
        means = nn.functional.embedding_bag(torch.tensor(flat), table, torch.tensor(starts))
        means -= means.mean(0)
        vectors = means @ torch.linalg.eigh(means.T @ means).eigenvectors[:, -size:]
        return vectors / vectors.square().mean().sqrt().clamp(1e-9)

    def quantise(self) -> None:
        """Use 8-bit products, on processors where they are the quickest."""
        if torch.backends.quantized.engine in ("x86", "fbgemm") and not _has_bfloat16():
            with warnings.catch_warnings(action="ignore"):  # torch means to move this to torchao
                by_row = {nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
                torch.ao.quantization.quantize_dynamic(self.encoder, by_row, inplace=True)


def _has_bfloat16() -> bool:
    """In hardware. Elsewhere torch emulates it, slowly."""
    return torch.cpu._is_avx512_bf16_supported()
