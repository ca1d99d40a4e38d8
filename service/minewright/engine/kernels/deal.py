"""Dealing mines. docs/boards.md spells the procedure out for clients."""

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.draws import scaled, splitmix
from minewright.engine.kernels.field import Field, clear, flip, has


@kernel
def deal(field: Field, key: int, number: int) -> None:
    """Lay the mines of deal `number`, by Floyd's sampling: one draw a mine, and no list to reset between deals."""
    stream = splitmix(np.uint64(key), number)
    clear(field, field.mines)
    first = field.slots - field.mine_total
    for mine in range(field.mine_total):
        newest = first + mine
        drawn = field.slot_cell[scaled(splitmix(stream, mine), newest + 1)]
        fallback = field.slot_cell[newest]
        flip(field.mines, fallback if has(field.mines, drawn) else drawn)
    if has(field.mines, field.click):
        _move_clicked_mine(field)
    field.steps += 3 + field.mine_total // 5


@inline
def _move_clicked_mine(field: Field) -> None:
    slot = 0
    while has(field.mines, field.slot_cell[slot]):
        slot += 1
    flip(field.mines, field.slot_cell[slot])
    flip(field.mines, field.click)
