"""The defaults of `learn_pcfg`, apart from it so that `--help` can state them quickly."""

DEFAULT_PARENTS = 1
DEFAULT_MARKOV = 1
DEFAULT_RARE = 1
