"""Playing a field by the rules, window by window, until nothing more follows."""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import Field, copy, is_empty, remove, subtract
from minewright.engine.kernels.forms import by_shape, never
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tile import Tile, has_cells, repeat
from minewright.engine.kernels.touching import forget_work, wake_at
from minewright.engine.kernels.windows import (
    any_awake,
    inner,
    next_awake,
    square,
    toggle,
    view,
    wake_neighbours,
)
from minewright.engine.reasoning.kernels import table_rules
from minewright.engine.reasoning.kernels.rules import coin_tosses, proven_alone, proven_apart, proven_side_by_side
from minewright.engine.reasoning.kernels.tiers import OVERLAP, SUBSET


@inline
def start_game(field: Field) -> None:
    """Cover everything, then make the first click."""
    forget_work(field)
    copy(field, field.mines, field.covered_mines)
    subtract(field, field.cells, field.mines, field.covered_safe)
    remove(field.covered_safe, field.click)
    wake_at(field, field.click)


@inline
def mark_numbers(field: Field, target: Array) -> None:
    """The cells revealed so far."""
    subtract(field, field.cells, field.mines, target)
    subtract(field, target, field.hidden, target)
    subtract(field, target, field.covered_safe, target)


@inline
def cleared(field: Field) -> bool:
    """Once every mine is proven, the rest is safe."""
    if field.total_unknown:
        return is_empty(field, field.covered_safe) and is_empty(field, field.covered_mines)
    return is_empty(field, field.covered_safe) or is_empty(field, field.covered_mines)


@inline
def deduce(field: Field, tier: int) -> None:
    while any_awake(field):
        deduce_in_window(field, next_awake(field), tier)


@kernel
def _deduce_in_tile(field: Field, window: int, tier: int) -> None:
    """Prove all that the numbers in one window can, trying the cheap rules first."""
    safe, mines = view(field, field.covered_safe, window), view(field, field.covered_mines, window)
    not_mines = inner(field, window) & ~view(field, field.mines, window)
    overlap = repeat(-1 if tier >= OVERLAP else 0)
    covered, steps = safe | mines, 2
    while True:
        steps += 1
        numbers = not_mines & ~safe
        proven = proven_alone(numbers, safe, mines) & (safe | mines)
        if not has_cells(proven) and tier >= SUBSET:
            steps += 2
            proven = proven_side_by_side(numbers, safe, mines, overlap) & (safe | mines)
            if not has_cells(proven):
                steps += 6
                proven = proven_apart(numbers, safe, mines, overlap) & (safe | mines)
        if not has_cells(proven):
            break
        safe &= ~proven
        mines &= ~proven
    mark_proven(field, window, covered & ~(safe | mines))
    field.steps += steps


deduce_in_window = by_shape(_deduce_in_tile, table_rules.deduce_in_window)


@inline
def mark_proven(field: Field, window: int, proven: Tile) -> None:
    safe, mines = view(field, field.covered_safe, window), view(field, field.covered_mines, window)
    toggle(field, field.covered_safe, window, proven & safe)
    toggle(field, field.covered_mines, window, proven & mines)
    if field.windows > 1:
        wake_neighbours(field, window, proven)


@kernel
def _has_coin_toss(field: Field) -> bool:
    """Whether the layout holds a forced 50/50. This spares a third of Expert's deals a solve."""
    for window in range(field.windows):  # noqa: SIM110 (kernels have no generators)
        if has_coin_toss_in(field, window):
            return True
    return False


# On a shape, looking for a 50/50 would cost more than the solves that it spares.
has_coin_toss = by_shape(_has_coin_toss, never)


@inline
def has_coin_toss_in(field: Field, window: int) -> bool:
    mines, eligible = view(field, field.mines, window), inner(field, window) & ~square(field, window, field.click, 0)
    return has_cells(coin_tosses(eligible, view(field, field.cells, window) & ~mines, mines))
