"""Finding the easiest rule that proves a safe cell, and recording how each mine on the way was proven."""

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box, Floats, IntRows, ReadOnly
from minewright.engine.reasoning.kernels.position import (
    FLAGGED,
    KNOWN_MINE,
    MINE,
    NO_CELL,
    UNKNOWN,
    Position,
    list_partners,
    neighbour,
    prove,
    read_view,
    touches,
)
from minewright.engine.reasoning.kernels.tiers import EXACT, OVERLAP, SINGLE, SUBSET

# Real positions need two or three sweeps. Past this many, counting explains the position instead.
_MAX_SWEEPS = 64


@entry
def find_reasons(
    positions: Box[Position], view: bytes, mines: int, chances: ReadOnly[Floats], found: IntRows
) -> tuple[int, int]:
    """Prove mines, easiest first, until some rule gives a safe cell. Returns its tier and how many rules do.

    Each row of `found` is a rule: the number with safe cells, then its partner or NO_CELL. No rules at SINGLE
    means that every mine is proven; EXACT means that no rule is enough. If `found` has no rows, only the plain mines
    are proven. `mines` may be NO_TOTAL.
    """
    position: Position = positions[0]
    assert len(view) == len(chances) == position.cells and found.shape[1] == 2
    read_view(position, view)
    mines -= _accept_marks(position, view, chances)
    mines -= _prove_lone_mines(position)
    tier = SINGLE
    for _ in range(_MAX_SWEEPS if len(found) else 0):
        rules = _list_safe_rules(position, tier, found)
        if rules or mines == 0:
            return (tier if rules else SINGLE), rules
        proven = _prove_subset_mines(position) if tier == SUBSET else 0
        mines -= proven
        if not proven:
            if tier == OVERLAP:
                break
            tier += 1
    return EXACT, 0


@inline
def _accept_marks(position: Position, view: bytes, chances: Array) -> int:
    """A known mine, or a flag on a certain one, is something the player already knows."""
    marks = position.proofs = 0
    for cell in range(position.cells):
        if view[cell] == KNOWN_MINE or (view[cell] == FLAGGED and chances[cell] == 1):
            _record(position, cell, NO_CELL, NO_CELL)
            marks += 1
    return marks


@kernel
def _record(position: Position, mine: int, clue: int, partner: int) -> None:
    if position.state[mine] == UNKNOWN:
        prove(position, mine, MINE)
    position.proof_rank[mine], position.proof_clue[mine], position.proof_partner[mine] = position.proofs, clue, partner


@kernel
def _record_own_cells(position: Position, clue: int, partner: int) -> int:
    """Prove the cells of a number that its partner, if any, does not touch. Returns how many they are."""
    position.proofs += 1
    proven = 0
    for side in range(position.sides):
        cell = neighbour(position, clue, side)
        if position.state[cell] == UNKNOWN and (partner == NO_CELL or not touches(position, partner, cell)):
            _record(position, cell, clue, partner)
            proven += 1
    return proven


@inline
def _prove_lone_mines(position: Position) -> int:
    proven = 0
    for listed in range(position.frontier_size):
        clue = position.frontier[listed]
        if 0 < position.unproven[clue] == position.need[clue]:
            proven += _record_own_cells(position, clue, NO_CELL)
    return proven


@kernel
def _prove_subset_mines(position: Position) -> int:
    """Where one number's cells lie within another's, and the needs differ by the count of the others."""
    proven = 0
    for listed in range(position.frontier_size):
        clue, first = position.frontier[listed], position.cells
        for index in range(list_partners(position, clue) if position.unproven[clue] else 0):
            partner, shared = position.partner[index], position.shared[index]
            own = position.unproven[clue] - shared
            if shared == position.unproven[partner] and 0 < own == position.need[clue] - position.need[partner]:
                first = min(first, partner)
        if first < position.cells:
            proven += _record_own_cells(position, clue, first)
    return proven


@kernel
def _list_safe_rules(position: Position, tier: int, found: Array) -> int:
    rules = 0
    for listed in range(position.frontier_size):
        clue = position.frontier[listed]
        if position.unproven[clue] and rules < len(found):
            alone = position.need[clue] == 0
            partner = NO_CELL if alone or tier == SINGLE else _partner_for_safety(position, clue, tier)
            found[rules, 0], found[rules, 1] = clue, partner
            rules += alone or partner != NO_CELL
    return rules


@inline
def _partner_for_safety(position: Position, clue: int, tier: int) -> int:
    """The first number that shows some of this one's cells to be safe, or NO_CELL."""
    first = position.cells
    for index in range(list_partners(position, clue)):
        partner, shared = position.partner[index], position.shared[index]
        theirs = position.unproven[partner] - shared
        fires = shared < position.unproven[clue] and position.need[partner] - position.need[clue] == theirs
        if fires and (theirs == 0 or tier == OVERLAP):
            first = min(first, partner)
    return first if first < position.cells else NO_CELL
