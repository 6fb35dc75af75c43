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
from cdpc.meaning.reader import Reader
from cdpc.program import folders, store
from cdpc.proof.agreement import prove
from cdpc.proof.generation import generate
from cdpc.proof.properties import (
    find_sentence_fault,
    find_state_fault,
    marked,
    sentence_fault,
    symbolic_parser,
)
from cdpc.text.sentence import Sentence

DEFAULT_EXAMPLES = 500
_GENERATED_PER_EXAMPLE = 4


def check_grammar(
    grammar: str | Path,
    *,
    examples: int = DEFAULT_EXAMPLES,
    seed: int = 0,
    reader: Reader | None = None,
) -> None:
    """Run all the checks, as from a test. Raises CheckFailed with a small counterexample."""
    for _ in passed_checks(find_grammar(grammar), examples, seed, reader):
        pass


def passed_checks(
    path: Path, examples: int = DEFAULT_EXAMPLES, seed: int = 0, reader: Reader | None = None
) -> Iterator[str]:
    """A line for each check as it passes. `reader` has other lists or a context."""
    grammar = store.read_compiled(path)
    _, net = find_net(path, grammar)

    def require_no(fault: str | None) -> None:
        if fault is not None:
            raise CheckFailed(f"{grammar.name}: {fault}")

    if counterexample := prove(net, grammar):
        require_no(f"no proof: {counterexample.describe(grammar)}")
    yield f"proved for {len(grammar.cubes)} templates over {grammar.bit_count} bits"
    engine = Engine(grammar, net)
    reader = reader or (Reader(engine) if grammar.has_patterns else None)
    symbolic = symbolic_parser(_checked_source(path), reader)
    yield f"{folders.PARSER_FILE} is what the grammar compiles to"
    require_no(find_state_fault(grammar, net, examples, seed))
    yield f"net = rules on up to {examples} random states"
    require_no(find_sentence_fault(engine, symbolic, examples, seed, reader))
    tried = f"up to {examples} edited sentences and word strings"
    yield f"net = rules = {folders.PARSER_FILE} on {tried}"
    generated = sorted(generate(grammar, _GENERATED_PER_EXAMPLE * examples, seed, reader), key=len)
    for tokens in generated:
        require_no(sentence_fault(engine, symbolic, tokens, reader))
    coverage = _coverage(engine, [marked(engine, tokens, reader) for tokens in generated])
    yield f"the same on {len(generated)} generated sentences, which {coverage}"


def _checked_source(path: Path) -> str:
    """The text of parser.py, which is run only if it is the compiler's own."""
    analysis, file = analyse(path), folders.compiled_folder(path) / folders.PARSER_FILE
    source = python_parser(analysis.program, analysis.lexicon, analysis.phrases)
    if not file.is_file() or read_text(file).splitlines() != source.splitlines():
        command = folders.command_for("compile", path)
        raise CheckFailed(f"{file} is not what {path} compiles to; run `{command}`")
    return source


def _coverage(engine: Engine, sentences: list[Sentence]) -> str:
    grammar, rules = engine.grammar, engine.grammar.program.rules
    fired = {grammar.templates[n].rule.shown_name for n in engine.fired_templates(sentences)}
    kinds = {
        "fire every rule": [rule.name for rule in rules if not rule.origin],
        "use every pattern": list(dict.fromkeys(rule.origin for rule in rules if rule.origin)),
    }
    claims = []
    for claim, names in kinds.items():
        missed = [name for name in names if name not in fired]
        but = f" but {', '.join(missed[:10])}" + (", ..." * (len(missed) > 10)) if missed else ""
        claims += [claim + but] * bool(names)
    return " and ".join(claims) or "fire every rule"
