"""The wheels under qemu: on arm64, and on x86-64 processors that lack this one's instructions."""

import sys

import pytest

from tests.installs.installing import check_golden_files, check_serves_a_board, run, unpack
from tests.platforms import golden_boards
from tests.servers.programs import foreign_python

BUILT = "minewright/engine/kernels/built"
TEST_NEEDS = ["filelock", "httpx", "hypothesis", "pytest"]


def test_arm64_gives_the_golden_answers_and_serves(wheel_for, uv, tmp_path):
    target = ["--target", tmp_path, "--python-platform", "aarch64-manylinux_2_28", "--python-version", "3.12"]
    uv("install", *target, "--constraint", "constraints.txt", wheel_for("linux-arm64"), *TEST_NEEDS)
    oldest = ["qemu-aarch64-static", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"]
    python = [*oldest, foreign_python("linux-aarch64", "3.12") / "bin" / "python3.12"]
    environment = {"PYTHONPATH": str(tmp_path)}
    assert run(*python, "-c", "import platform; print(platform.machine())", **environment) == "aarch64\n"
    check_golden_files(python, tmp_path / BUILT / "baseline.so", **environment)
    check_serves_a_board(*python, "-m", "minewright", "serve", seconds=600, **environment)


def golden_boards_on(processor, packages):
    # The code that NumPy's OpenBLAS picks for qemu's Nehalem dies there.
    environment = {"PYTHONPATH": str(packages), "OPENBLAS_CORETYPE": "Prescott"}
    command = ["qemu-x86_64-static", "-cpu", processor, sys.executable, "-X", "faulthandler", golden_boards.__file__]
    return run(*command, cwd=packages, **environment).strip()


# Nehalem is the oldest that NumPy runs on. Ivy Bridge has AVX but not AVX2. The last lacks one part of that level.
@pytest.mark.parametrize(
    ("processor", "level"),
    [("Nehalem", "baseline"), ("IvyBridge", "baseline"), ("Haswell", "avx2"), ("Haswell,-bmi2", "baseline")],
)
def test_an_older_processor_gets_a_library_that_it_can_run(wheel_for, tmp_path, processor, level):
    assert golden_boards_on(processor, unpack(wheel_for("linux-x86_64"), tmp_path)) == f"{tmp_path / BUILT / level}.so"


def test_qemu_would_show_a_wrong_choice(wheel_for, tmp_path):
    built = unpack(wheel_for("linux-x86_64"), tmp_path) / BUILT
    (built / "avx2.so").replace(built / "baseline.so")
    with pytest.raises(AssertionError, match=r"Illegal instruction\s+Current thread.*\s+File .*minewright/engine/"):
        golden_boards_on("Nehalem", tmp_path)
