"""Every Python that pyproject.toml allows."""

import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from minewright_build.sources import TOOLS
from tests.installs.installing import fresh_clone, run
from tests.platforms import golden_boards
from tests.servers.programs import from_conda_forge
from tests.support import ROOT

ALLOWED = SpecifierSet(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"])
PYTHONS = list(ALLOWED.filter(f"3.{minor}" for minor in range(30)))


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("system", ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "macos", "windows"])
def test_all_that_make_run_installs_has_a_wheel_at_its_pinned_version(uv, tmp_path, system, python):
    (tmp_path / "tools.txt").write_text("\n".join(TOOLS))
    options = ["--python-platform", system, "--python-version", python, "--only-binary", ":all:"]
    assert "numpy==" in uv("compile", *options, "-c", "constraints.txt", "pyproject.toml", tmp_path / "tools.txt")


@pytest.mark.parametrize("python", PYTHONS)
def test_so_has_all_else_that_is_pinned(uv, python):
    assert "pytest==" in uv("compile", "--python-version", python, "--only-binary", ":all:", "constraints.txt")


def test_the_newest_python_builds_the_same_engine(tmp_path):
    """With a cache of its own. numba starts from bytecode, which differs in each Python."""
    clone, environment = fresh_clone(tmp_path), {"MINEWRIGHT_CACHE_DIR": str(tmp_path / "cache")}
    run("make", ".venv/.run", f"PYTHON={from_conda_forge(f'python{PYTHONS[-1]}')}", cwd=clone, PIP_COMPILE="0")
    assert run(clone / ".venv" / "bin" / "python", golden_boards.__file__, **environment).startswith(str(clone))
