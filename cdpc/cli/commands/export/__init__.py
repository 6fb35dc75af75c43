"""`cdpc export`: one module for each format."""

from cdpc.cli.group import PackageGroup

command = PackageGroup(__name__, name="export", help="Write a grammar's net for other tools.")
