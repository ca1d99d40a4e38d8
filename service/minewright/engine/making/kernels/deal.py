"""Dealing mines. docs/boards.md spells the procedure out for clients."""

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import Field, mark_of
from minewright.engine.kernels.tile import TILE_COLS, store, take_marks
from minewright.engine.making.kernels.draws import scaled, splitmix


@kernel
def deal(field: Field, key: int, number: int) -> None:
    """Lay the mines of deal `number`, by Floyd's sampling: one draw a mine, and no list to reset between deals.

    Mines are marked in bytes and packed afterwards. Setting bits one by one would make each wait for the last.
    """
    stream, mines = splitmix(np.uint64(key), number), field.mine_total
    first = field.slots - mines
    for mine in range(mines):
        drawn = field.slot_mark[np.uint64(scaled(splitmix(stream, mine), first + mine + 1))]
        # If the drawn slot is taken, the newest slot gets the mine.
        field.marks[field.slot_mark[np.uint64(first + mine)]] = field.marks[drawn]
        field.marks[drawn] = 1
    if field.marks[mark_of(field.click)]:
        _move_clicked_mine(field)
    for tile in range(field.tiles):
        store(field.mines, field.tile_start[tile], take_marks(field.marks, field.tile_start[tile] * TILE_COLS))
    field.steps += 3 + mines // 8 + field.tiles


@inline
def _move_clicked_mine(field: Field) -> None:
    slot = 0
    while field.marks[field.slot_mark[slot]]:
        slot += 1
    field.marks[field.slot_mark[slot]], field.marks[mark_of(field.click)] = 1, 0
