"""Context-free grammars and the Earley parser. Only the parser's modules import numba."""
