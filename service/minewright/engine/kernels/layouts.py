"""Preparing a field, and moving layouts in and out of it."""

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import SIDE, Field, clear, copy, lay_out_tiles, mark_of, remove, word_of
from minewright.engine.kernels.forms import by_shape
from minewright.engine.kernels.records import Box, Bytes
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.tile import TILE_COLS, bit_count, lowest_bit
from minewright.engine.kernels.touching import list_around
from minewright.engine.kernels.windows import lay_out_windows


@entry
def prepare(
    fields: Box[AnyField],
    width: int,
    height: int,
    mines: int,
    click: int,
    clear_around: int,
    logic: int,
    min_logic: int,
    min_bbbv: int,
    max_bbbv: int,
) -> None:
    """Get ready to deal. Whatever is unchanged since the last call is kept."""
    field: Field = fields[0]
    _resize(field, width, height)
    field.mine_total, field.click = mines, click
    field.logic, field.min_logic, field.min_bbbv, field.max_bbbv = logic, min_logic, min_bbbv, max_bbbv
    if not field.slots or field.slots_click != click or field.clear_around != clear_around:
        field.slots_click, field.clear_around = click, clear_around
        _mark_allowed(field)


@entry
def put_board(fields: Box[AnyField], width: int, height: int, click: int, layout: bytes) -> None:
    """Take the mines from one byte a cell, in row-major order."""
    field: Field = fields[0]
    assert len(layout) == width * height
    _resize(field, width, height)
    field.click = click
    clear(field, field.mines)
    for row in range(field.height):
        for start in range(0, width, TILE_COLS):
            bits = 0
            for bit in range(min(TILE_COLS, width - start)):
                bits |= (layout[np.uint64(row * width + start + bit)] & 1) << bit
            field.mines[word_of(row * SIDE + start)] = bits


@entry
def take_layout(fields: Box[AnyField], layout: Bytes) -> None:
    field: Field = fields[0]
    assert len(layout) >= field.width * field.height + TILE_COLS
    for row in range(field.height):
        for start in range(0, field.width, TILE_COLS):
            bits, first = field.mines[word_of(row * SIDE + start)], row * field.width + start
            # Whole words are faster. What runs past a row's end, the next row overwrites.
            for bit in range(TILE_COLS):
                layout[np.uint64(first + bit)] = bits >> bit & 1


@kernel
def _resize_classic(field: Field, width: int, height: int) -> None:
    if field.width != width or field.height != height:
        assert 0 < width < SIDE and 0 < height < SIDE
        lay_out_tiles(field, width, height)
        lay_out_windows(field)


@inline
def _keep_size(field: Field, width: int, height: int) -> None:
    """A shaped field has its size from `link_cells`."""
    assert field.width == width and field.height == height


_resize = by_shape(_resize_classic, _keep_size)


@kernel
def _mark_allowed(field: Field) -> None:
    copy(field, field.cells, field.allowed)
    if field.clear_around:
        for index in range(list_around(field, field.click)):
            remove(field.allowed, field.around[index])
        remove(field.allowed, field.click)
    # The `cell` rule deals on the click too, and moves that mine afterwards.
    slots = 0
    for row in range(field.height):
        for start in range(row * SIDE, row * SIDE + field.width, TILE_COLS):
            slots = _add_slots(field, slots, start)
    field.slots = slots
    remove(field.allowed, field.click)


@inline
def _add_slots(field: Field, slots: int, start: int) -> int:
    """Give a slot to each allowed cell in the word at `start`. Returns how many there are now."""
    allowed: int = np.int64(field.allowed[word_of(start)])  # type: ignore[assignment]
    first_mark = mark_of(start)
    end, has_gaps = slots + bit_count(allowed), allowed & (allowed + 1)
    if has_gaps:
        for slot in range(slots, end):
            field.slot_mark[np.uint64(slot)] = first_mark + lowest_bit(allowed)
            allowed &= allowed - 1
    else:
        # Whole words are faster. What runs past the end, the next word overwrites.
        for col in range(TILE_COLS):
            field.slot_mark[np.uint64(slots + col)] = first_mark + col
    return end
