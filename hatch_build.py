"""Compiles the kernels while cdpc is built, so that no job waits for a compiler."""

import subprocess
import sys
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class KernelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """An editable install's source may change, so its code goes to the user's cache."""
        command = [sys.executable, "-m", "cdpc.native.build"]
        if version != "editable":
            self._folder = TemporaryDirectory()
            command.append(self._folder.name)
            build_data["force_include"][self._folder.name] = "cdpc/native/built"
            build_data.update(pure_python=False, tag=f"py3-none-{next(iter(platform_tags()))}")
        subprocess.run(command, cwd=self.root, check=True)
