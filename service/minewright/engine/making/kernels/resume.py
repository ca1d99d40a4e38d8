"""Whether a board is still solvable after a move, found by resuming its game from a checkpoint."""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import Field, copy, has, unite
from minewright.engine.kernels.forms import by_shape, never
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tables import ShapedField, wake_around
from minewright.engine.kernels.tile import Tile, has_cells, load, store
from minewright.engine.kernels.touching import forget_work, list_around, wake_at
from minewright.engine.kernels.windows import any_awake, next_awake, square, view, wake, wake_all
from minewright.engine.reasoning.kernels import table_rules
from minewright.engine.reasoning.kernels.deduce import cleared, has_coin_toss_in
from minewright.engine.reasoning.kernels.quick import deduce_quickly, deduce_until


@kernel
def save_checkpoint(field: Field, held: Array, tier: int) -> None:
    """Play as far as is possible without proving a `held` cell. That game is valid whatever those cells hold."""
    # A cell marked as both safe and a mine stops every rule that would prove it.
    unite(field, field.covered_safe, held, field.covered_safe)
    unite(field, field.covered_mines, held, field.covered_mines)
    deduce_quickly(field, tier)
    unite(field, field.covered_safe, field.covered_mines, field.saved)


@inline
def cover(field: Field, cells: Array) -> None:
    """Go back to a game in which just these cells are unproven."""
    for tile in range(field.tiles):
        start = field.tile_start[tile]
        covered, mines = load(cells, start), load(field.mines, start)
        store(field.covered_safe, start, covered & ~mines)
        store(field.covered_mines, start, covered & mines)


@kernel
def still_solvable(field: Field, old_mine: int, new_mine: int, tier: int) -> bool:
    """Resume from the checkpoint, until the changed cells and the number that was lost no longer matter.

    From there on the game is the old board's, which is known to be solvable.
    """
    field.steps += 4 + field.tiles // 4
    if _blocks_need_a_guess(field):
        return False
    forget_work(field)
    cover(field, field.saved)
    wake_at(field, old_mine)
    wake_at(field, new_mine)
    # Mostly the cells near the move are enough. The other held cells are played only if they are not.
    if _gets_past_the_change(field, old_mine, new_mine, tier):
        return True
    _wake_other_held(field)
    return _gets_past_the_change(field, old_mine, new_mine, tier) or cleared(field)


@kernel
def _gets_past_the_change(field: Field, old_mine: int, new_mine: int, tier: int) -> bool:
    past = False
    while any_awake(field):
        window = next_awake(field)
        if not past and deduce_until(field, window, tier, _changed_cells(field, window, old_mine, new_mine)):
            past = not has(field.covered_safe, old_mine) and _all_proven_around(field, new_mine)
            wake(field, window)
    return past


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
def _note_block_windows(field: Field) -> None:
    field.block_windows = 0
    for window in range(field.windows):
        field.block_window[field.block_windows] = window
        field.block_windows += has_cells(view(field, field.choices, window))


@inline
def _wake_block_windows(field: Field) -> None:
    for index in range(field.block_windows):
        wake(field, field.block_window[index])


@inline
def _wake_other_windows(field: Field) -> None:
    """A lone window has been played to its end already."""
    if field.block_windows > 1:
        _wake_block_windows(field)


@inline
def _has_coin_toss_in_blocks(field: Field) -> bool:
    for index in range(field.block_windows):  # noqa: SIM110 (kernels have no generators)
        if has_coin_toss_in(field, field.block_window[index]):
            return True
    return False


@inline
def _note_block_cells(field: ShapedField) -> None:
    copy(field, field.choices, field.blocks)


@inline
def _wake_block_cells(field: ShapedField) -> None:
    forget_work(field)
    wake_around(field, field.blocks)


@inline
def _wake_held_cells(field: ShapedField) -> None:
    wake_around(field, field.choices)


@inline
def _wake_every_window(field: Field, unproven: Array) -> None:
    wake_all(field)


@inline
def _wake_numbers_around(field: ShapedField, unproven: Array) -> None:
    forget_work(field)
    wake_around(field, unproven)


# Tiles look at whole windows. A table looks at single numbers, so it wakes only those around the held cells.
note_blocks = by_shape(_note_block_windows, _note_block_cells)
wake_blocks = by_shape(_wake_block_windows, _wake_block_cells)
wake_edge_of = by_shape(_wake_every_window, _wake_numbers_around)
_wake_other_held = by_shape(_wake_other_windows, _wake_held_cells)
_blocks_need_a_guess = by_shape(_has_coin_toss_in_blocks, never)
_changed_cells = by_shape(_changed_in_tile, table_rules.changed_cells)
