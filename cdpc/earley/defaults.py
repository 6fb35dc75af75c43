"""The defaults of parsing and learning, apart from the code so that `--help` can state them."""

DEFAULT_MAX_LENGTH = 500
"""Tokens. Time grows with the cube of the length, and memory with its square."""

DEFAULT_MAX_MEMORY = 2048
"""Megabytes of chart."""

DEFAULT_PARENTS = 1
DEFAULT_MARKOV = 1
DEFAULT_RARE = 1
