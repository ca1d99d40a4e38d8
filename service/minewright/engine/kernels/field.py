"""The minefield as planes of bits, for any size up to 255×255.

A plane is a set of cells. It is stored as strips 32 columns wide with one word a row, so 16 words in a run are a
tile. A cell is named by `row * 256 + col`.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tile import (
    TILE_COLS,
    TILE_ROWS,
    bit_count,
    has_cells,
    load,
    lowest_bit,
    rectangle,
    repeat,
    size,
    store,
)

SIDE = 256
MAX_CELLS = SIDE * SIDE
MAX_WINDOWS = 256
NO_CELL = -1
# One strip more than the widest board, because a window reads the strip to its right.
PLANE_WORDS = (SIDE // TILE_COLS + 1) * SIDE

Plane = Annotated[Array, np.uint32, PLANE_WORDS]
_TilePerWindow = Annotated[Array, np.uint32, MAX_WINDOWS * TILE_ROWS]
_IntPerWindow = Annotated[Array, np.int64, MAX_WINDOWS]


class Field:
    """One board, the game in progress on it, and what the search wants of it."""

    # Planes come first, so that they start on a cache line.
    cells: Plane  # the whole board
    allowed: Plane  # where `safety` lets a mine lie
    mines: Plane
    covered_safe: Plane  # not yet proven, and in truth safe
    covered_mines: Plane  # not yet proven, and in truth a mine
    saved: Plane  # not yet proven, at a checkpoint
    hidden: Plane  # a puzzle's cells that never show a number
    unproven: Plane
    blanks: Plane
    reached: Plane  # by a flood
    choices: Plane  # scratch: cells to pick from

    marks: Annotated[Array, np.uint8, MAX_CELLS]  # a plane with a byte for each bit; all 0 between deals

    inner: _TilePerWindow  # cells whose neighbours all lie in the window
    owned: _TilePerWindow  # inner cells that no other window owns
    window_top: _IntPerWindow
    window_left: _IntPerWindow
    windows: int
    windows_across: int
    windows_down: int

    queue: _IntPerWindow  # a ring of the windows that have work to do
    queued: _IntPerWindow
    queue_head: int
    queue_tail: int

    block_window: _IntPerWindow  # the windows that hold the blocks being mixed
    block_windows: int

    tile_start: _IntPerWindow  # tiles that cover the board without overlap
    tiles: int

    width: int
    height: int
    tiling: int
    mine_total: int
    total_unknown: int  # 1 in a puzzle that does not give it
    click: int  # a cell, or NO_CELL
    clear_around: int  # 1 under the `opening` rule, 0 under `cell`

    logic: int  # tiers; ANY_LOGIC where the spec sets none
    min_logic: int
    min_bbbv: int
    max_bbbv: int

    stream: np.uint64
    draws: int
    steps: int  # work done, at about 10 ns a step

    slots: int
    slots_click: int  # the click that `allowed` and the slots were made for
    slot_mark: Annotated[Array, np.uint16, MAX_CELLS]  # the cells that a deal draws from, in row-major order
    pool: Annotated[Array, np.uint16, MAX_CELLS]  # scratch: a list of cells
    around: Annotated[Array, np.int64, 32]  # scratch: one cell's neighbours


@kernel
def lay_out_tiles(field: Field, width: int, height: int) -> None:
    """Begin an empty board of a new size."""
    field.width, field.height, field.slots = width, height, 0
    # Windows reach past the board's own tiles, where a larger board may have left cells.
    for word in range(PLANE_WORDS):
        field.cells[word] = field.allowed[word] = field.mines[word] = field.choices[word] = field.unproven[word] = 0
        field.covered_safe[word] = field.covered_mines[word] = field.blanks[word] = field.reached[word] = 0
        field.hidden[word] = 0
    field.tiles = 0
    for top in range(0, height, TILE_ROWS):
        for start in range(0, width, TILE_COLS):
            word = word_of(top * SIDE + start)
            store(field.cells, word, rectangle(0, height - top, 0, width - start))
            field.tile_start[field.tiles] = word
            field.tiles += 1


@inline
def word_of(cell: int) -> int:
    return (cell & (SIDE - 1)) // TILE_COLS * SIDE + (cell >> 8 & (SIDE - 1))


@inline
def mark_of(cell: int) -> int:
    return word_of(cell) * TILE_COLS + cell % TILE_COLS


@inline
def cell_at(word: int, bit: int) -> int:
    return word % SIDE * SIDE + word // SIDE * TILE_COLS + bit


@inline
def has(plane: Array, cell: int) -> int:
    return 1 if plane[word_of(cell)] & 1 << (cell & (TILE_COLS - 1)) else 0


@inline
def flip(plane: Array, cell: int) -> None:
    plane[word_of(cell)] ^= 1 << (cell & (TILE_COLS - 1))


@inline
def include(plane: Array, cell: int) -> None:
    plane[word_of(cell)] |= 1 << (cell & (TILE_COLS - 1))


@inline
def remove(plane: Array, cell: int) -> None:
    plane[word_of(cell)] &= ~(1 << (cell & (TILE_COLS - 1)))


@inline
def clear(field: Field, plane: Array) -> None:
    for tile in range(field.tiles):
        store(plane, field.tile_start[tile], repeat(0))


@inline
def copy(field: Field, source: Array, target: Array) -> None:
    for tile in range(field.tiles):
        store(target, field.tile_start[tile], load(source, field.tile_start[tile]))


@inline
def subtract(field: Field, plane: Array, unwanted: Array, target: Array) -> None:
    for tile in range(field.tiles):
        start = field.tile_start[tile]
        store(target, start, load(plane, start) & ~load(unwanted, start))


@inline
def unite(field: Field, plane: Array, other: Array, target: Array) -> None:
    for tile in range(field.tiles):
        start = field.tile_start[tile]
        store(target, start, load(plane, start) | load(other, start))


@inline
def count(field: Field, plane: Array) -> int:
    total = 0
    for tile in range(field.tiles):
        total += size(load(plane, field.tile_start[tile]))
    return total


@inline
def is_empty(field: Field, plane: Array) -> bool:
    found = repeat(0)
    for tile in range(field.tiles):
        found |= load(plane, field.tile_start[tile])
    return not has_cells(found)


@kernel
def nth_cell(field: Field, plane: Array, index: int) -> int:
    """The plane's cell at `index`, counting tile by tile."""
    tile = 0
    while tile + 1 < field.tiles and index >= size(load(plane, field.tile_start[tile])):
        index -= size(load(plane, field.tile_start[tile]))
        tile += 1
    # Loops of a fixed length have no branch to mispredict.
    start, row, before, total = field.tile_start[tile], 0, 0, 0
    for each in range(TILE_ROWS):
        total += bit_count(plane[start + each])
        row += total <= index
        before = total if total <= index else before
    return cell_at(start + row, _nth_bit(plane[start + row], index - before))


@inline
def _nth_bit(word: int, index: int) -> int:
    """By halves: the highest place with at most `index` bits below it."""
    place = 0
    for step in (16, 8, 4, 2, 1):
        place += step * (bit_count(word & (1 << place + step) - 1) <= index)
    return place


@kernel
def list_cells(field: Field, plane: Array) -> int:
    """Put the plane's cells in `field.pool`, and return how many there are."""
    listed = 0
    for tile in range(field.tiles):
        for word in range(field.tile_start[tile], field.tile_start[tile] + TILE_ROWS):
            bits = plane[word] & -1
            while bits:
                field.pool[listed] = cell_at(word, lowest_bit(bits))
                listed += 1
                bits &= bits - 1
    return listed
