"""Repair: play the board, and wherever the rules stall, change the covered cells until they go on.

A rule rests only on the cells that it proves. So changing a cell that is still unproven spoils no earlier deduction,
and play carries on from where it stopped.
"""

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import NO_CELL, Field, copy, count, flip, has, unite
from minewright.engine.kernels.forms import by_shape
from minewright.engine.kernels.records import Box
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.touching import select_near, wake_at
from minewright.engine.making.kernels.deal import deal
from minewright.engine.making.kernels.draws import REPAIR_STAGE, pick, start_stream
from minewright.engine.reasoning.kernels.deduce import cleared, mark_numbers, start_game
from minewright.engine.reasoning.kernels.quick import deduce_quickly
from minewright.engine.reasoning.kernels.tiers import ANY_LOGIC, OVERLAP

_FAIR_SAMPLE = 16


@inline
def _classic_swaps(field: Field) -> int:
    return 4096


@inline
def _shaped_swaps(field: Field) -> int:
    return 256


# A pass is the smallest slice of a repair; this keeps one to some tens of milliseconds on the largest board.
_swaps_per_pass = by_shape(_classic_swaps, _shaped_swaps)


@entry
def repair(fields: Box[AnyField], key: int, attempt: int, turn: int, last: int, budget: int) -> tuple[bool, int, int]:
    """Make passes until one clears the board untouched. Returns whether one did, the next turn, and the steps."""
    field: Field = fields[0]
    field.steps = 0
    while turn < last and field.steps < budget:
        if turn == 0:
            deal(field, key, attempt)
        start_stream(field, key, attempt, REPAIR_STAGE, turn)
        turn += 1
        if field.logic == ANY_LOGIC or _repair_pass(field) == 0:
            return True, turn, field.steps
    return False, turn, field.steps


@inline
def _repair_pass(field: Field) -> int:
    """Play from the first click, swapping two cells at each stall. Returns the swaps."""
    tier = min(field.logic, OVERLAP)
    start_game(field)
    deduce_quickly(field, tier)
    swaps, changed = 0, True
    while swaps < min(_swaps_per_pass(field), field.width * field.height) and not cleared(field):
        if changed:
            _mark_stuck_cells(field)
            _mark_partners(field)
        stuck, partner = pick(field, field.choices), pick(field, field.blanks)
        if stuck == NO_CELL or partner == NO_CELL:
            # Swaps have buried the numbers that led here. The next pass stalls somewhere that a player can reach.
            return swaps + 1
        changed = has(field.mines, stuck) != has(field.mines, partner)
        if changed:
            _change(field, stuck)
            _change(field, partner)
            deduce_quickly(field, tier)
        swaps += 1
        field.steps += 3 * field.windows
    return swaps


@kernel
def _mark_stuck_cells(field: Field) -> None:
    """In `field.choices`: the unproven cells beside a number or, if proven mines wall the numbers in, that wall.

    Leaves the numbers in `field.reached` and the unproven cells in `field.unproven`.
    """
    mark_numbers(field, field.reached)
    unite(field, field.covered_safe, field.covered_mines, field.unproven)
    select_near(field, field.unproven, field.reached, True, field.choices)
    if count(field, field.choices) == 0:
        select_near(field, field.mines, field.unproven, True, field.blanks)
        select_near(field, field.blanks, field.reached, True, field.choices)


@kernel
def _mark_partners(field: Field) -> None:
    """In `field.blanks`: the unproven cells away from the numbers, so that a swap deals the stuck cell afresh.

    Near the end there are too few of those to be a fair sample, and any allowed cell will do.
    """
    select_near(field, field.unproven, field.reached, False, field.blanks)
    if count(field, field.blanks) < _FAIR_SAMPLE:
        copy(field, field.allowed, field.blanks)


@kernel
def _change(field: Field, cell: int) -> None:
    """Turn a mine into a safe cell or the reverse. A proven cell stays proven, which the next pass checks."""
    flip(field.mines, cell)
    if has(field.covered_safe, cell) | has(field.covered_mines, cell):
        flip(field.covered_safe, cell)
        flip(field.covered_mines, cell)
    wake_at(field, cell)
