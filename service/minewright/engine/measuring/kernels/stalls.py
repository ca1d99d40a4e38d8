"""Playing a field in turns, to count the times that a player is held up. docs/difficulty.md has the definition.

Boards made to a rating depend on every result here.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import Field, clear, count, subtract
from minewright.engine.kernels.forms import by_shape
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tile import around, has_cells, repeat
from minewright.engine.kernels.windows import inner, toggle, view, wake, wake_neighbours
from minewright.engine.points import STALL_POINTS
from minewright.engine.reasoning.kernels import table_rules
from minewright.engine.reasoning.kernels.deduce import cleared, deduce, has_coin_toss, start_game
from minewright.engine.reasoning.kernels.frontier import LayoutCounter
from minewright.engine.reasoning.kernels.rules import proven_apart, proven_side_by_side
from minewright.engine.reasoning.kernels.solve import BY_CLUES, BY_TOTAL, STEPS_PER_NODE, STUCK, count_once
from minewright.engine.reasoning.kernels.tiers import EXACT, GUESS, OVERLAP, SINGLE, SUBSET, UNDECIDED

# The kinds of turn beyond `single`, in the order in which they are tried.
SUBSET_TURN, OVERLAP_TURN, CHAIN_TURN, COUNT_TURN = range(4)
POINTS = tuple(STALL_POINTS.values())
KINDS = len(POINTS)
NO_CEILING = 1 << 40
ABOVE_CEILING = UNDECIDED + 1  # in place of a grade

_NO_TURN, _GAVE_UP = -1, -2


class StallCount:
    """The stalls of one game."""

    stalls: Annotated[Array, np.int64, KINDS]
    rating: int
    budget: int  # the steps that counting may still take


@kernel
def rate(field: Field, counter: LayoutCounter, found: StallCount, highest: int, ceiling: int, budget: int) -> int:
    """Count the stalls into `found`, using tiers up to `highest`. Returns the grade, as `grade` would.

    Once the rating is above `ceiling`, play stops at the start of the next stall, and the result is ABOVE_CEILING.
    Only counting is charged to `budget`, so this decides every board that `grade` does.
    """
    for kind in range(KINDS):
        found.stalls[kind] = 0
    found.rating, found.budget = 0, budget
    if has_coin_toss(field):
        return GUESS
    start_game(field)
    hardest = stall = _NO_TURN
    covered_before = 0
    while True:
        # The order of `single` turns changes nothing: they all come before the next turn of another kind.
        deduce(field, SINGLE)
        covered, won = count(field, field.covered_safe), cleared(field)
        if stall != _NO_TURN and (covered < covered_before or won):
            found.stalls[stall] += 1
            found.rating += POINTS[stall]
            hardest, stall = max(hardest, stall), _NO_TURN
        if won:
            return min(SUBSET + hardest, EXACT)
        if found.rating > ceiling:
            return ABOVE_CEILING
        turn = take_turn(field, counter, found, highest)
        if turn < 0:
            return GUESS if turn == _NO_TURN else UNDECIDED
        stall, covered_before = max(stall, turn), covered


@inline
def take_turn(field: Field, counter: LayoutCounter, found: StallCount, highest: int) -> int:
    """Apply every deduction of the first kind that has any, and return that kind."""
    for tier in range(SUBSET, min(highest, OVERLAP) + 1):
        if _apply_pairs(field, tier):
            return SUBSET_TURN if tier == SUBSET else OVERLAP_TURN
    if highest < EXACT:
        return _NO_TURN
    steps_before = field.steps
    outcome = count_once(field, counter, found.budget // STEPS_PER_NODE)
    found.budget -= field.steps - steps_before
    if outcome == BY_CLUES:
        return CHAIN_TURN
    return COUNT_TURN if outcome == BY_TOTAL else _NO_TURN if outcome == STUCK else _GAVE_UP


@kernel
def _apply_pairs_in_tiles(field: Field, tier: int) -> bool:
    """Prove what pairs of numbers prove in this position. No window sees what another proves in the same turn."""
    proven, any_proven = field.choices, False
    clear(field, proven)
    overlap = repeat(-1 if tier == OVERLAP else 0)
    for window in range(field.windows):
        safe, mines = view(field, field.covered_safe, window), view(field, field.covered_mines, window)
        numbers = inner(field, window) & ~view(field, field.mines, window) & ~safe
        field.steps += 1
        if not has_cells(numbers & around(mines)):
            continue
        field.steps += 8
        cells = proven_side_by_side(numbers, safe, mines, overlap) | proven_apart(numbers, safe, mines, overlap)
        cells &= (safe | mines) & ~view(field, proven, window)
        if has_cells(cells):
            any_proven = True
            toggle(field, proven, window, cells)
            wake(field, window)
            wake_neighbours(field, window, cells)
    subtract(field, field.covered_safe, proven, field.covered_safe)
    subtract(field, field.covered_mines, proven, field.covered_mines)
    return any_proven


_apply_pairs = by_shape(_apply_pairs_in_tiles, table_rules.apply_pairs)
