"""Drawing one layout, uniformly, from all that fit a view.

The counting graph knows in how many ways each node can be reached. So a walk from the end to the start, which takes
each step in proportion to the ways that lead to it, is equally likely to follow any one layout.
"""

import math
from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Bools, Box, Bytes
from minewright.engine.making.kernels.draws import splitmix
from minewright.engine.reasoning.kernels.count import build_graph, give_verdicts
from minewright.engine.reasoning.kernels.frontier import (
    CAN_BE_SAFE,
    COUNTED,
    MAX_CELLS,
    MAX_NODES,
    LayoutCounter,
)
from minewright.engine.reasoning.kernels.pairs import apply_pair_rules
from minewright.engine.reasoning.kernels.position import (
    MINE,
    NO_CELL,
    SAFE,
    UNKNOWN,
    Position,
    apply_single_rule,
    count_state,
    describe_frontier,
    prove,
    read_view,
)
from minewright.engine.reasoning.kernels.weigh import NEVER, combine_parts, count_with_total, mine_range, weigh_forward

_FRACTION = 2.0**-53


class Draw:
    """A random stream, and the options of one choice."""

    key: np.uint64
    draws: int
    odds: Annotated[Array, np.float64, MAX_CELLS]  # logarithms, as in the counter


@entry
def mark_safe(positions: Box[Position], counters: Box[LayoutCounter], view: bytes, mines: int, safe: Bools) -> bool:
    """Mark each covered cell that is certainly safe, without working out any chance. False if there is no counting."""
    position: Position = positions[0]
    counter: LayoutCounter = counters[0]
    assert len(view) == len(safe) == position.cells
    read_view(position, view)
    if apply_pair_rules(position) != NO_CELL or not describe_frontier(position, counter, MAX_NODES):
        return False
    mines -= count_state(position, MINE)
    interior = count_state(position, UNKNOWN) - counter.unknowns
    total_matters = not counter.unknowns < mines < interior  # else the interior can make up for any frontier
    if (count_with_total(counter, mines, interior) if total_matters else build_graph(counter, 0)) != COUNTED:
        return False
    give_verdicts(counter)
    interior_is_safe = total_matters and counter.interior_verdict == CAN_BE_SAFE
    for cell in range(position.cells):
        safe[cell] = (position.state[cell] == SAFE) | (position.state[cell] == UNKNOWN) & interior_is_safe
    for unknown in range(counter.unknowns):
        safe[counter.unknown_cell[unknown]] = counter.verdict[unknown] == CAN_BE_SAFE
    return True


@entry
def draw_layout(
    positions: Box[Position],
    counters: Box[LayoutCounter],
    all_draws: Box[Draw],
    view: bytes,
    mines: int,
    cell: int,
    is_mine: bool,
    key: int,
    layout: Bytes,
) -> bool:
    """Fill `layout` with one in which the covered `cell` is as told. False if there is none, or no counting them."""
    position: Position = positions[0]
    counter: LayoutCounter = counters[0]
    draw: Draw = all_draws[0]
    assert len(view) == len(layout) == position.cells
    draw.key, draw.draws = np.uint64(key), 0
    read_view(position, view)
    prove(position, cell, MINE if is_mine else SAFE)
    fewest = _count(position, counter)
    if fewest < 0:
        return False
    interior, spare = count_state(position, UNKNOWN) - counter.unknowns, mines - fewest - count_state(position, MINE)
    extra = _draw_frontier_total(counter, draw, spare, interior)
    if extra < 0:
        return False
    _draw_frontier(position, counter, draw, extra)
    _draw_interior(position, draw, spare - extra, interior)
    for index in range(position.cells):
        layout[index] = position.state[index] == MINE
    return True


@inline
def _count(position: Position, counter: LayoutCounter) -> int:
    """Count the ways to each node and each total. Returns the fewest mines that the frontier can hold, or -1."""
    if apply_single_rule(position) != NO_CELL:
        return -1
    if not describe_frontier(position, counter, MAX_NODES) or build_graph(counter, 1) != COUNTED:
        return -1
    weigh_forward(counter)
    return combine_parts(counter)


@kernel
def _draw_frontier_total(counter: LayoutCounter, draw: Draw, spare: int, interior: int) -> int:
    """How many of the `spare` mines go to the frontier, beyond its fewest; the interior takes the rest."""
    row, end = counter.row_start[counter.parts], counter.row_start[counter.parts + 1]
    for extra in range(end - row):
        left = spare - extra
        draw.odds[extra] = NEVER
        if 0 <= left <= interior:
            draw.odds[extra] = counter.totals[row + extra] - math.lgamma(left + 1) - math.lgamma(interior - left + 1)
    return _choose(draw, end - row)


@kernel
def _draw_frontier(position: Position, counter: LayoutCounter, draw: Draw, extra: int) -> None:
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
                draw.odds[option] = ways_before + counter.weight[first + option]
            node += _choose(draw, finals)
        extra -= counter.mines_used[node] - fewest
        _walk_back(position, counter, draw, part, node)


@kernel
def _walk_back(position: Position, counter: LayoutCounter, draw: Draw, part: int, node: int) -> None:
    """Decide a part's unknowns along one of the paths that end at `node`."""
    for layer in range(counter.part_start[part + 1] - 1, counter.part_start[part] - 1, -1):
        share, chosen = _fraction(draw), node
        for earlier in range(counter.layer_start[layer], counter.layer_end[layer]):
            if share >= 0 and (counter.if_safe[earlier] == node or counter.if_mine[earlier] == node):
                share -= math.exp(counter.weight[earlier] - counter.weight[node])
                chosen = earlier
        position.state[counter.unknown_cell[counter.order[layer]]] = MINE if counter.if_mine[chosen] == node else SAFE
        node = chosen


@kernel
def _draw_interior(position: Position, draw: Draw, mines: int, cells: int) -> None:
    """Each of the cells that no number sees takes a mine with the chance that is left to it."""
    for cell in range(position.cells):
        if position.state[cell] == UNKNOWN:
            if _fraction(draw) * cells < mines:
                position.state[cell] = MINE
                mines -= 1
            cells -= 1


@kernel
def _choose(draw: Draw, options: int) -> int:
    """One of the first `options`, in proportion to its odds; -1 if none has any."""
    best, total = NEVER, 0.0
    for option in range(options):
        best = max(best, draw.odds[option])
    if best == NEVER:
        return -1
    for option in range(options):
        total += math.exp(draw.odds[option] - best)
    share, chosen = _fraction(draw) * total, -1
    for option in range(options):
        if share >= 0 and draw.odds[option] != NEVER:
            share -= math.exp(draw.odds[option] - best)
            chosen = option
    return chosen


@kernel
def _fraction(draw: Draw) -> float:
    """From 0 up to, but not including, 1."""
    draw.draws += 1
    return (splitmix(draw.key, draw.draws) >> np.uint64(11)) * _FRACTION
