"""Preparing a field, and moving layouts in and out of it."""

import numpy as np

from minewright.engine.kernels.compiling import entry, kernel
from minewright.engine.kernels.field import PLANE_WORDS, SIDE, Field, clear, copy, mark_of, remove, word_of
from minewright.engine.kernels.records import Array, Box
from minewright.engine.kernels.tile import TILE_COLS, TILE_ROWS, rectangle, store
from minewright.engine.kernels.windows import lay_out_windows


@entry
def prepare(fields: Box, width: int, height: int, mines: int, click: int, clear_around: int) -> None:
    """Get ready to deal. Whatever is unchanged since the last call is kept."""
    field: Field = fields[0]
    _resize(field, width, height)
    field.mine_total, field.click = mines, click
    if not field.slots or field.slots_click != click or field.clear_around != clear_around:
        field.slots_click, field.clear_around = click, clear_around
        _mark_allowed(field)


@entry
def aim(fields: Box, logic: int, min_logic: int, min_bbbv: int, max_bbbv: int) -> None:
    field: Field = fields[0]
    field.logic, field.min_logic, field.min_bbbv, field.max_bbbv = logic, min_logic, min_bbbv, max_bbbv


@entry
def put_board(fields: Box, width: int, height: int, click: int, layout: bytes) -> None:
    """Take the mines from one byte a cell, in row-major order."""
    field: Field = fields[0]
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
def take_layout(fields: Box, layout: Array) -> None:
    field: Field = fields[0]
    for row in range(field.height):
        for start in range(0, field.width, TILE_COLS):
            bits, first = field.mines[word_of(row * SIDE + start)], row * field.width + start
            # Whole words are faster. What runs past a row's end, the next row overwrites.
            for bit in range(TILE_COLS):
                layout[np.uint64(first + bit)] = bits >> bit & 1


@kernel
def _resize(field: Field, width: int, height: int) -> None:
    if field.width == width and field.height == height:
        return
    field.width, field.height, field.slots = width, height, 0
    # Windows reach past the board's own tiles, where a larger board may have left cells.
    for word in range(PLANE_WORDS):
        field.cells[word] = field.allowed[word] = field.mines[word] = field.choices[word] = field.unproven[word] = 0
        field.covered_safe[word] = field.covered_mines[word] = field.blanks[word] = field.reached[word] = 0
    field.tiles = 0
    for top in range(0, height, TILE_ROWS):
        for start in range(0, width, TILE_COLS):
            word = word_of(top * SIDE + start)
            store(field.cells, word, rectangle(0, height - top, 0, width - start))
            field.tile_start[field.tiles] = word
            field.tiles += 1
    lay_out_windows(field)


@kernel
def _mark_allowed(field: Field) -> None:
    copy(field, field.cells, field.allowed)
    click_row, click_col, reach = field.click // SIDE, field.click % SIDE, field.clear_around
    slots = 0
    for row in range(field.height):
        for col in range(field.width):
            spared = abs(row - click_row) <= reach and abs(col - click_col) <= reach
            if spared:
                remove(field.allowed, row * SIDE + col)
            # The `cell` rule deals on the whole grid, and moves a mine afterwards.
            if not (spared and reach):
                field.slot_mark[slots] = mark_of(row * SIDE + col)
                slots += 1
    field.slots = slots
