"""From sentences to a model of the symbolic parser's steps, with or without a learned memory."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cdpc.errors import CdpcError
from cdpc.machine.engine import Engine
from cdpc.program.compiled import CompiledGrammar
from cdpc.progress import Progress
from cdpc.proof.generation import generate
from cdpc.research.memory.settings import GENERATED_SENTENCES, MOST_WORDS, Settings
from cdpc.research.recording import Parse, accepted
from cdpc.research.traces.parser import write_model
from cdpc.research.traces.training import record, train_on_traces
from cdpc.text.formats import Warn
from cdpc.text.sentence import Sentence


def learn_from_traces(
    grammar: CompiledGrammar,
    sentences: Sequence[Sentence] | None,
    output: Path,
    memory: str | None,
    settings: Settings,
    progress: Progress,
    warn: Warn,
) -> str:
    """Write the model, and say what it was trained on. With None, sentences are generated."""
    grammar.refuse_patterns("learning from a grammar's parses")
    if sentences is None:
        sentences = list(map(Sentence, generate(grammar, GENERATED_SENTENCES, settings.seed)))
    engine = Engine(grammar)
    parses = _parses(engine, sentences, None if memory is None else MOST_WORDS, warn)
    if memory is None:
        traces = record(engine, parses, progress)
        write_model(output, grammar, train_on_traces(grammar, traces, settings.seed, progress))
        return _summary(grammar, parses)
    from cdpc.research.memory.model import write_model as write_memory_model
    from cdpc.research.memory.training import train

    model, updates = train(engine, parses, memory, settings, progress)
    write_memory_model(output, model)
    return f"{_summary(grammar, parses)}; {updates:,} updates"


def _parses(
    engine: Engine, sentences: Sequence[Sentence], most_words: int | None, warn: Warn
) -> list[Parse]:
    def warn_of_left_out(given: int, kept: int, reason: str) -> None:
        if kept < given:
            warn(f"left out {given - kept:,} of {given:,} sentences, which {reason}")

    short = [s for s in sentences if most_words is None or len(s.tokens) <= most_words]
    warn_of_left_out(len(sentences), len(short), f"have more than {most_words} words")
    if not (parses := accepted(engine, short)):
        raise CdpcError(f"the rules of {engine.grammar.name} accept none of the sentences")
    warn_of_left_out(len(short), len(parses), "the rules reject")
    return parses


def _summary(grammar: CompiledGrammar, parses: Sequence[Parse]) -> str:
    steps = [step for parse in parses for step in parse.steps]
    seen = len({grammar.templates[step].rule.name for step in set(steps)})
    rules = len(grammar.program.rules)
    return (
        f"{len(steps):,} steps of {len(parses):,} sentences, "
        f"which fire {seen:,} of the {rules:,} rules ({seen / rules:.0%})"
    )
