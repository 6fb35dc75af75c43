"""Reproductions of published methods, and learning grammars from data."""
