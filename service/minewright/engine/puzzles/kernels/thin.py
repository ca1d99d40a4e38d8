"""Taking clues away, one at a time, for as long as the puzzle can be solved. Seeds depend on every result here."""

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import Field, clear, flip
from minewright.engine.kernels.records import Array, Box, Bytes, Ints, ReadOnly
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.touching import select_near
from minewright.engine.measuring.kernels.stalls import StallCount
from minewright.engine.puzzles.kernels.play import HIDDEN, cell_of, rate, start
from minewright.engine.reasoning.kernels.deduce import cleared, deduce
from minewright.engine.reasoning.kernels.frontier import LayoutCounter
from minewright.engine.reasoning.kernels.solve import GAVE_UP, STUCK, count_once
from minewright.engine.reasoning.kernels.tiers import EXACT, GUESS

UNSOLVED = 1 << 30  # in place of a shortfall
_SOLVED = -1
_POINTS_PER_TIER = 8  # a missing tier must outweigh the stalls that come with it
_RATED_STEPS = 60_000  # for counting, in each trial of a rated search


@inline
def _toggle_clue(field: Field, cells: Array, index: int) -> None:
    cells[index] ^= HIDDEN
    flip(field.hidden, cell_of(field, index))
    flip(field.unproven, cell_of(field, index))


@entry
def thin(
    fields: Box[AnyField],
    counters: Box[LayoutCounter],
    cells: Bytes,
    order: ReadOnly[Ints],
    tier: int,
    nodes: int,
    steps: int,
) -> tuple[int, int]:
    """Take away each clue in `order` that the tier can spare. Returns how many places it tried, and the steps taken.

    Fewer clues never prove more, so a clue that is needed once is needed for good.
    """
    field: Field = fields[0]
    assert len(cells) == field.width * field.height
    field.steps = tried = 0
    while tried < len(order) and field.steps < steps:
        if not cells[order[tried]]:
            _toggle_clue(field, cells, order[tried])
            if not _still_solved(field, counters[0], cell_of(field, order[tried]), tier, nodes):
                _toggle_clue(field, cells, order[tried])
        tried += 1
    return tried, field.steps


@kernel
def _still_solved(field: Field, counter: LayoutCounter, taken: int, tier: int, nodes: int) -> bool:
    # A second layout mostly differs only near the clue, and is far cheaper to find there.
    if tier == EXACT:
        _select_nearby(field, taken)
        if _solve(field, counter, field.reached, tier, nodes) == STUCK:
            return False
    return _solve(field, counter, field.unproven, tier, nodes) == _SOLVED


@inline
def _select_nearby(field: Field, cell: int) -> None:
    """Set `reached` to the cells to decide that are within three steps."""
    clear(field, field.blanks)
    flip(field.blanks, cell)
    select_near(field, field.cells, field.blanks, True, field.reached)
    select_near(field, field.cells, field.reached, True, field.blanks)
    select_near(field, field.unproven, field.blanks, True, field.reached)


@kernel
def _solve(field: Field, counter: LayoutCounter, unknown: Array, tier: int, nodes: int) -> int:
    """_SOLVED, STUCK or GAVE_UP."""
    start(field, unknown)
    while True:
        deduce(field, tier)
        if cleared(field):
            return _SOLVED
        outcome = count_once(field, counter, nodes) if tier == EXACT else STUCK
        if outcome in (STUCK, GAVE_UP):
            return outcome


@entry
def steer(
    fields: Box[AnyField],
    counters: Box[LayoutCounter],
    counts: Box[StallCount],
    cells: Bytes,
    order: ReadOnly[Ints],
    terms: tuple[int, int, int, int],
    steps: int,
) -> tuple[int, int, int, int]:
    """As `thin`, but a clue also stays if the puzzle would be further from its terms without it.

    `terms` are the lowest and highest tier, and the lowest and highest rating. Returns how many places it tried, the
    steps taken, and the puzzle's shortfall and rating.
    """
    field: Field = fields[0]
    assert len(cells) == field.width * field.height
    shortfall, rating = _judge(field, counters[0], counts[0], terms)
    field.steps = tried = 0  # only now, so that each call gets further
    while tried < len(order) and field.steps < steps:
        if not cells[order[tried]]:
            _toggle_clue(field, cells, order[tried])
            without = _judge(field, counters[0], counts[0], terms)
            if without[0] <= min(shortfall, UNSOLVED - 1):
                shortfall, rating = without
            else:
                _toggle_clue(field, cells, order[tried])
        tried += 1
    return tried, field.steps, shortfall, rating


@kernel
def _judge(
    field: Field, counter: LayoutCounter, found: StallCount, terms: tuple[int, int, int, int]
) -> tuple[int, int]:
    """How many points the puzzle is from its terms, and its rating."""
    min_logic, logic, min_rating, max_rating = terms
    grade = rate(field, counter, found, logic, _RATED_STEPS)
    shortfall = max(0, min_rating - found.rating, found.rating - max_rating) + _POINTS_PER_TIER * max(
        0, min_logic - grade
    )
    return UNSOLVED if grade == GUESS else shortfall, found.rating
