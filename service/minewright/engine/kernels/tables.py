"""A shape's table of neighbours, in the form that kernels use.

Each tile of the board is a window, and none overlap. A link is the part of a cell's neighbourhood that lies in one
window, as a tile. A cell's first link has the number of the cell's mark, and holds the cell itself too. Only cells at a
window's edge have further links, so on a board of one tile a neighbourhood is one vector.
"""

from typing import Annotated, TypeAlias

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import (
    MAX_CELLS,
    MAX_WINDOWS,
    SIDE,
    Field,
    Plane,
    cell_at,
    clear,
    copy,
    flip,
    has,
    lay_out_tiles,
    mark_of,
    remove,
)
from minewright.engine.kernels.records import Array, Bools, Box, Neighbours, ReadOnly
from minewright.engine.kernels.tile import (
    TILE_COLS,
    TILE_ROWS,
    Tile,
    has_cells,
    load,
    load_as_is,
    places,
    rectangle,
    repeat,
    size,
    store,
    store_as_is,
)
from minewright.engine.kernels.tilings import around_on
from minewright.engine.kernels.windows import wake

NO_LINK = -1
# A tiling has under one further link for three cells. 4,096 listed cells lie in at most 16 windows.
_MAX_LINKS = 2 * MAX_CELLS


class ShapedField(Field):
    """These come before the rest of a `Field`, and each fills whole cache lines."""

    near: Annotated[Array, np.uint32, _MAX_LINKS * TILE_ROWS]
    next_link: Annotated[Array, np.int32, _MAX_LINKS]
    link_window: Annotated[Array, np.uint8, _MAX_LINKS]
    outward: Plane  # the cells with further links
    regular: Plane  # the cells whose first link is just what `around_on` gives, so that they need no look at it

    awake: Plane  # cells around which something has changed
    stuck: Plane  # numbers that prove nothing alone, and have not been tried in pairs since they changed
    proven: Plane  # cells that are proven, but that their window has not yet taken off the covered planes
    blocks: Plane  # being mixed
    rim: Plane  # the cells that have fewer neighbours than others do, and those that touch them

    # Bit `other % 64` is set for each window that a window's links lead to.
    linked_windows: Annotated[Array, np.int64, MAX_WINDOWS]


AnyField: TypeAlias = Field | ShapedField


@entry
def link_cells(
    fields: Box[ShapedField],
    width: int,
    height: int,
    tiling: int,
    table: ReadOnly[Neighbours],
    is_cell: ReadOnly[Bools],
) -> None:
    """Take a shape, as a `Geometry` holds it."""
    field: ShapedField = fields[0]
    assert 0 < width < SIDE and 0 < height < SIDE and table.shape[1] > 0
    assert len(table) == width * height <= len(is_cell)
    lay_out_tiles(field, width, height)
    clear(field, field.outward)
    free_link, field.windows, field.tiling = MAX_CELLS, field.tiles, tiling
    for window in range(field.windows):
        field.linked_windows[window] = 0
    for index in range(width * height):
        cell = index // width * SIDE + index % width
        _begin_link(field, mark_of(cell), _window_of(field, cell))
        _join(field, cell, cell, free_link)
        for other in table[index]:
            if other < width * height:
                free_link = _join(field, cell, other // width * SIDE + other % width, free_link)
        if not is_cell[index]:
            remove(field.cells, cell)
        elif table[index, -1] == width * height:
            flip(field.choices, cell)
    for window in range(field.windows):
        start = field.tile_start[window]
        field.window_top[window], field.window_left[window] = start % SIDE, start // SIDE * TILE_COLS
        store(field.inner, window * TILE_ROWS, load(field.cells, start))
        put(field, field.regular, window, _find_regular(field, window))
    select_near(field, field.cells, field.choices, True, field.rim)


@kernel
def _find_regular(field: ShapedField, window: int) -> Tile:
    cells, found = tile_of(field, field.cells, window), repeat(0)
    for place in places(cells):
        row, col = place // TILE_COLS, place % TILE_COLS
        cell = rectangle(row, row + 1, col, col + 1)
        if not has_cells(around_on(field.tiling, cell) & cells ^ near(field, first_mark(field, window) + place)):
            found |= cell
    return found


@inline
def _window_of(field: ShapedField, cell: int) -> int:
    return cell // SIDE // TILE_ROWS * -(-field.width // TILE_COLS) + cell % SIDE // TILE_COLS


@inline
def _begin_link(field: ShapedField, link: int, window: int) -> None:
    field.next_link[link], field.link_window[link] = NO_LINK, window
    store_as_is(field.near, link * TILE_ROWS, repeat(0))


@kernel
def _join(field: ShapedField, cell: int, other: int, free_link: int) -> int:
    """Put `other` in the cell's neighbourhood. Returns the first link that is still free."""
    link, window = mark_of(cell), _window_of(field, other)
    field.linked_windows[field.link_window[link]] |= 1 << window % 64
    while field.link_window[link] != window:
        if field.next_link[link] == NO_LINK:
            field.next_link[link] = free_link
            _begin_link(field, free_link, window)
            free_link += 1
            if not has(field.outward, cell):
                flip(field.outward, cell)
        link = field.next_link[link]
    row, col = other // SIDE % TILE_ROWS, other % TILE_COLS
    store_as_is(field.near, link * TILE_ROWS, near(field, link) | rectangle(row, row + 1, col, col + 1))
    return free_link


@inline
def first_mark(field: ShapedField, window: int) -> int:
    """A place in the window, added to this, is its cell's mark."""
    return field.tile_start[window] * TILE_COLS


@inline
def tile_of(field: ShapedField, plane: Array, window: int) -> Tile:
    return load(plane, field.tile_start[np.uint64(window)])


@inline
def put(field: ShapedField, plane: Array, window: int, cells: Tile) -> None:
    store(plane, field.tile_start[np.uint64(window)], cells)


@inline
def add(field: ShapedField, plane: Array, window: int, cells: Tile) -> None:
    put(field, plane, window, tile_of(field, plane, window) | cells)


@inline
def take(field: ShapedField, plane: Array, window: int) -> Tile:
    """The plane's cells in the window, which it loses."""
    cells = tile_of(field, plane, window)
    put(field, plane, window, repeat(0))
    return cells


@inline
def near(field: ShapedField, link: int) -> Tile:
    return load_as_is(field.near, link * TILE_ROWS)


@inline
def near_in(field: ShapedField, mark: int, window: int) -> Tile:
    """The part of a cell's neighbourhood that lies in a window."""
    link = mark
    while field.link_window[np.uint64(link)] != window:
        link = field.next_link[np.uint64(link)]
        if link == NO_LINK:
            return repeat(0)
    return near(field, link)


@inline
def linked(field: ShapedField, plane: Array, link: int) -> Tile:
    """The plane's cells in a link."""
    return near(field, link) & tile_of(field, plane, field.link_window[np.uint64(link)])


@inline
def touches(field: ShapedField, plane: Array, mark: int) -> bool:
    link, found = mark, repeat(0)
    while link != NO_LINK:
        found |= linked(field, plane, link)
        link = field.next_link[np.uint64(link)]
    return has_cells(found)


@inline
def around_in(field: ShapedField, window: int, cells: Tile, beyond: Array, waking: bool) -> Tile:
    """The cells and their neighbours in the window. Their neighbours in other windows are added to `beyond`."""
    regular, first = tile_of(field, field.regular, window), first_mark(field, window)
    found = around_on(field.tiling, cells & regular) & tile_of(field, field.cells, window)
    for place in places(cells & ~regular):
        found |= near(field, first + place)
    if has_cells(cells & tile_of(field, field.outward, window)):
        _pass_on(field, window, cells, beyond, waking)
    return found


@kernel
def _pass_on(field: ShapedField, window: int, cells: Tile, beyond: Array, waking: bool) -> None:
    for place in places(cells & tile_of(field, field.outward, window)):
        link = field.next_link[first_mark(field, window) + place]
        while link != NO_LINK:
            add(field, beyond, field.link_window[link], near(field, link))
            if waking:
                wake(field, field.link_window[link])
            link = field.next_link[link]
            field.steps += 1


@kernel
def select_near(field: ShapedField, among: Array, close_to: Array, touching: bool, target: Array) -> None:
    clear(field, target)
    wanted = 0
    for window in range(field.windows):
        wanted |= has_cells(tile_of(field, among, window)) << window % 64
    for window in range(field.windows):
        cells = tile_of(field, close_to, window)
        if field.linked_windows[window] & wanted and has_cells(cells):
            add(field, target, window, around_in(field, window, cells, target, False))
            field.steps += 2 + size(cells) // 8
    for window in range(field.windows):
        close = tile_of(field, target, window)
        put(field, target, window, tile_of(field, among, window) & (close if touching else ~close))


@kernel
def list_around(field: ShapedField, cell: int) -> int:
    link, listed = mark_of(cell), 0
    while link != NO_LINK:
        for place in places(near(field, link)):
            other = cell_at(field.tile_start[field.link_window[link]] + place // TILE_COLS, place % TILE_COLS)
            field.around[listed] = other
            listed += other != cell
        link = field.next_link[link]
    return listed


@kernel
def wake_at(field: ShapedField, cell: int) -> None:
    link = mark_of(cell)
    while link != NO_LINK:
        add(field, field.awake, field.link_window[link], near(field, link))
        wake(field, field.link_window[link])
        link = field.next_link[link]


@kernel
def wake_around(field: ShapedField, plane: Array) -> None:
    for window in range(field.windows):
        if has_cells(tile_of(field, plane, window)):
            add(field, field.awake, window, around_in(field, window, tile_of(field, plane, window), field.awake, True))
            wake(field, window)


@kernel
def wake_all(field: ShapedField) -> None:
    copy(field, field.cells, field.awake)
    for window in range(field.windows):
        wake(field, window)


@kernel
def forget_work(field: ShapedField) -> None:
    clear(field, field.awake)
    clear(field, field.stuck)
    clear(field, field.proven)
