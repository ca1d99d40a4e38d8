"""Which numbers in a rectangle are worth considering as chords, with the plan outside it held fixed.

An anchor is a patch of touching blanks and fixed chords: one click sets all of it off, whatever is chosen. Two chords
are linked, so that either leads to the other, if they touch each other or the same anchor.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box
from minewright.engine.kernels.tile import bit_count
from minewright.engine.measuring.kernels.chord_plan import Plan
from minewright.engine.measuring.kernels.zini import BLANK, LONE, MINE, PLACES

MOST_ANCHORS = 4  # around one cell
_MIDDLE = 4  # of a 3×3 square


class Choices:
    is_choice: Annotated[Array, np.int8, PLACES]
    due: Annotated[Array, np.int8, PLACES]  # MINE or LONE for such a cell that no fixed chord touches, or else 0
    anchor: Annotated[Array, np.int32, PLACES]  # the first place of the cell's anchor, or 0
    anchors: Annotated[Array, np.int32, (PLACES, MOST_ANCHORS)]  # that a choice touches
    anchor_count: Annotated[Array, np.int8, PLACES]
    places: Annotated[Array, np.int32, PLACES]  # of the choices, in rising order
    count: int
    stride: int
    steps: int
    # Sets of unlinked neighbours of one cell: their sizes, and as bits of its square, what each links to and leaves.
    set_size: Annotated[Array, np.int64, 256]
    set_links: Annotated[Array, np.int64, 256]
    set_leaves: Annotated[Array, np.int64, 256]


@entry
def list_choices(plans: Box[Plan], boxes: Box[Choices], top: int, bottom: int, left: int, right: int) -> int:
    """List the choices of a rectangle, whose bottom and right are left out. Returns the steps taken."""
    plan: Plan = plans[0]
    choices: Choices = boxes[0]
    choices.count, choices.stride = 0, plan.stride
    for place in range(plan.places):
        choices.is_choice[place] = 0
    for col in range(left, right):
        for place in range((col + 1) * plan.stride + top + 1, (col + 1) * plan.stride + bottom + 1):
            if plan.kind[place] >= LONE:
                choices.is_choice[place], choices.places[choices.count] = 1, place
                choices.count += 1
    choices.steps = plan.places + 10 * choices.count
    _find_anchors(plan, choices)
    for index in range(choices.count):
        _look_around(plan, choices, choices.places[index])
    # A few rounds take nearly all that can go.
    for _ in range(4):
        _drop_needless(plan, choices)
    return choices.steps


@kernel
def _find_anchors(plan: Plan, choices: Choices) -> None:
    unvisited = -1
    for place in range(plan.places):
        is_fixed = (plan.kind[place] == BLANK) | (plan.chorded[place] > choices.is_choice[place])
        choices.anchor[place] = unvisited if is_fixed else 0
    for first in range(plan.places):
        if choices.anchor[first] != unvisited:
            continue
        choices.anchor[first], plan.cascade[0], left = first, first, 1
        while left:
            left -= 1
            place = plan.cascade[left]
            for index in range(9):
                near = np.uint64(place + plan.offsets[index])
                is_new = choices.anchor[near] == unvisited
                choices.anchor[near] += is_new * (first - unvisited)
                plan.cascade[np.uint64(left)] = near
                left += is_new


@kernel
def _look_around(plan: Plan, choices: Choices, place: int) -> None:
    choices.anchor_count[place] = 0
    for index in range(9):
        near = place + plan.offsets[index]
        anchor, kind = choices.anchor[near], plan.kind[near]
        if anchor and not touches_anchor(choices, place, anchor):
            choices.anchors[place, choices.anchor_count[place]] = anchor
            choices.anchor_count[place] += 1
        is_due = (kind == MINE) | (kind == LONE)
        for beyond in range(9 if is_due else 0):
            is_due &= choices.anchor[np.uint64(near + plan.offsets[beyond])] == 0
        choices.due[near] = kind if is_due else 0


@inline
def touches_anchor(choices: Choices, place: int, anchor: int) -> bool:
    found = False
    for index in range(choices.anchor_count[place]):
        found |= choices.anchors[place, index] == anchor
    return found


@kernel
def share_anchor(choices: Choices, place: int, other: int) -> bool:
    found = False
    for index in range(choices.anchor_count[place]):
        found |= touches_anchor(choices, other, choices.anchors[place, index])
    return found


@inline
def _touch(choices: Choices, place: int, other: int) -> bool:
    """A cell touches itself."""
    apart = abs(place - other)
    return (apart <= 1) | (abs(apart - choices.stride) <= 1)


@inline
def are_linked(choices: Choices, place: int, other: int) -> bool:
    return _touch(choices, place, other) or share_anchor(choices, place, other)


@kernel
def _drop_needless(plan: Plan, choices: Choices) -> None:
    """Drop each choice that any plan can do without, at no cost."""
    kept = 0
    choices.steps += 40 * choices.count
    for index in range(choices.count):
        place = choices.places[index]
        own_flags = _own_flags(plan, choices, place)
        needless = _plain_clicks_match(plan, choices, place, 1 + own_flags)
        for side in range(9):
            other = place + plan.offsets[side]
            if not needless and other != place and choices.is_choice[other]:
                needless = _cost_of_moving(plan, choices, place, other) <= own_flags
        if needless:
            choices.is_choice[place] = 0
        else:
            choices.places[kept] = place
            kept += 1
    choices.count = kept


@kernel
def _own_flags(plan: Plan, choices: Choices, place: int) -> int:
    """The mines that no other chord could need flagged."""
    flags = 0
    for index in range(9):
        near = place + plan.offsets[index]
        if choices.due[near] == MINE:
            users = 0
            for beyond in range(9):
                users += choices.is_choice[np.uint64(near + plan.offsets[beyond])]
            flags += users == 1
    return flags


@kernel
def _plain_clicks_match(plan: Plan, choices: Choices, place: int, saving: int) -> bool:
    """Whether doing without this chord costs `saving` at most, whichever of its neighbours are chorded.

    Its group falls into a part for each anchor and each of some unlinked neighbours. Every part but one needs a click,
    as does every lone number that they leave.
    """
    lone = 0
    for index in range(9):
        lone |= (choices.due[place + plan.offsets[index]] == LONE) << index
    allowed = saving + 1 - choices.anchor_count[place]
    if bit_count(lone) > allowed:
        return False
    choices.set_size[0], choices.set_links[0], choices.set_leaves[0], sets = 0, 0, lone, 1
    for index in range(9):
        near = place + plan.offsets[index]
        if index == _MIDDLE or not choices.is_choice[near] or share_anchor(choices, place, near):
            continue
        links = opens = 0
        for side in range(9):
            other = place + plan.offsets[side]
            opens |= _touch(choices, near, other) << side
            links |= (choices.is_choice[other] != 0 and are_linked(choices, near, other)) << side
        for old in range(sets):
            if not choices.set_links[old] >> index & 1:
                size, leaves = choices.set_size[old] + 1, choices.set_leaves[old] & ~opens
                if size + bit_count(leaves) > allowed:
                    return False
                choices.set_size[sets], choices.set_leaves[sets] = size, leaves
                choices.set_links[sets] = choices.set_links[old] | links
                sets += 1
    return True


@kernel
def _cost_of_moving(plan: Plan, choices: Choices, place: int, other: int) -> int:
    """The most that chording a neighbour instead can add: its further flags, and what it fails to open or lead to."""
    cost = 0
    for index in range(choices.anchor_count[place]):
        cost += not touches_anchor(choices, other, choices.anchors[place, index])
    for index in range(9):
        gained, lost = other + plan.offsets[index], place + plan.offsets[index]
        cost += (choices.due[gained] == MINE) & (not _touch(choices, gained, place))
        if not _touch(choices, lost, other):
            cost += choices.due[lost] == LONE or (choices.is_choice[lost] and not share_anchor(choices, lost, other))
    return cost
