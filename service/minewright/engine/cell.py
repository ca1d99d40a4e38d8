"""A cell's address."""

from collections.abc import Iterator
from functools import lru_cache
from numbers import Integral
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct

from minewright.engine.errors import InvalidRequest, quoted


class Cell(Struct, frozen=True, order=True, gc=False, forbid_unknown_fields=True):
    """A cell, counted from 0 at the top left."""

    row: Annotated[int, Meta(description="From 0 at the top.")]
    col: Annotated[int, Meta(description="From 0 at the left.")]

    def __iter__(self) -> Iterator[int]:
        return iter((self.row, self.col))

    def __str__(self) -> str:
        return f"row {self.row}, col {self.col}"


CellLike: TypeAlias = Cell | tuple[int, int] | dict[str, int]


def cell_on_board(cell: CellLike, width: int, height: int, field: str) -> Cell:
    """The cell that a caller means, checked to be on the board."""
    try:
        row, col = (cell["row"], cell["col"]) if isinstance(cell, dict) else cell
    except (KeyError, TypeError, ValueError):
        raise InvalidRequest(f"{field} must be a row and a col, not {quoted(cell)}.", field) from None
    if type(row) is not int or type(col) is not int:
        row, col = _plain(row), _plain(col)
    if type(row) is not int or type(col) is not int or not (0 <= row < height and 0 <= col < width):
        raise InvalidRequest(
            f"{field} (row {quoted(row)}, col {quoted(col)}) is not on the board: "
            f"row must be 0 to {height - 1}, and col 0 to {width - 1}.",
            field,
        )
    return Cell(row, col)


def _plain(number: Any) -> Any:
    """NumPy's integers as Python's."""
    return int(number) if isinstance(number, Integral) and not isinstance(number, bool) else number


@lru_cache(maxsize=8)
def all_cells(width: int, height: int) -> tuple[Cell, ...]:
    """Every cell in row-major order. Looking a cell up here is several times cheaper than making it."""
    return tuple(Cell(row, col) for row in range(height) for col in range(width))
