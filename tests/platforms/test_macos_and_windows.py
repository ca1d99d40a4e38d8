"""Their libraries link, and ask only for names that those systems have. Wine runs the Windows ones."""

import sys

import pytest

from minewright_build.targets import PLATFORMS
from tests.installs.installing import check_serves_a_board, run, unpack
from tests.platforms import golden_boards
from tests.servers.programs import foreign_python

# All of these are in libSystem, which every macOS process has loaded.
MACOS_C = {"bzero", "exp", "floor", "log", "lgamma", "memcpy", "memmove", "memset", "memset_pattern16"}


def windows_python():
    """The oldest that we allow. Later ones also ask Windows for something that Wine 8 lacks."""
    return foreign_python("win-64", "3.11")


def exports(dll):
    return {name for key, name in fields(run("llvm-readobj", "--coff-exports", dll)) if key == "Name"}


def fields(text):
    return [line.split()[:2] for line in text.replace(":", " ").splitlines() if len(line.split()) > 1]


def test_the_macos_library_needs_only_python_and_the_system(wheel_for, tmp_path):
    wheel = wheel_for("macos-arm64")
    assert wheel.name.endswith("-cp311-abi3-macosx_11_0_arm64.whl")
    (library,) = unpack(wheel, tmp_path).rglob("*.so")
    wanted = {name.removeprefix("_") for name in run("llvm-nm", "--undefined-only", "-j", library).split()}
    stable_abi = exports(windows_python() / "python3.dll")  # the same on every system
    assert {"PyModuleDef_Init", "lgamma"} <= wanted <= stable_abi | MACOS_C | {"dyld_stub_binder"}
    assert "_PyInit_kernels" in run("llvm-objdump", "--macho", "--exports-trie", library)
    headers = run("llvm-objdump", "--macho", "--private-headers", library)
    assert "ARM64" in headers and "minos 11.0" in headers
    assert "LC_CODE_SIGNATURE" in headers, "Apple silicon loads nothing unsigned"


def test_the_windows_libraries_need_only_what_their_dlls_have(wheel_for, tmp_path):
    libraries = list(unpack(wheel_for("windows-x86_64"), tmp_path).rglob("*.pyd"))
    assert {library.stem for library in libraries} == set(PLATFORMS["windows-x86_64"].levels)
    offered = {dll: exports(windows_python() / dll) for dll in ("python3.dll", "ucrtbase.dll")}
    offered["ntdll.dll"] = {"__chkstk"}
    for library in libraries:
        assert exports(library) == {"PyInit_kernels"}
        for part in run("llvm-readobj", "--coff-imports", library).split("Import {")[1:]:
            wanted = {name for key, name in fields(part) if key == "Symbol"}
            assert wanted and wanted <= offered[dict(fields(part))["Name"]]


@pytest.fixture(scope="module")
def wine(wheel_for, uv, tmp_path_factory):
    """The command and the environment of a Windows Python that has the wheel."""
    folder, python = tmp_path_factory.mktemp("wine"), windows_python()
    target = ["--target", folder / "packages", "--python-platform", "windows", "--python-version", "3.11"]
    uv("install", *target, "--constraint", "constraints.txt", wheel_for("windows-x86_64"))
    environment = {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe=",  # Microsoft's own C library, and no dialogs
        "WINEPATH": f"Z:{python}/Library/bin",
        "PYTHONPATH": f"Z:{folder}/packages",
    }
    run("wine", "winecfg", "-v", "win10", **environment)
    yield ["wine", python / "python.exe"], environment
    run("wineserver", "--wait", **environment)


@pytest.mark.parametrize(("level", "hidden"), [("avx2", "X86_V4"), ("baseline", "X86_V3 X86_V4")])
def test_windows_makes_the_golden_boards(wine, level, hidden):
    """Wine 8 does not offer AVX-512."""
    python, environment = wine
    library = run(*python, golden_boards.__file__, NPY_DISABLE_CPU_FEATURES=hidden, **environment).strip()
    assert library.endswith(f"{level}.pyd")


def test_windows_serves(wine):
    python, environment = wine
    on_pipes = ["bash", "-c", 'exec "$@" < <(:) > >(cat) 2>&1', "-"]  # Python finds Wine's files invalid as streams
    check_serves_a_board(*on_pipes, *python, "-m", "minewright", "serve", seconds=300, **environment)


def test_an_intel_mac_is_told_what_to_do():
    code = "import platform, sys; sys.platform, platform.machine = 'darwin', lambda: 'x86_64'"
    with pytest.raises(AssertionError, match="This is macos-x86_64: use the image"):
        run(sys.executable, "-c", f"{code}; import minewright_build.targets as targets; targets.wheel_targets()")
