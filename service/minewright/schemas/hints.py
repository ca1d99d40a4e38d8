"""Asking for a hint, and for patterns to practise."""

from typing import Annotated

from msgspec import Struct

from minewright.engine.cell import Cell
from minewright.engine.reasoning.steps import PatternName
from minewright.engine.shape import Shape
from minewright.schemas.common import Count, Request, SeedText, about


class HintRequest(Request, kw_only=True):
    """A position as the player sees it."""

    view: Annotated[
        list[str | list[str | int | bool | None]] | str,
        about(
            "A string for each row. `0`–`8` is a number, `?` or `H` a covered cell, and `F` a flag. "
            "`K` is a known mine. `S` is a cell known to be safe that shows no number. "
            "The server also takes a matrix, or text."
        ),
    ]
    mines: Annotated[Count | None, about("The board's total, `K` included. Text may give it as `WxHxM`.")] = None
    total_known: Annotated[
        bool | None, about("Send `false` in place of `mines` if the total is not known. Each layout then counts once.")
    ] = None
    shape: Annotated[Shape | None, about("The board's shape. The view is then read exactly as written.")] = None
    puzzle: Annotated[
        bool | None,
        about("In a puzzle, `steps` go on to the mines. A view with an `S` or with no total is a puzzle by default."),
    ] = None
    cell: Annotated[Cell | None, about("A cell for `steps` to prove safe or a mine, in place of the easiest.")] = None
    best_move: Annotated[bool | None, about("Whether to add the reveal that does most for winning.")] = None
    mine: Annotated[str | None, about("The view's symbol for a flag, if it has its own.")] = None
    covered: Annotated[str | None, about("The view's symbol for a covered cell, if it has its own.")] = None


class Pattern(Struct):
    """A deduction that players know by name."""

    name: Annotated[PatternName, about("As a hint step's `pattern` gives it.")]
    text: Annotated[str, about("Its definition. First subtract the known mines from each number.")]


class Patterns(Struct):
    """The patterns that hints name."""

    patterns: Annotated[list[Pattern], about("In the order to learn them.")]


class PatternQuery(Request, kw_only=True):
    seed: Annotated[SeedText | None, about("Picks the position; random by default.")] = None
