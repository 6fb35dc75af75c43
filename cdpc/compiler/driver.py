"""The compiler's passes, in order."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import attrs

from cdpc.compiler.analysis import Analysis, analyse
from cdpc.compiler.python_parser import python_parser
from cdpc.compiler.tables import build_tables
from cdpc.compiler.template_table import template_table
from cdpc.program import folders, store
from cdpc.program.atoms import atom_names
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.encoding import encode, fingerprint
from cdpc.program.lexicon import Lexicon
from cdpc.program.phrases import Phrases
from cdpc.program.program import Program


def build(analysis: Analysis) -> CompiledGrammar:
    return build_program(analysis.program, analysis.lexicon, analysis.phrases)


def build_program(
    program: Program, lexicon: Lexicon, phrases: Phrases | None = None
) -> CompiledGrammar:
    encoding = encode(program)
    grammar = CompiledGrammar(
        name=program.name,
        fingerprint=fingerprint(program, encoding),
        tables=build_tables(program, encoding),
        lexicon=lexicon,
        atom_names=atom_names(program),
        register_count=len(program.registers),
        read_program=partial(_itself, program),
        phrases=phrases,
        fallback=program.fallback,
        rule_labels=[(r.name, r.message or "") for r in program.rules if program.fallback],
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
        folders.PARSER_FILE: python_parser(
            analysis.program, analysis.lexicon, analysis.phrases
        ).encode(),
        folders.TEMPLATES_FILE: template_table(analysis.program, grammar.encoding).encode(),
    }
    dependencies = [attrs.astuple(dependency) for dependency in analysis.sources.dependencies]
    return store.serialise(grammar, dependencies, files)


def compile_grammar(path: Path) -> Analysis:
    """Compile a grammar file into ./generated/NAME."""
    analysis = analyse(path)
    folders.write_folder(folders.output_folder(path), generated_files(analysis))
    return analysis
