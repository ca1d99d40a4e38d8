"""How kernels are declared. minewright_build compiles what is noted here, and nothing is compiled while we run."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from minewright.engine.kernels import native

Function = TypeVar("Function", bound=Callable[..., Any])

DECLARED: dict[Callable[..., Any], Literal["entry", "kernel", "inline", "primitive"]] = {}
FORMS: dict[Callable[..., Any], tuple[Callable[..., Any], Callable[..., Any]]] = {}  # from `by_shape`


def entry(function: Function) -> Function:
    """A kernel that Python calls, without the GIL. Its annotations are checked at each call, and it asserts sizes."""
    DECLARED[function] = "entry"
    return native.bind(function)


def kernel(function: Function) -> Function:
    """A kernel that only other kernels call."""
    DECLARED[function] = "kernel"
    return function


def inline(function: Function) -> Function:
    """A small kernel that is copied into its callers, so that tiles stay in registers and constants fold."""
    DECLARED[function] = "inline"
    return function


def primitive(function: Function) -> Function:
    """A kernel with no body in Python."""
    DECLARED[function] = "primitive"
    return function
