"""Asking where a shape's cells lie, and for a picture of a view."""

from typing import Annotated

import msgspec
from msgspec import Struct

from minewright.engine.errors import InvalidRequest
from minewright.engine.outlines import outlines
from minewright.engine.shape import Shape, geometry, mask_size, resolve_shape
from minewright.engine.spec import MAX_SIDE, check_range
from minewright.schemas.common import Request, Side, about


class ShapeRequest(Request, kw_only=True):
    """A shape at one size."""

    width: Annotated[Side | None, about("Columns. Needed unless the shape has a mask.")] = None
    height: Annotated[Side | None, about("Rows. Needed unless the shape has a mask.")] = None
    shape: Annotated[Shape | None, about("Null is the classic board.")] = None

    def size(self) -> tuple[int, int]:
        width, height = mask_size(self.shape) or (None, None)
        return _side("width", self.width, width), _side("height", self.height, height)


class ShapeCells(Struct):
    """What a frontend needs to draw a shape and play on it. Each list has an item for each place, row by row."""

    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    neighbours: Annotated[list[list[int]], about("The indexes of the cells that each touches. A hole touches none.")]
    outlines: Annotated[
        list[list[list[float]] | None],
        about(
            "Each cell's corners as `[x, y]`, clockwise. A side is 1 long, and y runs down. "
            "Null for a hole, and where the shape lists its `neighbours`."
        ),
    ]


class PictureRequest(Request, kw_only=True):
    """A position, a puzzle or a solution."""

    view: Annotated[
        list[str | list[str | int | bool | None]] | str, about("A view as `/v1/hints` takes it. `*` is a mine.")
    ]
    shape: Annotated[Shape | None, about("Its tiling, wrapping and mask. Null is the classic board.")] = None


def cells_json(given: Shape | None, width: int, height: int) -> bytes:
    shape = resolve_shape(given, width, height)
    found = geometry(shape, width, height)
    neighbours = [row[:degree] for row, degree in zip(found.table.tolist(), found.degree.tolist(), strict=True)]
    return msgspec.json.encode(ShapeCells(width, height, neighbours, outlines(shape, width, height)))


def _side(field: str, given: int | None, of_mask: int | None) -> int:
    if given is None and of_mask is None:
        raise InvalidRequest(f"{field} is missing: give width and height, or a shape with a mask.", field)
    return check_range(field, of_mask if given is None else given, 1, MAX_SIDE)
