"""Grading a field: the rules first, and counting only when they stall."""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import Field, count, has, list_cells, remove
from minewright.engine.kernels.forms import by_shape
from minewright.engine.kernels.touching import list_around, select_near, wake_all, wake_at
from minewright.engine.reasoning.kernels.count import build_graph, give_verdicts
from minewright.engine.reasoning.kernels.deduce import cleared, deduce, has_coin_toss, mark_numbers, start_game
from minewright.engine.reasoning.kernels.frontier import (
    CAN_BE_MINE,
    CAN_BE_SAFE,
    COUNTED,
    MAX_OPEN_CLUES,
    LayoutCounter,
    add_clue,
    add_member,
    arrange,
    begin,
    find_unknown,
)
from minewright.engine.reasoning.kernels.quick import deduce_quickly
from minewright.engine.reasoning.kernels.tiers import EXACT, GUESS, UNDECIDED
from minewright.engine.reasoning.kernels.weigh import count_with_total

# What one board may spend on counting: about 0.2 s. Boards made at the `exact` tier depend on this figure.
EXACT_STEPS = 20_000_000
STEPS_PER_NODE = 3
_STEPS_PER_CLUE = 12

BY_CLUES, BY_TOTAL, STUCK, GAVE_UP = range(4)


@kernel
def grade(field: Field, counter: LayoutCounter, lowest: int, highest: int, budget: int) -> int:
    """The first tier from `lowest` to `highest` that clears the field; else GUESS, or UNDECIDED if out of budget."""
    if has_coin_toss(field):
        return GUESS
    start_game(field)
    for tier in range(lowest, highest + 1):
        if tier > lowest:
            wake_all(field)
        if highest < EXACT:
            deduce_quickly(field, tier)
        else:
            deduce(field, tier)
        if cleared(field):
            return tier
    if highest < EXACT:
        return GUESS
    last_step = field.steps + budget
    while not cleared(field):
        outcome = count_once(field, counter, (last_step - field.steps) // STEPS_PER_NODE)
        if outcome >= STUCK:
            return GUESS if outcome == STUCK else UNDECIDED
        deduce(field, EXACT)
    return EXACT


@inline
def _classic_limit(field: Field, counter: LayoutCounter) -> None:
    """Lower than the counter's own, and fixed by the seeds that users hold."""
    counter.most_open = MAX_OPEN_CLUES


@inline
def _counters_limit(field: Field, counter: LayoutCounter) -> None:
    pass


_limit_open_clues = by_shape(_classic_limit, _counters_limit)


@kernel
def count_once(field: Field, counter: LayoutCounter, node_limit: int) -> int:
    """Prove what holds in every layout: by the clues alone if that gives anything, else with the mine total."""
    begin(counter, node_limit)
    _limit_open_clues(field, counter)
    _describe_frontier(field, counter)
    status = build_graph(counter, 0) if arrange(counter) else -1
    field.steps += _STEPS_PER_CLUE * counter.clues + STEPS_PER_NODE * counter.nodes
    if status != COUNTED:
        return GAVE_UP
    give_verdicts(counter)
    if _apply_verdicts(field, counter):
        return BY_CLUES
    if field.total_unknown:
        return STUCK

    mines = count(field, field.covered_mines)
    interior = mines + count(field, field.covered_safe) - counter.unknowns
    if counter.unknowns < mines < interior:
        return STUCK  # the interior can make up for any frontier, so the total adds nothing
    status = count_with_total(counter, mines, interior)
    field.steps += STEPS_PER_NODE * (counter.nodes + counter.table_work)
    if status != COUNTED:
        return GAVE_UP
    proven = _apply_verdicts(field, counter)
    if interior and counter.interior_verdict != CAN_BE_SAFE | CAN_BE_MINE:
        _prove_interior(field, counter)
        proven = True
    return BY_TOTAL if proven else STUCK


@kernel
def _describe_frontier(field: Field, counter: LayoutCounter) -> None:
    # When the rules have stalled, a number that touches any unproven cell touches an unproven mine.
    mark_numbers(field, field.reached)
    select_near(field, field.reached, field.covered_mines, True, field.choices)
    for index in range(list_cells(field, field.choices)):
        clue = field.pool[index]
        add_clue(counter, clue, 0)
        for listed in range(list_around(field, clue)):
            cell = field.around[listed]
            if has(field.covered_mines, cell) | has(field.covered_safe, cell):
                counter.need[index] += has(field.covered_mines, cell)
                add_member(counter, cell)
    field.steps += 4 * field.windows


@kernel
def _apply_verdicts(field: Field, counter: LayoutCounter) -> bool:
    proven = False
    for unknown in range(counter.unknowns):
        if counter.verdict[unknown] != CAN_BE_SAFE | CAN_BE_MINE:
            remove(field.covered_safe, counter.unknown_cell[unknown])
            remove(field.covered_mines, counter.unknown_cell[unknown])
            wake_at(field, counter.unknown_cell[unknown])
            proven = True
    return proven


@kernel
def _prove_interior(field: Field, counter: LayoutCounter) -> None:
    plane = field.covered_safe if counter.interior_verdict == CAN_BE_SAFE else field.covered_mines
    for index in range(list_cells(field, plane)):
        if find_unknown(counter, field.pool[index]) < 0:
            remove(plane, field.pool[index])
    wake_all(field)
