"""Loading a parser by name or path."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

from cdpc.api.models import load_model, names_a_model
from cdpc.api.parser import Parser
from cdpc.errors import CdpcError

DEFAULT_GRAMMAR = "english"
CONTEXT_FREE_SUFFIXES = (".cfg", ".pcfg", ".gr")
DECIDER_LOADERS = {"net-1989": "cdpc.research.net1989.parser"}
"""For each decider outside the kernel, the module whose `load_decider` returns its parser."""


def load(
    grammar: str | Path = DEFAULT_GRAMMAR,
    decider: str = "net",
    *,
    fallback: bool = True,
    **options: Any,
) -> Parser:
    """The parser for a path, a name in ./grammars or a bundled name.

    A `.cfg`, `.pcfg` or `.gr` path gives the Earley parser, which takes `options` and no decider.
    A learned model's path, or the name `treebank`, gives that model, whose decider is its net.
    Without `fallback`, a grammar's net answers for every sentence, even if it names a model.
    """
    if Path(grammar).suffix.lower() in CONTEXT_FREE_SUFFIXES:
        from cdpc.api.earley import EarleyParser

        return EarleyParser.from_file(Path(grammar), **options)
    if options:
        raise CdpcError(f"{', '.join(options)} applies only to context-free grammars")
    if not names_a_model(grammar):
        return _load_deterministic(grammar, decider, fallback)
    if decider != "net":
        raise CdpcError(f"a learned model has no rules, so its decider is net, not {decider}")
    return load_model(grammar)


def _load_deterministic(name: str | Path, decider: str, fallback: bool) -> Parser:
    from cdpc.api.deterministic import DeterministicParser, with_meanings
    from cdpc.language.locations import find_grammar
    from cdpc.program.store import read_compiled
    from cdpc.proof.proved import read_proved_net

    path = find_grammar(name)
    grammar = read_compiled(path)
    if decider in DECIDER_LOADERS:
        return importlib.import_module(DECIDER_LOADERS[decider]).load_decider(path, grammar)
    net = read_proved_net(path, grammar) if decider == "net" else None
    if net and fallback and grammar.fallback:
        from cdpc.api.fallback import FallbackParser, read_fallback

        return with_meanings(FallbackParser(grammar, net, *read_fallback(grammar.fallback, path)))
    return with_meanings(DeterministicParser(grammar, decider, net, is_proved=True))
