"""The frontier as a counting problem: clues, the unknown cells that they see, and the order in which to take those.

The solver and the hints both describe their position here, and share all the counting.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array

MAX_CELLS = 259 * 259  # callers name cells by any number below this
MAX_NEIGHBOURS = 26
# A state keeps each open clue's need in a slot of five bits.
SLOT_BITS, SLOTS_PER_WORD, MAX_WORDS = 5, 12, 8
MAX_SLOTS = SLOTS_PER_WORD * MAX_WORDS
MAX_OPEN_CLUES = 32  # when grading a classic board, whose seeds depend on it. Any other count may fill every slot
MAX_NODES = 1 << 21
MAX_LAYER = 1 << 16
MAX_TOTALS = 1 << 20

COUNTED, CONTRADICTION, WRONG_TOTAL, TOO_COMPLEX = range(4)
CAN_BE_SAFE, CAN_BE_MINE = 1, 2

_Ints = Annotated[Array, np.int32, MAX_CELLS]
_Small = Annotated[Array, np.int8, MAX_CELLS]
_IntPerNeighbour = Annotated[Array, np.int32, MAX_NEIGHBOURS * MAX_CELLS]
_State = Annotated[Array, np.int64, MAX_WORDS]
_PerWatcher = Annotated[Array, np.uint8, MAX_NEIGHBOURS]
_IntPerNode = Annotated[Array, np.int32, MAX_NODES]


class LayoutCounter:
    """Clues and unknowns are numbered as they are added. A part is a set of unknowns that clues link together."""

    clues: int
    clue_cell: _Ints
    need: _Small
    clue_size: _Small
    members: _IntPerNeighbour  # each clue's unknowns
    pending: _Small  # how many of them are still to be taken
    slot: _Small  # where a state keeps the clue's need while it is open

    unknowns: int
    unknown_cell: _Ints
    unknown_at: _Ints
    degree: _Small
    watchers: _IntPerNeighbour  # each unknown's clues
    taken: _Small
    verdict: _Small  # CAN_BE_SAFE and CAN_BE_MINE, or'ed
    chance: Annotated[Array, np.float64, MAX_CELLS]

    order: _Ints
    ordered: int
    parts: int
    part_start: _Ints  # positions in `order`, with one more for the end
    open_clue: Annotated[Array, np.int32, MAX_SLOTS + MAX_NEIGHBOURS]
    open_clues: int
    most_open: int
    slots: int  # the most clues that were open at once
    free_slot: Annotated[Array, np.int8, MAX_SLOTS + MAX_NEIGHBOURS]  # a stack, of `slots - open_clues`

    layer_start: _Ints  # the nodes that decide the unknown at each position in `order`
    layer_end: _Ints
    final_start: _Ints  # the nodes at which each part ends
    final_end: _Ints
    nodes: int
    node_limit: int
    serial: int  # grows with each graph, and tells its entries in `lookup` from older ones
    lookup: Annotated[Array, np.int64, 4 * MAX_LAYER]
    states: Annotated[Array, np.int64, 2 * MAX_LAYER * MAX_WORDS]  # a ring, as only two layers matter at a time

    # The layer in hand.
    state: _State
    opened: _State  # the needs of the clues that it opens
    one_each: _State  # 1 in the slot of each clue that sees its unknown
    watched_word: _PerWatcher  # for each of those clues: where its slot is, and its `pending`
    watched_bit: _PerWatcher
    watched_pending: _PerWatcher

    culprit: int  # the cell of the clue to blame for a CONTRADICTION
    interior_verdict: int  # for the unknowns that no clue sees
    interior_chance: float
    table_work: int
    row_start: _Ints
    outer: Annotated[Array, np.float64, MAX_LAYER]

    if_safe: _IntPerNode
    if_mine: _IntPerNode
    mines_used: Annotated[Array, np.uint16, MAX_NODES]
    alive: Annotated[Array, np.int8, MAX_NODES]
    weight: Annotated[Array, np.float64, MAX_NODES]  # logarithms, so that no board overflows or underflows
    totals: Annotated[Array, np.float64, MAX_TOTALS]


@inline
def begin(counter: LayoutCounter, node_limit: int) -> None:
    counter.clues = counter.unknowns = counter.nodes = counter.table_work = 0
    counter.node_limit, counter.most_open = min(node_limit, MAX_NODES), MAX_SLOTS


@inline
def add_clue(counter: LayoutCounter, cell: int, need: int) -> None:
    clue = counter.clues
    counter.clue_cell[clue], counter.need[clue], counter.clue_size[clue] = cell, need, 0
    counter.clues += 1


@inline
def find_unknown(counter: LayoutCounter, cell: int) -> int:
    """The unknown at a cell, or -1. `unknown_at` is never reset, so its entry is checked against the list."""
    unknown = counter.unknown_at[cell]
    return unknown if unknown < counter.unknowns and counter.unknown_cell[unknown] == cell else -1


@kernel
def add_member(counter: LayoutCounter, cell: int) -> None:
    """Say that the newest clue sees this unknown cell."""
    clue, unknown = counter.clues - 1, find_unknown(counter, cell)
    if unknown < 0:
        unknown = counter.unknown_at[cell] = counter.unknowns
        counter.unknown_cell[unknown], counter.degree[unknown], counter.taken[unknown] = cell, 0, 0
        counter.unknowns += 1
    counter.members[MAX_NEIGHBOURS * clue + counter.clue_size[clue]] = unknown
    counter.clue_size[clue] += 1
    counter.watchers[MAX_NEIGHBOURS * unknown + counter.degree[unknown]] = clue
    counter.degree[unknown] += 1


@inline
def reset_pending(counter: LayoutCounter) -> None:
    for clue in range(counter.clues):
        counter.pending[clue] = counter.clue_size[clue]


@kernel
def arrange(counter: LayoutCounter) -> bool:
    """Split the unknowns into parts, and order each so that few clues are open at once. False if too many are."""
    reset_pending(counter)
    counter.ordered = counter.parts = counter.open_clues = counter.slots = 0
    for first in range(counter.unknowns):
        if counter.taken[first]:
            continue
        counter.part_start[counter.parts] = counter.ordered
        counter.parts += 1
        unknown = first
        while True:
            _take(counter, unknown)
            if counter.open_clues > counter.most_open:
                return False
            _drop_closed_clues(counter)
            if not counter.open_clues:
                break
            unknown = _next_unknown(counter)
    counter.part_start[counter.parts] = counter.ordered
    return True


@inline
def _next_unknown(counter: LayoutCounter) -> int:
    """One from the open clue that is nearest to closing."""
    best = counter.open_clue[0]
    for index in range(1, counter.open_clues):
        if counter.pending[counter.open_clue[index]] < counter.pending[best]:
            best = counter.open_clue[index]
    member = MAX_NEIGHBOURS * best
    while counter.taken[counter.members[member]]:
        member += 1
    return counter.members[member]


@inline
def _take(counter: LayoutCounter, unknown: int) -> None:
    counter.taken[unknown] = 1
    counter.order[counter.ordered] = unknown
    counter.ordered += 1
    for index in range(counter.degree[unknown]):
        clue = counter.watchers[MAX_NEIGHBOURS * unknown + index]
        if counter.pending[clue] == counter.clue_size[clue]:
            free = counter.slots - counter.open_clues
            counter.slot[clue] = counter.free_slot[free - 1] if free else counter.slots
            counter.slots += not free
            counter.open_clue[counter.open_clues] = clue
            counter.open_clues += 1
        counter.pending[clue] -= 1


@inline
def _drop_closed_clues(counter: LayoutCounter) -> None:
    kept, free = 0, counter.slots - counter.open_clues
    for index in range(counter.open_clues):
        clue = counter.open_clue[index]
        if counter.pending[clue]:
            counter.open_clue[kept] = clue
            kept += 1
        else:
            counter.free_slot[free] = counter.slot[clue]
            free += 1
    counter.open_clues = kept
