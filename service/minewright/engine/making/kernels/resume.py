"""Whether a board is still solvable after a move, found by resuming its game from a checkpoint."""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import Field, copy, has, subtract, unite
from minewright.engine.kernels.forms import by_shape, never
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tables import ShapedField, wake_around
from minewright.engine.kernels.tile import Tile, around, has_cells, repeat
from minewright.engine.kernels.touching import forget_work, list_around, wake_at
from minewright.engine.kernels.windows import any_awake, inner, next_awake, square, view, wake
from minewright.engine.reasoning.kernels import table_rules
from minewright.engine.reasoning.kernels.deduce import cleared, has_coin_toss_in, mark_proven
from minewright.engine.reasoning.kernels.rules import proven_alone, proven_apart, proven_side_by_side
from minewright.engine.reasoning.kernels.tiers import OVERLAP, SUBSET


@kernel
def save_checkpoint(field: Field, held: Array, tier: int) -> None:
    """Play as far as is possible without proving a `held` cell. That game is valid whatever those cells hold."""
    # A cell marked as both safe and a mine stops every rule that would prove it.
    unite(field, field.covered_safe, held, field.covered_safe)
    unite(field, field.covered_mines, held, field.covered_mines)
    while any_awake(field):
        _deduce_until(field, next_awake(field), tier, repeat(0))
    subtract(field, field.covered_safe, field.mines, field.saved_safe)
    subtract(field, field.covered_mines, field.saved_safe, field.saved_mines)


@kernel
def still_solvable(field: Field, old_mine: int, new_mine: int, tier: int) -> bool:
    """Resume from the checkpoint, until the changed cells and the number that was lost no longer matter.

    From there on the game is the old board's, which is known to be solvable.
    """
    field.steps += 4 + field.tiles // 4
    if _blocks_need_a_guess(field):
        return False
    forget_work(field)
    copy(field, field.saved_safe, field.covered_safe)
    copy(field, field.saved_mines, field.covered_mines)
    wake_at(field, old_mine)
    wake_at(field, new_mine)
    _wake_held(field)
    past_the_change = False
    while any_awake(field):
        window = next_awake(field)
        awaited = _changed_cells(field, window, old_mine, new_mine)
        if not past_the_change and _deduce_until(field, window, tier, awaited):
            past_the_change = not has(field.covered_safe, old_mine) and _all_proven_around(field, new_mine)
            wake(field, window)
    return past_the_change or cleared(field)


@inline
def _deduce_in_tile_until(field: Field, window: int, tier: int, awaited: Tile) -> bool:
    """Like `deduce_in_window`, but stops and says so on proving the last of the `awaited` cells."""
    safe, mines = view(field, field.covered_safe, window), view(field, field.covered_mines, window)
    if not has_cells(safe | mines):
        return False
    not_mines = inner(field, window) & ~view(field, field.mines, window)
    overlap, covered = repeat(-1 if tier >= OVERLAP else 0), safe | mines
    waiting, reached, steps = has_cells(awaited & covered), False, 2
    while not reached:
        steps += 1
        numbers = not_mines & ~safe
        proven = proven_alone(numbers, safe, mines) & (safe | mines)
        if not has_cells(proven):
            if tier < SUBSET or not has_cells(around(mines) & numbers):
                break
            proven = proven_side_by_side(numbers, safe, mines, overlap) & (safe | mines)
            if not has_cells(proven):
                steps += 6
                proven = proven_apart(numbers, safe, mines, overlap) & (safe | mines)
                if not has_cells(proven):
                    break
        safe &= ~proven
        mines &= ~proven
        reached = waiting and not has_cells(awaited & (safe | mines))
    if has_cells(covered & ~(safe | mines)):
        mark_proven(field, window, covered & ~(safe | mines))
    field.steps += steps
    return reached


@inline
def _all_proven_around(field: Field, cell: int) -> bool:
    if has(field.covered_mines, cell):
        return False
    for index in range(list_around(field, cell)):
        if has(field.covered_safe, field.around[index]) | has(field.covered_mines, field.around[index]):
            return False
    return True


@inline
def _changed_in_tile(field: Field, window: int, old_mine: int, new_mine: int) -> Tile:
    return square(field, window, old_mine, 0) | square(field, window, new_mine, 1)


@inline
def _note_block_windows(field: Field, cells: int) -> None:
    for index in range(cells):
        wake_at(field, field.pool[index])
    field.block_windows = 0
    while any_awake(field):
        field.block_window[field.block_windows] = next_awake(field)
        field.block_windows += 1


@inline
def _wake_block_windows(field: Field) -> None:
    for index in range(field.block_windows):
        wake(field, field.block_window[index])


@inline
def _has_coin_toss_in_blocks(field: Field) -> bool:
    for index in range(field.block_windows):  # noqa: SIM110 (kernels have no generators)
        if has_coin_toss_in(field, field.block_window[index]):
            return True
    return False


@inline
def _note_block_cells(field: ShapedField, cells: int) -> None:
    copy(field, field.choices, field.blocks)


@inline
def _wake_block_cells(field: ShapedField) -> None:
    forget_work(field)
    wake_around(field, field.blocks)


@inline
def _wake_held_cells(field: ShapedField) -> None:
    wake_around(field, field.choices)


# Tiles look at whole windows. A table looks at single numbers, so it wakes only those around the held cells.
note_blocks = by_shape(_note_block_windows, _note_block_cells)
wake_blocks = by_shape(_wake_block_windows, _wake_block_cells)
_wake_held = by_shape(_wake_block_windows, _wake_held_cells)
_blocks_need_a_guess = by_shape(_has_coin_toss_in_blocks, never)
_changed_cells = by_shape(_changed_in_tile, table_rules.changed_cells)
_deduce_until = by_shape(_deduce_in_tile_until, table_rules.deduce_until)
