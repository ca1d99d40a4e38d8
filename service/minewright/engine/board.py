"""A board: a layout of mines, and where it came from."""

from collections.abc import Iterable
from itertools import compress
from typing import Annotated, Literal

from msgspec import Meta, Struct

from minewright.engine import board_id
from minewright.engine.cell import Cell, CellLike, all_cells, cell_on_board
from minewright.engine.errors import InvalidRequest, UnreadableBoard, quoted
from minewright.engine.spec import MAX_SIDE, Spec
from minewright.engine.view import check_size
from minewright.engine.workspace import workspace


class Generation(Struct, frozen=True, gc=False):
    """How a board was found."""

    method: Annotated[Literal["rejection", "repair"], Meta(description="The method that found the board.")]
    deals: Annotated[int, Meta(description="How many fresh deals it took.")]


class Board(Struct, frozen=True, gc=False):
    """`layout` has a byte for each cell in row-major order, 1 for a mine. Everything else is worked out on demand."""

    width: int
    height: int
    layout: bytes
    first_click: Cell | None = None
    spec: Spec | None = None
    generation: Generation | None = None

    @property
    def mines(self) -> int:
        return self.layout.count(1)

    @property
    def mine_cells(self) -> list[Cell]:
        return list(compress(all_cells(self.width, self.height), self.layout))

    @property
    def grid(self) -> list[str]:
        """A string for each row: `*` a mine, `0` to `8` a number."""
        return workspace().grid(self.width, self.height, self.layout)

    @property
    def id(self) -> str:
        return board_id.encode(self.width, self.height, self.layout, self.first_click)

    def __post_init__(self) -> None:
        # Kernels check no bounds, so a board must not exist in a shape that they would misread.
        sides_fit = 0 < self.width <= MAX_SIDE and 0 < self.height <= MAX_SIDE
        if not sides_fit or len(self.layout) != self.width * self.height:
            raise InvalidRequest(f"layout must have a byte for each cell, on sides of 1 to {MAX_SIDE}.", "layout")

    def __repr__(self) -> str:
        return f"<Board {self.width}×{self.height}/{self.mines} {self.id}>"


def from_id(text: str, field: str = "id") -> Board:
    return Board(*board_id.decode(text, field))


def from_mine_cells(width: int, height: int, mine_cells: Iterable[Cell]) -> Board:
    check_size(width, height, "board")
    layout = bytearray(width * height)
    for index, cell in enumerate(mine_cells):
        if not (0 <= cell.row < height and 0 <= cell.col < width):
            raise UnreadableBoard(
                f"Mine {index}, at row {quoted(cell.row)}, col {quoted(cell.col)}, is off the board: "
                f"row must be 0 to {height - 1}, and col 0 to {width - 1}.",
                "board",
            )
        if layout[cell.row * width + cell.col]:
            raise UnreadableBoard(f"Mine {index}, at {cell}, is listed twice.", "board")
        layout[cell.row * width + cell.col] = 1
    return Board(width, height, bytes(layout))


def with_first_click(board: Board, first_click: CellLike | None, field: str = "first_click") -> Board:
    """The same layout played from another cell; unchanged if no cell is given."""
    if first_click is None:
        return board
    click = cell_on_board(first_click, board.width, board.height, field)
    if board.layout[click.row * board.width + click.col]:
        raise InvalidRequest(f"The first click, at {click}, is on a mine: choose a safe cell.", field)
    return Board(board.width, board.height, board.layout, click)
