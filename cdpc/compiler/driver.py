"""The compiler's passes, in order."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import attrs

from cdpc.compiler.checks import Checked, check_program
from cdpc.compiler.lowering import lower
from cdpc.compiler.python_parser import python_parser
from cdpc.compiler.symbols import Symbols
from cdpc.compiler.tables import build_tables
from cdpc.compiler.template_table import template_table
from cdpc.files import read_text
from cdpc.language.diagnostics import Diagnostic, Span
from cdpc.language.sources import Read, Sources, read_sources
from cdpc.program import store
from cdpc.program.atoms import atom_names
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.encoding import encode, fingerprint
from cdpc.program.lexicon import Lexicon
from cdpc.program.program import Program


@attrs.frozen
class Analysis:
    """A grammar without errors."""

    sources: Sources
    symbols: Symbols
    program: Program
    lexicon: Lexicon
    warnings: list[Diagnostic]
    checked: Checked


def analyse(path: Path, text: str | None = None, read: Read = read_text) -> Analysis:
    """Read and check a grammar, or raise GrammarError. `text` stands in for the file's content."""
    sources = read_sources(path, text, read)
    lowered = lower(sources, Span(str(path), 1, 1, 1))
    checked = check_program(lowered.program, lowered.lexicon)
    warnings = lowered.symbols.warnings + checked.warnings
    return Analysis(sources, lowered.symbols, checked.program, lowered.lexicon, warnings, checked)


def build(analysis: Analysis) -> CompiledGrammar:
    return build_program(analysis.program, analysis.lexicon)


def build_program(program: Program, lexicon: Lexicon) -> CompiledGrammar:
    encoding = encode(program)
    grammar = CompiledGrammar(
        name=program.name,
        fingerprint=fingerprint(program, encoding),
        tables=build_tables(program, encoding),
        lexicon=lexicon,
        atom_names=atom_names(program),
        register_count=len(program.registers),
        read_program=partial(_itself, program),
    )
    grammar.encoding = encoding  # spares working it out again
    return grammar


def _itself(program: Program) -> Program:
    """In place of a lambda, which could not be sent to a worker process."""
    return program


def compile_text(text: str, name: str = "grammar") -> CompiledGrammar:
    """Compile a grammar in memory. Its imports are found from the working folder."""
    return build(analyse(Path(f"{name}.cdpg"), text))


def generated_files(analysis: Analysis) -> dict[str, bytes]:
    """What `cdpc compile` writes, by file name."""
    grammar = build(analysis)
    files = {
        store.PARSER_FILE: python_parser(analysis.program, analysis.lexicon).encode(),
        store.TEMPLATES_FILE: template_table(analysis.program, grammar.encoding).encode(),
    }
    dependencies = [attrs.astuple(dependency) for dependency in analysis.sources.dependencies]
    return store.serialise(grammar, dependencies, files)


def compile_grammar(path: Path) -> Analysis:
    """Compile a grammar file into ./generated/NAME."""
    analysis = analyse(path)
    store.write_folder(store.output_folder(path), generated_files(analysis))
    return analysis
