"""A tile: a set of cells 32 wide and 16 high, held in one 512-bit vector.

A whole Expert board fits in a tile. LLVM maps it to one register with AVX-512, and to two or four elsewhere. Kernels
use tiles as sets, with `&`, `|`, `^` and `~`. The primitives' bodies are LLVM code, in minewright_build/tiles.py.
"""
# mypy: disable-error-code="empty-body"

from collections.abc import Iterator
from typing import TYPE_CHECKING

from minewright.engine.kernels.compiling import inline, primitive
from minewright.engine.kernels.records import Array

TILE_ROWS = 16
TILE_COLS = 32


class Tile:
    """The annotation for a tile, which exists only inside kernels. Column 0 is a row's lowest bit."""

    if TYPE_CHECKING:

        def __and__(self, other: "Tile") -> "Tile": ...
        def __or__(self, other: "Tile") -> "Tile": ...
        def __xor__(self, other: "Tile") -> "Tile": ...
        def __invert__(self) -> "Tile": ...


@primitive
def load(words: Array, index: int) -> Tile:
    """The 16 words from `index` on."""


@primitive
def store(words: Array, index: int, tile: Tile) -> Tile:
    """Put the tile in the 16 words from `index` on."""


@primitive
def load_as_is(words: Array, index: int) -> Tile:
    """For tiles that are only ever read whole, and so can keep the order of the lanes."""


@primitive
def store_as_is(words: Array, index: int, tile: Tile) -> Tile:
    """For `load_as_is` to read."""


@primitive
def take_marks(marks: Array, index: int) -> Tile:
    """From 512 bytes, which it zeroes."""


@primitive
def repeat(word: int) -> Tile:
    """The same word in every row."""


@primitive
def whole_rows(rows: int) -> Tile:
    """Row i is full if bit i is set."""


@primitive
def used_rows(tile: Tile) -> int:
    """Bit i is set if row i has a cell."""


@primitive
def has_cells(tile: Tile) -> bool: ...


@primitive
def size(tile: Tile) -> int: ...


@primitive
def places(tile: Tile) -> Iterator[int]:
    """Each cell's row × 32 + col, rising."""


@primitive
def up(tile: Tile) -> Tile: ...


@primitive
def down(tile: Tile) -> Tile: ...


@primitive
def left(tile: Tile, by: int) -> Tile: ...


@primitive
def right(tile: Tile, by: int) -> Tile: ...


@primitive
def leftmost(tile: Tile) -> Tile:
    """Each row's first cell."""


@primitive
def bit_count(word: int) -> int: ...


@primitive
def lowest_bit(word: int) -> int: ...


@inline
def moved(tile: Tile, rows: int, cols: int) -> Tile:
    """The tile moved down and to the right, by at most two rows. Cells that leave it are lost."""
    if rows > 0:
        tile = down(tile) if rows == 1 else down(down(tile))
    elif rows < 0:
        tile = up(tile) if rows == -1 else up(up(tile))
    return right(tile, cols) if cols >= 0 else left(tile, -cols)


@inline
def wider(tile: Tile) -> Tile:
    return tile | left(tile, 1) | right(tile, 1)


@inline
def taller(tile: Tile) -> Tile:
    return tile | up(tile) | down(tile)


@inline
def around(tile: Tile) -> Tile:
    """The cells and all their neighbours."""
    return taller(wider(tile))


@inline
def first_cell(tile: Tile) -> Tile:
    rows = used_rows(tile)
    return leftmost(tile) & whole_rows(rows & -rows)


@inline
def rectangle(top: int, bottom: int, start: int, end: int) -> Tile:
    """Rows `top` to `bottom` of columns `start` to `end`, the ends left out, clipped to the tile."""
    rows = (1 << min(max(bottom, 0), TILE_ROWS)) - (1 << min(max(top, 0), TILE_ROWS))
    cols = (1 << min(max(end, 0), TILE_COLS)) - (1 << min(max(start, 0), TILE_COLS))
    return whole_rows(rows) & repeat(cols)
