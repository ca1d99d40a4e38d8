"""A puzzle, and what can be said about one."""

from typing import Annotated

from msgspec import Struct

from minewright.engine.fields import about
from minewright.engine.measuring.analysis import Stalls
from minewright.engine.puzzles.spec import PuzzleSpec
from minewright.engine.shape import Shape
from minewright.engine.spec import Logic


class PuzzleAnalysis(Struct, frozen=True):
    """How hard a puzzle is."""

    clues: Annotated[int, about("How many numbers are given.")]
    logic: Annotated[Logic, about("The lowest tier that solves it.")]
    stalls: Annotated[Stalls, about("The turns that go beyond `single`, by kind.")]
    rating: Annotated[int, about("The sum of the stalls' points.")]


class Puzzle(Struct, frozen=True):
    """Some numbers are given, and nothing more is revealed. Logic alone finds the one layout."""

    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    shape: Annotated[Shape | None, about("Null is the classic board.")]
    mines: Annotated[int | None, about("How many mines. Null unless `total_known`.")]
    clues: Annotated[list[str], about("A view: numbers, and `?` elsewhere. `/v1/hints` takes it.")]
    solution: Annotated[list[str], about("The clues, with `*` for a mine and `S` for each other cell.")]
    analysis: Annotated[PuzzleAnalysis, about("How hard it is.")]
    puzzlink: Annotated[str | None, about("Its address on puzz.link. Null if it has a shape or a total.")]
    spec: Annotated[PuzzleSpec, about("Post this back to get the same puzzle.")]


class PuzzleVerdict(Struct, frozen=True):
    """Whether clues make a puzzle."""

    unique: Annotated[bool, about("Whether exactly one layout fits.")]
    solution: Annotated[list[str] | None, about("The clues, with `*` and `S`. Null unless `unique`.")]
    analysis: Annotated[PuzzleAnalysis | None, about("How hard it is. Null unless `unique`.")]
