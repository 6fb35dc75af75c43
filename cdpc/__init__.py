"""cdpc: a compiler for deterministic natural-language grammars."""
