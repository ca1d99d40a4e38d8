"""A position as the player sees it, with no layout behind it: what is certain, and each cell's chance."""

import math
from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box
from minewright.engine.reasoning.kernels.count import build_graph, give_verdicts
from minewright.engine.reasoning.kernels.frontier import (
    CAN_BE_MINE,
    CAN_BE_SAFE,
    CONTRADICTION,
    COUNTED,
    MAX_CELLS,
    MAX_NODES,
    TOO_COMPLEX,
    LayoutCounter,
    add_clue,
    add_member,
    arrange,
    begin,
    find_unknown,
)
from minewright.engine.reasoning.kernels.weigh import count_with_total

COVERED, FLAGGED = 9, 10  # in a view, beside the numbers 0 to 8
ASSUMED_SAFE = 11  # likewise, for asking what follows if a covered cell is safe
OUTSIDE, NUMBER, UNKNOWN, MINE, SAFE = range(5)
BORDER = 2  # wide enough to look at a number's partners without leaving the array

_DECIMALS = 1e12  # chances are rounded, to hide the noise of the logarithms

_Small = Annotated[Array, np.int8, MAX_CELLS]
_Ints = Annotated[Array, np.int32, MAX_CELLS]


class Position:
    """Cells are named by their place: row-major, inside a border."""

    width: int
    height: int
    stride: int
    offsets: Annotated[Array, np.int64, 8]
    state: _Small
    need: _Small  # a number less the mines proven around it
    unproven: _Small  # its neighbours that are still UNKNOWN
    frontier: _Ints  # the numbers that touch a covered cell
    frontier_size: int
    stack: Annotated[Array, np.int32, 9 * MAX_CELLS]

    proof_rank: _Ints  # for a proven mine: 0 if a flag records it, else its deduction's turn, from 1
    proof_clue: _Ints  # the number whose cells are mines
    proof_partner: _Ints  # the number that it was compared with, or 0
    proofs: int


@inline
def place_of(position: Position, row: int, col: int) -> int:
    return (row + BORDER) * position.stride + col + BORDER


@kernel
def read_view(position: Position, view: bytes, width: int, height: int) -> None:
    position.width, position.height, position.stride = width, height, width + 2 * BORDER
    for index in range(8):
        square = index + index // 4  # skips the middle of the nine
        position.offsets[index] = (square // 3 - 1) * position.stride + square % 3 - 1
    for place in range(position.stride * (height + 2 * BORDER)):
        position.state[place] = position.unproven[place] = 0
    for row in range(height):
        for col in range(width):
            place, shown = place_of(position, row, col), view[row * width + col]
            position.state[place] = NUMBER if shown < COVERED else SAFE if shown == ASSUMED_SAFE else UNKNOWN
            position.need[place] = shown
    position.frontier_size = 0
    for place in range(place_of(position, 0, 0), place_of(position, height, 0)):
        if position.state[place] == NUMBER:
            covered = 0
            for index in range(8):
                covered += position.state[place + position.offsets[index]] == UNKNOWN
            position.unproven[place], position.frontier[position.frontier_size] = covered, place
            # A number with nothing covered around it is listed only if it is wrong, to be blamed.
            position.frontier_size += covered + position.need[place] > 0


@inline
def prove(position: Position, place: int, state: int) -> None:
    position.state[place] = state
    for index in range(8):
        near = place + position.offsets[index]
        if position.state[near] == NUMBER:
            position.unproven[near] -= 1
            position.need[near] -= state == MINE


@kernel
def apply_single_rule(position: Position) -> int:
    """Prove what each number proves alone, which leaves less to count. Returns an impossible number's place, or 0."""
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
    return 0


@inline
def _prove_around(position: Position, clue: int, state: int, top: int) -> int:
    for index in range(8):
        cell = clue + position.offsets[index]
        if position.state[cell] == UNKNOWN:
            prove(position, cell, state)
            for other in range(8):
                position.stack[top] = cell + position.offsets[other]
                top += position.state[cell + position.offsets[other]] == NUMBER
    return top


@kernel
def describe_clue(position: Position, counter: LayoutCounter, clue: int) -> None:
    if position.unproven[clue]:
        add_clue(counter, clue, position.need[clue])
        for index in range(8):
            if position.state[clue + position.offsets[index]] == UNKNOWN:
                add_member(counter, clue + position.offsets[index])


@entry
def weigh_view(
    positions: Box, counters: Box, view: bytes, width: int, height: int, mines: int, node_limit: int, chances: Array
) -> tuple[int, int]:
    """Fill `chances`, row-major, with NaN for a revealed cell. Returns a status, and the place to blame if any."""
    position: Position = positions[0]
    counter: LayoutCounter = counters[0]
    read_view(position, view, width, height)
    impossible = apply_single_rule(position)
    if impossible:
        return CONTRADICTION, impossible
    begin(counter, node_limit)
    for index in range(position.frontier_size):
        describe_clue(position, counter, position.frontier[index])
    if not arrange(counter):
        return TOO_COMPLEX, 0
    unknown = 0
    for place in range(place_of(position, height, 0)):
        unknown += position.state[place] == UNKNOWN
        mines -= position.state[place] == MINE
    status = count_with_total(counter, mines, unknown - counter.unknowns)
    if status == COUNTED:
        for row in range(height):
            for col in range(width):
                chances[row * width + col] = _chance(position, counter, place_of(position, row, col))
    return status, counter.culprit


@inline
def _chance(position: Position, counter: LayoutCounter, place: int) -> float:
    """Exactly 0 or 1 only where the verdict is certain, however extreme the odds."""
    if position.state[place] != UNKNOWN:
        return math.nan if position.state[place] == NUMBER else 1.0 * (position.state[place] == MINE)
    unknown = find_unknown(counter, place)
    verdict = counter.verdict[unknown] if unknown >= 0 else counter.interior_verdict
    if verdict != CAN_BE_SAFE | CAN_BE_MINE:
        return 1.0 * (verdict == CAN_BE_MINE)
    chance = counter.chance[unknown] if unknown >= 0 else counter.interior_chance
    return min(max(math.floor(chance * _DECIMALS + 0.5), 1), _DECIMALS - 1) / _DECIMALS


@kernel
def _judge_by_clues(position: Position, counter: LayoutCounter, clues: Array) -> bool:
    """Give verdicts from these numbers alone, without the mine total. False if they are too much to count."""
    begin(counter, MAX_NODES)
    for index in range(len(clues)):
        describe_clue(position, counter, clues[index])
    counted = arrange(counter) and build_graph(counter, 0) == COUNTED
    if counted:
        give_verdicts(counter)
    return counted


@entry
def safe_by_clues(positions: Box, counters: Box, clues: Array) -> tuple[int, int]:
    """The place of a cell that these numbers prove safe without the mine total, or 0; and the nodes that it took."""
    counter: LayoutCounter = counters[0]
    if _judge_by_clues(positions[0], counter, clues):
        for unknown in range(counter.unknowns):
            if counter.verdict[unknown] == CAN_BE_SAFE:
                return counter.unknown_cell[unknown], counter.nodes
    return 0, counter.nodes


@entry
def decided_by_clues(positions: Box, counters: Box, clues: Array, place: int) -> tuple[int, int]:
    """`place` if these numbers decide that cell without the mine total, or 0; and the nodes that it took."""
    counter: LayoutCounter = counters[0]
    unknown = find_unknown(counter, place) if _judge_by_clues(positions[0], counter, clues) else -1
    decided = unknown >= 0 and counter.verdict[unknown] != CAN_BE_SAFE | CAN_BE_MINE
    return place if decided else 0, counter.nodes
