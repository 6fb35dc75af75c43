"""`cdpc learn`: one module for each kind of thing learned."""

from cdpc.cli.group import PackageGroup

command = PackageGroup(__name__, name="learn", help="Learn a grammar or a model from examples.")
