"""Asking about a puzzle from elsewhere."""

from typing import Annotated

from minewright.engine.shape import Shape
from minewright.schemas.common import Count, Request, about


class PuzzleAnalysisRequest(Request, kw_only=True):
    """Clues that may make a puzzle."""

    clues: Annotated[
        list[str | list[str | int | bool | None]] | str,
        about("A view as `/v1/hints` takes it, or a puzz.link address. Up to 4,096 cells."),
    ]
    mines: Annotated[Count | None, about("The total, if the player is told it.")] = None
    shape: Annotated[Shape | None, about("Null is the classic board.")] = None
