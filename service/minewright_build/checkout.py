"""Libraries for the sources as they are now. Unless one has to be built, this needs none of the build's tools."""

import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from importlib.util import find_spec
from pathlib import Path

from minewright_build.sources import BUILDER, cache_folder, sources_digest
from minewright_build.targets import BOUNDS, Target, this_platform

_COPIES = BUILDER.parents[1] / "build" / "kernels"


def library_for(level: str) -> Path:
    """What a checkout loads. KERNEL_BOUNDS=1 asks for the library that checks every index."""
    target = Target(this_platform(), BOUNDS if os.environ.get("KERNEL_BOUNDS") else level)
    folder = _COPIES / f"{sources_digest()}-{target.platform}"
    file, checksum = folder / target.file_name, folder / f"{target.level}.crc"
    if not _is_whole(file, checksum):
        copy_libraries([target], folder)
        checksum.write_text(str(zlib.crc32(file.read_bytes())))
        for old in set(_COPIES.iterdir()) - {folder}:
            shutil.rmtree(old, ignore_errors=True)
    return file


def _is_whole(file: Path, checksum: Path) -> bool:
    """Loading a damaged library would crash the process."""
    try:
        return checksum.read_text("latin-1") == str(zlib.crc32(file.read_bytes()))
    except FileNotFoundError:
        return False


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
        raise ImportError("The kernels must be built, and the tools are missing. Run: pip install --editable .")
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_folder()).close()
    except OSError as error:
        raise ImportError(
            f"The build cannot write in {cache_folder()} ({error.strerror}). Set MINEWRIGHT_CACHE_DIR to another place."
        ) from None
    print(
        "Building Minewright's engine. This takes about a minute the first time, and less after an edit.",
        file=sys.stderr,
    )
    # Settings of Python or numba could change the code, and the cache would then keep it under the usual name.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "PYTHONOPTIMIZE"))
    }
    environment["MINEWRIGHT_CACHE_DIR"] = str(cache_folder().parent)  # it may be relative, and the build runs elsewhere
    command = [sys.executable, "-m", "minewright_build", targets[0].platform, *(target.level for target in targets)]
    if subprocess.run(command, cwd=BUILDER.parent, env=environment, stdin=subprocess.DEVNULL).returncode:
        raise ImportError("The kernels did not build. The reason is above.")
