"""Searching for a board of a given rating: by fresh deals, or by moving one mine at a time.

Every figure here, and the order of the draws, is fixed by the seeds that users hold.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import NO_CELL, SIDE, Field, Plane, copy, flip, has, subtract, unite
from minewright.engine.kernels.records import Array, Box
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.tile import TILE_COLS, load, rectangle, store
from minewright.engine.kernels.touching import select_near
from minewright.engine.making.kernels.deal import deal
from minewright.engine.making.kernels.draws import STEER_STAGE, below, pick, start_stream
from minewright.engine.making.kernels.search import NO_MAX_BBBV
from minewright.engine.measuring.kernels.metrics import bbbv
from minewright.engine.measuring.kernels.stalls import ABOVE_CEILING, KINDS, POINTS, StallCount, rate
from minewright.engine.reasoning.kernels.deduce import mark_numbers
from minewright.engine.reasoning.kernels.frontier import LayoutCounter
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS
from minewright.engine.reasoning.kernels.tiers import SINGLE

TOO_FAR = 1 << 30  # further from the spec than any board that logic clears

MOVES_PER_CLIMB_ROUND = 8
_FOCUS_ODDS = 2  # one round in this many works at the edge of a stall
_NEARBY_ODDS = 2  # one move in this many stays within _REACH cells
_REACH = 2
_SPELL_ROUNDS = 128  # spells that refuse every step back alternate with spells that take some
_SLIP_ODDS = 4  # those take a step back of n points one time in this many to the power n


class Goal:
    """The rating that a spec asks for, and how near the search has come."""

    focus: Plane  # each move of a round changes one of these cells

    min_rating: int
    max_rating: int
    min_stalls: Annotated[Array, np.int64, KINDS]

    distance: int  # of the board in hand
    rating: int

    closest_distance: int
    closest_rating: int
    closest_stalls: Annotated[Array, np.int64, KINDS]


@entry
def reject_rated(
    fields: Box[AnyField],
    counters: Box[LayoutCounter],
    counts: Box[StallCount],
    goals: Box[Goal],
    key: int,
    number: int,
    last: int,
    budget: int,
) -> tuple[bool, int, int]:
    """Deal from `number` on until one meets the spec. Returns whether one did, the next number, and the steps."""
    field: Field = fields[0]
    field.steps = 0
    while number < last and field.steps < budget:
        deal(field, key, number)
        number += 1
        if _distance(field, counters[0], counts[0], goals[0], 0, 0) == 0:
            return True, number, field.steps
    return False, number, field.steps


@entry
def climb(
    fields: Box[AnyField],
    counters: Box[LayoutCounter],
    counts: Box[StallCount],
    goals: Box[Goal],
    key: int,
    attempt: int,
    turn: int,
    last: int,
    budget: int,
) -> tuple[int, int]:
    """Make rounds of moves: up to the spec if the board is short of it, or else within it, to round `last`.

    Returns the next round and the steps. The board's distance and rating are left in the goal.
    """
    field: Field = fields[0]
    counter: LayoutCounter = counters[0]
    found: StallCount = counts[0]
    goal: Goal = goals[0]
    goal.distance = _distance(field, counter, found, goal, TOO_FAR, 0)
    goal.rating, climbing = found.rating, goal.distance > 0
    # That game is repeated after each pause, so charging for it would make the steps depend on the slicing.
    field.steps = 0
    while turn < last and field.steps < budget and not (climbing and goal.distance == 0):
        start_stream(field, key, attempt, STEER_STAGE, turn)
        copy(field, field.allowed, goal.focus)
        if climbing and goal.rating and below(field, _FOCUS_ODDS) == 0:
            _focus_on_a_stall(field, counter, found, goal)
        for _ in range(MOVES_PER_CLIMB_ROUND):
            _try_move(field, counter, found, goal, turn // _SPELL_ROUNDS % 2 == 1)
        turn += 1
    return turn, field.steps


@kernel
def _distance(field: Field, counter: LayoutCounter, found: StallCount, goal: Goal, tolerated: int, slip: int) -> int:
    """How far the layout is from the spec, in points and 3BV. 0 meets it.

    TOO_FAR if that is over `tolerated`, or over `tolerated + slip` for a layout whose 3BV is in the window.
    """
    distance = 0
    if field.min_bbbv or field.max_bbbv < NO_MAX_BBBV:
        value = bbbv(field)
        distance = max(0, field.min_bbbv - value, value - field.max_bbbv)
    tolerated += 0 if distance else slip
    if distance > tolerated:
        return TOO_FAR
    ceiling = goal.max_rating + tolerated - distance
    # The cheapest stall of each tier costs a point more than that of the tier before.
    tier = rate(field, counter, found, min(field.logic, SINGLE + ceiling), ceiling, EXACT_STEPS)
    if tier > field.logic:
        return TOO_FAR
    distance += _points_away(found, goal) + (tier < field.min_logic)
    if distance < goal.closest_distance:
        goal.closest_distance, goal.closest_rating = distance, found.rating
        for kind in range(KINDS):
            goal.closest_stalls[kind] = found.stalls[kind]
    return distance if distance <= tolerated else TOO_FAR


@inline
def _points_away(found: StallCount, goal: Goal) -> int:
    """The points of the missing stalls, plus how far outside its range the rating would be with them."""
    missing = 0
    for kind in range(KINDS):
        missing += POINTS[kind] * max(0, goal.min_stalls[kind] - found.stalls[kind])
    return missing + max(0, goal.min_rating - found.rating - missing, found.rating + missing - goal.max_rating)


@inline
def _focus_on_a_stall(field: Field, counter: LayoutCounter, found: StallCount, goal: Goal) -> None:
    """Narrow the focus to the frontier at some stall. On a large board, few moves elsewhere change the rating."""
    if rate(field, counter, found, field.logic, below(field, goal.rating) - 1, EXACT_STEPS) == ABOVE_CEILING:
        mark_numbers(field, field.reached)
        unite(field, field.covered_safe, field.covered_mines, field.unproven)
        select_near(field, field.unproven, field.reached, True, field.choices)
        select_near(field, field.allowed, field.choices, True, goal.focus)


@inline
def _try_move(field: Field, counter: LayoutCounter, found: StallCount, goal: Goal, may_slip: bool) -> None:
    """Swap a mine with a free cell, and keep the move if it takes the board no further from the spec.

    Within the spec each move is as likely as its reverse, so that the walk tends to the uniform law.
    """
    climbing = goal.distance > 0
    cell = pick(field, goal.focus if climbing else field.allowed)
    if cell == NO_CELL:
        return
    partner = _pick_partner(field, cell, climbing and below(field, _NEARBY_ODDS) == 0)
    if partner == NO_CELL:
        return
    slip = 0
    while climbing and may_slip and below(field, _SLIP_ODDS) == 0:
        slip += 1
    flip(field.mines, cell)
    flip(field.mines, partner)
    after = _distance(field, counter, found, goal, goal.distance, slip)
    if after == TOO_FAR:
        flip(field.mines, cell)
        flip(field.mines, partner)
    else:
        goal.distance, goal.rating = after, found.rating


@kernel
def _pick_partner(field: Field, cell: int, nearby: bool) -> int:
    """A free cell for a mine, or a mine for a free cell."""
    if has(field.mines, cell):
        subtract(field, field.allowed, field.mines, field.choices)
    else:
        copy(field, field.mines, field.choices)
    for tile in range(field.tiles if nearby else 0):
        word = field.tile_start[tile]
        row, col = cell // SIDE - word % SIDE, cell % SIDE - word // SIDE * TILE_COLS
        square = rectangle(row - _REACH, row + _REACH + 1, col - _REACH, col + _REACH + 1)
        store(field.choices, word, load(field.choices, word) & square)
    return pick(field, field.choices)
