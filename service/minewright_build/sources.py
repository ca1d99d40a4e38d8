"""What decides the library, and where builds are kept. A checkout reads this at every start, so it imports little."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

BUILDER = Path(__file__).parent
ENGINE = BUILDER.parent / "minewright" / "engine"

# The builder uses the insides of the first two. pyproject.toml's `build` extra repeats this list.
TOOLS = ["numba==0.68.1", "llvmlite==0.50.0", "ziglang==0.17.1", "filelock>=3.16"]

_NOT_DECIDING = {"__init__.py", "__main__.py", "backend.py", "checkout.py", "hook.py"}
_ENGINE_IMPORT = re.compile(rb"^from minewright\.engine\.(\w+) import", re.MULTILINE)


def kernel_files() -> list[Path]:
    return sorted([*ENGINE.glob("kernels/*.py"), *ENGINE.glob("*/kernels/*.py")])


def builder_digest() -> str:
    files = [*BUILDER.glob("*.py"), *BUILDER.glob("*.c")]
    return digest(file.read_bytes() for file in sorted(files) if file.name not in _NOT_DECIDING)


def sources_digest() -> str:
    """A name for the builder, the kernels and the engine's modules that they import, wherever the project lies."""
    files = kernel_files()
    texts = []
    for file in files:
        texts += [file.relative_to(ENGINE).as_posix().encode(), file.read_bytes()]
        imported = (ENGINE / f"{name.decode()}.py" for name in _ENGINE_IMPORT.findall(texts[-1]))
        files += [module for module in imported if module not in files and module.exists()]
    return digest([builder_digest(), *texts])


def digest(parts: Iterable[str | bytes]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:20]


def cache_folder() -> Path:
    """Every checkout and install of this user shares it."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    return Path(os.environ.get("MINEWRIGHT_CACHE_DIR") or user_cache / "minewright") / "builds"
