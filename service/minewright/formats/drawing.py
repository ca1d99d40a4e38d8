"""A grid of symbols laid out on its tiling: what an SVG picture and a booklet's page are both drawn from."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from minewright.engine.errors import InvalidRequest
from minewright.engine.outlines import corners
from minewright.engine.shape import HOLE_SYMBOL, NUMBER_SYMBOLS, Shape, geometry

Lines: TypeAlias = NDArray[np.float64]
"""For each line or outline, its points as x and y."""

# The width that a symbol may take, in sides of a cell.
_ROOM = {"square": 1.0, "hex": 1.55, "triangle": 0.62}


class Drawing:
    """Lengths are in the width of a symbol, so numbers are as large on one tiling as on another."""

    def __init__(self, rows: Sequence[str], shape: Shape | None) -> None:
        check_drawable(shape)
        terms, columns = shape or Shape(), len(rows[0])
        self.tiling = terms.tiling
        self.symbols = np.array(list("".join(rows)))
        self.outlines: Lines = corners(terms.tiling, columns, len(rows)) / _ROOM[terms.tiling]
        self.centres: NDArray[np.float64] = self.outlines.mean(axis=1)
        self.width, self.height = self.outlines.max(axis=(0, 1)).tolist()
        self._shape, self._size = shape, (columns, len(rows))

    def where(self, symbols: str) -> NDArray[np.bool_]:
        return np.isin(self.symbols, list(symbols))

    def zeros_are_clues(self) -> bool:
        """In a game a 0 has opened all around it, and is left blank. In a puzzle it must be written."""
        unnumbered = np.append(~self.where(NUMBER_SYMBOLS + HOLE_SYMBOL), False)
        return bool(unnumbered[geometry(self._shape, *self._size).table[self.where("0")]].any())

    def gaps(self) -> NDArray[np.bool_]:
        """The holes that do not reach the rim. On paper they would pass for cells."""
        holes, (columns, rows) = self.where(HOLE_SYMBOL), self._size
        rim = np.pad(np.zeros((max(rows - 2, 0), max(columns - 2, 0)), np.bool_), 1, constant_values=True)
        outside = np.flatnonzero(holes & rim[:rows, :columns].ravel()).tolist()
        holes[outside] = False
        for hole in outside:
            reached = [near for near in geometry(Shape(self.tiling), columns, rows).neighbours(hole) if holes[near]]
            holes[reached] = False
            outside += reached
        return holes

    def border(self) -> tuple[Lines, Lines]:
        """The sides with no cell drawn beyond them: those that end the board, and those that wrap round to a cell."""
        columns, rows = self._size
        wrap = self._shape.wrap if self._shape else "none"
        is_cell = ~self.where(HOLE_SYMBOL).reshape(rows, columns)
        # A margin of two places keeps each cell's form. Where the board wraps, it holds the cells of the far side.
        inside, margin = np.pad(is_cell, 2), np.pad(is_cell, 2, "wrap")
        margin[2:-2, 2:-2] = False
        margin[:2] &= wrap == "both"
        margin[-2:] &= wrap == "both"
        outlines = corners(self.tiling, columns + 4, rows + 4) / _ROOM[self.tiling]
        sides, beyond = _sides(outlines[inside.ravel()]), _sides(outlines[margin.ravel() & (wrap != "none")])
        _, first, sharers = np.unique(_middles(sides), return_index=True, return_counts=True)
        outer = sides[first[sharers == 1]]
        wraps = np.isin(_middles(outer), _middles(beyond))
        outer -= outlines[2 * (columns + 4) + 2, 0] - self.outlines[0, 0]
        return outer[~wraps], outer[wraps]


def _sides(outlines: Lines) -> Lines:
    return np.stack((outlines, np.roll(outlines, -1, axis=1)), axis=2).reshape(-1, 2, 2)


def _middles(sides: Lines) -> NDArray[np.complex128]:
    """As complex numbers, which numpy can sort and compare whole."""
    return sides.mean(axis=1).view(np.complex128).ravel()


def check_drawable(shape: Shape | None) -> None:
    if shape and shape.neighbours is not None:
        detail = "A shape that lists its neighbours cannot be drawn: only tilings and masks have outlines."
        raise InvalidRequest(detail, "shape.neighbours")
