"""Following a game with the rules, so that a review need count only the moves that they do not settle."""

from minewright.engine.kernels.compiling import entry, inline
from minewright.engine.kernels.records import Box, Int32s, Ints, ReadOnly
from minewright.engine.reasoning.kernels.pairs import look_again, look_at_waiting, settle
from minewright.engine.reasoning.kernels.position import (
    KNOWN_MINE,
    MINE,
    NUMBER,
    OUTSIDE,
    SAFE,
    UNKNOWN,
    Position,
    count_around,
)


@entry
def follow_game(
    positions: Box[Position], view: bytes, order: ReadOnly[Ints], shown_by: ReadOnly[Int32s], proven_by: Int32s
) -> None:
    """Put in `proven_by` the move after which the rules decide each cell, if they ever do.

    `order` lists the cells that `view` shows, sorted by the move in `shown_by`.
    """
    position: Position = positions[0]
    assert len(view) == len(shown_by) == len(proven_by) == position.cells
    for cell in range(position.cells):
        position.state[cell] = UNKNOWN
    position.state[position.cells] = OUTSIDE
    for index in range(len(order)):
        cell = order[index]
        position.proofs = shown_by[cell]
        _show(position, cell, view[cell])
        if index + 1 == len(order) or shown_by[order[index + 1]] != position.proofs:
            look_at_waiting(position)
    for cell in range(position.cells):
        if position.state[cell] != UNKNOWN:
            proven_by[cell] = position.proof_rank[cell]


@inline
def _show(position: Position, cell: int, shown: int) -> None:
    if position.state[cell] == UNKNOWN:
        settle(position, cell, MINE if shown == KNOWN_MINE else SAFE)
    if shown != KNOWN_MINE:
        position.state[cell], position.need[cell] = NUMBER, shown - count_around(position, cell, MINE)
        position.unproven[cell] = count_around(position, cell, UNKNOWN)
        look_again(position, cell)
