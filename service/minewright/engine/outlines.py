"""Where each cell of a tiling lies on the page. A cell's side is 1, and y runs down."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minewright.engine.shape import Shape, Tiling, geometry

_HALF_ROOT_3 = sqrt(3) / 2


class _Lattice(NamedTuple):
    """Corners lie at whole steps, so cells that share one give it the very same position."""

    step: tuple[float, float]
    pitch: tuple[int, int]  # the steps from one column, and one row, to the next
    forms: tuple[tuple[tuple[int, int], ...], ...]  # each kind of cell's corners, clockwise


_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_HEXAGON = ((1, 0), (2, 1), (2, 3), (1, 4), (0, 3), (0, 1))
_LATTICES: dict[Tiling, _Lattice] = {
    "square": _Lattice((1, 1), (1, 1), (_SQUARE, _SQUARE)),
    "hex": _Lattice((_HALF_ROOT_3, 0.5), (2, 3), (_HEXAGON, tuple((x + 1, y) for x, y in _HEXAGON))),
    "triangle": _Lattice((0.5, _HALF_ROOT_3), (1, 1), (((1, 0), (2, 1), (0, 1)), ((0, 0), (2, 0), (1, 1)))),
}


def corners(tiling: Tiling, width: int, height: int) -> NDArray[np.float64]:
    """For each place in row-major order, holes too, its corners as x and y."""
    lattice = _LATTICES[tiling]
    row, col = np.divmod(np.arange(width * height), width)
    forms = np.array(lattice.forms)[(row + col if tiling == "triangle" else row) % 2]
    origins = np.stack((col, row), axis=1) * lattice.pitch
    return np.round((origins[:, None] + forms) * np.array(lattice.step, np.float64), 4)


def outlines(shape: Shape | None, width: int, height: int) -> list[list[list[float]] | None]:
    """Each cell's corners. None for a hole, and for every cell of a shape that lists its `neighbours`."""
    if shape and shape.neighbours is not None:
        return [None] * (width * height)
    places = corners((shape or Shape()).tiling, width, height).tolist()
    is_cell = geometry(shape, width, height).is_cell.tolist()
    return [outline if present else None for outline, present in zip(places, is_cell, strict=True)]
