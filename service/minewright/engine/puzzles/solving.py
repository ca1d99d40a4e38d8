"""Solving and rating given clues."""

import threading

import numpy as np

from minewright.engine.errors import ContradictoryPosition, TooComplex
from minewright.engine.kernels.records import Array
from minewright.engine.measuring.analysis import Stalls
from minewright.engine.measuring.kernels.stalls import StallCount
from minewright.engine.puzzles.kernels.play import HIDDEN, MINE, NO_NUMBER, hide_cells, rate_puzzle
from minewright.engine.puzzles.puzzle import PuzzleAnalysis, PuzzleVerdict
from minewright.engine.reasoning.chances import weigh
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS
from minewright.engine.reasoning.kernels.tiers import EXACT, GUESS, SINGLE
from minewright.engine.shape import Shape
from minewright.engine.spec import TIERS
from minewright.engine.view import COVERED, FLAGGED, KNOWN_MINE, KNOWN_SAFE, View
from minewright.engine.workspace import Workspace


class _PerThread(threading.local):
    """A puzzle changes what its field's cells show, so it cannot share that field with boards."""

    def __init__(self) -> None:
        self.workspace = Workspace()


_current = _PerThread()


def load(cells: Array, width: int, height: int, shape: Shape | None, total_known: bool) -> Workspace:
    """This thread's workspace for puzzles, holding this one."""
    space = _current.workspace
    space.shed_large_count()
    space.take_board(width, height, cells.tobytes(), None, shape)
    hide_cells(space.field, cells, total_known)
    return space


def rate_view(view: View, is_mine: Array, total_known: bool) -> PuzzleAnalysis | None:
    """None if logic does not lead from the view to these mines, within the budget for counting."""
    codes = np.frombuffer(view.cells, np.uint8)
    cells = np.where((codes == COVERED) | (codes == FLAGGED), HIDDEN, NO_NUMBER * (codes >= COVERED)) | MINE * is_mine
    space = load(cells.astype(np.uint8), view.width, view.height, view.shape, total_known)
    found = space.record(StallCount)
    grade, rating = rate_puzzle(space.field, space.counter, found, EXACT, EXACT_STEPS)
    space.shed_large_count()
    if grade == GUESS:
        return None
    stalls = Stalls(*found["stalls"][0].tolist())
    return PuzzleAnalysis(int((codes < COVERED).sum()), TIERS[grade - SINGLE], stalls, rating)


def only_layout(view: View, mines: int | None) -> Array | None:
    """Which cells are mines, found from the view alone. None if several layouts fit."""
    chances = weigh(view, mines)
    if ((chances > 0) & (chances < 1)).any():
        return None
    return (chances == 1) | (np.frombuffer(view.cells, np.uint8) == KNOWN_MINE)


def solution_rows(view: View, is_mine: Array) -> list[str]:
    codes = np.frombuffer(view.cells, np.uint8).copy()
    codes[(codes == COVERED) | (codes == FLAGGED)] = KNOWN_SAFE
    codes[is_mine] = KNOWN_MINE
    return [row.replace("K", "*") for row in View(view.width, view.height, codes.tobytes(), view.shape).rows]


def analyze_clues(view: View, mines: int | None) -> PuzzleVerdict:
    """Raises ContradictoryPosition or TooComplex."""
    try:
        is_mine = only_layout(view, mines)
    except (ContradictoryPosition, TooComplex) as error:
        raise type(error)(error.detail, "clues" if error.field == "view" else error.field) from None
    if is_mine is None:
        return PuzzleVerdict(False, None, None)
    analysis = rate_view(view, is_mine, mines is not None)
    if analysis is None:
        raise TooComplex("These clues have one solution, but are linked in too many ways to rate.", "clues")
    return PuzzleVerdict(True, solution_rows(view, is_mine), analysis)
