"""Searching for a board that meets the whole spec: by fresh deals, among all layouts, or by steering one."""

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import MAX_CELLS, NO_CELL, Field, clear, count, flip, nth_cell, remove, subtract
from minewright.engine.kernels.forms import by_shape, never
from minewright.engine.kernels.records import Array, Box, Ints
from minewright.engine.kernels.tables import AnyField, ShapedField, forget_work, wake_around
from minewright.engine.making.kernels.deal import deal
from minewright.engine.making.kernels.draws import STEER_STAGE, pick, start_stream
from minewright.engine.measuring.kernels.metrics import bbbv
from minewright.engine.reasoning.kernels.deduce import cleared, deduce
from minewright.engine.reasoning.kernels.frontier import LayoutCounter
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS, grade
from minewright.engine.reasoning.kernels.tiers import ANY_LOGIC, OVERLAP, SINGLE

NO_MAX_BBBV = MAX_CELLS
UNSOLVABLE = 2 * MAX_CELLS  # further from the spec than any 3BV can be


@kernel
def _distance(field: Field, counter: LayoutCounter, tolerated: int) -> int:
    """How far the layout is from the spec: its 3BV outside the window, plus 1 if it is too easy. 0 meets it.

    Work stops as soon as the distance is known to be over `tolerated`. Every solve here starts from the first click.
    """
    distance = 0
    if field.min_bbbv or field.max_bbbv < NO_MAX_BBBV:
        value = bbbv(field)
        distance = max(0, field.min_bbbv - value, value - field.max_bbbv)
    if distance > tolerated or field.logic == ANY_LOGIC:
        return distance
    lowest = field.min_logic - 1 if field.min_logic > SINGLE else field.logic
    tier = grade(field, counter, lowest, field.logic, EXACT_STEPS)
    return UNSOLVABLE if tier > field.logic else distance + (tier < field.min_logic)


@kernel
def _stalls_on_the_rim(field: ShapedField) -> bool:
    """Whether the rules stall even with all but the rim given away. Most failures lie there, and this is a short game.

    Dense deals fail sooner when they are played from the click, and a 3BV window is quicker to try.
    """
    cells, has_window = count(field, field.cells), field.min_bbbv or field.max_bbbv < NO_MAX_BBBV
    if not SINGLE <= field.logic <= OVERLAP or has_window or 4 * field.mine_total > cells:
        return False
    if 2 * count(field, field.rim) > cells:
        return False
    forget_work(field)
    subtract(field, field.rim, field.mines, field.covered_safe)
    subtract(field, field.rim, field.covered_safe, field.covered_mines)
    remove(field.covered_safe, field.click)
    wake_around(field, field.rim)
    deduce(field, field.logic)
    return not cleared(field)


_fails_at_a_glance = by_shape(never, _stalls_on_the_rim)


@entry
def reject(
    fields: Box[AnyField], counters: Box[LayoutCounter], key: int, number: int, last: int, budget: int
) -> tuple[bool, int, int]:
    """Deal from `number` on until one meets the spec. Returns whether one did, the next number, and the steps."""
    field: Field = fields[0]
    field.steps = 0
    while number < last and field.steps < budget:
        deal(field, key, number)
        number += 1
        # Most shapes are cleared within a deal or two, and then a first look would only add work.
        if not (number > 2 and _fails_at_a_glance(field)) and _distance(field, counters[0], 0) == 0:
            return True, number, field.steps
    return False, number, field.steps


@entry
def try_each(fields: Box[AnyField], counters: Box[LayoutCounter], chosen: Ints, budget: int) -> tuple[bool, bool]:
    """Try the layouts in order, from the one that `chosen` names. Returns whether one met the spec, and if any is left.

    `chosen` holds rising indexes into the allowed cells: those of the mines, or of the safe cells if they are fewer.
    """
    field: Field = fields[0]
    field.steps = 0
    while field.steps < budget:
        allowed = _lay_chosen(field, chosen)
        if _distance(field, counters[0], 0) == 0:
            return True, True
        if not _next_choice(chosen, allowed):
            return False, False
    return False, True


@inline
def _lay_chosen(field: Field, chosen: Array) -> int:
    """Returns how many cells there are to choose from."""
    clear(field, field.mines)
    for index in range(len(chosen)):
        flip(field.mines, nth_cell(field, field.allowed, chosen[index]))
    if len(chosen) != field.mine_total:
        subtract(field, field.allowed, field.mines, field.mines)
    field.steps += len(chosen) * field.tiles + field.tiles
    return count(field, field.allowed)


@inline
def _next_choice(chosen: Array, allowed: int) -> bool:
    for index in range(len(chosen)):
        if chosen[index] + 1 < (chosen[index + 1] if index + 1 < len(chosen) else allowed):
            chosen[index] += 1
            return True
        chosen[index] = index
    return False


@entry
def steer(
    fields: Box[AnyField],
    counters: Box[LayoutCounter],
    key: int,
    attempt: int,
    turn: int,
    last: int,
    budget: int,
    stop_at_spec: bool,
) -> tuple[bool, int, int]:
    """Move a mine each turn, keeping the moves that take the board no further from the spec.

    Returns whether the board meets the spec, the next turn, and the steps.
    """
    field: Field = fields[0]
    counter: LayoutCounter = counters[0]
    distance = _distance(field, counter, UNSOLVABLE)
    # That solve is repeated after each pause, so charging for it would make the steps depend on the slicing.
    field.steps = 0
    while turn < last and field.steps < budget and not (stop_at_spec and distance == 0):
        start_stream(field, key, attempt, STEER_STAGE, turn)
        distance = _try_move(field, counter, distance)
        turn += 1
    return distance == 0, turn, field.steps


@inline
def _try_move(field: Field, counter: LayoutCounter, distance: int) -> int:
    subtract(field, field.allowed, field.mines, field.choices)
    mine, free = pick(field, field.mines), pick(field, field.choices)
    if mine == NO_CELL or free == NO_CELL:
        return distance
    flip(field.mines, mine)
    flip(field.mines, free)
    after = _distance(field, counter, distance)
    if after > distance:
        flip(field.mines, mine)
        flip(field.mines, free)
    return min(after, distance)
