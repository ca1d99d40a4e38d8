"""Libraries for the sources as they are now. Unless one has to be built, this needs none of the build's tools."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from minewright_build.sources import BUILDER, sources_digest
from minewright_build.targets import BOUNDS, Target, this_platform

_COPIES = BUILDER.parents[1] / "build" / "kernels"


def library_for(level: str) -> Path:
    """What a checkout loads. KERNEL_BOUNDS=1 asks for the library that checks every index."""
    target = Target(this_platform(), BOUNDS if os.environ.get("KERNEL_BOUNDS") else level)
    folder = _COPIES / f"{sources_digest()}-{target.platform}"
    if not (folder / target.file_name).exists():
        copy_libraries([target], folder)
        for old in set(_COPIES.iterdir()) - {folder}:
            shutil.rmtree(old, ignore_errors=True)
    return folder / target.file_name


def not_yet_built(targets: list[Target]) -> list[Target]:
    from minewright_build import cache

    return [target for target in targets if cache.read(target.name_in_cache(sources_digest())) is None]


def copy_libraries(targets: list[Target], folder: Path) -> None:
    """From the cache, after building any that it lacks. The targets are of one platform."""
    from minewright_build import cache

    sources = sources_digest()
    if missing := not_yet_built(targets):
        _build(missing)
    folder.mkdir(parents=True, exist_ok=True)
    for target in targets:
        if (library := cache.read(target.name_in_cache(sources))) is None:
            raise ImportError("A kernel was edited during the build. Run this again.")
        draft = folder / f"draft-{os.getpid()}"
        draft.write_bytes(library)
        draft.replace(folder / target.file_name)


def _build(targets: list[Target]) -> None:
    """In a process of its own, which can import the kernels with no library."""
    if not (find_spec("numba") and find_spec("ziglang")):
        raise ImportError("The kernels must be built, and the tools are missing. Run: pip install -e '.[build]'")
    print(
        "Building Minewright's engine. This takes about a minute the first time, and less after an edit.",
        file=sys.stderr,
    )
    # Settings of Python or numba could change the code, and the cache would then keep it under the usual name.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "PYTHONOPTIMIZE"))
    }
    command = [sys.executable, "-m", "minewright_build", targets[0].platform, *(target.level for target in targets)]
    if subprocess.run(command, cwd=BUILDER.parent, env=environment, stdin=subprocess.DEVNULL).returncode:
        raise ImportError("The kernels did not build. The reason is above.")
