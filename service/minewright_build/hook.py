"""Puts the libraries in a wheel. An editable install gets the tools instead, and builds when it is first imported."""

import shutil
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

from minewright_build.checkout import copy_libraries
from minewright_build.sources import TOOLS
from minewright_build.targets import PLATFORMS, wheel_targets


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        targets = wheel_targets()  # first, so that a platform that we lack is named before pip looks for the tools
        if sysconfig.get_config_var("Py_GIL_DISABLED"):
            raise SystemExit("Minewright does not run on a free-threaded Python. Use the ordinary build of Python.")
        self._folder = tempfile.mkdtemp()
        if version == "editable":
            build_data["dependencies"] += TOOLS
            return
        copy_libraries(targets, Path(self._folder))
        build_data["force_include"][self._folder] = "minewright/engine/kernels/built"
        build_data.update(pure_python=False, tag=f"cp311-abi3-{PLATFORMS[targets[0].platform].wheel}")

    def finalize(self, *_: Any) -> None:
        shutil.rmtree(self._folder)
