"""A view: a position as the player sees it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.reasoning.kernels import position
from minewright.engine.shape import HOLE_SYMBOL, NUMBER_SYMBOLS, Geometry, Shape, ShapeLike, geometry, resolve_shape
from minewright.engine.spec import MAX_SIDE

COVERED, FLAGGED, HOLE = position.COVERED, position.FLAGGED, position.HOLE
KNOWN_MINE, KNOWN_SAFE = position.KNOWN_MINE, position.KNOWN_SAFE
SYMBOLS = NUMBER_SYMBOLS + "?FKS" + HOLE_SYMBOL  # in the order of their codes
_UNREADABLE = 255


def _table(codes: dict[str, int]) -> bytes:
    return bytes(codes.get(chr(byte), _UNREADABLE) for byte in range(256))


CODES = _table({symbol: code for code, symbol in enumerate(SYMBOLS)})
_CLASSIC_CODES = _table(
    {symbol: SYMBOLS.index(symbol) for symbol in "012345678?FKS"} | {"H": COVERED, "h": COVERED, "f": FLAGGED}
)
_SYMBOLS = SYMBOLS.encode().ljust(256)


class View(Struct, frozen=True, gc=False, omit_defaults=True):
    """`cells` has a byte for each cell in row-major order: its number, or one of the codes from COVERED to HOLE."""

    width: int
    height: int
    cells: bytes
    shape: Shape | None = None

    @property
    def geometry(self) -> Geometry:
        return geometry(self.shape, self.width, self.height)

    @property
    def rows(self) -> list[str]:
        text = self.cells.translate(_SYMBOLS).decode()
        return [text[start : start + self.width] for start in range(0, len(text), self.width)]

    def showing(self, cell: int, code: int) -> "View":
        """The same view but for one cell."""
        return View(self.width, self.height, self.cells[:cell] + bytes([code]) + self.cells[cell + 1 :], self.shape)


def view_from_rows(rows: Sequence[str], shape: ShapeLike | None = None) -> View:
    """Rows in our own symbols."""
    width, height = grid_size(rows, "view")
    plain = resolve_shape(shape, width, height)
    text = "".join(rows)
    codes = text.encode().translate(CODES if plain else _CLASSIC_CODES) if text.isascii() else None
    if codes is None or _UNREADABLE in codes:
        raise _unreadable(rows, plain)
    view = View(width, height, codes, plain)
    if plain:
        _check_holes(view)
    return view


def _unreadable(rows: Sequence[str], shape: Shape | None) -> UnreadableBoard:
    codes, text = CODES if shape else _CLASSIC_CODES, "".join(rows)
    index = next(
        index for index, symbol in enumerate(text) if not symbol.isascii() or codes[ord(symbol)] == _UNREADABLE
    )
    row, col = divmod(index, len(rows[0]))
    numbers, more = ("0 to 9 or a to q", ", - for a hole") if shape else ("0 to 8", "")
    return UnreadableBoard(
        f"The view has {quoted(text[index])} at row {row}, col {col}: use {numbers} for a revealed cell, "
        f"? for a covered one, F for a flag{more}, K for a known mine, and S for a cell known to be safe.",
        "view",
    )


def _check_holes(view: View) -> None:
    wrong = (np.frombuffer(view.cells, np.uint8) == HOLE) == view.geometry.is_cell
    if wrong.any():
        row, col = divmod(index := int(wrong.argmax()), view.width)
        there = "a cell there" if view.cells[index] == HOLE else "a hole there: write - for it"
        raise UnreadableBoard(
            f"The view has {quoted(view.rows[row][col])} at row {row}, col {col}, but the shape has {there}.", "view"
        )


def grid_size(rows: Sequence[str], field: str) -> tuple[int, int]:
    """The width and height of rows that must make a rectangle."""
    width, height = len(rows[0]) if rows else 0, len(rows)
    check_size(width, height, field)
    for index, row in enumerate(rows):
        if len(row) != width:
            raise UnreadableBoard(
                f"Row {index} of the {field} has {len(row)} cells, but row 0 has {width}: all must be as long.", field
            )
    return width, height


def check_size(width: int, height: int, field: str) -> None:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise UnreadableBoard(
            f"The {field} is {quoted(width)} wide and {quoted(height)} high: each must be 1 to {MAX_SIDE}.", field
        )
