import sys
from functools import cache

import pytest

from minewright_build.checkout import copy_libraries
from minewright_build.targets import PLATFORMS, Target
from tests.installs.installing import run
from tests.support import ROOT


@pytest.fixture(scope="session")
def wheel_for(tmp_path_factory):
    @cache
    def build(platform):
        folder = tmp_path_factory.mktemp(platform)
        # With this environment's tools, so that the wheel's build need not fetch its own.
        copy_libraries([Target(platform, level) for level in PLATFORMS[platform].levels], folder)
        run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT, WHEEL_PLATFORM=platform)
        return next(folder.glob("*.whl"))

    return build


@pytest.fixture(scope="session")
def uv():
    """Unlike pip, it can choose packages for another system and Python."""
    return lambda *arguments: run(sys.executable, "-m", "uv", "pip", *arguments, "--python", sys.executable, cwd=ROOT)
