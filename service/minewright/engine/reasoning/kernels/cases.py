"""What a few numbers decide by themselves, for a hint's argument by cases."""

from minewright.engine.kernels.compiling import entry, kernel
from minewright.engine.kernels.records import Array, Box, Int32s, Ints, ReadOnly
from minewright.engine.reasoning.kernels.count import build_graph, give_verdicts
from minewright.engine.reasoning.kernels.frontier import (
    CAN_BE_MINE,
    CAN_BE_SAFE,
    COUNTED,
    MAX_NODES,
    LayoutCounter,
    arrange,
    begin,
    find_unknown,
)
from minewright.engine.reasoning.kernels.position import NO_CELL, NUMBER, UNKNOWN, Position, describe_clue, neighbour


@entry
def decided_by_clues(
    positions: Box[Position], counters: Box[LayoutCounter], clues: ReadOnly[Ints], wanted: int
) -> tuple[int, int]:
    """A cell that these numbers decide without the mine total, or NO_CELL; and the nodes that it took.

    The cell is `wanted`, or any safe one if that is NO_CELL.
    """
    counter: LayoutCounter = counters[0]
    begin(counter, MAX_NODES)
    for index in range(len(clues)):
        describe_clue(positions[0], counter, clues[index])
    if not arrange(counter) or build_graph(counter, 0) != COUNTED:
        return NO_CELL, counter.nodes
    give_verdicts(counter)
    if wanted != NO_CELL:
        unknown = find_unknown(counter, wanted)
        decided = unknown >= 0 and counter.verdict[unknown] != CAN_BE_SAFE | CAN_BE_MINE
        return wanted if decided else NO_CELL, counter.nodes
    for unknown in range(counter.unknowns):
        if counter.verdict[unknown] == CAN_BE_SAFE:
            return counter.unknown_cell[unknown], counter.nodes
    return NO_CELL, counter.nodes


@entry
def list_linked_clues(positions: Box[Position], cell: int, found: Int32s) -> int:
    """List the numbers that unknown cells link to this one, nearest first, and return how many there are."""
    position: Position = positions[0]
    assert len(found) >= position.cells
    listed, visited = _add_numbers_around(position, cell, found, 0), 0
    while visited < listed:
        for side in range(position.sides):
            near = neighbour(position, found[visited], side)
            if position.state[near] == UNKNOWN:
                listed = _add_numbers_around(position, near, found, listed)
        visited += 1
    for index in range(listed):
        position.tally[found[index]] = 0
    return listed


@kernel
def _add_numbers_around(position: Position, cell: int, found: Array, listed: int) -> int:
    for side in range(position.sides):
        near = neighbour(position, cell, side)
        if position.state[near] == NUMBER and not position.tally[near]:
            position.tally[near], found[listed] = 1, near
            listed += 1
    return listed
