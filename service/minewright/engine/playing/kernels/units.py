"""How much of a board's 3BV a view has solved."""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, kernel
from minewright.engine.kernels.records import Array, Box, Neighbours, ReadOnly

_MAX_CELLS = 255 * 255 + 1
_BLANK, _MINE, _HOLE = b"0*-"


class Units:
    in_opening: Annotated[Array, np.int8, _MAX_CELLS]
    blanks: Annotated[Array, np.int32, _MAX_CELLS]


@entry
def count_units(records: Box[Units], grid: bytes, shown: bytes, table: ReadOnly[Neighbours]) -> tuple[int, int]:
    """The 3BV, and how much of it is revealed. `grid` and `shown` are the rows of a grid and of a view, joined."""
    units: Units = records[0]
    assert len(grid) == len(shown) == len(table) <= _MAX_CELLS
    bbbv = solved = 0
    for cell in range(len(table)):
        units.in_opening[cell] = False
    for cell in range(len(table)):
        if grid[cell] == _BLANK and not units.in_opening[cell]:
            bbbv += 1
            solved += _mark_opening(units, grid, shown, table, cell)
    for cell in range(len(table)):
        if grid[cell] != _MINE and grid[cell] != _HOLE and not units.in_opening[cell]:
            bbbv += 1
            solved += shown[cell] == grid[cell]
    return bbbv, solved


@kernel
def _mark_opening(units: Units, grid: bytes, shown: bytes, table: Array, first: int) -> bool:
    """Mark an opening's blanks and its rim. It is solved once all its blanks are revealed."""
    units.in_opening[first], units.blanks[0] = True, first
    waiting, solved = 1, True
    while waiting:
        waiting -= 1
        blank = units.blanks[waiting]
        solved &= shown[blank] == _BLANK
        for side in range(table.shape[1]):
            near = table[blank, side]
            if near < len(table) and grid[near] == _BLANK and not units.in_opening[near]:
                units.blanks[waiting] = near
                waiting += 1
            units.in_opening[near] = True
    return solved
