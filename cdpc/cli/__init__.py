"""The `cdpc` command."""

from cdpc.cli.group import PackageGroup

main = PackageGroup(
    "cdpc.cli.commands",
    name="cdpc",
    help="Compile deterministic grammars into proved neural parsers, and parse with them.",
)
