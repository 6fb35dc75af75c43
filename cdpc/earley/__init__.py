"""Context-free grammars and the Earley parser."""
