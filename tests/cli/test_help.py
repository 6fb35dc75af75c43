"""Each command's `--help` explains all its options."""

import click
import pytest
from click.testing import CliRunner

from cdpc.cli import main


def commands(command, names=()):
    yield pytest.param(names, command, id=" ".join(("cdpc", *names)))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*names, name))


@pytest.mark.parametrize(("names", "command"), list(commands(main)))
def test_each_option_is_explained_and_no_flag_seems_on_by_default(names, command):
    options = [each for each in command.params if isinstance(each, click.Option)]
    assert [option.name for option in options if not (option.help or option.hidden)] == []
    result = CliRunner().invoke(main, [*names, "--help"])
    assert result.exit_code == 0
    assert "[default: True]" not in " ".join(result.output.split())
