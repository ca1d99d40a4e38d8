"""Puzzles and pictures from Python."""

from typing import Any

from minewright.engine.board import Board
from minewright.engine.puzzles.puzzle import Puzzle, PuzzleVerdict
from minewright.engine.puzzles.search import find_puzzle
from minewright.engine.puzzles.solving import analyze_clues
from minewright.engine.puzzles.spec import PuzzleRequest, resolve_puzzle
from minewright.engine.shape import ShapeLike
from minewright.formats import Source, puzzles, svg
from minewright.library.values import takes_numpy


@takes_numpy
def puzzle(**spec: Any) -> Puzzle:
    """A puzzle with given clues and one solution. The arguments are the fields of `POST /v1/puzzles`.

    Raises InvalidRequest for a spec that cannot be met, and SearchExhausted if no puzzle turns up within the budget.
    """
    return find_puzzle(resolve_puzzle(PuzzleRequest(**spec)))


@takes_numpy
def analyze_puzzle(clues: Source, mines: int | None = None, *, shape: ShapeLike | None = None) -> PuzzleVerdict:
    """Solve and rate a view or a puzz.link address. Give `mines` if the player is told the total.

    Raises UnreadableBoard, ContradictoryPosition or TooComplex.
    """
    return analyze_clues(*puzzles.read_clues(clues, mines, shape))


@takes_numpy
def picture(view: Board | Source, *, shape: ShapeLike | None = None) -> str:
    """A position, a puzzle's clues or its solution, as SVG. A Board is drawn whole, on its own shape."""
    return svg.write(view) if isinstance(view, Board) else puzzles.picture(view, shape)
