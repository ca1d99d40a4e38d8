"""Boards that a client brings."""

from typing import Annotated, Any, TypeAlias

from msgspec import Struct

from minewright.engine.cell import Cell
from minewright.engine.playing.game import Move
from minewright.engine.shape import Shape
from minewright.schemas.common import Count, Request, Side, about

_Ignored = Annotated[Any, about("Ignored, so that a board from the service can be posted back whole.")]


class BoardObject(Request, kw_only=True):
    """A board as its size and its mines."""

    width: Annotated[Side, about("Columns.")]
    height: Annotated[Side, about("Rows.")]
    mine_cells: Annotated[list[Cell], about("Each mine, once.")]
    mines: Annotated[Count | None, about("If given, the length of `mine_cells`.")] = None
    first_click: Annotated[Cell | None, about("Where play starts.")] = None
    shape: Annotated[Shape | None, about("The board's shape. Null is the classic board.")] = None
    id: _Ignored = None
    grid: _Ignored = None
    analysis: _Ignored = None
    spec: _Ignored = None
    generation: _Ignored = None
    date: _Ignored = None
    difficulty: _Ignored = None
    mode: _Ignored = None
    starts_at: _Ignored = None
    ends_at: _Ignored = None
    series: _Ignored = None
    number: _Ignored = None
    commitment: _Ignored = None
    salt: _Ignored = None
    skipped: _Ignored = None


Rows: TypeAlias = list[str | list[str | int | float | bool | None]]
BoardInput: TypeAlias = str | Rows | BoardObject
GivenBoard = Annotated[
    BoardInput,
    about(
        "An id, or any text format, such as rows with a line break after each. "
        "The server also takes a board object, or a list of rows: each a string, or a list of cells."
    ),
]
MineSymbol = Annotated[str | None, about("The symbol of a mine, where a grid leaves that in doubt.")]


class ClickQuery(Request, kw_only=True):
    row: Annotated[int | None, about("The first click's row. Give both `row` and `col`, or neither.")] = None
    col: Annotated[int | None, about("The first click's column.")] = None


class ImportQuery(ClickQuery, kw_only=True):
    mine: MineSymbol = None
    shape: Annotated[str | None, about('The shape of a file of rows, as JSON: `{"tiling":"hex"}`.')] = None


class ImportedReplay(Struct, omit_defaults=True):
    """A recorded game, which `/v1/replays` and `/v1/reviews` take as it is."""

    board: Annotated[str, about("The board's id.")]
    moves: Annotated[list[Move], about("A move for each click, wasted ones too. `at` counts from the first reveal.")]
    seconds: Annotated[float | None, about("How long the game took; null if no time passed.")]
    flags_protect: Annotated[bool, about("Whether a flag stops its cell from opening, as in replay files.")]
    lives: Annotated[int, about("Only where the file is JSON that gives more than one.")] = 1
