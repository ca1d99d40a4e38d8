"""The sdist, and the wheel that is built from it. The wheel needs no tools, and each of its libraries agrees."""

import sys

import pytest

from minewright.engine.kernels.native import level
from minewright_build.targets import wheel_targets
from tests.installs.installing import GOLDEN_TESTS, WHICH_LIBRARY, check_golden_files, check_serves_a_board, run, unpack
from tests.servers.programs import from_conda_forge
from tests.servers.stack import clean_environment
from tests.support import ROOT, SECRET

LEVELS = [target.level for target in wheel_targets()]
HIDING = {"baseline": "X86_V3 X86_V4", "avx2": "X86_V4"}  # what NumPy must not report, for that library to be picked


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return folder


def test_the_wheel_serves_on_the_newest_python_and_versions_with_no_tools(dist, stack, tmp_path):
    run(from_conda_forge("python3.15"), "-m", "venv", tmp_path)
    python, no_cache = tmp_path / "bin" / "python", {"MINEWRIGHT_CACHE_DIR": str(tmp_path / "unused")}
    run(python, "-m", "pip", "install", "--no-compile", *dist.glob("*-abi3-*.whl"))
    installed = {each.name for each in tmp_path.glob("lib/*/site-packages/*")}
    assert "minewright" in installed and not installed & {"numba", "llvmlite", "ziglang", "minewright_build"}
    assert run(python, "-c", WHICH_LIBRARY, **no_cache).startswith(str(tmp_path))
    check_serves_a_board(tmp_path / "bin" / "minewright", "serve", **no_cache)
    stack.start_redis()
    on_redis = no_cache | {"MINEWRIGHT_REDIS_URL": stack.redis_url, "MINEWRIGHT_DAILY_SECRET": SECRET}
    stack.start(
        [tmp_path / "bin" / "minewright", "worker", "--processes", "2"],
        clean_environment() | on_redis | {"PYTHONPATH": ""},
    )
    check_serves_a_board(tmp_path / "bin" / "minewright", "serve", "--processes", "2", **on_redis)
    assert not (tmp_path / "unused").exists()


@pytest.mark.parametrize("lower", LEVELS[: LEVELS.index(level())])
def test_a_library_for_older_processors_gives_the_golden_answers(dist, tmp_path, lower):
    """`make test` has run them on this processor's own."""
    library = unpack(*dist.glob("*.whl"), tmp_path) / "minewright" / "engine" / "kernels" / "built" / f"{lower}.so"
    check_golden_files([sys.executable], library, PYTHONPATH=str(tmp_path), NPY_DISABLE_CPU_FEATURES=HIDING[lower])


def test_no_golden_file_is_left_out():
    tests = "".join((ROOT / test.split("::")[0]).read_text() for test in GOLDEN_TESTS)
    assert [file.name for file in (ROOT / "tests" / "data").glob("golden*") if file.name not in tests] == []
