"""A grammar as data: the Program, its lexicon and encoding, and its stored files."""
