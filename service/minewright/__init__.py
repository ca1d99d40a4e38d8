"""Minesweeper boards: generate, analyze and hint.

The names in `__all__` are the public interface. They load on first use, which keeps numba out of `minewright --help`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minewright.library import (
        Analysis,
        Board,
        Cell,
        ContradictoryPosition,
        Hint,
        InvalidRequest,
        MinewrightError,
        SearchExhausted,
        TooComplex,
        UnreadableBoard,
        analyze,
        generate,
        hint,
    )

__version__ = "1.0.0"
__all__ = [
    "Analysis",
    "Board",
    "Cell",
    "ContradictoryPosition",
    "Hint",
    "InvalidRequest",
    "MinewrightError",
    "SearchExhausted",
    "TooComplex",
    "UnreadableBoard",
    "analyze",
    "generate",
    "hint",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module("minewright.library"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
