"""Where a shape allows a coin toss. On squares, that is two cells side by side, or a square of four."""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.kernels.frontier import MAX_CELLS
from minewright.engine.reasoning.kernels.position import NO_CELL, Position, neighbour

SITE_CELLS = 8  # a longer wall is too seldom all mines
_MAX_SITES = 4 * MAX_CELLS
_MOST_PAIRS = 4  # a cell with more starts no ring, so that no shape takes long to search


class TossSites:
    """A site is a safe cell and a mine, once or twice, then its wall: the cells whose number a swap would change."""

    table: int  # which of the position's tables they were found in
    count: int
    cells: Annotated[Array, np.uint16, _MAX_SITES * SITE_CELLS]  # a short one is filled with the cell that is OUTSIDE
    guessed: Annotated[Array, np.uint8, _MAX_SITES]  # how many of its cells come before the wall
    pairs_from: Annotated[Array, np.int32, MAX_CELLS]  # where each cell's pairs with later cells begin


@kernel
def find_sites(sites: TossSites, position: Position) -> None:
    sites.table, sites.count = position.tables, 0
    for cell in range(position.cells):
        sites.pairs_from[cell] = sites.count
        for side in range(position.sides):
            if cell < neighbour(position, cell, side) < position.cells:
                _add_site(sites, position, cell, neighbour(position, cell, side), NO_CELL, NO_CELL)
    sites.pairs_from[position.cells] = sites.count
    for cell in range(position.cells):
        first, end = sites.pairs_from[cell], sites.pairs_from[cell + 1]
        for one in range(first, end if end - first <= _MOST_PAIRS else first):
            for other in range(one + 1, end):
                _add_rings(sites, position, cell, _later(sites, one), _later(sites, other))


@inline
def _later(sites: TossSites, pair: int) -> int:
    return sites.cells[pair * SITE_CELLS + 1]


@inline
def _add_rings(sites: TossSites, position: Position, cell: int, one: int, other: int) -> None:
    """Close the ring with each cell that makes a pair with both of this cell's partners."""
    for pair in range(sites.pairs_from[one], sites.pairs_from[one + 1]):
        for closing in range(sites.pairs_from[other], sites.pairs_from[other + 1]):
            if _later(sites, pair) == _later(sites, closing):
                _add_site(sites, position, cell, one, _later(sites, pair), other)


@kernel
def _add_site(sites: TossSites, position: Position, first: int, second: int, third: int, fourth: int) -> None:
    """Keep a pair or a ring with its wall, if that is short enough."""
    cells, guessed = (first, second, third, fourth), 2 if third == NO_CELL else 4
    if sites.count == _MAX_SITES:
        return
    start, size = sites.count * SITE_CELLS, guessed
    for index in range(guessed):
        for side in range(position.sides):
            position.tally[neighbour(position, cells[index], side)] += 1 if index % 2 else -1
    position.tally[position.cells] = 0
    for index in range(guessed):
        sites.cells[start + index], position.tally[cells[index]] = cells[index], 0
    for index in range(guessed):
        for side in range(position.sides):
            near = neighbour(position, cells[index], side)
            if position.tally[near]:
                sites.cells[start + min(size, SITE_CELLS - 1)], position.tally[near] = near, 0
                size += 1
    for index in range(size, SITE_CELLS):
        sites.cells[start + index] = position.cells
    sites.guessed[sites.count] = guessed
    sites.count += size <= SITE_CELLS
