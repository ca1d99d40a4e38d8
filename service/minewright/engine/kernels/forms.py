"""The few kernels that have two forms: one on tiles for the classic board, and one on a table for a shape.

All other kernels are written once, and built for each kind of field that they meet.
"""

from collections.abc import Callable
from typing import Any

from minewright.engine.kernels.compiling import FORMS, Function, inline
from minewright.engine.kernels.field import Field


def by_shape(classic: Function, shaped: Callable[..., Any]) -> Function:
    """A kernel that stands for one of two. The build makes the choice, by the field that it is given first."""

    def chosen(*_: Any) -> None:
        raise TypeError("Only kernels can call this.")

    FORMS[chosen] = classic, shaped
    return chosen  # type: ignore[return-value]


@inline
def nothing(field: Field) -> None:
    """The form of a step that one kind of field does not need."""


@inline
def never(field: Field) -> bool:
    """The form of a short cut that one kind of field does not have."""
    return False
