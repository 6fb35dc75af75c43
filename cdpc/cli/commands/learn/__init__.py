"""`cdpc learn`."""

from cdpc.cli.group import LazyGroup

_MODULES = {
    "commands.learn.faults": ["faults"],
    "commands.learn.grammars": ["pcfg", "rules", "words"],
    "commands.learn.models": ["roles", "traces"],
    "commands.learn.net": ["net"],
}
command = LazyGroup(_MODULES, name="learn", help="Learn a grammar or a model from examples.")
