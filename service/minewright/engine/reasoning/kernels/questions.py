"""What would follow if some cells were safe, others mines, and so many mines lay among some more.

`new_question`, then `assume` for each cell; `ask` gives the ways for each count, and `answer` the risks given one.
Only the parts that hold an assumed cell are counted afresh, and no graph is built.
"""

import math

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.reasoning.kernels.odds import (
    FIRST_LAYER,
    INTERIOR,
    NEAR_INTERIOR,
    NODES,
    NUMBERS,
    SETTLED,
    TOTALS,
    Odds,
    final_layer,
)
from minewright.engine.reasoning.kernels.position import Position, neighbour

FREE, IS_SAFE, IS_MINE, IS_COUNTED = range(4)  # a cell's role in a question
ROUNDING = 1e-9  # chances closer than this are equal


@inline
def row_of(turn: int, counted: int) -> int:
    """Where a row of `before` or `after` starts."""
    return (turn * NUMBERS + counted) * TOTALS


@kernel
def new_question(odds: Odds) -> None:
    for index in range(odds.assumed):
        odds.slot[odds.assumed_cell[index]] = odds.assumed_slot[index]
        odds.role[odds.assumed_slot[index]] = FREE
    odds.assumed = 0
    for role in range(4):
        odds.interior_roles[role] = 0
    for part in range(odds.parts):
        odds.touched[part] = odds.counted[part] = 0


@kernel
def assume(odds: Odds, cell: int, role: int) -> None:
    slot = odds.slot[cell]
    if slot == SETTLED:
        return
    odds.assumed_cell[odds.assumed], odds.assumed_slot[odds.assumed] = cell, slot
    odds.assumed += 1
    if slot == INTERIOR:
        odds.interior_roles[role] += 1
        odds.slot[cell] = NEAR_INTERIOR if role == IS_COUNTED else SETTLED
    else:
        odds.role[slot], odds.touched[odds.layer_part[slot]] = role, True
        odds.counted[odds.layer_part[slot]] += role == IS_COUNTED


@kernel
def ask(odds: Odds) -> float:
    """Fill `shows`, and return its sum."""
    untouched, last = 0, odds.parts
    for part in range(odds.parts):
        if odds.touched[part] or odds.stale[part]:
            _count_forward(odds, part)
        odds.stale[part] = odds.touched[part]
        # Touched parts go last, so that the others need one row each.
        last -= odds.touched[part]
        odds.order[last if odds.touched[part] else untouched] = part
        untouched += 1 - odds.touched[part]
    _combine_parts(odds)
    _split_interior(odds)
    for count in range(odds.numbers):
        odds.shows[count] = 0.0
    everything = 0.0
    for counted in range(odds.frontier_counted + 1):
        for near in range(odds.interior_roles[IS_COUNTED] + 1):
            ways = 0.0
            for extra in range(odds.totals):
                ways += odds.before[row_of(odds.parts, counted) + extra] * odds.near_ways[near * TOTALS + extra]
            odds.shows[counted + near] += ways
            everything += ways
    return everything


@kernel
def ask_reveal(odds: Odds, position: Position, cell: int) -> float:
    """Ask what number the cell would show, less the mines known around it."""
    new_question(odds)
    assume(odds, cell, IS_SAFE)
    for side in range(position.sides):
        assume(odds, neighbour(position, cell, side), IS_COUNTED)
    return ask(odds)


@kernel
def weigh_as_it_stands(odds: Odds) -> bool:
    """Fill `all_ways` and `chance`. False if floats cannot hold them."""
    new_question(odds)
    odds.all_ways = ask(odds)
    if not 1e-200 < odds.all_ways < math.inf:
        return False
    answer(odds, 0)
    for slot in range(odds.first_layer[odds.parts]):
        odds.chance[slot] = odds.risk[slot]
    return True


@inline
def _count_forward(odds: Odds, part: int) -> None:
    first, final = odds.first_layer[part], final_layer(odds, part)
    root, end = odds.layer_start[first], odds.layer_start[final + 1]
    for counted in range(odds.counted[part] + 1):
        for node in range(root, end):
            odds.ways[counted * NODES + node] = 0.0
    odds.ways[root], seen = 1.0, 0
    for layer in range(first, final):
        role = odds.role[layer]
        for counted in range(seen + 1):
            row, mine_row = counted * NODES, (counted + (role == IS_COUNTED)) * NODES
            for node in range(odds.layer_start[layer], odds.layer_start[layer + 1]):
                ways = odds.ways[row + node]
                if role != IS_MINE:
                    odds.ways[row + odds.if_safe[node]] += ways
                if role != IS_SAFE:
                    odds.ways[mine_row + odds.if_mine[node]] += ways
        seen += role == IS_COUNTED
    odds.steps += (end - root) * (seen + 2)


@inline
def _combine_parts(odds: Odds) -> None:
    odds.before[0], width, seen = 1.0, 1, 0
    for turn in range(odds.parts):
        part = odds.order[turn]
        final = final_layer(odds, part)
        for counted in range(seen + odds.counted[part] + 1):
            for extra in range(width + odds.spread[part]):
                odds.before[row_of(turn + 1, counted) + extra] = 0.0
        for own in range(odds.counted[part] + 1):
            for node in range(odds.layer_start[final], odds.layer_start[final + 1]):
                ways = odds.ways[own * NODES + node]
                for counted in range(seen + 1 if ways else 0):
                    source, target = row_of(turn, counted), row_of(turn + 1, counted + own) + odds.extra[node]
                    for extra in range(width):
                        odds.before[target + extra] += ways * odds.before[source + extra]
                    odds.steps += width + 4
        width += odds.spread[part]
        seen += odds.counted[part]
    odds.frontier_counted = seen


@inline
def _split_interior(odds: Odds) -> None:
    """Of the interior's ways, find those that give its assumed cells each number of counted mines."""
    safe, mines, near = odds.interior_roles[IS_SAFE], odds.interior_roles[IS_MINE], odds.interior_roles[IS_COUNTED]
    share = 1.0
    for drawn in range(safe + mines + near):
        share /= odds.interior - drawn
    for count in range(near + 1):
        for extra in range(odds.totals):
            draws = odds.mine_draws[(mines + count) * TOTALS + extra]
            draws *= odds.safe_draws[(safe + near - count) * TOTALS + extra]
            odds.near_ways[count * TOTALS + extra] = odds.interior_ways[extra] * draws * share
        share *= (near - count) / (count + 1)
    odds.steps += 100 + 2 * (near + 1) * odds.totals


@kernel
def answer(odds: Odds, count: int) -> None:
    """Fill `risk`, given that so many of the counted cells are mines."""
    scale = 1 / odds.shows[count]
    _answer_for_interior(odds, count, scale)
    width, seen = odds.totals, odds.frontier_counted
    for turn in range(odds.parts - 1, -1, -1):
        part = odds.order[turn]
        width -= odds.spread[part]
        seen -= odds.counted[part]
        _weigh_finals(odds, turn, width, seen)
        _count_backward(odds, part, scale)
    odds.steps += 4 * (odds.first_layer[odds.parts] - FIRST_LAYER)


@inline
def _answer_for_interior(odds: Odds, count: int, scale: float) -> None:
    safe, mines, near = odds.interior_roles[IS_SAFE], odds.interior_roles[IS_MINE], odds.interior_roles[IS_COUNTED]
    near_mines = far_mines = 0.0
    for counted in range(odds.frontier_counted + 1):
        row, here = row_of(odds.parts, counted), count - counted
        for extra in range(odds.totals):
            onward = odds.near_ways[here * TOTALS + extra] if 0 <= here <= near else 0.0
            odds.after[row + extra] = onward
            near_mines += odds.before[row + extra] * onward * here
            far_mines += odds.before[row + extra] * onward * (odds.spare - extra - mines - here)
    odds.risk[NEAR_INTERIOR] = near_mines * scale / max(near, 1)
    odds.risk[INTERIOR] = far_mines * scale / max(odds.interior - safe - mines - near, 1)


@inline
def _weigh_finals(odds: Odds, turn: int, width: int, seen: int) -> None:
    """Give a part's final nodes the ways to fill the rest of the board, and fill its rows of `after`."""
    part = odds.order[turn]
    final = final_layer(odds, part)
    for counted in range(seen + 1):
        for extra in range(width):
            odds.after[row_of(turn, counted) + extra] = 0.0
    for own in range(odds.counted[part] + 1):
        for node in range(odds.layer_start[final], odds.layer_start[final + 1]):
            ways, onward = odds.ways[own * NODES + node], 0.0
            for counted in range(seen + 1 if ways else 0):
                row, following = row_of(turn, counted), row_of(turn + 1, counted + own) + odds.extra[node]
                for extra in range(width):
                    onward += odds.before[row + extra] * odds.after[following + extra]
                    odds.after[row + extra] += ways * odds.after[following + extra]
                odds.steps += width + 4
            odds.onward[own * NODES + node] = onward


@inline
def _count_backward(odds: Odds, part: int, scale: float) -> None:
    first, final, seen = odds.first_layer[part], final_layer(odds, part), odds.counted[part]
    odds.steps += (odds.layer_start[final] - odds.layer_start[first]) * (seen + 2)
    for layer in range(final - 1, first - 1, -1):
        role, mined = odds.role[layer], 0.0
        seen -= role == IS_COUNTED
        for counted in range(seen + 1):
            row, mine_row = counted * NODES, (counted + (role == IS_COUNTED)) * NODES
            for node in range(odds.layer_start[layer], odds.layer_start[layer + 1]):
                if_safe = odds.onward[row + odds.if_safe[node]] if role != IS_MINE else 0.0
                if_mine = odds.onward[mine_row + odds.if_mine[node]] if role != IS_SAFE else 0.0
                odds.onward[row + node] = if_safe + if_mine
                mined += odds.ways[row + node] * if_mine
        odds.risk[layer] = mined * scale
