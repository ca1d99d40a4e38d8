"""What pip calls: hatchling, which runs hook.py. The tools are fetched only if there is something to build."""

from typing import Any

from hatchling.build import build_editable, build_sdist, build_wheel, get_requires_for_build_editable

from minewright_build.checkout import not_yet_built
from minewright_build.sources import TOOLS
from minewright_build.targets import wheel_targets

__all__ = ["build_editable", "build_sdist", "build_wheel", "get_requires_for_build_editable"]


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    return TOOLS if not_yet_built(wheel_targets()) else []
