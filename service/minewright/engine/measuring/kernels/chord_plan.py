"""A plan is a set of numbers to chord. This turns one into moves.

Cells lie at the same places as in zini.py.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box
from minewright.engine.measuring.kernels.zini import BLANK, LONE, MINE, PLACES

REVEAL, FLAG, CHORD = range(3)


class Plan:
    kind: Annotated[Array, np.int8, PLACES]
    chorded: Annotated[Array, np.int8, PLACES]
    done: Annotated[Array, np.int8, PLACES]  # flagged or revealed
    cascade: Annotated[Array, np.int32, PLACES]
    waiting: Annotated[Array, np.int32, PLACES]  # a stack of the planned chords that are revealed
    actions: Annotated[Array, np.int8, PLACES]
    targets: Annotated[Array, np.int32, PLACES]
    offsets: Annotated[Array, np.int64, 9]  # to the cells of a 3×3 square from its middle
    stride: int
    places: int
    waiting_chords: int
    moves: int


@entry
def play_plan(plans: Box[Plan]) -> int:
    """Fill `actions` and `targets` with a winning game, and return its length."""
    plan: Plan = plans[0]
    plan.moves = plan.waiting_chords = 0
    for place in range(plan.places):
        plan.done[place] = 0
    for place in range(plan.places):
        if (plan.chorded[place] or plan.kind[place] == BLANK) and not plan.done[place]:
            _note(plan, REVEAL, place)
            _show(plan, place)
            while plan.waiting_chords:
                plan.waiting_chords -= 1
                _chord(plan, plan.waiting[plan.waiting_chords])
    for place in range(plan.places):
        if plan.kind[place] == LONE and not plan.done[place]:
            _note(plan, REVEAL, place)
    return plan.moves


@inline
def _note(plan: Plan, action: int, place: int) -> None:
    plan.actions[plan.moves], plan.targets[plan.moves] = action, place
    plan.moves += 1


@inline
def _is_covered_safe(plan: Plan, place: int) -> bool:
    return plan.kind[place] > MINE and not plan.done[place]


@kernel
def _show(plan: Plan, first: int) -> None:
    plan.done[first], plan.cascade[0], left = 1, first, 1
    while left:
        left -= 1
        place = plan.cascade[left]
        if plan.chorded[place]:
            plan.waiting[plan.waiting_chords] = place
            plan.waiting_chords += 1
        for index in range(9 if plan.kind[place] == BLANK else 0):
            near = place + plan.offsets[index]
            if _is_covered_safe(plan, near):
                plan.done[near], plan.cascade[left] = 1, near
                left += 1


@kernel
def _chord(plan: Plan, place: int) -> None:
    """A chord that would open nothing is left out, with its flags. So no move can follow the win."""
    opens = False
    for index in range(9):
        near = place + plan.offsets[index]
        if _is_covered_safe(plan, near):
            _show(plan, near)
            opens = True
    if not opens:
        return
    for index in range(9):
        near = place + plan.offsets[index]
        if plan.kind[near] == MINE and not plan.done[near]:
            plan.done[near] = 1
            _note(plan, FLAG, near)
    _note(plan, CHORD, place)
