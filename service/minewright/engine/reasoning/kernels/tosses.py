"""Coin tosses: pairs of layouts that no number can ever tell apart, of which any player loses one.

Two cells side by side with one mine make a toss if the cells that touch only one of them are all mines. So does a
square of four with two mines on a diagonal, if the four cells off its corners are. A reveal in or around a toss risks
layouts that were half lost already, so it costs less than it seems to.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.kernels.frontier import MAX_CELLS
from minewright.engine.reasoning.kernels.listing import part_layouts
from minewright.engine.reasoning.kernels.odds import FIRST_LAYER, SETTLED, Odds, final_layer
from minewright.engine.reasoning.kernels.position import MINE, OUTSIDE, Position
from minewright.engine.reasoning.kernels.questions import IS_MINE, IS_SAFE, ROUNDING, ask, assume, new_question

_NEGLIGIBLE = 0.001


class Tosses:
    """For each cell, the share of all layouts that is lost to tosses."""

    within: Annotated[Array, np.float64, MAX_CELLS]  # that it is a cell of
    around: Annotated[Array, np.float64, MAX_CELLS]  # that need it to be a mine
    forced: Annotated[Array, np.uint8, MAX_CELLS]  # 1 if it is a mine only in a toss, so that waiting gains nothing

    shape: Annotated[Array, np.int64, 8]  # the toss in hand: a safe cell and a mine, once or twice, then the wall
    size: int


@kernel
def find_tosses(tosses: Tosses, odds: Odds, position: Position, last_step: int) -> None:
    for index in range(odds.unknowns):
        place = odds.unknown_cell[index]
        tosses.within[place] = tosses.around[place] = tosses.forced[place] = 0
    for part in range(odds.parts):
        if odds.steps < last_step and part_layouts(odds, part) == 2 and _is_blind(odds, position, part):
            for layer in range(odds.first_layer[part], final_layer(odds, part)):
                tosses.forced[odds.layer_place[layer]] = 1
    for index in range(odds.unknowns):
        place, down = odds.unknown_cell[index], position.stride
        if odds.steps > last_step:
            break
        if _is_pair(tosses, odds, position, place, 1, down):
            _weigh(tosses, odds, 2)
        if _is_pair(tosses, odds, position, place, down, 1):
            _weigh(tosses, odds, 2)
        if _is_square(tosses, odds, position, place):
            _weigh(tosses, odds, 4)


@kernel
def _is_blind(odds: Odds, position: Position, part: int) -> bool:
    """Whether a part's two layouts put as many mines around each unknown cell outside it."""
    first, final = odds.first_layer[part], final_layer(odds, part)
    for layer in range(first, final):
        for side in range(8):
            watcher = odds.layer_place[layer] + position.offsets[side]
            if odds.slot[watcher] == SETTLED or first <= odds.slot[watcher] < final:
                continue
            node, difference = odds.layer_start[first], 0
            for seen in range(first, final):
                mine = odds.if_mine[node] != 0
                node = odds.if_mine[node] if mine else odds.if_safe[node]
                apart = abs(odds.layer_place[seen] - watcher)
                if apart == 1 or abs(apart - position.stride) <= 1:
                    difference += 1 if mine else -1
            if difference:
                return False
    return True


@inline
def _add_wall(tosses: Tosses, odds: Odds, position: Position, place: int) -> bool:
    """False if the place cannot be a mine or the board's edge."""
    if odds.slot[place] == SETTLED:
        return position.state[place] == MINE or position.state[place] == OUTSIDE
    tosses.shape[tosses.size] = place
    tosses.size += 1
    return True


@inline
def _is_pair(tosses: Tosses, odds: Odds, position: Position, place: int, along: int, across: int) -> bool:
    tosses.shape[0], tosses.shape[1], tosses.size = place, place + along, 2
    possible = odds.slot[place + along] != SETTLED
    for side in range(-1, 2):
        possible = possible and _add_wall(tosses, odds, position, place - along + side * across)
        possible = possible and _add_wall(tosses, odds, position, place + 2 * along + side * across)
    return possible and tosses.size <= 6


@inline
def _is_square(tosses: Tosses, odds: Odds, position: Position, place: int) -> bool:
    down = position.stride
    tosses.shape[0], tosses.shape[1], tosses.size = place, place + 1, 4
    tosses.shape[2], tosses.shape[3] = place + down + 1, place + down
    possible = min(odds.slot[place + 1], odds.slot[place + down], odds.slot[place + down + 1]) != SETTLED
    for corner in (-down - 1, -down + 2, 2 * down - 1, 2 * down + 2):
        possible = possible and _add_wall(tosses, odds, position, place + corner)
    return possible and tosses.size <= 7


@kernel
def _weigh(tosses: Tosses, odds: Odds, cells: int) -> None:
    """Credit the toss in hand to its cells and its wall. It is counted exactly only where that could matter."""
    in_interior, on_frontier, at_most, linked = 1.0, 1.0, 1.0, 0
    for index in range(tosses.size):
        slot = odds.slot[tosses.shape[index]]
        chance = odds.chance[slot] if index >= cells or index % 2 else 1 - odds.chance[slot]
        if slot < FIRST_LAYER:
            in_interior *= chance
        else:
            on_frontier, at_most, linked = on_frontier * chance, min(at_most, chance), linked + 1
    if in_interior * at_most < _NEGLIGIBLE:
        return
    lost = in_interior * on_frontier
    if linked > 1 or odds.interior < 16:
        for index in range(tosses.size):
            assume(odds, tosses.shape[index], IS_MINE if index >= cells or index % 2 else IS_SAFE)
        lost = ask(odds) / odds.all_ways
        new_question(odds)
    for index in range(tosses.size):
        place = tosses.shape[index]
        if index >= cells:
            tosses.around[place] += lost
        else:
            tosses.within[place] += lost
            tosses.forced[place] |= lost > max(odds.chance[odds.slot[place]] - ROUNDING, 0)
