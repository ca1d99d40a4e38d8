"""Drawing one layout, uniformly, from all that fit a view.

The counting graph knows in how many ways each node can be reached. So a walk from the end to the start, which takes
each step in proportion to the ways that lead to it, is equally likely to follow any one layout.
"""

import math
from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box
from minewright.engine.making.kernels.draws import splitmix
from minewright.engine.reasoning.kernels.count import build_graph
from minewright.engine.reasoning.kernels.frontier import (
    COUNTED,
    MAX_CELLS,
    MAX_NODES,
    LayoutCounter,
    arrange,
    begin,
)
from minewright.engine.reasoning.kernels.position import (
    MINE,
    SAFE,
    UNKNOWN,
    Position,
    apply_single_rule,
    describe_clue,
    place_of,
    prove,
    read_view,
)
from minewright.engine.reasoning.kernels.weigh import NEVER, combine_parts, mine_range, weigh_forward

_FRACTION = 2.0**-53


class Lottery:
    """A random stream, and the options of one choice."""

    key: np.uint64
    draws: int
    odds: Annotated[Array, np.float64, MAX_CELLS]  # logarithms, as in the counter


@entry
def draw_layout(
    positions: Box,
    counters: Box,
    lotteries: Box,
    view: bytes,
    width: int,
    height: int,
    mines: int,
    cell: int,
    is_mine: bool,
    key: int,
    layout: Array,
) -> bool:
    """Fill `layout` with one in which the covered `cell` is as told. False if there is none, or no counting them."""
    position: Position = positions[0]
    counter: LayoutCounter = counters[0]
    lottery: Lottery = lotteries[0]
    lottery.key, lottery.draws = np.uint64(key), 0
    read_view(position, view, width, height)
    prove(position, place_of(position, cell // width, cell % width), MINE if is_mine else SAFE)
    fewest = _count(position, counter)
    if fewest < 0:
        return False
    interior, spare = -counter.unknowns, mines - fewest
    for place in range(place_of(position, height, 0)):
        interior += position.state[place] == UNKNOWN
        spare -= position.state[place] == MINE
    extra = _draw_frontier_total(counter, lottery, spare, interior)
    if extra < 0:
        return False
    _draw_frontier(position, counter, lottery, extra)
    _draw_interior(position, lottery, spare - extra, interior)
    for index in range(width * height):
        layout[index] = position.state[place_of(position, index // width, index % width)] == MINE
    return True


@inline
def _count(position: Position, counter: LayoutCounter) -> int:
    """Count the ways to each node and each total. Returns the fewest mines that the frontier can hold, or -1."""
    if apply_single_rule(position):
        return -1
    begin(counter, MAX_NODES)
    for index in range(position.frontier_size):
        describe_clue(position, counter, position.frontier[index])
    if not arrange(counter) or build_graph(counter, 1) != COUNTED:
        return -1
    weigh_forward(counter)
    return combine_parts(counter)


@kernel
def _draw_frontier_total(counter: LayoutCounter, lottery: Lottery, spare: int, interior: int) -> int:
    """How many of the `spare` mines go to the frontier, beyond its fewest; the interior takes the rest."""
    row, end = counter.row_start[counter.parts], counter.row_start[counter.parts + 1]
    for extra in range(end - row):
        left = spare - extra
        lottery.odds[extra] = NEVER
        if 0 <= left <= interior:
            lottery.odds[extra] = counter.totals[row + extra] - math.lgamma(left + 1) - math.lgamma(interior - left + 1)
    return _choose(lottery, end - row)


@kernel
def _draw_frontier(position: Position, counter: LayoutCounter, lottery: Lottery, extra: int) -> None:
    """Share `extra` mines among the parts, last first, and draw each part's layout."""
    for part in range(counter.parts - 1, -1, -1):
        first, finals = counter.final_start[part], counter.final_end[part] - counter.final_start[part]
        row, following = counter.row_start[part], counter.row_start[part + 1]
        fewest, _ = mine_range(counter, part)
        node = first
        if row != following:
            for option in range(finals):
                before = extra - (counter.mines_used[first + option] - fewest)
                ways_before = counter.totals[row + before] if 0 <= before < following - row else NEVER
                lottery.odds[option] = ways_before + counter.weight[first + option]
            node += _choose(lottery, finals)
        extra -= counter.mines_used[node] - fewest
        _walk_back(position, counter, lottery, part, node)


@kernel
def _walk_back(position: Position, counter: LayoutCounter, lottery: Lottery, part: int, node: int) -> None:
    """Decide a part's unknowns along one of the paths that end at `node`."""
    for layer in range(counter.part_start[part + 1] - 1, counter.part_start[part] - 1, -1):
        share, chosen = _fraction(lottery), node
        for earlier in range(counter.layer_start[layer], counter.layer_end[layer]):
            if share >= 0 and (counter.if_safe[earlier] == node or counter.if_mine[earlier] == node):
                share -= math.exp(counter.weight[earlier] - counter.weight[node])
                chosen = earlier
        position.state[counter.unknown_cell[counter.order[layer]]] = MINE if counter.if_mine[chosen] == node else SAFE
        node = chosen


@kernel
def _draw_interior(position: Position, lottery: Lottery, mines: int, cells: int) -> None:
    """Each of the cells that no number sees takes a mine with the chance that is left to it."""
    for place in range(place_of(position, position.height, 0)):
        if position.state[place] == UNKNOWN:
            if _fraction(lottery) * cells < mines:
                position.state[place] = MINE
                mines -= 1
            cells -= 1


@kernel
def _choose(lottery: Lottery, options: int) -> int:
    """One of the first `options`, in proportion to its odds; -1 if none has any."""
    best, total = NEVER, 0.0
    for option in range(options):
        best = max(best, lottery.odds[option])
    if best == NEVER:
        return -1
    for option in range(options):
        total += math.exp(lottery.odds[option] - best)
    share, chosen = _fraction(lottery) * total, -1
    for option in range(options):
        if share >= 0 and lottery.odds[option] != NEVER:
            share -= math.exp(lottery.odds[option] - best)
            chosen = option
    return chosen


@kernel
def _fraction(lottery: Lottery) -> float:
    """From 0 up to, but not including, 1."""
    lottery.draws += 1
    return (splitmix(lottery.key, lottery.draws) >> np.uint64(11)) * _FRACTION
