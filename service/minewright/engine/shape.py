"""A board's shape, which alone knows which cells touch. None stands for the classic board."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, TypeAlias, get_args

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import asdict, force_setattr, replace
from numpy.typing import NDArray

from minewright.engine.cell import Cell, CellLike, cell_on_board
from minewright.engine.errors import InvalidRequest, quoted

Tiling: TypeAlias = Literal["square", "hex", "triangle"]
Wrap: TypeAlias = Literal["none", "horizontal", "both"]

TILINGS: tuple[Tiling, ...] = get_args(Tiling)
WRAPS: tuple[Wrap, ...] = get_args(Wrap)
MAX_NEIGHBOURS = 26
MAX_LISTED_CELLS = 4096
NUMBER_SYMBOLS = "0123456789abcdefghijklmnopq"
CELL_SYMBOL, HOLE_SYMBOL = "#", "-"
_SYMBOL_CODES = np.frombuffer(NUMBER_SYMBOLS.encode(), np.uint8)

# The columns that a cell touches in the row above, its own row and the row below, counted from its own.
# The second kind of cell is a hexagon in an odd row, or a triangle that points down.
_THREE, _FIVE = (-1, 0, 1), (-2, -1, 0, 1, 2)
_REACH = {
    "square": ((_THREE, _THREE, _THREE), (_THREE, _THREE, _THREE)),
    "hex": (((-1, 0), _THREE, (-1, 0)), ((0, 1), _THREE, (0, 1))),
    "triangle": ((_THREE, _FIVE, _FIVE), (_FIVE, _FIVE, _THREE)),
}
SHAPES_KEPT = 16  # each takes at most about 6 MB


class Shape(Struct, frozen=True, gc=False, cache_hash=True, forbid_unknown_fields=True):
    """Which cells a board has, and which of them touch."""

    tiling: Annotated[Tiling, Meta(description="The form of a cell.")] = "square"
    wrap: Annotated[Wrap, Meta(description="`horizontal` makes a cylinder, and `both` a torus.")] = "none"
    mask: Annotated[
        tuple[str, ...] | None,
        Meta(description="Rows of `#` for a cell and `-` for a hole. It gives the width and height."),
    ] = None
    neighbours: Annotated[
        tuple[tuple[int, ...], ...] | None,
        Meta(
            description="Any other geometry, in place of `tiling` and `wrap`. For each cell in row-major order, list "
            "the indexes of the cells that it touches. Touching is mutual. Up to 4,096 cells with 26 neighbours each."
        ),
    ] = None

    def __post_init__(self) -> None:
        # Python's callers write lists. Anything else that is wrong is left for `resolve_shape` to name.
        mask: object = self.mask
        lists: object = self.neighbours
        if isinstance(mask, list):
            force_setattr(self, "mask", tuple(mask))
        if isinstance(lists, list):
            force_setattr(self, "neighbours", tuple(tuple(each) if isinstance(each, list) else each for each in lists))


ShapeLike: TypeAlias = Shape | Mapping[str, Any]


class Geometry:
    """A shape at one size, as a table. A cell is named by its row-major index. Nothing here may be changed."""

    def __init__(self, shape: Shape | None, width: int, height: int) -> None:
        terms, places = shape or Shape(), width * height
        self.width, self.height = width, height
        self.is_cell = _cells_of_mask(terms.mask, width, height) if terms.mask else np.ones(places, np.bool_)
        near = _tiled(terms, width, height) if terms.neighbours is None else _listed(terms, width, height)
        near[~np.append(self.is_cell, False)[near] | ~self.is_cell[:, None]] = places
        near.sort(axis=1)
        self.degree: NDArray[np.uint8] = (near < places).sum(axis=1, dtype=np.uint8)
        self.most = int(self.degree.max())  # the highest number that a cell can show
        # A row for each place: its neighbours in rising order, then `width * height` to fill the row.
        self.table: NDArray[np.uint16] = near[:, : max(self.most, 1)].astype(np.uint16, order="C")
        self.cells = int(self.is_cell.sum())
        self.centre = self._nearest_to_centre()
        self.shape = _plainest(terms, self.cells == places)

    def neighbours(self, index: int) -> list[int]:
        found: list[int] = self.table[index, : self.degree[index]].tolist()
        return found

    def numbers(self, layout: bytes) -> NDArray[np.uint8]:
        """How many mines each place touches."""
        mines = np.frombuffer(layout + b"\0", np.uint8)
        counts: NDArray[np.uint8] = mines.take(self.table.T).sum(axis=0, dtype=np.uint8)
        return counts

    def grid(self, layout: bytes) -> list[str]:
        symbols = np.where(
            np.frombuffer(layout, np.bool_), np.uint8(ord("*")), _SYMBOL_CODES.take(self.numbers(layout))
        )
        symbols[~self.is_cell] = ord(HOLE_SYMBOL)
        text = symbols.tobytes().decode()
        return [text[start : start + self.width] for start in range(0, len(text), self.width)]

    def mine_in_a_hole(self, layout: bytes) -> Cell | None:
        found = np.flatnonzero(np.frombuffer(layout, np.bool_) & ~self.is_cell)
        return Cell(*divmod(int(found[0]), self.width)) if len(found) else None

    @cached_property
    def cut_off(self) -> Cell | None:
        """The first cell that no chain of neighbours joins to the centre."""
        if self.shape is None or (self.shape.mask is None and self.shape.neighbours is None):
            return None
        reached = [self.centre.row * self.width + self.centre.col]
        unreached = [*self.is_cell.tolist(), False]
        unreached[reached[0]] = False
        for cell in reached:
            for other in self.table[cell].tolist():
                if unreached[other]:
                    unreached[other] = False
                    reached.append(other)
        return Cell(*divmod(unreached.index(True), self.width)) if len(reached) < self.cells else None

    def _nearest_to_centre(self) -> Cell:
        """Ties go to the later cell, as they do on the classic board."""
        rows, cols = np.divmod(np.flatnonzero(self.is_cell)[::-1], self.width)
        nearest = np.argmin((2 * rows + 1 - self.height) ** 2 + (2 * cols + 1 - self.width) ** 2)
        return Cell(int(rows[nearest]), int(cols[nearest]))


@lru_cache(maxsize=SHAPES_KEPT)
def geometry(shape: Shape | None, width: int, height: int) -> Geometry:
    """The table for a shape from `resolve_shape`."""
    return Geometry(shape, width, height)


def resolve_shape(given: ShapeLike | None, width: int, height: int) -> Shape | None:
    """The shape checked against a size that is known to be in range, in its plainest form: None if it is classic."""
    return None if given is None else geometry(typed_shape(given), width, height).shape


def cost_in_cells(shape: Shape | None, width: int, height: int) -> int:
    """About what a board costs to read or write. Two listed neighbours count as one cell."""
    listed = shape and shape.neighbours
    return width * height + (sum(map(len, listed)) // 2 if listed else 0)


def highest_number(shape: Shape | None, width: int, height: int) -> int:
    """Where a list with an entry for each number ends. On a classic board that is 8, however small it is."""
    return 8 if shape is None else geometry(shape, width, height).most


def mask_size(given: ShapeLike | None) -> tuple[int, int] | None:
    """The width and height that a shape's mask gives, if it has one. They may be out of range."""
    mask = None if given is None else typed_shape(given).mask
    return None if mask is None else (max(map(len, mask)), len(mask))


def cell_on_shape(cell: CellLike, shape: Shape | None, width: int, height: int, field: str) -> Cell:
    """The cell that a caller means, checked to be on the board and not in a hole."""
    found = cell_on_board(cell, width, height, field)
    if shape and shape.mask and shape.mask[found.row][found.col] == HOLE_SYMBOL:
        raise InvalidRequest(f"{field} ({found}) is in a hole of the mask: choose a cell.", field)
    return found


def typed_shape(given: ShapeLike) -> Shape:
    """The shape with its fields checked, as far as that can be done without a size."""
    terms = asdict(given) if isinstance(given, Shape) else given
    if not isinstance(terms, Mapping):
        raise InvalidRequest(f'shape must be such as {{"tiling": "hex"}}, not {quoted(given)}.', "shape")
    for name, choices in (("tiling", TILINGS), ("wrap", WRAPS)):
        if terms.get(name, choices[0]) not in choices:
            raise _refusal(name, f"must be one of {', '.join(choices)}, not {quoted(terms[name])}.")
    try:
        shape = msgspec.convert(terms, Shape)
    except msgspec.ValidationError as error:
        raise InvalidRequest(f"shape is not valid: {str(error).replace('`$', '`shape')[:200]}.", "shape") from None
    if shape.mask is not None and not any(CELL_SYMBOL in row for row in shape.mask):
        raise _refusal("mask", "has no cell: use # for a cell and - for a hole.")
    return shape


def _refusal(name: str, detail: str) -> InvalidRequest:
    return InvalidRequest(f"shape.{name} {detail}", f"shape.{name}")


def _plainest(shape: Shape, has_no_hole: bool) -> Shape | None:
    """One form for each shape, so that equal boards have equal ids."""
    lists = shape.neighbours and tuple(tuple(sorted(each)) for each in shape.neighbours)
    plain = replace(shape, mask=None if has_no_hole else shape.mask, neighbours=lists)
    return None if plain == Shape() else shape if plain == shape else plain


def _cells_of_mask(mask: tuple[str, ...], width: int, height: int) -> NDArray[np.bool_]:
    for row, text in enumerate(mask):
        if len(text) != len(mask[0]):
            raise _refusal("mask", f"has uneven rows: row {row} is {len(text)} long, but row 0 is {len(mask[0])}.")
        if rest := text.lstrip(CELL_SYMBOL + HOLE_SYMBOL):
            place = f"row {row}, col {len(text) - len(rest)}"
            raise _refusal("mask", f"has {quoted(rest[0])} at {place}: use # for a cell and - for a hole.")
    if (len(mask[0]), len(mask)) != (width, height):
        raise _refusal("mask", f"is {len(mask[0])} wide and {len(mask)} high, but the board is {width} by {height}.")
    is_cell: NDArray[np.bool_] = np.frombuffer("".join(mask).encode(), np.uint8) == ord(CELL_SYMBOL)
    return is_cell


def _tiled(shape: Shape, width: int, height: int) -> NDArray[np.int32]:
    """A row of neighbours for each place, with `width * height` where there is none."""
    if shape.wrap != "none" and shape.tiling == "triangle" and width % 2:
        raise _refusal("wrap", f"{shape.wrap} needs an even width for triangle, not {width}.")
    if shape.wrap == "both" and shape.tiling != "square" and height % 2:
        raise _refusal("wrap", f"both needs an even height for {shape.tiling}, not {height}.")
    places = np.arange(width * height, dtype=np.int32)
    row, col = np.divmod(places, width)
    kinds = [[(down - 1, right) for down in range(3) for right in reach[down]] for reach in _REACH[shape.tiling]]
    steps = np.array(kinds, np.int32)[(row + col if shape.tiling == "triangle" else row) % 2]
    rows, cols = row[:, None] + steps[:, :, 0], col[:, None] + steps[:, :, 1]
    if shape.wrap != "none":
        cols %= width
    if shape.wrap == "both":
        rows %= height
    near: NDArray[np.int32] = rows * width + cols
    near[(rows < 0) | (rows >= height) | (cols < 0) | (cols >= width) | (near == places[:, None])] = len(places)
    # Round a narrow board, two steps can lead to one cell.
    near.sort(axis=1)
    near[:, 1:][near[:, 1:] == near[:, :-1]] = len(places)
    return near


def _listed(shape: Shape, width: int, height: int) -> NDArray[np.int32]:
    lists, places = shape.neighbours or (), width * height
    if shape.tiling != "square" or shape.wrap != "none":
        raise _refusal("neighbours", "takes the place of tiling and wrap: leave those out.")
    if max(places, len(lists)) > MAX_LISTED_CELLS:
        raise _refusal("neighbours", f"can hold up to {MAX_LISTED_CELLS:,} cells, not {max(places, len(lists)):,}.")
    if len(lists) != places:
        raise _refusal("neighbours", f"has {len(lists)} lists, but a {width} by {height} board needs {places}.")
    near = np.full((places, MAX_NEIGHBOURS), places, np.int32)
    for cell, others in enumerate(lists):
        if fault := _fault_in_list(cell, others, places):
            raise _refusal("neighbours", f"of cell {cell} ({Cell(*divmod(cell, width))}) {fault}")
        near[cell, : len(others)] = others
    for cell, others in enumerate(lists):
        for other in others:
            if cell not in lists[other]:
                fault = f"has {other}, but cell {other} does not have {cell}: touching must be mutual."
                raise _refusal("neighbours", f"of cell {cell} ({Cell(*divmod(cell, width))}) {fault}")
    return near


def _fault_in_list(cell: int, others: tuple[int, ...], places: int) -> str | None:
    if len(others) > MAX_NEIGHBOURS:
        return f"has {len(others):,} cells: the most is {MAX_NEIGHBOURS}."
    for position, other in enumerate(others):
        if not 0 <= other < places:
            return f"has {quoted(other)}, which is out of range: indexes run from 0 to {places - 1}."
        if other == cell:
            return "has the cell itself: a cell is never its own neighbour."
        if others.index(other) < position:
            return f"has {other} twice: list each neighbour once."
    return None
