"""What is certain in a view, and each cell's chance."""

import math

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box, Floats
from minewright.engine.reasoning.kernels.count import build_graph, give_verdicts
from minewright.engine.reasoning.kernels.frontier import (
    CAN_BE_MINE,
    CAN_BE_SAFE,
    CONTRADICTION,
    COUNTED,
    TOO_COMPLEX,
    LayoutCounter,
)
from minewright.engine.reasoning.kernels.pairs import apply_pair_rules
from minewright.engine.reasoning.kernels.position import (
    COVERED,
    FLAGGED,
    MINE,
    NO_CELL,
    NO_TOTAL,
    SAFE,
    UNKNOWN,
    Position,
    apply_single_rule,
    count_state,
    describe_frontier,
    prove,
    read_view,
)
from minewright.engine.reasoning.kernels.weigh import count_with_total, count_without_total

_DECIMALS = 1e12  # chances are rounded, to hide the noise of the logarithms
_FIRST_TRY = 10_000  # nodes. Most positions need a few hundred
_NODES_PER_CLUE = 8  # what describing one costs


@entry
def weigh_view(
    positions: Box[Position], counters: Box[LayoutCounter], view: bytes, mines: int, node_limit: int, chances: Floats
) -> tuple[int, int]:
    """Fill `chances`, with NaN where the view has neither COVERED nor FLAGGED. `mines` may be NO_TOTAL.

    Returns a status, and the number to blame for a CONTRADICTION.
    """
    position: Position = positions[0]
    counter: LayoutCounter = counters[0]
    assert len(view) == len(chances) == position.cells
    read_view(position, view)
    position.work, impossible = 0, apply_single_rule(position)
    if impossible != NO_CELL:
        return CONTRADICTION, impossible
    status = _count(position, counter, mines, min(node_limit, _FIRST_TRY))
    if status == TOO_COMPLEX:
        status = _settle_by_clues(position, counter, node_limit)
        if status == COUNTED:
            nodes = counter.nodes
            status = _count(position, counter, mines, node_limit)
            counter.nodes = max(counter.nodes, nodes)  # which tells the workspace how much memory was touched
    if status == COUNTED:
        _give_chances(position, counter, view, chances)
    return status, counter.culprit


@kernel
def _count(position: Position, counter: LayoutCounter, mines: int, node_limit: int) -> int:
    if not describe_frontier(position, counter, node_limit):
        status = TOO_COMPLEX
    elif mines == NO_TOTAL:
        status = count_without_total(counter)
    else:
        interior = count_state(position, UNKNOWN) - counter.unknowns
        status = count_with_total(counter, mines - count_state(position, MINE), interior)
    position.work += _NODES_PER_CLUE * counter.clues + counter.nodes + counter.table_work
    return status


@kernel
def _settle_by_clues(position: Position, counter: LayoutCounter, node_limit: int) -> int:
    """Prove all that follows without the total. A puzzle's frontier is its whole board, but little is left of it."""
    counter.culprit = apply_pair_rules(position)
    if counter.culprit != NO_CELL:
        return CONTRADICTION
    status = build_graph(counter, 0) if describe_frontier(position, counter, node_limit) else TOO_COMPLEX
    position.work += 2 * _NODES_PER_CLUE * position.frontier_size + counter.nodes
    if status == COUNTED:
        give_verdicts(counter)
        for unknown in range(counter.unknowns):
            if counter.verdict[unknown] != CAN_BE_SAFE | CAN_BE_MINE:
                prove(
                    position, counter.unknown_cell[unknown], MINE if counter.verdict[unknown] == CAN_BE_MINE else SAFE
                )
    return status


@inline
def _give_chances(position: Position, counter: LayoutCounter, view: bytes, chances: Array) -> None:
    interior = _rounded(counter.interior_verdict, counter.interior_chance)
    for cell in range(position.cells):
        state, shown = position.state[cell], view[np.uint64(cell)]
        chance = interior if state == UNKNOWN else 1.0 * (state == MINE)
        chances[cell] = chance if COVERED <= shown <= FLAGGED else math.nan
    for unknown in range(counter.unknowns):
        chances[counter.unknown_cell[unknown]] = _rounded(counter.verdict[unknown], counter.chance[unknown])


@inline
def _rounded(verdict: int, chance: float) -> float:
    """Exactly 0 or 1 only where the verdict is certain, however extreme the odds."""
    if verdict != CAN_BE_SAFE | CAN_BE_MINE:
        return 1.0 * (verdict == CAN_BE_MINE)
    return min(max(math.floor(chance * _DECIMALS + 0.5), 1), _DECIMALS - 1) / _DECIMALS
