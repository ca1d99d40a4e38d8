"""A position's layouts in the form that the player questions many times a move.

The counter's graph is built once and copied here without its dead ends. `questions.py` then weighs it under any
assumption, in plain floats. A frontier too large for that is cut down to its safest parts, and the others are taken
to hold their expected number of mines.
"""

import math
from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.kernels.count import build_graph, give_verdicts
from minewright.engine.reasoning.kernels.frontier import COUNTED, MAX_CELLS, MAX_NEIGHBOURS, MAX_NODES, LayoutCounter
from minewright.engine.reasoning.kernels.position import (
    MINE,
    NO_CELL,
    UNKNOWN,
    Position,
    count_state,
    describe_frontier,
    prove,
    read_view,
)

PARTS, SLOTS, NODES, TOTALS = 40, 600, 12_040, 104  # the most that is kept; 2 ** SLOTS must fit a float
NUMBERS = MAX_NEIGHBOURS + 1
TOSS_CELLS = 7  # the most cells of a toss and its wall that may be unknown
MOST_ASSUMED = NUMBERS
_STEPS_PER_NODE = 40  # to build the graph and weigh it

# A cell's slot is the layer of the graph that decides it, or one of these.
SETTLED, INTERIOR, NEAR_INTERIOR, FIRST_LAYER = range(4)

_PerSlot = Annotated[Array, np.float64, SLOTS + 1]
_PerPart = Annotated[Array, np.uint16, PARTS + 1]
_PerNode = Annotated[Array, np.uint16, NODES]
_PerCountAndNode = Annotated[Array, np.float64, NUMBERS * NODES]
_Table = Annotated[Array, np.float64, (PARTS + 1) * NUMBERS * TOTALS]
_Draws = Annotated[Array, np.float64, (MOST_ASSUMED + 1) * TOTALS]


class Odds:
    """Each part has a layer for each of its cells, and then one of final nodes. `extra` is mines over the fewest."""

    slot: Annotated[Array, np.uint16, MAX_CELLS]
    unknown_cell: Annotated[Array, np.uint32, MAX_CELLS]  # every cell that is not SETTLED
    unknowns: int
    numbers: int  # how many a cell of this shape can show
    interior: int
    spare: int  # the interior's mines when every part has its fewest
    whole: int  # 1 if no part was left out
    part_risk: Annotated[Array, np.float64, MAX_CELLS]  # scratch: the lowest in each of the counter's parts
    renamed: Annotated[Array, np.uint16, MAX_NODES]  # scratch: the counter's nodes, as they are numbered here

    parts: int
    first_layer: _PerPart
    spread: _PerPart  # the most `extra` of each part
    totals: int  # one more than the sum of those
    layer_start: Annotated[Array, np.uint16, SLOTS + 1]
    layer_cell: Annotated[Array, np.int32, SLOTS]  # NO_CELL for a layer of final nodes
    layer_part: Annotated[Array, np.uint16, SLOTS]
    if_safe: _PerNode
    if_mine: _PerNode
    extra: _PerNode

    interior_ways: Annotated[Array, np.float64, TOTALS]  # by the frontier's extra, in units of `unit` layouts
    unit: float
    mine_draws: _Draws  # by n and extra: the ways to pick n of the interior's mines in order
    safe_draws: _Draws

    all_ways: float
    chance: _PerSlot  # of a mine, with nothing assumed
    steps: int  # work done, at about a nanosecond a step

    # The question in hand.
    role: Annotated[Array, np.uint8, SLOTS]
    assumed: int
    assumed_cell: Annotated[Array, np.uint32, MOST_ASSUMED]
    assumed_slot: Annotated[Array, np.uint16, MOST_ASSUMED]
    interior_roles: Annotated[Array, np.int64, 4]  # how many interior cells have each role
    touched: _PerPart
    stale: _PerPart  # `ways` holds an earlier question's
    counted: _PerPart  # how many of the part's cells are being counted
    order: _PerPart
    ways: _PerCountAndNode  # to reach a node, with so many mines among the counted cells
    onward: _PerCountAndNode
    before: _Table  # by parts in `order`, counted mines and extra: the ways to get there
    after: _Table  # and the ways to finish
    near_ways: Annotated[Array, np.float64, NUMBERS * TOTALS]  # `interior_ways`, by its counted mines
    frontier_counted: int
    shows: Annotated[Array, np.float64, NUMBERS]  # the ways, by the mines among all the counted cells
    risk: _PerSlot


@inline
def final_layer(odds: Odds, part: int) -> int:
    return odds.first_layer[part + 1] - 1


@kernel
def read_odds(odds: Odds, position: Position, counter: LayoutCounter, view: bytes, mines: int, chances: Array) -> bool:
    """Take a view with its exact chances. False if there is nothing to question."""
    read_view(position, view)
    odds.spare, odds.unknowns, odds.numbers = mines, 0, position.sides + 1
    for cell in range(position.cells + 1):
        odds.slot[cell] = SETTLED
    for cell in range(position.cells):
        if chances[cell] == 1:
            prove(position, cell, MINE)
        elif position.state[cell] == UNKNOWN:
            odds.slot[cell], odds.unknown_cell[odds.unknowns] = INTERIOR, cell
            odds.unknowns += 1
    odds.spare -= count_state(position, MINE)
    if not describe_frontier(position, counter, MAX_NODES) or build_graph(counter, 1) != COUNTED:
        return False
    give_verdicts(counter)
    odds.interior, odds.steps = odds.unknowns - counter.unknowns, _STEPS_PER_NODE * min(counter.nodes, NODES)
    _keep_safest_parts(odds, counter, chances)
    return _weigh_interior(odds)


@kernel
def _keep_safest_parts(odds: Odds, counter: LayoutCounter, chances: Array) -> None:
    for part in range(counter.parts):
        odds.part_risk[part] = 1.0
        for turn in range(counter.part_start[part], counter.part_start[part + 1]):
            cell = counter.unknown_cell[counter.order[turn]]
            odds.slot[cell] = SETTLED
            odds.part_risk[part] = min(odds.part_risk[part], chances[cell])
    odds.parts, odds.totals, odds.assumed = 0, 1, 0
    odds.first_layer[0], odds.layer_start[FIRST_LAYER] = FIRST_LAYER, 1
    for _ in range(min(counter.parts, PARTS)):
        safest = 0
        for part in range(counter.parts):
            if odds.part_risk[part] < odds.part_risk[safest]:
                safest = part
        odds.part_risk[safest] = 2.0
        _keep_part(odds, counter, safest)
    odds.whole = odds.parts == counter.parts
    if not odds.whole:
        _leave_out_the_rest(odds, chances)


@kernel
def _keep_part(odds: Odds, counter: LayoutCounter, part: int) -> None:
    """Copy one of the counter's parts, if there is room."""
    first, cells = counter.part_start[part], counter.part_start[part + 1] - counter.part_start[part]
    fewest, most, living = cells, 0, 0
    for node in range(counter.final_start[part], counter.final_end[part]):
        fewest, most = min(fewest, counter.mines_used[node]), max(most, counter.mines_used[node])
    for node in range(counter.layer_start[first], counter.final_end[part]):
        living += counter.alive[node]
    layer = np.int64(odds.first_layer[odds.parts])
    name = np.int64(odds.layer_start[layer])
    if layer + cells >= SLOTS or name + living > NODES or odds.totals + most - fewest > TOTALS:
        return
    for node in range(counter.layer_start[first], counter.final_end[part]):
        odds.renamed[node] = name * counter.alive[node]
        name += counter.alive[node]
    for turn in range(first, first + cells):
        cell = counter.unknown_cell[counter.order[turn]]
        odds.slot[cell], odds.layer_cell[layer] = layer, cell
        odds.layer_part[layer], odds.role[layer] = odds.parts, 0
        for node in range(counter.layer_start[turn], counter.layer_end[turn]):
            if counter.alive[node]:
                copy = odds.renamed[node]
                odds.if_safe[copy] = odds.renamed[counter.if_safe[node]]
                odds.if_mine[copy] = odds.renamed[counter.if_mine[node]]
                odds.layer_start[layer + 1] = copy + 1
        layer += 1
    for node in range(counter.final_start[part], counter.final_end[part]):
        odds.extra[odds.renamed[node]] = counter.mines_used[node] - fewest
    odds.layer_cell[layer], odds.layer_start[layer + 1], odds.first_layer[odds.parts + 1] = NO_CELL, name, layer + 1
    odds.spread[odds.parts], odds.stale[odds.parts] = most - fewest, True
    odds.parts += 1
    odds.totals += most - fewest
    odds.spare -= fewest


@kernel
def _leave_out_the_rest(odds: Odds, chances: Array) -> None:
    kept, expected = 0, 0.5
    for index in range(odds.unknowns):
        cell = odds.unknown_cell[index]
        if odds.slot[cell] == SETTLED:
            expected += chances[cell]
        else:
            odds.unknown_cell[kept] = cell
            kept += 1
    odds.unknowns = kept
    odds.spare -= int(expected)


@kernel
def _weigh_interior(odds: Odds) -> bool:
    """False if no total fits, or the ways lie too far apart for floats."""
    most = min(odds.spare, odds.interior)
    if most < 0:
        return False
    ways = 1.0
    for extra in range(odds.totals):
        left = odds.spare - extra
        odds.interior_ways[extra] = 0.0
        if 0 <= left <= odds.interior:
            odds.interior_ways[extra] = ways
            ways *= left / (odds.interior - left + 1)
        mine_draws = safe_draws = 1.0
        for drawn in range(max(odds.numbers, TOSS_CELLS) + 1):
            odds.mine_draws[drawn * TOTALS + extra], odds.safe_draws[drawn * TOTALS + extra] = mine_draws, safe_draws
            mine_draws *= max(left - drawn, 0)
            safe_draws *= max(odds.interior - left - drawn, 0)
        if ways > 1e100:
            return False
    odds.unit = 1.0
    for drawn in range(min(most, odds.interior - most)):
        odds.unit = odds.unit * (odds.interior - drawn) / (drawn + 1)
        if odds.unit == math.inf:
            break
    return True
