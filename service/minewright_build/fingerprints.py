"""A name for all that a kernel does. So an edit lowers only that kernel and its callers again, and a comment none."""

from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from minewright.engine.kernels.compiling import DECLARED, FORMS
from minewright_build.sources import digest


@cache
def fingerprint(function: Any) -> str:
    if function in FORMS:
        return digest(map(fingerprint, FORMS[function]))
    if DECLARED.get(function, "primitive") == "primitive":
        return digest([function.__qualname__, repr(function.__annotations__)])
    names = sorted(set(_names(function.__code__)))
    used = [(name, function.__globals__[name]) for name in names if name in function.__globals__]
    used += zip(function.__code__.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()), strict=True)
    described = [f"{name}={_describe(value, names)}" for name, value in used if value is not function]
    return digest([function.__qualname__, DECLARED[function], _code(function.__code__, function.__doc__), *described])


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _code(code: CodeType, docstring: str | None) -> str:
    constants = [_code(each, None) if isinstance(each, CodeType) else each for each in code.co_consts]
    return repr((code.co_code, code.co_argcount, code.co_names, [c if c != docstring else None for c in constants]))


def _describe(value: Any, names: list[str]) -> str:
    """A global that the kernel uses. numba builds its value into the code."""
    if isinstance(value, FunctionType):
        return fingerprint(value)
    if isinstance(value, ModuleType) and value.__name__.startswith("minewright"):
        return repr([_describe(getattr(value, name), []) for name in names if hasattr(value, name)])
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.shape, value.tobytes()))
    if isinstance(value, tuple):
        return repr([_describe(each, names) for each in value])
    return repr(value)
