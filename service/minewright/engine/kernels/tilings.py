"""The cells near a set on each tiling, for a whole tile at once. Every tile starts on an even row and column."""

from minewright.engine.kernels.compiling import inline
from minewright.engine.kernels.tile import Tile, around, down, left, repeat, right, up, whole_rows, wider

SQUARE, HEX, TRIANGLE = range(3)
_EVEN = 0x55555555


@inline
def around_on(tiling: int, cells: Tile) -> Tile:
    """The cells and all their neighbours, as if there were no holes and no edge wrapped."""
    if tiling == HEX:
        return _around_hexagons(cells)
    return _around_triangles(cells) if tiling == TRIANGLE else around(cells)


@inline
def _around_hexagons(cells: Tile) -> Tile:
    """Odd rows lie half a cell to the right."""
    in_next_row = cells | left(cells & whole_rows(_EVEN), 1) | right(cells & ~whole_rows(_EVEN), 1)
    return wider(cells) | up(in_next_row) | down(in_next_row)


@inline
def _around_triangles(cells: Tile) -> Tile:
    """A triangle touches five cells in the row at its base, and three in the row at its tip."""
    pointing_up = ~(whole_rows(_EVEN) ^ repeat(_EVEN))
    above, below = wider(cells | wider(cells & ~pointing_up)), wider(cells | wider(cells & pointing_up))
    return up(above) | above | below | down(below)
