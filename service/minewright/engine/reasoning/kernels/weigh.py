"""Bringing in the mine total, which ties the parts together and gives each layout its weight.

Weights are logarithms of counts. A count of none is NEVER, and no rounding can turn any other count into it, so what
is possible is decided exactly.
"""

import math

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.reasoning.kernels.count import DEAD_END, build_graph, give_verdicts
from minewright.engine.reasoning.kernels.frontier import (
    CAN_BE_MINE,
    CAN_BE_SAFE,
    COUNTED,
    MAX_TOTALS,
    TOO_COMPLEX,
    WRONG_TOTAL,
    LayoutCounter,
)

NEVER = -math.inf


@kernel
def count_with_total(counter: LayoutCounter, mines: int, interior: int) -> int:
    """Give every unknown its verdict and chance, when `mines` lie among them and `interior` cells that no clue sees."""
    status = build_graph(counter, 1)
    if status != COUNTED:
        return status
    weigh_forward(counter)
    fewest = combine_parts(counter)
    if fewest < 0:
        return TOO_COMPLEX
    if not _weigh_interior(counter, mines - fewest, interior):
        return WRONG_TOTAL
    for part in range(counter.parts - 1, -1, -1):
        _weigh_backward(counter, part, _weigh_finals(counter, part))
    give_verdicts(counter)
    return COUNTED


@kernel
def count_without_total(counter: LayoutCounter) -> int:
    """Give every unknown its verdict and chance, when each layout that fits the clues counts once."""
    status = build_graph(counter, 0)
    if status != COUNTED:
        return status
    weigh_forward(counter)
    for part in range(counter.parts):
        final = counter.final_start[part]  # the only one, as mines are not told apart
        everything, counter.weight[final] = counter.weight[final], 0.0
        _weigh_backward(counter, part, everything)
    give_verdicts(counter)
    counter.interior_verdict, counter.interior_chance = CAN_BE_SAFE | CAN_BE_MINE, 0.5
    return COUNTED


@kernel
def _plus(a: float, b: float) -> float:
    larger, smaller = max(a, b), min(a, b)
    return larger if smaller == NEVER else larger + math.log(1 + math.exp(smaller - larger))


@kernel
def weigh_forward(counter: LayoutCounter) -> None:
    """Count the ways to reach each node."""
    for node in range(counter.nodes):
        counter.weight[node] = NEVER
    for part in range(counter.parts):
        root = counter.layer_start[counter.part_start[part]]
        counter.weight[root] = 0.0
        for node in range(root, counter.final_start[part]):
            for successor in (counter.if_safe[node], counter.if_mine[node]):
                if successor != DEAD_END:
                    counter.weight[successor] = _plus(counter.weight[successor], counter.weight[node])


@kernel
def mine_range(counter: LayoutCounter, part: int) -> tuple[int, int]:
    fewest, most = len(counter.order), 0
    for node in range(counter.final_start[part], counter.final_end[part]):
        fewest, most = min(fewest, counter.mines_used[node]), max(most, counter.mines_used[node])
    return fewest, most


@kernel
def combine_parts(counter: LayoutCounter) -> int:
    """Fill a row of `totals` for each part: the ways for those before it to use each number of mines over the fewest.

    A part with a fixed number of mines shares its row with the next. Returns the fewest mines that all the parts can
    use, or -1 if the table would be too much work.
    """
    fewest_in_all, row, width, work = 0, 0, 1, 0
    counter.totals[0] = 0.0
    for part in range(counter.parts):
        counter.row_start[part] = row
        fewest, most = mine_range(counter, part)
        fewest_in_all += fewest
        if fewest == most:
            continue
        following, grown = row + width, width + most - fewest
        work += width * (most - fewest + 1)
        if following + grown > MAX_TOTALS or work > counter.node_limit:
            return -1
        for index in range(following, following + grown):
            counter.totals[index] = NEVER
        for node in range(counter.final_start[part], counter.final_end[part]):
            target = following + counter.mines_used[node] - fewest
            for extra in range(width):
                ways = counter.totals[row + extra] + counter.weight[node]
                counter.totals[target + extra] = _plus(counter.totals[target + extra], ways)
        row, width = following, grown
    counter.row_start[counter.parts], counter.row_start[counter.parts + 1] = row, row + width
    counter.table_work = work
    return fewest_in_all


@kernel
def _weigh_interior(counter: LayoutCounter, spare: int, interior: int) -> bool:
    """Replace the last row by the ways to put the remaining mines in the interior. False if no total fits."""
    row, end = counter.row_start[counter.parts], counter.row_start[counter.parts + 1]
    ways, everything, mine_weight = 0.0, NEVER, NEVER
    counter.interior_verdict = 0
    for index in range(row, end):
        left, before = spare - (index - row), counter.totals[index]
        counter.totals[index] = NEVER
        if not 0 <= left <= interior:
            continue
        counter.totals[index] = ways
        if before != NEVER:
            everything = _plus(everything, before + ways)
            counter.interior_verdict |= CAN_BE_SAFE * (left < interior) | CAN_BE_MINE * (left > 0)
        if left:
            mine_weight = _plus(mine_weight, before + ways + math.log(left / interior))
            # Only ratios matter, so each binomial follows from the one before.
            ways += math.log(left / (interior - left + 1))
    counter.interior_chance = math.exp(mine_weight - everything)
    return everything != NEVER


@kernel
def _weigh_finals(counter: LayoutCounter, part: int) -> float:
    """Give each final node the ways to fill the rest of the board, and return the weight of all layouts.

    The part's row of `totals` turns round too: it now holds the ways to finish from each number of mines.
    """
    first, end = counter.final_start[part], counter.final_end[part]
    row, following = counter.row_start[part], counter.row_start[part + 1]
    fewest, _ = mine_range(counter, part)
    for node in range(first, end):
        counter.outer[node - first] = 0.0 if row == following else NEVER
    for extra in range(following - row):
        onward = NEVER
        for node in range(first, end):
            after = counter.totals[following + extra + counter.mines_used[node] - fewest]
            counter.outer[node - first] = _plus(counter.outer[node - first], counter.totals[row + extra] + after)
            onward = _plus(onward, counter.weight[node] + after)
        counter.totals[row + extra] = onward
    everything = NEVER
    for node in range(first, end):
        everything = _plus(everything, counter.weight[node] + counter.outer[node - first])
        counter.weight[node] = counter.outer[node - first]
        counter.alive[node] = counter.weight[node] != NEVER
    return everything


@inline
def _weigh_backward(counter: LayoutCounter, part: int, everything: float) -> None:
    """Turn each node's ways in into its ways onward, adding up the share of layouts with a mine at each unknown."""
    for position in range(counter.part_start[part + 1] - 1, counter.part_start[part] - 1, -1):
        chance = 0.0
        for node in range(counter.layer_start[position], counter.layer_end[position]):
            with_mine = counter.weight[counter.if_mine[node]]
            if with_mine != NEVER:
                chance += math.exp(counter.weight[node] + with_mine - everything)
            counter.weight[node] = _plus(counter.weight[counter.if_safe[node]], with_mine)
        counter.chance[counter.order[position]] = chance
