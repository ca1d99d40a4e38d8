"""Minesweeper boards: generate and analyze them, play them, and coach the player.

The names in `__all__` are the public interface. They load on first use, so `minewright --help` loads no kernel.
"""

# ruff: noqa: F405
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minewright.library import *  # noqa: F403

__version__ = "2.0.0"
__all__ = [
    "Analysis",
    "BestMove",
    "Board",
    "Cell",
    "Change",
    "ContradictoryPosition",
    "Game",
    "Hint",
    "InvalidRequest",
    "MinClicks",
    "MinewrightError",
    "Move",
    "Outcome",
    "PatternExample",
    "Puzzle",
    "Replay",
    "Review",
    "SearchExhausted",
    "Shape",
    "Stalls",
    "TooComplex",
    "UnreadableBoard",
    "analyze",
    "analyze_puzzle",
    "generate",
    "hint",
    "pack",
    "pattern",
    "patterns",
    "picture",
    "puzzle",
    "read_board",
    "read_boards",
    "read_replay",
    "review",
    "to_json",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module("minewright.library"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
