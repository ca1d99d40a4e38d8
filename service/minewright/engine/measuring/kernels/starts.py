"""Finding the blanks from which a board is cleared.

Knowing more never hinders a rule. So a game that reveals a start is won, and no blank that a lost game reveals is one.
"""

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import SIDE, Field, Plane, clear, count, flip, has, nth_cell, subtract, unite
from minewright.engine.kernels.records import Array, Box, Bytes
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.tile import has_cells
from minewright.engine.kernels.touching import select_near
from minewright.engine.kernels.windows import any_awake, inner, next_awake, view
from minewright.engine.measuring.kernels.metrics import first_click_opens
from minewright.engine.reasoning.kernels.deduce import (
    cleared,
    deduce_in_window,
    has_coin_toss,
    mark_numbers,
    start_game,
)
from minewright.engine.reasoning.kernels.frontier import LayoutCounter
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS, STEPS_PER_NODE, STUCK, count_once
from minewright.engine.reasoning.kernels.tiers import EXACT

UNTRIED, START, NO_START = range(3)


class Blanks:
    untried: Plane
    starts: Plane


@entry
def try_openings(
    fields: Box[AnyField], counters: Box[LayoutCounter], records: Box[Blanks], verdicts: Bytes, tier: int, budget: int
) -> int:
    """Play from one opening after another, updating the verdict of each cell, row-major. Returns the steps."""
    field: Field = fields[0]
    blanks: Blanks = records[0]
    assert len(verdicts) == field.width * field.height
    field.steps = 0
    _read_verdicts(field, blanks, verdicts)
    while count(field, blanks.untried) and field.steps < budget:
        field.click = nth_cell(field, blanks.untried, 0)
        field.steps += 4 * field.windows
        if not count(field, blanks.starts) and has_coin_toss(field):
            clear(field, blanks.untried)
        elif _is_won(field, counters[0], blanks, tier):
            first_click_opens(field)  # leaves the opening in `reached`
            unite(field, blanks.starts, field.reached, blanks.starts)
            subtract(field, blanks.untried, field.reached, blanks.untried)
        else:
            mark_numbers(field, field.reached)
            subtract(field, blanks.untried, field.reached, blanks.untried)
    for row in range(field.height):
        for col in range(field.width):
            untried, start = has(blanks.untried, row * SIDE + col), has(blanks.starts, row * SIDE + col)
            verdicts[row * field.width + col] = UNTRIED if untried else START if start else NO_START
    return field.steps


@inline
def _read_verdicts(field: Field, blanks: Blanks, verdicts: Array) -> None:
    select_near(field, field.cells, field.mines, False, field.blanks)
    clear(field, blanks.untried)
    clear(field, blanks.starts)
    for row in range(field.height):
        for col in range(field.width):
            cell, verdict = row * SIDE + col, verdicts[row * field.width + col]
            if verdict != NO_START and has(field.blanks, cell):
                flip(blanks.starts if verdict == START else blanks.untried, cell)


@kernel
def _is_won(field: Field, counter: LayoutCounter, blanks: Blanks, tier: int) -> bool:
    """False also where counting passes the budget of a grade."""
    start_game(field)
    last_step = field.steps + EXACT_STEPS
    while not _rules_reach_a_start(field, blanks, tier) and not cleared(field):
        if tier < EXACT or count_once(field, counter, (last_step - field.steps) // STEPS_PER_NODE) >= STUCK:
            return False
    return True


@inline
def _rules_reach_a_start(field: Field, blanks: Blanks, tier: int) -> bool:
    reached = False
    while any_awake(field):
        window = next_awake(field)
        if not reached:
            deduce_in_window(field, window, tier)
            revealed = inner(field, window) & ~view(field, field.covered_safe, window)
            reached = has_cells(revealed & view(field, blanks.starts, window))
    return reached
