"""From sentences to a grammar."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from cdpc.earley.grammar import Grammar
from cdpc.progress import Progress
from cdpc.research.determinism import one_thread
from cdpc.research.induction.checkpoint import Epoch, State, read_checkpoint, write_checkpoint
from cdpc.research.induction.corpus import Corpus, read_corpus
from cdpc.research.induction.cues import find_cues, guess_branching
from cdpc.research.induction.model import Model
from cdpc.research.induction.settings import Settings
from cdpc.research.induction.simplest.driver import find_simplest, is_formal
from cdpc.research.induction.tabulating import tabulate
from cdpc.research.induction.training import Trainer

_TOLERANCE = 1.04
"""A simple grammar may need this many times the network's bits: its brackets are still better."""


def induce(
    sentences: Iterable[Sequence[str]],
    settings: Settings,
    *,
    checkpoint: Path,
    start_over: bool,
    progress: Progress,
    report: Callable[[str], None],
) -> Grammar:
    """Training resumes from `checkpoint` if it exists, and writes it after each epoch."""
    corpus = read_corpus(sentences)
    state = State()
    if checkpoint.exists() and not start_over:
        state = read_checkpoint(checkpoint, corpus.fingerprint, settings)
    side = guess_branching(corpus) if settings.branching == "auto" else settings.branching
    report(f"{_describe_text(corpus)}; branching: {side}")
    if state.history:
        report(f"resuming after {_describe_epoch(state.history[-1])}")
    cues = find_cues(corpus, side)
    with one_thread(), threadpool_limits(1):
        trainer = Trainer(corpus, cues, settings)
        for epoch in trainer.train(state, progress):
            write_checkpoint(checkpoint, state, corpus.fingerprint, settings)
            report(_describe_epoch(epoch))
        report(f"keeping {_describe_epoch(state.best_epoch)}")
        model = trainer.best_model(state)
        if settings.simplify and is_formal(corpus):
            simplest = find_simplest(corpus, side, trainer.starts, settings.seed, progress)
            if simplest is not None and _is_as_good(simplest, corpus, state, report):
                model, cues = simplest, find_cues(corpus, "none")
        return tabulate(corpus, model, cues, progress)


def _is_as_good(model: Model, corpus: Corpus, state: State, report: Callable[[str], None]) -> bool:
    bits = model.bits_a_word(corpus.held_out)
    is_good = bits <= _TOLERANCE * state.best_epoch.bits
    verdict = "keeping it instead" if is_good else "too poor to keep"
    report(f"simplest grammar found: {bits:.3f} bits a held-out word; {verdict}")
    return is_good


def _describe_text(corpus: Corpus) -> str:
    return (
        f"{len(corpus.lines):,} sentences, {corpus.frequencies.sum():,} words; "
        f"training on {len(corpus.training):,}, holding out {len(corpus.held_out):,}"
    )


def _describe_epoch(epoch: Epoch) -> str:
    return f"start {epoch.start}, epoch {epoch.number}: {epoch.bits:.3f} bits a held-out word"
