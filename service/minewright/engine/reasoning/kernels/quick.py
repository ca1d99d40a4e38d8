"""Playing by the rules as quickly as can be, for searches that ask only how far the rules get.

It proves the same cells as `deduce.py`, in fewer steps. Games at the `exact` tier stay with that file, because their
count of steps decides which board a seed gives.
"""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import Field
from minewright.engine.kernels.forms import by_shape
from minewright.engine.kernels.tile import Tile, around, has_cells, repeat
from minewright.engine.kernels.windows import any_awake, inner, next_awake, view
from minewright.engine.reasoning.kernels import table_rules
from minewright.engine.reasoning.kernels.deduce import mark_proven
from minewright.engine.reasoning.kernels.rules import (
    proven_along_columns,
    proven_along_rows,
    proven_apart,
    proven_side_by_side,
)
from minewright.engine.reasoning.kernels.tiers import OVERLAP, SUBSET


@kernel
def deduce_quickly(field: Field, tier: int) -> None:
    while any_awake(field):
        deduce_until(field, next_awake(field), tier, repeat(0))


@inline
def _deduce_in_tile_until(field: Field, window: int, tier: int, awaited: Tile) -> bool:
    """Prove all that the numbers in one window can, but stop and say so on proving the last of the `awaited` cells."""
    safe, mines = view(field, field.covered_safe, window), view(field, field.covered_mines, window)
    if not has_cells(safe | mines):
        return False
    not_mines = inner(field, window) & ~view(field, field.mines, window)
    pairing, covered = repeat(-1 if tier >= SUBSET else 0), safe | mines
    waiting, reached, steps = has_cells(awaited & covered), False, 1
    while not reached:
        steps += 2
        before = safe | mines
        proven = proven_along_rows(not_mines & ~safe, safe, mines, pairing)
        safe, mines = safe & ~proven, mines & ~proven
        proven = proven_along_columns(not_mines & ~safe, safe, mines, pairing)
        safe, mines = safe & ~proven, mines & ~proven
        if not has_cells(before & ~(safe | mines)):
            if tier < SUBSET or not has_cells(around(mines) & not_mines & ~safe):
                break
            steps += 6
            proven = _proven_by_rarer_pairs(not_mines & ~safe, safe, mines, tier)
            if not has_cells(proven):
                break
            safe, mines = safe & ~proven, mines & ~proven
        reached = waiting and not has_cells(awaited & (safe | mines))
    if has_cells(covered & ~(safe | mines)):
        mark_proven(field, window, covered & ~(safe | mines))
    field.steps += steps
    return reached


@inline
def _proven_by_rarer_pairs(numbers: Tile, safe: Tile, mines: Tile, tier: int) -> Tile:
    if tier >= OVERLAP:
        proven = proven_side_by_side(numbers, safe, mines, repeat(-1)) & (safe | mines)
        if has_cells(proven):
            return proven
    return proven_apart(numbers, safe, mines, repeat(-1 if tier >= OVERLAP else 0)) & (safe | mines)


deduce_until = by_shape(_deduce_in_tile_until, table_rules.deduce_until)
