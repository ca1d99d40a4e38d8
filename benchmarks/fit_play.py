"""Fit the weights in engine/reasoning/strategy.py, by playing out the rivals of each guess on the same deal.

Only differences between the cells of one position are fitted, so most of the luck of a deal cancels. Run it after
changing a trait, paste in what it prints, and measure with `win_rates.py`, which deals from another seed.
"""

import argparse
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from benchmarks.win_rates import deals, start
from minewright.engine.board import Board
from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.best_move import guess
from minewright.engine.reasoning.chances import chances_of
from minewright.engine.reasoning.kernels.traits import RISK, TRAITS
from minewright.engine.reasoning.lookahead import Scored, look_deeper, read, score
from minewright.engine.reasoning.strategy import STRONGEST, Strategy
from minewright.engine.view import View

QUICK = replace(STRONGEST, shortlist=1, layouts=200)
RIVALS, RIVAL_GAP = 7, 0.07
TYPICAL_WIN = 0.55  # any figure is unbiased; one near the truth leaves the least noise
PULL = 0.5  # towards the present weights, for traits that the games say little about


class Sample(NamedTuple):
    view: View
    cells: Array
    wins: Array  # an estimate for each cell


class Playouts:
    """Estimates of the chance of winning on one deal. Lines of play soon meet again, so each view is played once."""

    def __init__(self, board: Board) -> None:
        self.board, self.known = board, dict[View, float]()

    def after(self, view: View | None, cell: int | None = None) -> tuple[View, Array] | None:
        """The next position that needs a guess, with its chances; None if the game ends first."""
        game = start(self.board, view.cells if view else b"")
        cells = np.array([] if cell is None else [cell], np.int64)
        while game.playing:
            game.reveal(cells)
            if game.playing and not len(
                cells := np.flatnonzero((chances := chances_of(game.view, self.board.mines)) == 0)
            ):
                return game.view, chances
        return None

    def of_position(self, view: View, chances: Array) -> float:
        if view not in self.known:
            choice = guess(view, self.board.mines, chances, QUICK)
            exact = choice.reason == "endgame"
            self.known[view] = choice.wins / choice.layouts if exact else self.of_cell(view, chances, choice.cell)
        return self.known[view]

    def of_cell(self, view: View, chances: Array, cell: int) -> float:
        """The cell's known risk stands in for whether it happens to be a mine here."""
        expected = (1 - chances[cell]) * TYPICAL_WIN
        if self.board.layout[cell]:
            return expected
        following = self.after(view, cell)
        return expected + (self.of_position(*following) if following else 1) - TYPICAL_WIN


def samples_of(board: Board) -> list[Sample]:
    playouts, samples = Playouts(board), []
    position = playouts.after(None)
    while position and (choice := guess(position[0], board.mines, position[1], QUICK)).reason != "endgame":
        view, chances = position
        if choice.reason == "prospects":
            scored = scored_afresh(view, board.mines, QUICK)
            cells = scored.cells[scored.scores > scored.scores[0] - RIVAL_GAP][:RIVALS]
            samples.append(Sample(view, cells, np.array([playouts.of_cell(view, chances, cell) for cell in cells])))
        position = None if board.layout[choice.cell] else playouts.after(view, choice.cell)
    return samples


def scored_afresh(view: View, mines: int, strategy: Strategy) -> Scored:
    read(view, mines, chances_of(view, mines))
    return score(strategy)


def fit(samples: list[Sample], mines: int, strategy: Strategy, deeper: bool) -> Array:
    """Least squares on: a cell's wins = the position's typical wins × its score + a constant for the position."""
    present = (strategy.deeper_weights if deeper else strategy.weights).T.ravel()
    groups, stages = [], []
    for view, cells, wins in samples:
        scored = scored_afresh(view, mines, strategy)
        scored = scored.only(np.flatnonzero(np.isin(scored.cells, cells))[: strategy.shortlist + 1 if deeper else None])
        sequels = look_deeper(view, mines, scored, strategy) if deeper else np.empty((len(scored.cells), 0))
        if len(scored.cells) > 1 and sequels is not None:
            traits, risk, late = np.hstack((scored.traits, sequels)), scored.traits[:, RISK], scored.lateness
            wins = wins[[cells.tolist().index(cell) for cell in scored.cells]]
            rows = np.column_stack((wins, np.log1p(-risk), traits, traits * late))
            groups.append(rows - rows.mean(axis=0))
            stages.append((wins.mean(), 1, late, late**2, risk.mean(), risk.mean() * late))
    mean_wins, stage = np.hsplit(np.array(stages), [1])
    typical = np.repeat(stage @ np.linalg.lstsq(stage, mean_wins)[0], [len(group) for group in groups], axis=0)
    wins, safety, traits = np.hsplit(np.vstack(groups), [1, 2])
    traits *= typical
    unexplained = (wins - typical * safety).ravel() - traits @ present
    change = np.linalg.solve(traits.T @ traits + PULL * np.eye(len(present)), traits.T @ unexplained)
    return (present + change).reshape(2, -1).T.copy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=75_000, help="from each of the two Expert starts")
    games = parser.parse_args().games
    boards = [
        board for setting in ("expert-corner", "expert-opening") for board in islice(deals(setting, "fit"), games)
    ]
    samples = [sample for board in boards for sample in samples_of(board)]
    weights = fit(samples, boards[0].mines, STRONGEST, deeper=False)
    deeper = fit(samples, boards[0].mines, replace(STRONGEST, weights=weights), deeper=True)
    for trait, row in enumerate([*np.hstack((weights, deeper[:TRAITS])), *deeper[TRAITS:]]):
        print(f"{trait:2}: {tuple(row.round(4).tolist())},")


if __name__ == "__main__":
    main()
