"""Compiled kernels on disk, each filed under the content of its sources.

numba's own cache goes by the path, so each install compiles again. It also misses a change to a callee in another file,
runs a damaged file, and will not read a folder that it cannot write to.
"""

import gzip
import hashlib
import inspect
import os
import pickle
import re
import sys
import uuid
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
from numba.core import serialize
from numba.core.compiler import CompileResult

ENGINE = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from minewright\.engine([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


class KernelCache:
    """Stands in for the cache of one entry kernel's dispatcher. gzip is there for its checksum."""

    def __init__(self, function: Callable[..., Any]) -> None:
        assert not function.__closure__, "closures of one function would share a file"
        self._name = function.__qualname__
        self.cache_path = cache_folder() / source_digest([Path(inspect.getfile(function))])

    def load_overload(self, signature: Any, context: Any) -> Any:
        """None, for a file that is missing or damaged, has the kernel compiled."""
        context.refresh()
        try:
            saved = pickle.loads(gzip.decompress(self._file(signature, context).read_bytes()))
        except (OSError, EOFError, zlib.error):
            return None
        kernel, (_, _, (_, bitcode)) = CompileResult._rebuild(context, *saved), saved[0]
        # numba would keep the kernel's LLVM code too, in case another kernel calls it. That is 100 MB for all of them.
        kernel.library._shared_module.close()
        kernel.library._get_module_for_linking = partial(llvmlite.binding.parse_bitcode, bitcode)
        return kernel

    def save_overload(self, signature: Any, compiled: Any) -> None:
        draft = self.cache_path / uuid.uuid4().hex
        with suppress(OSError):  # the kernel runs all the same, and the next start compiles it again
            self.cache_path.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(gzip.compress(serialize.dumps(compiled._reduce()), compresslevel=1))
            draft.replace(self._file(signature, compiled.target_context))

    def _file(self, signature: Any, context: Any) -> Path:
        return self.cache_path / f"{self._name}-{_digest([str(signature), *context.codegen().magic_tuple()])}.gz"


@cache
def cache_folder() -> Path:
    """The folder of compiled kernels for this version of numba and Python, on this processor."""
    processor = numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name()
    build = (numba.__version__, sys.version_info[:2], processor, numba.config.CPU_FEATURES, numba.config.BOUNDSCHECK)
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    return Path(os.environ.get("MINEWRIGHT_CACHE_DIR") or user_cache / "minewright") / _digest([repr(build)])


def source_digest(files: Iterable[Path]) -> str:
    """A name for the content of these files and of all the engine's files that they import, wherever they lie."""
    found = list(files)
    for file in found:
        found += [imported for imported in _imports(file) if imported not in found]
    return _digest(sorted(map(_source, found)))


@cache
def _source(file: Path) -> str:
    return file.read_text("utf-8")


@cache
def _imports(file: Path) -> set[Path]:
    places = set()
    for package, names in _IMPORT.findall(_source(file)):
        place = ENGINE.joinpath(*package.split("."))
        places |= {place, *(place / name for name in re.findall(r"\w+", names))}
    return {module for place in places if (module := place.with_suffix(".py")).is_file()}


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
