"""Windows: overlapping tiles through which kernels see a board of any size.

Neighbouring windows share four rows or columns. That is enough for any two numbers that see a common cell to lie in
one window with all their neighbours. A queue holds the windows in which something has changed.
"""

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import MAX_WINDOWS, SIDE, Field, clear
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tile import (
    TILE_COLS,
    TILE_ROWS,
    Tile,
    around,
    left,
    load,
    rectangle,
    right,
    store,
    used_rows,
)

OVERLAP = 4
STRIDE_DOWN = TILE_ROWS - OVERLAP
STRIDE_ACROSS = TILE_COLS - OVERLAP


@kernel
def lay_out_windows(field: Field) -> None:
    field.windows_down = max(1, (field.height - OVERLAP + STRIDE_DOWN - 1) // STRIDE_DOWN)
    field.windows_across = max(1, (field.width - OVERLAP + STRIDE_ACROSS - 1) // STRIDE_ACROSS)
    field.windows = field.windows_down * field.windows_across
    for window in range(field.windows):
        field.window_top[window] = window // field.windows_across * STRIDE_DOWN
        field.window_left[window] = window % field.windows_across * STRIDE_ACROSS
        store(field.inner, window * TILE_ROWS, _core(field, window, 1))
        store(field.owned, window * TILE_ROWS, _core(field, window, OVERLAP // 2))


@kernel
def _core(field: Field, window: int, margin: int) -> Tile:
    """The window's cells, less a margin on each side where the board goes on."""
    rows_left = field.height - field.window_top[window]
    cols_left = field.width - field.window_left[window]
    return rectangle(
        margin if field.window_top[window] else 0,
        rows_left if rows_left <= TILE_ROWS else TILE_ROWS - margin,
        margin if field.window_left[window] else 0,
        cols_left if cols_left <= TILE_COLS else TILE_COLS - margin,
    )


@inline
def inner(field: Field, window: int) -> Tile:
    return load(field.inner, window * TILE_ROWS)


@inline
def owned(field: Field, window: int) -> Tile:
    return load(field.owned, window * TILE_ROWS)


@inline
def _place(field: Field, window: int) -> tuple[int, int]:
    """The word at which the window starts, and the bit."""
    start = field.window_left[window]
    return start // TILE_COLS * SIDE + field.window_top[window], start % TILE_COLS


@inline
def square(field: Field, window: int, cell: int, reach: int) -> Tile:
    """The places of the window that lie within `reach` of a cell."""
    row, col = cell // SIDE - field.window_top[window], cell % SIDE - field.window_left[window]
    return rectangle(row - reach, row + reach + 1, col - reach, col + reach + 1)


@inline
def view(field: Field, plane: Array, window: int) -> Tile:
    word, bit = _place(field, window)
    if bit == 0:
        return load(plane, word)
    return left(load(plane, word), bit) | right(load(plane, word + SIDE), TILE_COLS - bit)


@inline
def toggle(field: Field, plane: Array, window: int, cells: Tile) -> None:
    word, bit = _place(field, window)
    store(plane, word, load(plane, word) ^ right(cells, bit))
    if bit:
        store(plane, word + SIDE, load(plane, word + SIDE) ^ left(cells, TILE_COLS - bit))


@kernel
def select_near(field: Field, among: Array, near: Array, touching: bool, target: Array) -> None:
    """Set `target` to the cells of `among` that are or touch a cell of `near`, or to those that do not."""
    clear(field, target)
    for window in range(field.windows):
        close = around(view(field, near, window))
        chosen = view(field, among, window) & owned(field, window) & (close if touching else ~close)
        toggle(field, target, window, chosen)


@inline
def list_around(field: Field, cell: int) -> int:
    """Put a cell's neighbours in `field.around`, and return how many there are."""
    listed = 0
    for place in range(9):  # a loop of fixed length has no branch to mispredict
        row, col = cell // SIDE + place // 3 - 1, cell % SIDE + place % 3 - 1
        field.around[np.uint64(listed)] = row * SIDE + col
        listed += (0 <= row < field.height) & (0 <= col < field.width) & (row * SIDE + col != cell)
    return listed


@inline
def wake(field: Field, window: int) -> None:
    _wake_if(field, window, True)


@inline
def _wake_if(field: Field, window: int, wanted: bool) -> None:
    """With no branch, as one would often be mispredicted. A window that is not wanted need not exist."""
    slot = window % MAX_WINDOWS
    field.queue[field.queue_tail % MAX_WINDOWS] = window
    field.queue_tail += wanted & (1 - field.queued[slot])
    field.queued[slot] |= wanted


@inline
def any_awake(field: Field) -> bool:
    return field.queue_head < field.queue_tail


@inline
def next_awake(field: Field) -> int:
    window = field.queue[field.queue_head % MAX_WINDOWS]
    field.queue_head += 1
    field.queued[window] = 0
    return window


@inline
def wake_all(field: Field) -> None:
    for window in range(field.windows):
        wake(field, window)


@kernel
def wake_at(field: Field, cell: int) -> None:
    """Wake every window that holds the cell."""
    row, col = cell // SIDE, cell % SIDE
    for down in range(max(0, (row - OVERLAP) // STRIDE_DOWN), min(field.windows_down, row // STRIDE_DOWN + 1)):
        last = min(field.windows_across, col // STRIDE_ACROSS + 1)
        for across in range(max(0, (col - OVERLAP) // STRIDE_ACROSS), last):
            wake(field, down * field.windows_across + across)


@kernel
def wake_neighbours(field: Field, window: int, changed: Tile) -> None:
    """Wake the other windows that hold a changed cell."""
    top, start = field.window_top[window] // STRIDE_DOWN, field.window_left[window] // STRIDE_ACROSS
    for across in range(max(0, start - 1), min(field.windows_across, start + 2)):
        offset = (across - start) * STRIDE_ACROSS
        rows = used_rows(changed & rectangle(0, TILE_ROWS, offset, offset + TILE_COLS))
        level = top * field.windows_across + across
        _wake_if(field, level, (rows != 0) & (across != start))
        _wake_if(field, level - field.windows_across, (rows % (1 << OVERLAP) != 0) & (top > 0))
        _wake_if(field, level + field.windows_across, (rows >> STRIDE_DOWN != 0) & (top + 1 < field.windows_down))
