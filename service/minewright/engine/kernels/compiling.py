"""How kernels are compiled."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

import numba
from numba.core import event, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types.misc import unliteral

from minewright.engine.kernels.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without numba's runtime, which would count references on every call.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry(function: Function) -> Function:
    """A kernel that Python calls: cached on disk, and run without the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def before_first_compile(action: Callable[[], object]) -> None:
    """Call `action` if a kernel ever has to be compiled, and not merely loaded."""
    pending = [action]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            if pending:
                pending.pop()()

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Listener())


def kernel(function: Function) -> Function:
    """A kernel that only other kernels call."""
    return _helper(function, forceinline=False)


def inline(function: Function) -> Function:
    """A small kernel that is copied into its callers, so that tiles stay in registers and constants fold."""
    return _helper(function, forceinline=True)


class _LinkedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A helper's code, only ever linked into entries.

    numba would optimise each helper, with all that it calls, and make machine code that nothing runs. That is half of
    the time to compile.
    """

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _HelperCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _LinkedLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def _helper(function: Function, forceinline: bool) -> Function:
    options = {"no_cpython_wrapper": True, "forceinline": forceinline, "pipeline_class": _HelperCompiler}
    dispatcher = numba.njit(**options, **_OPTIONS)(function)
    specialise = dispatcher.get_call_template
    # Left alone, numba compiles a copy for each constant argument and each integer width.
    dispatcher.get_call_template = lambda args, keywords: specialise(tuple(map(_widened, args)), keywords)
    return dispatcher


def _widened(argument: Any) -> Any:
    plain = unliteral(argument)
    return types.int64 if isinstance(plain, types.Integer) and plain != types.uint64 else plain
