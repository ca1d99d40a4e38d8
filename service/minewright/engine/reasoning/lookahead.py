"""Choosing a guess where too many layouts are left to search.

Every cell that is nearly the safest is scored by its traits. The best few are then looked at a reveal deeper: after
each number that leaves the player stuck or nearly so, the best next reveal is scored in the same way.
"""

import math
from typing import NamedTuple

import numpy as np

from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.chances import chances_of, position_for
from minewright.engine.reasoning.kernels.choose import Candidates, read_position, score_cells
from minewright.engine.reasoning.kernels.odds import NUMBERS, Odds
from minewright.engine.reasoning.kernels.toss_sites import TossSites
from minewright.engine.reasoning.kernels.tosses import Tosses
from minewright.engine.reasoning.kernels.traits import RISK, TRAITS, Traits
from minewright.engine.reasoning.strategy import Strategy
from minewright.engine.view import View
from minewright.engine.workspace import workspace

# The traits that the deeper look adds: the next reveal's mean score where 0, 1 or 2 cells are safe, and the chance
# that it is a forced toss.
SEQUELS = 4
_MOST_SAFE, _TOSS = 2, 3
_WORST_SCORE = -0.7  # about a coin toss

_MARGIN, _NEXT_MARGIN = 0.85, 0.93  # of the most promising cell, for a cell to be scored
_RARE_NUMBER, _NEXT_RARE_NUMBER = 0.02, 0.005  # not worth looking beyond
_DEEPER_STEPS = 10_000_000
_DEEPER_NODES = 10_000
_STEPS_PER_CELL = 40  # to count a view and read it
_DECIMALS = 9  # scores that agree to so many are equal, and the first cell is taken


class Scored(NamedTuple):
    """Cells with their traits, the best first."""

    cells: Array
    scores: Array
    traits: Array
    chance_of: Array
    safe_after: Array
    lateness: float
    forced: bool

    def only(self, chosen: Array | slice) -> "Scored":
        arrays = self.cells, self.scores, self.traits, self.chance_of, self.safe_after
        cells, scores, traits, chance_of, safe_after = (each[chosen] for each in arrays)
        return Scored(cells, scores, traits, chance_of, safe_after, self.lateness, self.forced)


class Promising(NamedTuple):
    cell: int
    forced: bool
    progress: float  # the chance that its number makes another cell certainly safe


def read(view: View, mines: int, chances: Array) -> bool:
    """Make this the position that the thread's kernels work on. False if it is too large."""
    space = workspace()
    records = space.record(Odds), position_for(view), space.counter
    readable = read_position(*records, view.cells, mines, chances)
    space.shed_large_count()
    return readable


def most_promising(view: View, mines: int, strategy: Strategy) -> Promising | None:
    """The view must be the one last read."""
    scored, best = score(strategy), 0
    if not len(scored.cells):
        return None
    close = np.count_nonzero(scored.scores >= scored.scores[0] - strategy.close)
    scored = scored.only(slice(min(close, strategy.shortlist)))
    if len(scored.cells) > 1 and (sequels := look_deeper(view, mines, scored, strategy)) is not None:
        weights = strategy.deeper_weights @ (1, scored.lateness)
        scores = np.log1p(-scored.traits[:, RISK]) + np.hstack((scored.traits, sequels)) @ weights
        best = int(scores.round(_DECIMALS).argmax())
    return Promising(
        int(scored.cells[best]), scored.forced, float(scored.chance_of[best] @ (scored.safe_after[best] > 0))
    )


def score(strategy: Strategy) -> Scored:
    """Score the position last read."""
    _, forced, _ = _score_cells(strategy, _MARGIN, 0.0)
    found = workspace().record(Candidates)[0]
    traits, chance_of = found["traits"].reshape(-1, TRAITS), found["chance_of"].reshape(-1, NUMBERS)
    safe_after = found["safe_after"].reshape(-1, NUMBERS)
    everything = Scored(found["cell"], found["score"], traits, chance_of, safe_after, found["lateness"], forced)
    return everything.only((-found["score"][: found["count"]]).round(_DECIMALS).argsort(kind="stable"))


def look_deeper(view: View, mines: int, scored: Scored, strategy: Strategy) -> Array | None:
    """The cells' further traits; None if they would take too many steps."""
    sequels = np.zeros((len(scored.cells), SEQUELS))
    worth_a_look = (scored.chance_of > _RARE_NUMBER) & (scored.safe_after <= _MOST_SAFE)
    outcomes = [divmod(each, NUMBERS) for each in worth_a_look.ravel().nonzero()[0].tolist()]
    spent = len(outcomes) * len(view.cells) * _STEPS_PER_CELL
    cells = scored.cells.tolist()
    for index, number in outcomes:
        after, chance = view.showing(cells[index], number), scored.chance_of.item(index, number)
        chances = chances_of(after, mines, _DEEPER_NODES) if spent < _DEEPER_STEPS else None
        if chances is None or not read(after, mines, chances):
            return None
        best, forced, steps = _score_cells(strategy, _NEXT_MARGIN, _NEXT_RARE_NUMBER)
        spent += steps
        if forced:
            sequels[index, _TOSS] += chance
        elif best > -math.inf:
            sequels[index, scored.safe_after.item(index, number)] += chance * max(best, _WORST_SCORE)
    return sequels


def _score_cells(strategy: Strategy, margin: float, rare: float) -> tuple[float, bool, int]:
    space = workspace()
    candidates, traits, odds = space.record(Candidates), space.record(Traits), space.record(Odds)
    tosses, sites = space.record(Tosses), space.record(TossSites)
    return score_cells(
        candidates, traits, tosses, sites, odds, space.position, strategy.weights, strategy.tosses, margin, rare
    )
