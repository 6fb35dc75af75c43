"""Every check of a grammar's generated files: what `cdpc verify` runs."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from cdpc.compiler.driver import analyse
from cdpc.compiler.python_parser import python_parser
from cdpc.errors import CheckFailed
from cdpc.files import read_text
from cdpc.language.locations import find_grammar
from cdpc.machine.engine import Engine
from cdpc.machine.net_file import find_net
from cdpc.program import folders, store
from cdpc.proof.agreement import prove
from cdpc.proof.generation import generate
from cdpc.proof.properties import (
    Symbolic,
    find_sentence_fault,
    find_state_fault,
    sentence_fault,
    symbolic_parser,
)
from cdpc.text.sentence import Sentence

DEFAULT_EXAMPLES = 500
_GENERATED_PER_EXAMPLE = 4


def check_grammar(grammar: str | Path, *, examples: int = DEFAULT_EXAMPLES, seed: int = 0) -> None:
    """Run all the checks, as from a test. Raises CheckFailed with a small counterexample."""
    for _ in passed_checks(find_grammar(grammar), examples, seed):
        pass


def passed_checks(path: Path, examples: int = DEFAULT_EXAMPLES, seed: int = 0) -> Iterator[str]:
    """A line for each check as it passes."""
    grammar = store.read_compiled(path)
    _, net = find_net(path, grammar)

    def require_no(fault: str | None) -> None:
        if fault is not None:
            raise CheckFailed(f"{grammar.name}: {fault}")

    if counterexample := prove(net, grammar):
        require_no(f"no proof: {counterexample.describe(grammar)}")
    yield f"proved for {len(grammar.cubes)} templates over {grammar.bit_count} bits"
    symbolic = symbolic_parser(_checked_source(path))
    yield f"{folders.PARSER_FILE} is what the grammar compiles to"
    require_no(find_state_fault(grammar, net, examples, seed))
    yield f"net = rules on up to {examples} random states"
    engine = Engine(grammar, net)
    require_no(find_sentence_fault(engine, symbolic, examples, seed))
    tried = f"up to {examples} edited sentences and word strings"
    yield f"net = rules = {folders.PARSER_FILE} on {tried}"
    generated = list(map(Sentence, generate(grammar, _GENERATED_PER_EXAMPLE * examples, seed)))
    require_no(_shortest_fault(engine, symbolic, generated))
    yield f"the same on {len(generated)} generated sentences, which {_coverage(engine, generated)}"


def _checked_source(path: Path) -> str:
    """The text of parser.py, which is run only if it is the compiler's own."""
    analysis, file = analyse(path), folders.compiled_folder(path) / folders.PARSER_FILE
    source = python_parser(analysis.program, analysis.lexicon, analysis.phrases)
    if not file.is_file() or read_text(file).splitlines() != source.splitlines():
        command = folders.command_for("compile", path)
        raise CheckFailed(f"{file} is not what {path} compiles to; run `{command}`")
    return source


def _shortest_fault(engine: Engine, symbolic: Symbolic, sentences: list[Sentence]) -> str | None:
    by_length = sorted((sentence.tokens for sentence in sentences), key=len)
    return next(filter(None, (sentence_fault(engine, symbolic, s) for s in by_length)), None)


def _coverage(engine: Engine, sentences: list[Sentence]) -> str:
    grammar = engine.grammar
    fired = {grammar.templates[n].rule.name for n in engine.fired_templates(sentences)}
    unfired = [rule.name for rule in grammar.program.rules if rule.name not in fired]
    if not unfired:
        return "fire every rule"
    return f"fire every rule but {', '.join(unfired[:10])}" + (", ..." * (len(unfired) > 10))
