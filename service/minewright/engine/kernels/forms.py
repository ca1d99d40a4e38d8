"""The few kernels that have two forms: one on tiles for the classic board, and one on a table for a shape.

All other kernels are written once. numba compiles them for each kind of field that they meet, when they first meet it.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import typeof, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from minewright.engine.kernels.compiling import inline
from minewright.engine.kernels.field import Field

Function = TypeVar("Function", bound=Callable[..., Any])


def by_shape(classic: Function, shaped: Callable[..., Any]) -> Function:
    """A kernel that stands for one of two. The choice is made while compiling, by the field that it is given first."""

    def form_for(field: Any) -> Any:
        return typeof(shaped if "next_link" in field.fields else classic)

    def chosen(*_: Any) -> None:
        raise TypeError("Only kernels can call this.")

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = chosen

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return self.context.resolve_function_type(form_for(arguments[0]), arguments, keywords)

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_function(form_for(signature.args[0]), signature)(builder, arguments)

    infer_global(chosen, types.Function(Typing))
    lower_builtin(chosen, types.VarArg(types.Any))(call)
    return chosen  # type: ignore[return-value]


@inline
def nothing(field: Field) -> None:
    """The form of a step that one kind of field does not need."""


@inline
def never(field: Field) -> bool:
    """The form of a short cut that one kind of field does not have."""
    return False
