"""A position as the player sees it, with no layout behind it, on any shape."""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box, Neighbours, ReadOnly
from minewright.engine.reasoning.kernels.frontier import (
    MAX_CELLS,
    MAX_NEIGHBOURS,
    LayoutCounter,
    add_clue,
    add_member,
    arrange,
    begin,
)

# In a view, beside the numbers 0 to 26. A flag is an opinion; the two after it are facts.
COVERED, FLAGGED, KNOWN_MINE, KNOWN_SAFE, HOLE = range(MAX_NEIGHBOURS + 1, MAX_NEIGHBOURS + 6)
OUTSIDE, NUMBER, UNKNOWN, MINE, SAFE = range(5)
NO_CELL = NO_TOTAL = -1

_USUAL_SIDES = 8  # as a constant, it lets the compiler unroll the hottest loop
_MAX_TABLE = 12 * MAX_CELLS  # triangles on the largest board. Shapes with more neighbours have far fewer cells

_Small = Annotated[Array, np.int8, MAX_CELLS]
_Ints = Annotated[Array, np.int32, MAX_CELLS]
_PerPartner = Annotated[Array, np.int32, MAX_NEIGHBOURS * MAX_NEIGHBOURS]


class Position:
    """A cell is named by its row-major index. One more, `cells`, is OUTSIDE, and fills the table's short rows."""

    cells: int
    sides: int  # the length of a row of the table
    table: Annotated[Array, np.uint16, _MAX_TABLE]  # each cell's neighbours
    tables: int  # how many it has held

    state: _Small
    need: _Small  # a number less the mines proven around it
    unproven: _Small  # its neighbours that are still UNKNOWN
    frontier: _Ints  # the numbers that touch a covered cell
    frontier_size: int
    stack: Annotated[Array, np.int32, MAX_CELLS + _MAX_TABLE]
    waiting: int  # the numbers on it that `pairs.py` has still to look at
    is_waiting: _Small  # all 0 between uses
    work: int  # what the last view cost to weigh, in nodes
    tally: _Small  # scratch: all 0 between uses
    partner: _PerPartner  # the numbers that share a cell with the one in hand
    shared: _PerPartner  # how many each shares

    proof_rank: _Ints  # for a proven mine: 0 if the view marks it, else its deduction's turn, from 1
    proof_clue: _Ints  # the number whose cells are mines
    proof_partner: _Ints  # the number that it was compared with, or NO_CELL
    proofs: int


@entry
def take_table(positions: Box[Position], table: ReadOnly[Neighbours]) -> None:
    """Make this the geometry of the views that follow."""
    position: Position = positions[0]
    assert len(table) < MAX_CELLS and table.size <= _MAX_TABLE
    position.cells, position.sides = table.shape
    position.tables += 1
    for cell in range(position.cells):
        for side in range(position.sides):
            position.table[cell * position.sides + side] = table[cell, side]


@inline
def neighbour(position: Position, cell: int, side: int) -> int:
    return position.table[np.uint64(cell * position.sides + side)]


@inline
def count_around(position: Position, cell: int, state: int) -> int:
    found = 0
    for side in range(position.sides):
        found += position.state[neighbour(position, cell, side)] == state
    return found


@inline
def touches(position: Position, cell: int, other: int) -> bool:
    found = False
    for side in range(position.sides):
        found |= neighbour(position, cell, side) == other
    return found


@kernel
def count_state(position: Position, state: int) -> int:
    found = 0
    for cell in range(position.cells):
        found += position.state[cell] == state
    return found


@kernel
def read_view(position: Position, view: bytes) -> None:
    known_mines = 0
    for cell in range(position.cells):
        shown = view[np.uint64(cell)]
        position.state[cell] = NUMBER if shown < COVERED else UNKNOWN if shown <= KNOWN_MINE else SAFE * (shown != HOLE)
        position.need[cell], position.unproven[cell] = shown, 0
        known_mines += shown == KNOWN_MINE
    position.state[position.cells] = OUTSIDE
    if position.sides == _USUAL_SIDES:
        _list_frontier(position, _USUAL_SIDES)
    else:
        _list_frontier(position, position.sides)
    for cell in range(position.cells if known_mines else 0):
        if view[cell] == KNOWN_MINE:
            prove(position, cell, MINE)


@inline
def _list_frontier(position: Position, sides: int) -> None:
    listed = 0
    for cell in range(position.cells):
        if position.state[cell] == NUMBER:
            covered = 0
            for side in range(sides):
                covered += position.state[position.table[np.uint64(cell * sides + side)]] == UNKNOWN
            position.unproven[cell], position.frontier[np.uint64(listed)] = covered, cell
            # A number with nothing covered around it is listed only if it is wrong, to be blamed.
            listed += covered + position.need[cell] > 0
    position.frontier_size = listed


@inline
def prove(position: Position, cell: int, state: int) -> None:
    position.state[cell] = state
    for side in range(position.sides):
        near = neighbour(position, cell, side)
        if position.state[near] == NUMBER:
            position.unproven[near] -= 1
            position.need[near] -= state == MINE


@kernel
def list_partners(position: Position, clue: int) -> int:
    """Fill `partner` and `shared` for a number, and return how many partners it has."""
    partners = 0
    for side in range(position.sides):
        cell = neighbour(position, clue, side)
        for other in range(position.sides if position.state[cell] == UNKNOWN else 0):
            near = neighbour(position, cell, other)
            if position.state[near] == NUMBER and near != clue:
                position.partner[partners] = near
                partners += not position.tally[near]
                position.tally[near] += 1
    for index in range(partners):
        position.shared[index], position.tally[position.partner[index]] = position.tally[position.partner[index]], 0
    return partners


@kernel
def apply_single_rule(position: Position) -> int:
    """Prove what each number proves alone, which leaves less to count. Returns an impossible number, or NO_CELL."""
    for index in range(position.frontier_size):
        clue = position.frontier[index]
        if position.need[clue] > position.unproven[clue]:
            return clue
        position.stack[position.frontier_size - 1 - index] = clue
    top = position.frontier_size
    while top:
        top -= 1
        clue = position.stack[top]
        need, unproven = position.need[clue], position.unproven[clue]
        if not 0 <= need <= unproven:
            return clue
        if unproven and (need == 0 or need == unproven):
            top = _prove_around(position, clue, MINE if need else SAFE, top)
    return NO_CELL


@inline
def _prove_around(position: Position, clue: int, state: int, top: int) -> int:
    for side in range(position.sides):
        cell = neighbour(position, clue, side)
        if position.state[cell] == UNKNOWN:
            prove(position, cell, state)
            for other in range(position.sides):
                near = position.stack[top] = neighbour(position, cell, other)
                top += position.state[near] == NUMBER
    return top


@kernel
def describe_clue(position: Position, counter: LayoutCounter, clue: int) -> None:
    if position.unproven[clue]:
        add_clue(counter, clue, position.need[clue])
        for side in range(position.sides):
            if position.state[neighbour(position, clue, side)] == UNKNOWN:
                add_member(counter, neighbour(position, clue, side))


@kernel
def describe_frontier(position: Position, counter: LayoutCounter, node_limit: int) -> bool:
    """Get the counter ready to build its graph. False if too many clues would be open at once."""
    begin(counter, node_limit)
    for index in range(position.frontier_size):
        describe_clue(position, counter, position.frontier[index])
    return arrange(counter)
