"""The default limits on one sentence, apart from the parser so that `--help` can state them."""

DEFAULT_MAX_LENGTH = 500
"""Tokens. Time grows with the cube of the length, and memory with its square."""

DEFAULT_MAX_MEMORY = 2048
"""Megabytes of chart."""
