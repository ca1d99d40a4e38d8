"""How kernels are compiled, and where the compiled code is kept."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import llvmlite.binding
import numba
from numba.core import types
from numba.core.types.misc import unliteral

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without numba's runtime, which would count references on every call.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def cache_folder() -> Path:
    """The folder of compiled kernels for these sources, in this installation, on this processor.

    Its name hashes all the sources, because numba does not notice when a callee in another file changes.
    """
    processor = numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name()
    build = (numba.__version__, sys.version_info[:2], processor, numba.config.BOUNDSCHECK, __file__)
    digest = hashlib.sha256(repr(build).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    folder = Path(os.environ.get("MINEWRIGHT_CACHE_DIR") or user_cache / "minewright") / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # numba refuses to import without a writable folder. A private one costs a compile on each start.
        folder = Path(tempfile.mkdtemp(prefix="minewright-kernels-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def entry(function: Function) -> Function:
    """A kernel that Python calls: cached on disk, and run without the GIL."""
    # numba reads the folder while decorating; putting it back leaves the host program's own kernels alone.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = theirs


def kernel(function: Function) -> Function:
    """A kernel that only other kernels call."""
    return _helper(function, forceinline=False)


def inline(function: Function) -> Function:
    """A small kernel that is copied into its callers, so that tiles stay in registers and constants fold."""
    return _helper(function, forceinline=True)


def _helper(function: Function, forceinline: bool) -> Function:
    dispatcher = numba.njit(no_cpython_wrapper=True, forceinline=forceinline, **_OPTIONS)(function)
    specialise = dispatcher.get_call_template
    # Left alone, numba compiles a copy for each constant argument and each integer width.
    dispatcher.get_call_template = lambda args, keywords: specialise(tuple(map(_widened, args)), keywords)
    return dispatcher


def _widened(argument: Any) -> Any:
    plain = unliteral(argument)
    return types.int64 if isinstance(plain, types.Integer) and plain != types.uint64 else plain
