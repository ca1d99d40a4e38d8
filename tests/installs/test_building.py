"""The builder, on a copy of itself with a few small kernels and a cache of its own."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from minewright_build.sources import BUILDER, ENGINE, TOOLS, deciding_files
from tests.support import ROOT

PLUMBING = ["__init__", "compiling", "native", "records", "signatures", "tile"]
FILES = {
    "__init__.py": "",
    "engine/__init__.py": "",
    "engine/rules/__init__.py": "",
    "engine/rules/limits.py": "BONUS = 100\n",
    "engine/kernels/pick.py": """
from minewright.engine.kernels.compiling import kernel
from minewright.engine.rules import limits

@kernel
def pick(numbers, index):
    return numbers[index] * 2 + limits.BONUS
""",
    "engine/kernels/score.py": """
from minewright.engine.kernels.compiling import entry
from minewright.engine.kernels.pick import pick
from minewright.engine.kernels.records import Ints

@entry
def score(numbers: Ints, index: int) -> int:
    return pick(numbers, index)
""",
}
BUILDING = "Building Minewright's engine. This takes about"


class Checkout:
    def __init__(self, folder):
        self.service, self.cache = folder / "service", folder / "cache"
        self.engine = self.service / "minewright" / "engine"

    def run(self, index=1, **environment):
        code = f"import numpy, minewright.engine.kernels.score as s; print(s.score(numpy.array([3, 4]), {index}))"
        usual = {"MINEWRIGHT_CACHE_DIR": "../cache", "KERNEL_BOUNDS": "", "PYTHONDONTWRITEBYTECODE": "1"}
        environment = os.environ | usual | environment
        return subprocess.run(
            [sys.executable, "-c", code], cwd=self.service, env=environment, capture_output=True, text=True, timeout=300
        )

    def score(self):
        """And whether that took a build."""
        done = self.run()
        assert done.returncode == 0, done.stderr
        return int(done.stdout), BUILDING in done.stderr

    def edit(self, name, old, new):
        """Its size and time stay as they were, so only its content tells."""
        file = self.engine / name
        before = file.stat()
        file.write_text(file.read_text().replace(old, new))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    first = Checkout(folder)
    shutil.copytree(BUILDER, first.service / BUILDER.name)
    plumbing = {f"engine/kernels/{name}.py": (ENGINE / "kernels" / f"{name}.py").read_text() for name in PLUMBING}
    for name, text in (FILES | plumbing).items():
        (first.engine.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (first.engine.parent / name).write_text(text)
    assert first.score() == (108, True)
    return folder


@pytest.fixture
def checkout(built, tmp_path):
    return Checkout(shutil.copytree(built, tmp_path / "a copy"))


def test_another_clone_of_the_same_sources_builds_nothing(checkout):
    shutil.rmtree(checkout.service.parent / "build")
    assert checkout.score() == (108, False)


def test_an_edit_is_built_and_undoing_it_builds_nothing(checkout):
    checkout.edit("kernels/pick.py", "* 2", "* 3")
    assert checkout.score() == (112, True)
    checkout.edit("kernels/pick.py", "* 3", "* 2")
    assert checkout.score() == (108, False)


def test_a_constant_from_outside_the_kernels_is_built_in_again(checkout):
    checkout.edit("rules/limits.py", "100", "200")
    assert checkout.score() == (208, True)


def test_a_kernel_that_does_not_build_never_runs_as_it_was(checkout):
    checkout.edit("kernels/pick.py", "* 2", "* x")
    done = checkout.run()
    assert (done.returncode, done.stdout) == (1, "")
    assert "'x' is not defined" in done.stderr and "The kernels did not build" in done.stderr


def damage(files):
    files = sorted(files)
    assert files
    for number, file in enumerate(files):
        whole = file.read_bytes()
        middle = len(whole) // 2
        file.write_bytes([whole[:middle], whole[:middle] + bytes(8) + whole[middle + 8 :], b""][number % 3])


def test_damaged_files_are_made_again(checkout):
    copies = checkout.service.parent / "build"
    damage(copies.rglob("*.so"))
    assert checkout.score() == (108, False)
    damage([*copies.rglob("*.so"), *checkout.cache.rglob("*.gz")])
    assert checkout.score() == (108, True)


def test_a_cache_that_cannot_be_written_names_the_setting(checkout):
    checkout.edit("kernels/pick.py", "* 2", "* 3")
    assert "Set MINEWRIGHT_CACHE_DIR" in checkout.run(MINEWRIGHT_CACHE_DIR=str(checkout.engine / "__init__.py")).stderr


def test_all_of_ours_that_the_real_kernels_import_decides_the_library():
    code = """if True:
        import importlib, sys
        from minewright_build.sources import BUILDER, kernel_files
        for file in kernel_files():
            importlib.import_module(".".join(file.relative_to(BUILDER.parent).with_suffix("").parts))
        print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("minewright.")), sep="\\n")
        assert "msgspec" not in sys.modules, "a wheel is built with only the tools and NumPy"
    """
    imported = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, check=True).stdout
    files = {file for file in map(Path, imported.splitlines()) if file.name != "__init__.py"}
    assert len(files) > 40 and files <= set(deciding_files())


def test_the_tools_are_pinned_alike():
    pins = (ROOT / "constraints.txt").read_text().splitlines()
    assert [tool for tool in TOOLS if "==" in tool and tool not in pins] == []
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert [each for each in project["dependencies"] if each.startswith(("numba", "llvmlite", "ziglang"))] == []
