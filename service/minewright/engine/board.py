"""A board: a layout of mines, and where it came from."""

from collections.abc import Iterable
from itertools import compress
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import force_setattr
from numpy.typing import DTypeLike, NDArray

from minewright.engine import board_id
from minewright.engine.cell import Cell, CellLike, all_cells
from minewright.engine.errors import InvalidRequest, UnreadableBoard, quoted
from minewright.engine.shape import Geometry, Shape, ShapeLike, cell_on_shape, geometry, resolve_shape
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
    shape: Shape | None = None  # a hole is 0 in the layout

    @property
    def geometry(self) -> Geometry:
        return geometry(self.shape, self.width, self.height)

    @property
    def mines(self) -> int:
        return self.layout.count(1)

    @property
    def mine_cells(self) -> list[Cell]:
        return list(compress(all_cells(self.width, self.height), self.layout))

    @property
    def grid(self) -> list[str]:
        """A string for each row: `*` a mine, `0` to `8` a number. A shape adds `9`, `a` to `q`, and `-` for a hole."""
        if self.shape is not None:
            return self.geometry.grid(self.layout)
        return workspace().grid(self.width, self.height, self.layout)

    @property
    def id(self) -> str:
        return board_id.encode(self.width, self.height, self.layout, self.first_click, self.shape)

    def __post_init__(self) -> None:
        # Kernels check no bounds, so a board must not exist in a form that they would misread.
        sides_fit = 0 < self.width <= MAX_SIDE and 0 < self.height <= MAX_SIDE
        if not sides_fit or len(self.layout) != self.width * self.height:
            raise InvalidRequest(f"layout must have a byte for each cell, on sides of 1 to {MAX_SIDE}.", "layout")
        if self.shape is not None and not (isinstance(self.shape, Shape) and self.geometry.shape == self.shape):
            force_setattr(self, "shape", resolve_shape(self.shape, self.width, self.height))
        if self.shape is not None and self.shape.mask and (hole := self.geometry.mine_in_a_hole(self.layout)):
            raise UnreadableBoard(f"The mine at {hole} is in a hole of the mask.", "board")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """`numpy.asarray(board)` is True at each mine, in height × width. With `copy=False` it is read-only."""
        mines = np.frombuffer(self.layout, np.bool_).reshape(self.height, self.width)
        return np.array(mines, dtype, copy=copy is not False)

    def __repr__(self) -> str:
        return f"<Board {self.width}×{self.height}/{self.mines} {self.id}>"


def from_id(text: str, field: str = "id") -> Board:
    width, height, layout, first_click, shape = board_id.decode(text, field)
    return Board(width, height, layout, first_click, shape=shape)


def from_mine_cells(width: int, height: int, mine_cells: Iterable[Cell], shape: ShapeLike | None = None) -> Board:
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
    return Board(width, height, bytes(layout), shape=resolve_shape(shape, width, height))


def with_first_click(board: Board, first_click: CellLike | None, field: str = "first_click") -> Board:
    """The same layout played from another cell; unchanged if no cell is given."""
    if first_click is None:
        return board
    click = cell_on_shape(first_click, board.shape, board.width, board.height, field)
    if board.layout[click.row * board.width + click.col]:
        raise InvalidRequest(f"The first click, at {click}, is on a mine: choose a safe cell.", field)
    return Board(board.width, board.height, board.layout, click, shape=board.shape)
