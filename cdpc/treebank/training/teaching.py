"""The teacher's two stages: fine-tuning, and labelling. Each keeps its results as it goes."""

from __future__ import annotations

import gzip
import json
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from cdpc.errors import CdpcError, InputError
from cdpc.files import cache_folder, write_atomically
from cdpc.progress import Advance, Progress
from cdpc.treebank.engine import runs
from cdpc.treebank.training.annotations import Annotation
from cdpc.treebank.training.fitting import Schedule, batches_of, digest, fit
from cdpc.treebank.training.pretrained import Pretrained
from cdpc.treebank.training.scores import scores
from cdpc.treebank.training.settings import Teaching
from cdpc.treebank.training.sources import Corpus
from cdpc.treebank.training.teacher import Teacher

_VERSION = 1
"""Raise it when the teacher changes, so that what an older one stored is not used."""
_MOST_WORDS = 120
"""Of a sentence that the teacher reads, since its chart grows with the square of that."""
_TRAINING_BATCH, _LABELLING_BATCH, _WORDS_A_FILE = 400, 800, 50_000

Words = tuple[str, ...]


class Taught(NamedTuple):
    examples: list[Annotation]
    folder: Path
    """Where this teacher's results are kept."""
    word_vectors: Callable[[Sequence[str], int], torch.Tensor]


def teach(
    corpus: Corpus, teaching: Teaching, report: Callable[[str], None], progress: Progress
) -> Taught:
    """The examples, with whatever they lacked filled in by the teacher, and the labelled text."""
    assert teaching.teacher is not None
    torch.manual_seed(0)
    pretrained = Pretrained(teaching.teacher)
    examples, dev, text = _readable(pretrained, corpus, report)
    text = text[: bisect_left([0, *accumulate(map(len, text))], teaching.text_words or sys.maxsize)]
    weights = [float(part.detach().numpy().sum(dtype=float)) for part in pretrained.parameters()]
    name = digest(_VERSION, weights, teaching.teacher_epochs, examples)
    folder = (teaching.work or cache_folder() / "teachers") / name
    write_atomically(folder / "teacher.txt", f"{teaching.teacher}\n".encode(errors="replace"))
    report(f"the teacher's work is kept in {folder}")

    teacher = Teacher(pretrained, examples)
    schedule = Schedule(
        "teacher", teaching.teacher_epochs, _TRAINING_BATCH, 0, folder / "teacher.safetensors"
    )
    for epoch in fit(teacher, [teacher.optimiser()], teacher.loss, examples, schedule, progress):
        if teaching.int8 and epoch == schedule.epochs:
            pretrained.quantise()
        if dev:
            found = _annotate(teacher, [known.words for known in dev], lambda _: None)
            report(f"teacher, epoch {epoch}: dev {scores(dev, found)}")

    partial = [
        a.words for a in examples if not a.brackets or (teacher.dependencies and not a.heads)
    ]
    stem = folder / ("labels-int8" if teaching.int8 else "labels-float")
    labelled = _label(teacher, list(map(tuple, [*partial, *text])), stem, progress)
    completed = [a.completed(labelled.get(tuple(a.words), a)) for a in corpus.examples]
    report(f"the teacher labelled {sum(map(len, text)):,} words of text")
    return Taught(
        [*completed, *(labelled[tuple(words)] for words in text)], folder, pretrained.word_vectors
    )


def _readable(
    pretrained: Pretrained, corpus: Corpus, report: Callable[[str], None]
) -> tuple[list[Annotation], list[Annotation], list[Sequence[str]]]:
    """The examples, held-out sentences and text that fit in the teacher's window."""
    sentences = [*(known.words for known in (*corpus.examples, *corpus.dev)), *corpus.text]
    pretrained.read(chain.from_iterable(sentences))

    def fits(words: Sequence[str]) -> bool:
        return len(words) <= _MOST_WORDS and pretrained.length(words) <= pretrained.window

    examples, dev = ([a for a in part if fits(a.words)] for part in (corpus.examples, corpus.dev))
    text = list(filter(fits, corpus.text))
    limit = f"{_MOST_WORDS} words or {pretrained.window:,} word pieces"
    if not any(known.brackets for known in examples):
        raise CdpcError(f"every tree is too long for the teacher, which reads up to {limit}")
    if skipped := len(sentences) - len(examples) - len(dev) - len(text):
        report(f"sentences that the teacher skips, as they have over {limit}: {skipped:,}")
    return examples, dev, text


def _annotate(
    teacher: Teacher, sentences: Sequence[Sequence[str]], advance: Advance
) -> list[Annotation]:
    pieces = np.array(list(map(teacher.pretrained.length, sentences)))
    found: dict[int, Annotation] = {}
    for numbers in batches_of(pieces, _LABELLING_BATCH, pieces):
        batch = [sentences[number] for number in numbers]
        found.update(zip(numbers.tolist(), teacher.annotate(batch), strict=True))
        advance(sum(map(len, batch)))
    return [found[number] for number in range(len(sentences))]


def _label(
    teacher: Teacher, sentences: Iterable[Words], stem: Path, progress: Progress
) -> dict[Words, Annotation]:
    """No sentence is labelled twice, whichever run or text it comes from."""
    files = sorted(stem.parent.glob(f"{stem.name}-*.json.gz"))
    labelled = {tuple(known.words): known for file in files for known in _read_labels(file)}
    missing = [words for words in dict.fromkeys(sentences) if words not in labelled]
    advance = progress("labelling", sum(map(len, missing)))
    for run in runs(list(map(len, missing)), _WORDS_A_FILE):
        found = _annotate(teacher, missing[run], advance)
        content = gzip.compress(json.dumps(found).encode(), compresslevel=3)
        write_atomically(Path(f"{stem}-{digest(missing[run])}.json.gz"), content)
        labelled.update(zip(missing[run], found, strict=True))
    return labelled


def _read_labels(file: Path) -> Iterator[Annotation]:
    try:
        yield from map(Annotation._make, json.loads(gzip.decompress(file.read_bytes())))
    except (OSError, EOFError, ValueError, TypeError):
        raise InputError(file, None, "this is damaged; delete it, and it is made again") from None
