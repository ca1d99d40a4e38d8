"""Listing the layouts of a position, or of one closed part of it, for the endgame search.

These read the weights that `weigh_as_it_stands` leaves, to stay off paths that no layout completes.
"""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.reasoning.kernels.endgame import CELLS, MAX_LAYOUTS, Endgame
from minewright.engine.reasoning.kernels.odds import FIRST_LAYER, INTERIOR, Odds, final_layer
from minewright.engine.reasoning.kernels.position import UNKNOWN, Position, neighbour
from minewright.engine.reasoning.kernels.questions import row_of


@inline
def part_layouts(odds: Odds, part: int) -> float:
    """How many layouts a part has, if it always holds the same number of mines; else 0."""
    return 0.0 if odds.spread[part] else odds.ways[odds.layer_start[final_layer(odds, part)]]


@kernel
def is_closed(odds: Odds, position: Position, part: int) -> bool:
    """Whether the part touches no other unknown cell."""
    for layer in range(odds.first_layer[part], final_layer(odds, part)):
        for side in range(position.sides):
            near = neighbour(position, odds.layer_cell[layer], side)
            slot = odds.slot[near]
            if position.state[near] == UNKNOWN and (slot < FIRST_LAYER or odds.layer_part[slot] != part):
                return False
    return True


@kernel
def list_part(endgame: Endgame, odds: Odds, position: Position, part: int) -> bool:
    """False if the part is too large."""
    _start(endgame)
    if final_layer(odds, part) - odds.first_layer[part] > CELLS or not _add_part(endgame, odds, part):
        return False
    _find_neighbours(endgame, position)
    return True


@kernel
def list_position(endgame: Endgame, odds: Odds, position: Position) -> bool:
    """False if the position is too large."""
    _start(endgame)
    if odds.unknowns > CELLS or not odds.whole:
        return False
    for part in range(odds.parts):
        if not _add_part(endgame, odds, part):
            return False
        for layout in range(endgame.layouts - 1, -1, -1):
            endgame.extra[layout] += odds.extra[endgame.node[layout]]
            if not odds.after[row_of(part + 1, 0) + endgame.extra[layout]]:
                endgame.layouts -= 1
                _copy(endgame, endgame.layouts, layout)
    remaining = odds.interior
    for index in range(odds.unknowns):
        if odds.slot[odds.unknown_cell[index]] == INTERIOR:
            if not _add_interior_cell(endgame, odds.unknown_cell[index], odds.spare, remaining):
                return False
            remaining -= 1
    _find_neighbours(endgame, position)
    return True


@inline
def _start(endgame: Endgame) -> None:
    endgame.cells, endgame.layouts, endgame.mines[0], endgame.extra[0] = 0, 1, 0, 0


@inline
def _copy(endgame: Endgame, source: int, target: int) -> None:
    endgame.mines[target], endgame.node[target] = endgame.mines[source], endgame.node[source]
    endgame.extra[target] = endgame.extra[source]


@inline
def _branch(endgame: Endgame, layout: int) -> int:
    _copy(endgame, layout, endgame.layouts)
    endgame.layouts += 1
    return endgame.layouts - 1


@kernel
def _add_part(endgame: Endgame, odds: Odds, part: int) -> bool:
    for layout in range(endgame.layouts):
        endgame.node[layout] = odds.layer_start[odds.first_layer[part]]
    for layer in range(odds.first_layer[part], final_layer(odds, part)):
        if 2 * endgame.layouts > MAX_LAYOUTS:
            return False
        for layout in range(endgame.layouts):
            if_safe, if_mine = odds.if_safe[endgame.node[layout]], odds.if_mine[endgame.node[layout]]
            endgame.node[layout] = if_safe
            if odds.onward[if_mine]:
                mined = _branch(endgame, layout) if odds.onward[if_safe] else layout
                endgame.node[mined] = if_mine
                endgame.mines[mined] |= 1 << endgame.cells
        endgame.board_cell[endgame.cells] = odds.layer_cell[layer]
        endgame.cells += 1
    return True


@inline
def _add_interior_cell(endgame: Endgame, cell: int, spare: int, remaining: int) -> bool:
    if 2 * endgame.layouts > MAX_LAYOUTS:
        return False
    for layout in range(endgame.layouts):
        left = spare - endgame.extra[layout]
        if left:
            mined = _branch(endgame, layout) if left < remaining else layout
            endgame.extra[mined] += 1
            endgame.mines[mined] |= 1 << endgame.cells
    endgame.board_cell[endgame.cells] = cell
    endgame.cells += 1
    return True


@kernel
def _find_neighbours(endgame: Endgame, position: Position) -> None:
    endgame.mined = position.sides + 1
    for index in range(endgame.cells):
        position.tally[endgame.board_cell[index]] = index + 1
    for index in range(endgame.cells):
        endgame.neighbours[index] = 0
        for side in range(position.sides):
            listed = position.tally[neighbour(position, endgame.board_cell[index], side)]
            endgame.neighbours[index] |= 1 << listed - 1 if listed else 0
    for index in range(endgame.cells):
        position.tally[endgame.board_cell[index]] = 0
