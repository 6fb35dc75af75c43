"""The `cdpc` command."""

import click

from cdpc import __version__
from cdpc.cli.group import LazyGroup

main = LazyGroup(
    {
        "commands.parsing": ["parse", "roles"],
        "commands.linting": ["lint"],
        "commands.building": ["compile", "train", "verify", "generate", "export"],
        "commands.authoring": ["init", "import", "check", "fmt"],
        "commands.testing": ["test", "trace", "coverage", "diff"],
        "commands.servers": ["serve", "lsp"],
        "commands.evaluate": ["evaluate"],
        "commands.learn": ["learn"],
        "commands.learn.grammars": ["induce"],
        "completion": ["completion"],
    },
    name="cdpc",
    help="Turn commands into data, parse English and check prose, or compile your own grammars.",
)
click.version_option(__version__, prog_name="cdpc", message="%(prog)s %(version)s")(main)
