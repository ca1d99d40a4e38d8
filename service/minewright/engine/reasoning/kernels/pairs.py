"""The `single`, `subset` and `overlap` rules on a position, applied to each number that has changed."""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.reasoning.kernels.position import (
    MINE,
    NO_CELL,
    NUMBER,
    SAFE,
    UNKNOWN,
    Position,
    list_partners,
    neighbour,
    prove,
    touches,
)


@kernel
def apply_pair_rules(position: Position) -> int:
    """Prove all that the rules can. Returns an impossible number, or NO_CELL."""
    for index in range(position.frontier_size):
        look_again(position, position.frontier[index])
    return look_at_waiting(position)


@inline
def look_again(position: Position, cell: int) -> None:
    if position.state[cell] == NUMBER and not position.is_waiting[cell]:
        position.is_waiting[cell], position.stack[position.waiting] = True, cell
        position.waiting += 1


@kernel
def look_at_waiting(position: Position) -> int:
    """Returns an impossible number, or NO_CELL."""
    impossible = NO_CELL
    while position.waiting:
        position.waiting -= 1
        clue = position.stack[position.waiting]
        position.is_waiting[clue] = False
        if not 0 <= position.need[clue] <= position.unproven[clue]:
            impossible = clue
        elif position.unproven[clue] and impossible == NO_CELL:
            _apply_rules(position, clue)
    return impossible


@kernel
def settle(position: Position, cell: int, state: int) -> None:
    """Prove a cell, and note the current `proofs` as its `proof_rank`."""
    prove(position, cell, state)
    position.proof_rank[cell] = position.proofs
    for side in range(position.sides):
        look_again(position, neighbour(position, cell, side))


@inline
def _apply_rules(position: Position, clue: int) -> None:
    need, unproven = position.need[clue], position.unproven[clue]
    if need == 0 or need == unproven:
        _settle_own_cells(position, clue, NO_CELL, MINE if need else SAFE)
        return
    for index in range(list_partners(position, clue)):
        partner, shared = position.partner[index], position.shared[index]
        own, theirs, more = unproven - shared, position.unproven[partner] - shared, need - position.need[partner]
        if own + theirs and (more == own or -more == theirs):
            _settle_own_cells(position, clue, partner, MINE if more == own else SAFE)
            _settle_own_cells(position, partner, clue, SAFE if more == own else MINE)
            look_again(position, clue)
            return


@kernel
def _settle_own_cells(position: Position, clue: int, partner: int, state: int) -> None:
    """The cells of a number that its partner, if any, does not touch."""
    for side in range(position.sides):
        cell = neighbour(position, clue, side)
        if position.state[cell] == UNKNOWN and (partner == NO_CELL or not touches(position, partner, cell)):
            settle(position, cell, state)
