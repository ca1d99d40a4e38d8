"""The order in which to decide the choices.

An item is something through which choices affect each other: a mine, a lone number, an anchor, or a choice that its
neighbours lead to. It is open while some of its choices are decided and some are not. The sweep's work grows
exponentially with the open items, so the order keeps them few.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import SIDE
from minewright.engine.kernels.records import Array, Box
from minewright.engine.measuring.kernels.chord_choices import Choices, share_anchor
from minewright.engine.measuring.kernels.chord_plan import Plan
from minewright.engine.measuring.kernels.zini import PLACES

MOST_CHOICES = 1024
MOST_ITEMS = 9 * MOST_CHOICES
_REACH = 40  # how far a choice can move at a time
_WIDEST = 255
_DIRECTIONS = ((1, 0), (0, 1), (2, 1), (2, -1), (1, 1), (1, -1), (1, 2), (1, -2))  # across, and down
_DISTANCES = 8 * SIDE  # along a direction
# These two, and the weights of items, are fitted to Expert boards.
_GROWTH = 1.12  # of the work, with each unit of weight that is open
_WORTH_ANOTHER_TRY = 3  # times the steps spent on the order so far


class Order:
    """Choices are named by their index in `Choices.places`."""

    choice_at: Annotated[Array, np.int64, MOST_CHOICES]
    turn_of: Annotated[Array, np.int64, MOST_CHOICES]
    best: Annotated[Array, np.int64, MOST_CHOICES]
    items: Annotated[Array, np.int32, (MOST_CHOICES, 9)]  # of each choice
    item_count: Annotated[Array, np.int32, MOST_CHOICES]
    item_at: Annotated[Array, np.int32, PLACES]  # from 1
    item_place: Annotated[Array, np.int32, MOST_ITEMS + 1]
    first_use: Annotated[Array, np.int32, MOST_ITEMS + 2]  # where an item's choices begin in `users`
    users: Annotated[Array, np.int32, MOST_ITEMS]
    weight: Annotated[Array, np.int32, MOST_ITEMS + 1]
    width: Annotated[Array, np.int64, MOST_CHOICES + 1]  # the weight that is open before each turn
    change: Annotated[Array, np.int64, MOST_CHOICES + 1]
    work: Annotated[Array, np.float64, _WIDEST + 1]  # expected at each width
    distance: Annotated[Array, np.int64, MOST_CHOICES]
    first_turn: Annotated[Array, np.int64, _DISTANCES]  # at each distance
    item_total: int
    turns: int
    steps: int


@entry
def choose_order(plans: Box[Plan], boxes: Box[Choices], orders: Box[Order]) -> tuple[float, int]:
    """Needs at most MOST_CHOICES choices. Returns roughly the steps that the sweep will take, and those taken here."""
    choices: Choices = boxes[0]
    order: Order = orders[0]
    order.turns, order.steps = choices.count, 20 * choices.count
    _list_items(plans[0], choices, order)
    _list_users(order)
    order.work[0] = 1.0
    for width in range(_WIDEST):
        order.work[width + 1] = order.work[width] * _GROWTH
    least = np.inf
    for across, down in _DIRECTIONS:
        _line_up(choices, order, across, down)
        work = _improve(order, 2)
        if work < least:
            least = work
            for turn in range(order.turns):
                order.best[turn] = order.choice_at[turn]
        if least < _WORTH_ANOTHER_TRY * order.steps:
            break
    for turn in range(order.turns):
        _put(order, order.best[turn], turn)
    return _improve(order, 2), order.steps


@kernel
def _improve(order: Order, rounds: int) -> float:
    _measure(order)
    for _ in range(rounds):
        for choice in range(order.turns):
            _move_to_best_turn(order, choice)
    return _measure(order)


@kernel
def _list_items(plan: Plan, choices: Choices, order: Order) -> None:
    for item in range(1, order.item_total + 1):
        order.item_at[order.item_place[item]] = 0
    order.item_total = 0
    for choice in range(choices.count):
        place = choices.places[choice]
        order.item_count[choice] = 0
        for index in range(choices.anchor_count[place]):
            _add_item(order, choice, choices.anchors[place, index], 2)
        for index in range(9):
            near = place + plan.offsets[index]
            leads_to = choices.is_choice[near] and (near == place or not share_anchor(choices, place, near))
            if choices.due[near] or leads_to:
                _add_item(order, choice, near, (2 if choices.due[near] else 0) + choices.is_choice[near])


@kernel
def _add_item(order: Order, choice: int, place: int, weight: int) -> None:
    if not order.item_at[place]:
        order.item_total += 1
        order.item_at[place], order.item_place[order.item_total] = order.item_total, place
        order.first_use[order.item_total], order.weight[order.item_total] = 0, weight
    order.items[choice, order.item_count[choice]] = order.item_at[place]
    order.item_count[choice] += 1
    order.first_use[order.item_at[place]] += 1


@kernel
def _list_users(order: Order) -> None:
    """`first_use` comes in as each item's count of choices."""
    order.first_use[order.item_total + 1] = 0
    for item in range(1, order.item_total + 2):
        order.first_use[item] += order.first_use[item - 1]
    for choice in range(order.turns):
        for index in range(order.item_count[choice]):
            item = order.items[choice, index]
            order.first_use[item] -= 1
            order.users[order.first_use[item]] = choice


@inline
def _put(order: Order, choice: int, turn: int) -> None:
    order.choice_at[turn], order.turn_of[choice] = choice, turn


@kernel
def _line_up(choices: Choices, order: Order, across: int, down: int) -> None:
    """Sort the choices along a direction."""
    order.steps += 100
    for distance in range(_DISTANCES):
        order.first_turn[distance] = 0
    for choice in range(order.turns):
        col, row = divmod(choices.places[choice], choices.stride)
        order.distance[choice] = 2 * SIDE + across * col + down * row
        order.first_turn[order.distance[choice] + 1] += 1
    for distance in range(_DISTANCES - 1):
        order.first_turn[distance + 1] += order.first_turn[distance]
    for choice in range(order.turns):
        _put(order, choice, order.first_turn[order.distance[choice]])
        order.first_turn[order.distance[choice]] += 1


@inline
def span(order: Order, item: int, without: int) -> tuple[int, int]:
    """The first and last turns of an item's choices, apart from one."""
    first, last = MOST_CHOICES, -1
    for use in range(order.first_use[item], order.first_use[item + 1]):
        user = order.users[np.uint64(use)]
        turn = order.turn_of[np.uint64(user)]
        first, last = min(first, MOST_CHOICES if user == without else turn), max(last, -1 if user == without else turn)
    return first, last


@inline
def _work(order: Order, width: int) -> float:
    return order.work[np.uint64(min(width, _WIDEST))]


@kernel
def _measure(order: Order) -> float:
    """Set the widths, and return the work that they foretell."""
    for turn in range(order.turns + 1):
        order.width[turn] = 0
    for item in range(1, order.item_total + 1):
        first, last = span(order, item, -1)
        order.width[first + 1] += order.weight[item]
        order.width[last + 1] -= order.weight[item]
    work = 0.0
    for turn in range(order.turns):
        order.width[turn + 1] += order.width[turn]
        work += _work(order, order.width[turn + 1])
    return work


@kernel
def _move_to_best_turn(order: Order, choice: int) -> None:
    now = order.turn_of[choice]
    earliest, latest = max(now - _REACH, 0), min(now + _REACH, order.turns - 1)
    _set_changes(order, choice, earliest, latest)
    order.steps += 30
    best, least, extra = now, 0.0, 0.0
    for turn in range(now + 1, latest + 1):
        extra += _work(order, order.width[turn + 1] - order.change[turn]) - _work(order, order.width[turn])
        if extra <= least:
            best, least = turn, extra
    extra = 0.0
    for turn in range(now - 1, earliest - 1, -1):
        extra += _work(order, order.width[turn] + order.change[turn]) - _work(order, order.width[turn + 1])
        if extra <= least:
            best, least = turn, extra
    for turn in range(now, best):
        _put(order, order.choice_at[turn + 1], turn)
        order.width[turn + 1] = order.width[turn + 2] - order.change[turn + 1]
    for turn in range(now, best, -1):
        _put(order, order.choice_at[turn - 1], turn)
        order.width[turn] = order.width[turn - 1] + order.change[turn - 1]
    _put(order, choice, best)


@inline
def _set_changes(order: Order, choice: int, earliest: int, latest: int) -> None:
    """For each turn that the choice could move to, the weight that it would open less that which it would close."""
    now = order.turn_of[choice]
    for turn in range(earliest, latest + 2):
        order.change[np.uint64(turn)] = 0
    for index in range(order.item_count[choice]):
        item = order.items[choice, index]
        first, last = span(order, item, choice)
        if last >= 0:
            order.change[earliest] += order.weight[item]
            for turn in (first, last):
                order.change[min(max(turn + (turn < now), earliest), latest + 1)] -= order.weight[item]
    total = 0
    for turn in range(earliest, latest + 1):
        total += order.change[np.uint64(turn)]
        order.change[np.uint64(turn)] = total
