"""Installing from the sources: `make run`, a folder, a git URL and an sdist. They share this user's build cache."""

import re
import sys
import tomllib

import pytest

from tests.installs.installing import check_serves_a_board, fresh_clone, run
from tests.servers.programs import from_conda_forge
from tests.support import ROOT


def lowest_versions():
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [each for each in requirements if ">=" not in each] == []
    return [re.sub(r">=([\d.]+)[^;]*", r"==\1", each) for each in requirements]


def test_make_run_serves_on_the_newest_python(tmp_path):
    clone, python = fresh_clone(tmp_path), from_conda_forge("python3.15")
    run("make", ".venv/.run", f"PYTHON={python}", cwd=clone, PIP_COMPILE="0")
    check_serves_a_board("make", "-C", clone, "run", seconds=600)
    assert list(clone.glob("build/kernels/*/*.so"))


@pytest.fixture(scope="module")
def lowest(tmp_path_factory):
    """The programs of an environment that has the lowest versions that we allow."""
    folder = tmp_path_factory.mktemp("lowest")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin" / "pip", "install", "--no-compile", *lowest_versions())
    return folder / "bin"


def as_git_url(clone):
    run("git", "init", cwd=clone)
    run("git", "add", ".", cwd=clone)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "All", cwd=clone)
    return f"git+{clone.as_uri()}"


def as_sdist(clone):
    run(sys.executable, "-m", "build", "--sdist", cwd=clone)
    return next(clone.glob("dist/*.tar.gz"))


@pytest.mark.parametrize("source", [lambda _: ".", as_git_url, as_sdist], ids=["folder", "git", "sdist"])
def test_pip_installs_what_serves_with_the_lowest_versions(source, lowest, tmp_path):
    clone = fresh_clone(tmp_path)
    run(lowest / "pip", "uninstall", "--yes", "minewright")
    run(lowest / "pip", "install", "--no-cache-dir", source(clone), cwd=clone)
    clone.rename(tmp_path / "gone")
    check_serves_a_board(lowest / "minewright", "serve")
