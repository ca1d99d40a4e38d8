"""The player's entry kernels. None is given a layout: `read_position` takes a view, and the others what it left."""

import math
from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box, FloatRows, Floats, ReadOnly
from minewright.engine.reasoning.kernels.endgame import GAVE_UP, Endgame, solve
from minewright.engine.reasoning.kernels.frontier import MAX_CELLS, LayoutCounter
from minewright.engine.reasoning.kernels.listing import is_closed, list_part, list_position, part_layouts
from minewright.engine.reasoning.kernels.odds import FIRST_LAYER, INTERIOR, NUMBERS, SETTLED, Odds, read_odds
from minewright.engine.reasoning.kernels.position import MINE, NO_CELL, Position, neighbour
from minewright.engine.reasoning.kernels.questions import ROUNDING, weigh_as_it_stands
from minewright.engine.reasoning.kernels.toss_sites import TossSites
from minewright.engine.reasoning.kernels.tosses import Tosses, find_tosses
from minewright.engine.reasoning.kernels.traits import BY_TOSS, IN_TOSS, RISK, TRAITS, Traits, look_ahead, survey

MAX_CANDIDATES = 64
_SCORING_STEPS = 2_000_000
_LATE_CELLS = 40  # a game is half late with so many unknown cells


class Candidates:
    """The cells that were scored, each with its traits."""

    count: int
    cell: Annotated[Array, np.int64, MAX_CANDIDATES]
    score: Annotated[Array, np.float64, MAX_CANDIDATES]
    traits: Annotated[Array, np.float64, MAX_CANDIDATES * TRAITS]
    chance_of: Annotated[Array, np.float64, MAX_CANDIDATES * NUMBERS]
    safe_after: Annotated[Array, np.int64, MAX_CANDIDATES * NUMBERS]
    lateness: float
    promise: Annotated[Array, np.float64, MAX_CELLS]  # scratch: a first estimate for each unknown cell


@entry
def read_position(
    all_odds: Box[Odds],
    positions: Box[Position],
    counters: Box[LayoutCounter],
    view: bytes,
    mines: int,
    chances: ReadOnly[Floats],
) -> bool:
    """False if the position is too large to question."""
    odds: Odds = all_odds[0]
    counter: LayoutCounter = counters[0]
    assert len(view) == len(chances) == positions[0].cells
    return read_odds(odds, positions[0], counter, view, mines, chances) and weigh_as_it_stands(odds)


@entry
def search_endgame(
    endgames: Box[Endgame], all_odds: Box[Odds], positions: Box[Position], closed: bool, layouts: int, steps: int
) -> tuple[int, int, int]:
    """The best cell of the position, or of a `closed` part of it; the layouts that it wins; and how many there are."""
    endgame: Endgame = endgames[0]
    odds: Odds = all_odds[0]
    position: Position = positions[0]
    listed = not closed and odds.all_ways * odds.unit < layouts + 0.5 and list_position(endgame, odds, position)
    for part in range(odds.parts if closed else 0):
        if not listed and 0 < part_layouts(odds, part) <= layouts and is_closed(odds, position, part):
            listed = list_part(endgame, odds, position, part)
    wins = solve(endgame, steps) if listed else GAVE_UP
    return NO_CELL if wins == GAVE_UP else endgame.board_cell[endgame.best], wins, endgame.layouts


@entry
def score_cells(
    lists: Box[Candidates],
    all_traits: Box[Traits],
    all_tosses: Box[Tosses],
    all_sites: Box[TossSites],
    all_odds: Box[Odds],
    positions: Box[Position],
    weights: ReadOnly[FloatRows],
    with_tosses: bool,
    margin: float,
    rare: float,
) -> tuple[float, bool, int]:
    """Score the cells that promise at least `margin` times the most.

    Returns the best score, -inf for none; whether the cells were those of a forced toss; and the steps taken.
    """
    candidates: Candidates = lists[0]
    traits: Traits = all_traits[0]
    tosses: Tosses = all_tosses[0]
    odds: Odds = all_odds[0]
    position: Position = positions[0]
    assert len(weights) >= TRAITS and weights.shape[1] == 2
    find_tosses(tosses, all_sites[0], odds, position, _SCORING_STEPS // 4 if with_tosses else -1)
    survey(traits, odds, position, _SCORING_STEPS // 2)
    forced = _estimate(candidates, traits, tosses, odds, position)
    candidates.count, candidates.lateness = 0, _LATE_CELLS / (_LATE_CELLS + odds.unknowns)
    best, least = -math.inf, 0.0
    while candidates.count < MAX_CANDIDATES and (odds.steps < _SCORING_STEPS or not candidates.count):
        index = _most_promising(candidates, odds)
        if candidates.promise[index] <= least:
            break
        least, candidates.promise[index] = max(least, candidates.promise[index] * margin), 0.0
        cell = odds.unknown_cell[index]
        look_ahead(traits, odds, position, cell, rare)
        _add_own_traits(traits, tosses, odds, cell)
        best = max(best, _add_candidate(candidates, traits, cell, weights))
    return best, forced, odds.steps


@kernel
def _estimate(candidates: Candidates, traits: Traits, tosses: Tosses, odds: Odds, position: Position) -> bool:
    """Give each unknown cell its promise, or 0 to pass it over. True if only the cells of a forced toss are left."""
    forced, kinds = False, 0
    for index in range(odds.unknowns):
        cell = odds.unknown_cell[index]
        forced |= tosses.forced[cell] != 0 and not traits.dead[odds.slot[cell]]
    for index in range(odds.unknowns):
        cell = odds.unknown_cell[index]
        slot = odds.slot[cell]
        risk = odds.chance[slot]
        promise = 1 - risk + min(tosses.within[cell] + tosses.around[cell], risk, 1 - risk)
        if forced:
            promise = (1 - risk) * tosses.forced[cell]
        elif slot == INTERIOR:
            neighbours, remote = _surroundings(odds, position, cell)
            # Remote cells differ only in their number of neighbours, and the fewer the better.
            promise *= 0.0 if remote and kinds >> neighbours & 1 else 1 - 0.005 * neighbours
            kinds |= remote << neighbours
        candidates.promise[index] = promise * (0.5 if traits.dead[slot] else 1.0) * (risk < 1 - ROUNDING)
    return forced


@inline
def _surroundings(odds: Odds, position: Position, cell: int) -> tuple[int, int]:
    """The cell's unknown neighbours; and 1 if it touches neither the frontier nor a known mine."""
    neighbours, remote = 0, 1
    for side in range(position.sides):
        near = neighbour(position, cell, side)
        neighbours += odds.slot[near] != SETTLED
        remote &= (odds.slot[near] < FIRST_LAYER) & (position.state[near] != MINE)
    return neighbours, remote


@inline
def _most_promising(candidates: Candidates, odds: Odds) -> int:
    best, to_beat = 0, 0.0
    for index in range(odds.unknowns):
        if candidates.promise[index] > to_beat:
            best, to_beat = index, candidates.promise[index] + ROUNDING
    odds.steps += odds.unknowns
    return best


@inline
def _add_own_traits(traits: Traits, tosses: Tosses, odds: Odds, cell: int) -> None:
    risk = odds.chance[odds.slot[cell]]
    most = min(risk, 1 - risk)  # a toss has as many layouts with the cell safe as with it a mine
    within = min(tosses.within[cell], most)
    traits.values[RISK], traits.values[IN_TOSS] = risk, within / (1 - risk)
    traits.values[BY_TOSS] = min(tosses.around[cell], most - within) / (1 - risk)


@inline
def _add_candidate(candidates: Candidates, traits: Traits, cell: int, weights: Array) -> float:
    """A score estimates the logarithm of the chance of winning, less a constant."""
    index, score = candidates.count, math.log(1 - traits.values[RISK])
    for trait in range(TRAITS):
        candidates.traits[index * TRAITS + trait] = traits.values[trait]
        score += traits.values[trait] * (weights[trait, 0] + candidates.lateness * weights[trait, 1])
    for number in range(NUMBERS):
        candidates.chance_of[index * NUMBERS + number] = traits.chance_of[number]
        candidates.safe_after[index * NUMBERS + number] = traits.safe_after[number]
    candidates.cell[index], candidates.score[index] = cell, score
    candidates.count += 1
    return score
