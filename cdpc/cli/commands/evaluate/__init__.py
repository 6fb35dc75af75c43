"""`cdpc evaluate`: one module for each measure."""

from cdpc.cli.group import PackageGroup

command = PackageGroup(__name__, name="evaluate", help="Score a parser against gold data.")
