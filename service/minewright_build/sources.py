"""What decides the library, and where builds are kept. A checkout reads this at every start, so it imports little."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

BUILDER = Path(__file__).parent
ENGINE = BUILDER.parent / "minewright" / "engine"

# The builder uses the insides of the first two. constraints.txt repeats these versions.
TOOLS = ["numba==0.68.1", "llvmlite==0.50.0", "ziglang==0.17.1", "filelock>=3.16"]

_NOT_DECIDING = {"__init__.py", "__main__.py", "backend.py", "building.py", "cache.py", "checkout.py", "hook.py"}
_IMPORT = re.compile(rb"\nfrom (minewright[\w.]*) import (\([^)]*|.*)")


def kernel_files() -> list[Path]:
    return sorted([*ENGINE.glob("kernels/*.py"), *ENGINE.glob("*/kernels/*.py")])


def deciding_files() -> dict[Path, bytes]:
    """The kernels, and all of ours that they import."""
    files, texts = kernel_files(), {}
    for file in files:
        texts[file] = file.read_bytes()
        for module, names in _IMPORT.findall(texts[file]):
            if b".kernels" not in module:
                path = BUILDER.parent.joinpath(*module.decode().split("."))
                inside = (path / f"{name}.py" for name in re.findall(r"\w+", names.decode()))
                found = [path.with_suffix(".py"), path / "__init__.py", *inside]
                files += [each for each in found if each not in files and each.is_file()]
    return texts


def builder_digest(*names: str) -> str:
    return digest([*TOOLS, *((BUILDER / name).read_bytes() for name in names)])


def sources_digest() -> str:
    """A name for the builder and the kernels, wherever the project lies."""
    builder = {file.name for file in BUILDER.iterdir() if file.suffix in (".py", ".c")} - _NOT_DECIDING
    files = {file.relative_to(BUILDER.parent).as_posix(): text for file, text in deciding_files().items()}
    kernels = (f"{name} {hashlib.sha256(files[name]).hexdigest()}" for name in sorted(files))
    return digest([builder_digest(*sorted(builder)), *kernels])


def digest(parts: Iterable[str | bytes]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:20]


def cache_folder() -> Path:
    """Every checkout and install of this user shares it."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    return Path(os.environ.get("MINEWRIGHT_CACHE_DIR") or user_cache / "minewright").absolute() / "builds"
