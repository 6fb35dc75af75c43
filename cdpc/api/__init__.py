"""Loading a parser by name or path, and what it returns."""
