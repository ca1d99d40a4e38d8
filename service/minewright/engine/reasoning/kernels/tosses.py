"""Coin tosses: pairs of layouts that no number can ever tell apart, of which any player loses one.

Two touching cells with one mine make a toss if the cells that touch only one of them, its wall, are all mines. So does
a ring of four with two mines opposite each other. A reveal in or around a toss risks layouts that were half lost
already, so it costs less than it seems to.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.kernels.frontier import MAX_CELLS
from minewright.engine.reasoning.kernels.listing import part_layouts
from minewright.engine.reasoning.kernels.odds import FIRST_LAYER, SETTLED, TOSS_CELLS, Odds, final_layer
from minewright.engine.reasoning.kernels.position import NUMBER, UNKNOWN, Position, neighbour, touches
from minewright.engine.reasoning.kernels.questions import IS_MINE, IS_SAFE, ROUNDING, ask, assume, new_question
from minewright.engine.reasoning.kernels.toss_sites import SITE_CELLS, TossSites, find_sites

_NEGLIGIBLE = 0.001
_UNKNOWN_IN_PAIR = 6


class Tosses:
    """For each cell, the share of all layouts that is lost to tosses."""

    within: Annotated[Array, np.float64, MAX_CELLS]  # that it is a cell of
    around: Annotated[Array, np.float64, MAX_CELLS]  # that need it to be a mine
    forced: Annotated[Array, np.uint8, MAX_CELLS]  # 1 if it is a mine only in a toss, so that waiting gains nothing

    toss: Annotated[Array, np.int64, SITE_CELLS]  # the site in hand, less the part of its wall that is known
    size: int


@kernel
def find_tosses(tosses: Tosses, sites: TossSites, odds: Odds, position: Position, last_step: int) -> None:
    for index in range(odds.unknowns):
        cell = odds.unknown_cell[index]
        tosses.within[cell] = tosses.around[cell] = tosses.forced[cell] = 0
    for part in range(odds.parts):
        if odds.steps < last_step and part_layouts(odds, part) == 2 and _is_blind(odds, position, part):
            for layer in range(odds.first_layer[part], final_layer(odds, part)):
                tosses.forced[odds.layer_cell[layer]] = 1
    if sites.table != position.tables:
        find_sites(sites, position)
    for site in range(sites.count):
        if _has_few_unknowns(sites, odds, site) and _take_site(tosses, sites, odds, position, site):
            if odds.steps > last_step:
                break
            _weigh(tosses, odds, sites.guessed[site])


@kernel
def _is_blind(odds: Odds, position: Position, part: int) -> bool:
    """Whether a part's two layouts put as many mines around each unknown cell outside it."""
    first, final = odds.first_layer[part], final_layer(odds, part)
    for layer in range(first, final):
        for side in range(position.sides):
            watcher = neighbour(position, odds.layer_cell[layer], side)
            if odds.slot[watcher] == SETTLED or first <= odds.slot[watcher] < final:
                continue
            node, difference = odds.layer_start[first], 0
            for seen in range(first, final):
                mine = odds.if_mine[node] != 0
                node = odds.if_mine[node] if mine else odds.if_safe[node]
                if touches(position, watcher, odds.layer_cell[seen]):
                    difference += 1 if mine else -1
            if difference:
                return False
    return True


@inline
def _has_few_unknowns(sites: TossSites, odds: Odds, site: int) -> bool:
    """A quick test that most sites fail: there is a toss to make, and enough of its wall is known."""
    unknowns, guessed = 0, sites.guessed[site]
    for index in range(SITE_CELLS):
        unknowns += odds.slot[sites.cells[np.uint64(site * SITE_CELLS + index)]] != SETTLED
    return (guessed <= unknowns) & (unknowns <= (_UNKNOWN_IN_PAIR if guessed == 2 else TOSS_CELLS))


@inline
def _take_site(tosses: Tosses, sites: TossSites, odds: Odds, position: Position, site: int) -> bool:
    """False unless its own cells are unknown, and each of its wall may be a mine or will never show a number."""
    guessed, size = sites.guessed[site], 0
    for index in range(SITE_CELLS):
        cell = sites.cells[site * SITE_CELLS + index]
        if odds.slot[cell] != SETTLED:
            tosses.toss[size] = cell
            size += 1
        elif index < guessed or position.state[cell] == NUMBER or position.state[cell] == UNKNOWN:
            return False
    tosses.size = size
    return True


@kernel
def _weigh(tosses: Tosses, odds: Odds, cells: int) -> None:
    """Credit the toss in hand to its cells and its wall. It is counted exactly only where that could matter."""
    in_interior, on_frontier, at_most, linked = 1.0, 1.0, 1.0, 0
    for index in range(tosses.size):
        slot = odds.slot[tosses.toss[index]]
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
            assume(odds, tosses.toss[index], IS_MINE if index >= cells or index % 2 else IS_SAFE)
        lost = ask(odds) / odds.all_ways
        new_question(odds)
    for index in range(tosses.size):
        cell = tosses.toss[index]
        if index >= cells:
            tosses.around[cell] += lost
        else:
            tosses.within[cell] += lost
            tosses.forced[cell] |= lost > max(odds.chance[odds.slot[cell]] - ROUNDING, 0)
