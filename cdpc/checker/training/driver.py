"""Training a fault scorer from end to end."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from cdpc.checker.labels import KEEP, Label
from cdpc.checker.model import FaultModel
from cdpc.checker.scorer import Scorer
from cdpc.checker.training.damage import Damage
from cdpc.checker.training.net import Net
from cdpc.checker.training.text import annotated, finished, read_clean, wordnet_text
from cdpc.checker.training.vocabulary import new_vocabulary
from cdpc.errors import CdpcError
from cdpc.program.compiled import CompiledGrammar
from cdpc.progress import Progress, silent
from cdpc.treebank.model import Model
from cdpc.treebank.training.annotations import Annotation
from cdpc.treebank.training.fitting import Schedule, digest, fit
from cdpc.treebank.training.settings import Settings

_SETTINGS = Settings(rate=0.003, dropout=0.0, word_dropout=0.25, tag_weight=0.15)
_SAMPLE, _LEAST_USES = 60_000, 4
"""A label must occur so often in the damage to so many sentences."""


class Job(NamedTuple):
    text: Sequence[Path]
    wordnet: Path | None
    epochs: int
    seed: int
    output: Path
    """The checkpoint lies beside it, until the run ends."""


def train(
    job: Job,
    parser: Model,
    grammar: CompiledGrammar,
    report: Callable[[str], None],
    progress: Progress = silent,
) -> FaultModel:
    """`parser` marks up the text, and lends its encoder."""
    examples, held_out = (annotated(parser, part) for part in read_clean(job.text))
    if job.wordnet:
        examples += finished(annotated(parser, wordnet_text(job.wordnet)))
    if not held_out:
        raise CdpcError("there is too little text to learn from, and to hold some out")
    counts = Counter(word for known in examples for word in known.words)
    damage = Damage(examples, grammar.paradigms)
    labels = _labels(examples, damage)
    report(f"{len(examples):,} sentences, {counts.total():,} words, {len(labels)} labels")
    torch.manual_seed(hash((job.seed,)))
    vocabulary = new_vocabulary(parser.vocabulary, counts, grammar.lexicon)
    net = Net(parser, vocabulary, labels, damage, _SETTINGS)
    name = digest(job.epochs, job.seed, examples, labels, vocabulary.values)
    checkpoint = job.output.with_name(f"{job.output.name}.{name}.checkpoint")
    schedule = Schedule("faults", job.epochs, _SETTINGS.batch_words, job.seed, checkpoint)
    for epoch in fit(net, net.optimisers(), net.loss, examples, schedule, progress):
        model = FaultModel(labels, vocabulary, net.rounded())
        report(f"epoch {epoch}: {_scores(model, held_out, damage)}")
    checkpoint.unlink()
    return model


def _scores(model: FaultModel, held_out: Sequence[Annotation], damage: Damage) -> str:
    """Of the tokens that are more likely wrong than right, in damaged text."""
    random = Random(0)
    damaged = [damage(known, random) for known in held_out]
    scores = Scorer(model).run([each.words for each in damaged])
    flagged = np.concatenate([each.faults for each in scores]) > 0.5
    wrong = np.array([label != KEEP for each in damaged for label in each.labels])
    found = (flagged & wrong).sum()
    precision, recall = (100 * found / max(part.sum(), 1) for part in (flagged, wrong))
    return f"held-out precision {precision:.1f}, recall {recall:.1f}"


def _labels(examples: Sequence[Annotation], damage: Damage) -> list[Label]:
    random = Random(0)
    sample = random.choices(examples, k=min(_SAMPLE, 50 * len(examples)))
    uses = Counter(label for known in sample for label in damage(known, random).labels)
    return [KEEP, *sorted(x for x, count in uses.items() if count >= _LEAST_USES and x != KEEP)]
