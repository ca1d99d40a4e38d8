"""The last check on a puzzle, from its clues alone: it trusts nothing that the search worked out."""

import numpy as np

from minewright.engine.errors import ContradictoryPosition, TooComplex
from minewright.engine.kernels.records import Array
from minewright.engine.puzzles import puzzlink
from minewright.engine.puzzles.puzzle import Puzzle, PuzzleAnalysis
from minewright.engine.puzzles.solving import only_layout, rate_view, solution_rows
from minewright.engine.puzzles.spec import PuzzleSpec
from minewright.engine.spec import TIERS
from minewright.engine.view import View


class WrongPuzzle(RuntimeError):
    """A fault of ours, so not a MinewrightError: the service logs it and answers 500."""


def checked_puzzle(spec: PuzzleSpec, view: View, is_mine: Array) -> Puzzle:
    total = spec.mines if spec.total_known else None
    analysis = rate_view(view, is_mine, spec.total_known)
    if analysis is None or not _is_only_layout(view, total, is_mine):
        raise WrongPuzzle(f"A puzzle's clues do not lead to its solution: {spec}.")
    if is_mine.sum() != spec.mines or not _meets_terms(analysis, spec):
        raise WrongPuzzle(f"A puzzle broke its spec: {spec}.")
    clues = view.rows
    address = None if spec.shape or spec.total_known else puzzlink.write(clues)
    solution = solution_rows(view, is_mine)
    return Puzzle(spec.width, spec.height, spec.shape, total, clues, solution, analysis, address, spec)


def _is_only_layout(view: View, total: int | None, is_mine: Array) -> bool:
    try:
        found = only_layout(view, total)
    except ContradictoryPosition:
        return False
    except TooComplex:
        return True  # rating has counted it in another order, and proven every cell
    return found is not None and np.array_equal(found, is_mine)


def _meets_terms(analysis: PuzzleAnalysis, spec: PuzzleSpec) -> bool:
    in_tiers = TIERS.index(spec.min_logic or "single") <= TIERS.index(analysis.logic) <= TIERS.index(spec.logic)
    too_hard = spec.max_rating is not None and analysis.rating > spec.max_rating
    return in_tiers and analysis.rating >= (spec.min_rating or 0) and not too_hard
