"""How promising a reveal is: what the board would offer after each number that the cell might show."""

import math
from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.kernels.odds import (
    FIRST_LAYER,
    INTERIOR,
    NEAR_INTERIOR,
    NUMBERS,
    SETTLED,
    SLOTS,
    Odds,
)
from minewright.engine.reasoning.kernels.position import MINE, NO_CELL, Position, count_around, neighbour
from minewright.engine.reasoning.kernels.questions import (
    IS_COUNTED,
    IS_SAFE,
    ROUNDING,
    answer,
    ask_reveal,
    new_question,
)

# The traits of a reveal. A cell is "freed" if it becomes certainly safe and its number is in doubt. The "next risk" is
# the lowest among the cells that stay in doubt. Where the number matters, a trait is the mean over the numbers.
RISK = 0  # the cell's own
IN_TOSS, BY_TOSS = 1, 2  # the part of that which is lost to coin tosses anyway, as their cell or as their wall
UNSEEN = 3  # 1 if no number touches it
NEIGHBOURS, UNSEEN_NEIGHBOURS = 4, 5  # those that are unknown
DEAD = 6  # 1 if it can show only one number
NEXT_RISK = 7
STUCK, STUCK_RISK, STUCK_SECOND_RISK = 8, 9, 10  # 1 if it frees no cell; then the next risk, and the one after
ONE, ONE_RISK = 11, 12  # 1 if it frees just one; then the next risk
TWO_RISK, MANY_RISK = 13, 14  # the next risk if it frees two; or more, divided by how many
STALL, STALL_RISK = 15, 16  # roughly, the chance that no freed cell settles all its neighbours; times the next risk
OUTWARD = 17  # 1 if a freed cell touches cells that no number does
WASTED = 18  # cells proven safe whose numbers are known already, up to three
DOUBT = 19  # the change in the sum of risk × safety over all cells
TRAITS = 20


class Traits:
    dead: Annotated[Array, np.uint8, SLOTS]
    doubt: float  # with nothing assumed

    values: Annotated[Array, np.float64, TRAITS]
    chance_of: Annotated[Array, np.float64, NUMBERS]  # each number, given that the cell is safe
    safe_after: Annotated[Array, np.int64, NUMBERS]  # the cells that are then certainly safe

    # After the number in hand.
    freed: int
    wasted: int
    outward: int
    stall: float
    next_risk: float
    second_risk: float


@kernel
def survey(traits: Traits, odds: Odds, position: Position, last_step: int) -> None:
    """Find the position's doubt, and the dead cells among those that are safe enough to matter."""
    traits.doubt = odds.interior * odds.chance[INTERIOR] * (1 - odds.chance[INTERIOR])
    for layer in range(FIRST_LAYER, odds.first_layer[odds.parts]):
        cell, risk = odds.layer_cell[layer], odds.chance[layer]
        traits.doubt += risk * (1 - risk) if cell != NO_CELL else 0.0
        matters = cell != NO_CELL and risk < 0.4 and odds.steps < last_step
        traits.dead[layer] = matters and _is_dead(odds, position, cell)


@inline
def _is_dead(odds: Odds, position: Position, cell: int) -> bool:
    for side in range(position.sides):
        if odds.slot[neighbour(position, cell, side)] == INTERIOR:
            return False
    ask_reveal(odds, position, cell)
    numbers = 0
    for count in range(odds.numbers):
        numbers += odds.shows[count] > 0
    new_question(odds)
    return numbers == 1


@kernel
def look_ahead(traits: Traits, odds: Odds, position: Position, cell: int, rare: float) -> None:
    """Fill a cell's traits, but for its own risk and tosses. Numbers no likelier than `rare` are skipped."""
    for trait in range(TRAITS):
        traits.values[trait] = 0.0
    for number in range(NUMBERS):
        traits.chance_of[number] = traits.safe_after[number] = 0
    known = count_around(position, cell, MINE)
    traits.values[UNSEEN] = odds.slot[cell] == INTERIOR
    ways = ask_reveal(odds, position, cell)
    traits.values[NEIGHBOURS], traits.values[UNSEEN_NEIGHBOURS] = odds.assumed - 1, odds.interior_roles[IS_COUNTED]
    for count in range(odds.numbers - known):
        share = odds.shows[count] / ways
        if share > rare:
            answer(odds, count)
            traits.values[DOUBT] += share * (_take_stock(traits, odds, position) - traits.doubt)
            traits.values[DEAD] += share > 1 - ROUNDING
            traits.chance_of[known + count], traits.safe_after[known + count] = share, traits.freed + traits.wasted
            _add_traits(traits, share)
    new_question(odds)


@kernel
def _take_stock(traits: Traits, odds: Odds, position: Position) -> float:
    """Go through the risks after one number, and return their doubt."""
    traits.freed = traits.wasted = traits.outward = 0
    traits.stall, traits.next_risk, traits.second_risk = 1.0, 0.5, 0.5
    near = odds.interior_roles[IS_COUNTED]
    far = odds.interior - near - odds.interior_roles[IS_SAFE]
    doubt = 0.0
    for slot, cells in ((INTERIOR, far), (NEAR_INTERIOR, near)):
        doubt += cells * odds.risk[slot] * (1 - odds.risk[slot])
        for _ in range(min(cells, 2) if odds.risk[slot] else 0):
            _note_risk(traits, odds.risk[slot])
    if far and not odds.risk[INTERIOR]:
        traits.freed, traits.stall = far, 0.0
    for index in range(0 if odds.risk[NEAR_INTERIOR] else odds.assumed):
        if odds.slot[odds.assumed_cell[index]] == NEAR_INTERIOR:
            _note_safe_cell(traits, odds, position, odds.assumed_cell[index])
    for layer in range(FIRST_LAYER, odds.first_layer[odds.parts]):
        if odds.layer_cell[layer] != NO_CELL and odds.role[layer] != IS_SAFE:
            risk = odds.risk[layer]
            doubt += risk * (1 - risk)
            if not risk:
                _note_safe_cell(traits, odds, position, odds.layer_cell[layer])
            elif not traits.dead[layer]:
                _note_risk(traits, risk)
    return doubt


@inline
def _note_risk(traits: Traits, risk: float) -> None:
    traits.second_risk = min(traits.second_risk, max(traits.next_risk, risk))
    traits.next_risk = min(traits.next_risk, risk)


@kernel
def _note_safe_cell(traits: Traits, odds: Odds, position: Position, cell: int) -> None:
    """A whole number of expected mines around a cell nearly always means that its number is known."""
    expected, all_safe, all_mines, outward = 0.0, 1.0, 1.0, False
    for side in range(position.sides):
        slot = odds.slot[neighbour(position, cell, side)]
        risk = odds.risk[slot]
        if slot != SETTLED and 0 < risk < 1 - ROUNDING:
            expected, all_safe, all_mines = expected + risk, all_safe * (1 - risk), all_mines * risk
            outward |= slot == INTERIOR
    if abs(expected - math.floor(expected + 0.5)) < ROUNDING:
        traits.wasted += 1
    else:
        traits.freed += 1
        traits.outward |= outward
        traits.stall *= 1 - all_safe - all_mines


@inline
def _add_traits(traits: Traits, share: float) -> None:
    values, next_risk = traits.values, share * traits.next_risk
    values[NEXT_RISK] += next_risk
    values[OUTWARD] += share * traits.outward
    values[WASTED] += share * min(traits.wasted, 3)
    if not traits.freed:
        values[STUCK] += share
        values[STUCK_RISK] += next_risk
        values[STUCK_SECOND_RISK] += share * traits.second_risk
        return
    values[STALL] += share * traits.stall
    values[STALL_RISK] += next_risk * traits.stall
    if traits.freed == 1:
        values[ONE] += share
        values[ONE_RISK] += next_risk
    elif traits.freed == 2:
        values[TWO_RISK] += next_risk
    else:
        values[MANY_RISK] += next_risk / traits.freed
