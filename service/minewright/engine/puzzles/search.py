"""Finding a puzzle, in slices that can stop and resume. Seeds depend on every draw and figure here but the steps.

An attempt deals mines, gives every safe cell's number, and goes through the clues in random order to take away those
that it can spare. If a rating is asked for, it then changes the puzzle around one cell after another, and keeps each
change that is no further from that rating.
"""

from hashlib import shake_128
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from minewright.engine.errors import SearchExhausted
from minewright.engine.kernels.records import Array
from minewright.engine.measuring.kernels.stalls import StallCount
from minewright.engine.puzzles.checking import checked_puzzle
from minewright.engine.puzzles.kernels.deal import even_out, swap_if_even
from minewright.engine.puzzles.kernels.play import HIDDEN, MINE, NO_NUMBER, rate_puzzle
from minewright.engine.puzzles.kernels.thin import UNSOLVED, steer, thin
from minewright.engine.puzzles.puzzle import Puzzle
from minewright.engine.puzzles.solving import load
from minewright.engine.puzzles.spec import PuzzleSpec
from minewright.engine.reasoning.kernels.tiers import EXACT, OVERLAP, SINGLE
from minewright.engine.spec import MAX_RATING
from minewright.engine.view import COVERED, HOLE, View
from minewright.engine.workspace import TIER_CODES, Workspace

SLICE_STEPS = 2_000_000  # about 25 ms
_STEPS_PER_CELL = 1_000_000  # a small board has few puzzles to try, and is refused sooner
_SEARCH_STEPS, _RATED_STEPS = 30_000_000, 500_000_000
_STEPS_PER_CALL = 5000  # for Python's share
# A clue stays if counting needs more than its cell's share of these states to do without it. That bounds the search,
# and leaves every puzzle well within what hints can count.
_NODES, _MOST_NODES_EACH = 200_000_000, 1_000_000


class _Pass(NamedTuple):
    tier: int
    uses_total: bool


class PuzzleSearch(Struct):
    """Where a search has got to."""

    attempt: int = 0
    turn: int = 0  # the passes through the clues come first, then the redraws
    tried: int = 0  # places of this pass
    cells: bytes = b""  # as `kernels/play.py` has them; empty before a deal
    shortfall: int = UNSOLVED
    idle: int = 0  # redraws since the shortfall last fell
    closest: tuple[int, int] = (UNSOLVED, 0)  # the shortfall and rating of the best so far
    steps: int = 0


def find_puzzle(spec: PuzzleSpec) -> Puzzle:
    search = PuzzleSearch()
    while (puzzle := advance(spec, search)) is None:
        pass
    return puzzle


def advance(spec: PuzzleSpec, search: PuzzleSearch, steps: int = SLICE_STEPS) -> Puzzle | None:
    """Search for about `steps` more."""
    pause = search.steps + steps
    while search.steps < pause:
        search.steps += _STEPS_PER_CALL + 10 * spec.width * spec.height
        passes = _passes(spec, search.attempt)
        if not search.cells:
            _deal(spec, search)
        elif search.turn < len(passes):
            _go_through_clues(spec, search, passes[search.turn], max(1, pause - search.steps))
        elif not search.shortfall:
            return _finished(spec, np.frombuffer(search.cells, np.uint8))
        elif _is_hopeless(spec, search):
            raise _exhausted(spec, search)
        elif spec.is_rated and search.shortfall < UNSOLVED and search.idle < 2 * spec.geometry.cells:
            _redraw(spec, search, passes[-1])
        else:
            search.attempt, search.cells = search.attempt + 1, b""
    return None


def _passes(spec: PuzzleSpec, attempt: int) -> list[_Pass]:
    """The rules go first: they are quick, and leave counting few clues to try."""
    rules, counting = (_Pass(min(TIER_CODES[spec.logic], OVERLAP), spec.total_known), _Pass(EXACT, spec.total_known))
    passes = [rules, counting] if spec.logic == "exact" else [rules]
    if spec.is_rated:
        # A `chain` turn is worth 5 points however long it is, so with one in it a low rating would not be easy.
        return passes if spec.min_logic == "exact" or attempt % 3 == 2 else [rules]
    # The total can stand in for every clue of a patch with no mine. Bringing it in late keeps the clues spread.
    return [_Pass(rules.tier, False), *passes] if spec.total_known else passes


def _shuffled(spec: PuzzleSpec, search: PuzzleSearch, cells: Array) -> Array:
    stream = f"{spec.seed}/{search.attempt}/{search.turn if search.cells else 'deal'}"
    return cells[np.frombuffer(shake_128(stream.encode()).digest(4 * len(cells)), "<u4").argsort(kind="stable")]


def _load(spec: PuzzleSpec, cells: Array, using: _Pass) -> Workspace:
    return load(cells, spec.width, spec.height, spec.shape, using.uses_total)


def _deal(spec: PuzzleSpec, search: PuzzleSearch) -> None:
    board = spec.geometry
    order, layout = _shuffled(spec, search, np.flatnonzero(board.is_cell)), np.zeros(len(board.is_cell), np.uint8)
    layout[order[: spec.mines]] = MINE
    even_out(layout, board.table, order)
    search.cells = np.where(board.is_cell, layout * (MINE | HIDDEN), NO_NUMBER).astype(np.uint8).tobytes()
    search.turn, search.tried, search.idle, search.shortfall = 0, 0, 0, UNSOLVED
    seen = board.numbers(layout.tobytes()) < board.degree
    if not spec.total_known and not seen[layout == MINE].all():
        search.turn = len(_passes(spec, search.attempt))  # no clue could tell of that mine


def _go_through_clues(spec: PuzzleSpec, search: PuzzleSearch, using: _Pass, steps: int) -> None:
    cells = np.frombuffer(search.cells, np.uint8).copy()
    order = _shuffled(spec, search, np.arange(len(cells)))[search.tried :]
    if spec.is_rated:
        tried, search.shortfall = _steer(spec, search, cells, order, using, steps)
    else:
        space, nodes = _load(spec, cells, using), min(_NODES // len(cells), _MOST_NODES_EACH)
        tried, spent = thin(space.field, space.counter, cells, order, using.tier, nodes, steps)
        search.steps += spent
        search.shortfall = 0
        if spec.min_logic and tried == len(order):
            # It needs its lowest tier if the one below does not solve it.
            below = TIER_CODES[spec.min_logic] - 1
            grade, _ = rate_puzzle(space.field, space.counter, space.record(StallCount), below, 0)
            search.shortfall = int(SINGLE <= grade <= below)
        search.closest = search.shortfall, 0
    search.cells = cells.tobytes()
    search.turn, search.tried = (search.turn + 1, 0) if tried == len(order) else (search.turn, search.tried + tried)


def _steer(
    spec: PuzzleSpec, search: PuzzleSearch, cells: Array, order: Array, using: _Pass, steps: int
) -> tuple[int, int]:
    space, highest = _load(spec, cells, using), MAX_RATING if spec.max_rating is None else spec.max_rating
    terms = TIER_CODES[spec.min_logic], using.tier, spec.min_rating or 0, highest
    tried, spent, shortfall, rating = steer(
        space.field, space.counter, space.record(StallCount), cells, order, terms, steps
    )
    search.steps += spent
    search.closest = min(search.closest, (shortfall, rating))
    return tried, shortfall


def _redraw(spec: PuzzleSpec, search: PuzzleSearch, using: _Pass) -> None:
    """Perhaps move a mine at one cell. Give back the clues around it, and thin them out with those next to them."""
    board, cells = spec.geometry, np.frombuffer(search.cells, np.uint8).copy()
    draw = int.from_bytes(shake_128(f"{spec.seed}/{search.attempt}/{search.turn}/centre".encode()).digest(8))
    draw, centre = divmod(draw, len(cells))
    around = np.array([centre, *board.neighbours(centre)])
    partner, layout = int(around[draw % len(around)]), cells & MINE
    if layout[centre] != layout[partner] and swap_if_even(layout, board.table, centre, partner):
        cells[[centre, partner]] = cells[[partner, centre]]
    cells[around[cells[around] == HIDDEN]] = 0
    nearby = np.unique(np.append(board.table[around], centre))
    order = _shuffled(spec, search, nearby[nearby < len(cells)])
    _, shortfall = _steer(spec, search, cells, order, using, _RATED_STEPS)
    search.turn, search.idle = search.turn + 1, 0 if shortfall < search.shortfall else search.idle + 1
    if shortfall <= search.shortfall:
        search.cells, search.shortfall = cells.tobytes(), shortfall


def _finished(spec: PuzzleSpec, cells: Array) -> Puzzle:
    board, is_mine = spec.geometry, cells & MINE == MINE
    codes = np.where(cells == 0, board.numbers(is_mine.tobytes()), np.where(board.is_cell, COVERED, HOLE))
    return checked_puzzle(spec, View(spec.width, spec.height, codes.astype(np.uint8).tobytes(), spec.shape), is_mine)


def _is_hopeless(spec: PuzzleSpec, search: PuzzleSearch) -> bool:
    # Changes raise a rating about fourfold, and later attempts add little to the first few.
    reach = (search.closest[1] + 5) * (8 if search.attempt < 3 else 1.3)
    if search.closest[0] < UNSOLVED and reach < (spec.min_rating or 0):
        return True
    return search.steps > min(_STEPS_PER_CELL * spec.geometry.cells, _RATED_STEPS if spec.is_rated else _SEARCH_STEPS)


def _exhausted(spec: PuzzleSpec, search: PuzzleSearch) -> SearchExhausted:
    shortfall, rating = search.closest
    if shortfall == UNSOLVED:
        advice = "Each deal had a mine that touches no safe cell. Use fewer mines, or let the total be known."
        return SearchExhausted(f"No puzzle was found. {advice}", "mines")
    if rating < (spec.min_rating or 0):
        advice = f"The closest was rated {rating}. Lower min_rating, or use a larger board."
        return SearchExhausted(f"No puzzle was found with a rating of {spec.min_rating}. {advice}", "min_rating")
    if spec.max_rating is not None and rating > spec.max_rating:
        advice = f"The closest was rated {rating}. Raise max_rating, or lower min_logic."
        return SearchExhausted(f"No puzzle was found with a rating of {spec.max_rating}. {advice}", "max_rating")
    advice = "Lower min_logic, use a larger board, or make about a quarter of the cells mines."
    return SearchExhausted(f"No puzzle was found that needs {spec.min_logic}. {advice}", "min_logic")
