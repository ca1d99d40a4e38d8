"""Playing a puzzle by the rules of a game, but with nothing revealed.

Python holds a puzzle as a byte for each place, made of the bits below. A clue is 0.
"""

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import SIDE, Field, clear, flip, subtract
from minewright.engine.kernels.forms import by_shape, nothing
from minewright.engine.kernels.records import Array, Box, Bytes, ReadOnly
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.tile import TILE_ROWS, store
from minewright.engine.kernels.touching import forget_work, wake_all
from minewright.engine.kernels.windows import inner, lay_out_windows, view
from minewright.engine.measuring.kernels.stalls import KINDS, POINTS, StallCount, take_turn
from minewright.engine.reasoning.kernels.deduce import cleared, deduce
from minewright.engine.reasoning.kernels.frontier import LayoutCounter
from minewright.engine.reasoning.kernels.tiers import EXACT, GUESS, SINGLE, SUBSET

MINE, NO_NUMBER, UNKNOWN = 1, 2, 4
HIDDEN = NO_NUMBER | UNKNOWN  # a cell that the player must decide


@inline
def cell_of(field: Field, index: int) -> int:
    return index // field.width * SIDE + index % field.width


@entry
def hide_cells(fields: Box[AnyField], cells: ReadOnly[Bytes], total_known: bool) -> None:
    """Make a puzzle of the board that the field holds. `unproven` is then what the player must decide."""
    field: Field = fields[0]
    assert len(cells) == field.width * field.height
    field.total_unknown = not total_known
    clear(field, field.hidden)
    clear(field, field.unproven)
    for row in range(field.height):
        for col in range(field.width):
            if cells[row * field.width + col] & NO_NUMBER:
                flip(field.hidden, row * SIDE + col)
            if cells[row * field.width + col] & UNKNOWN:
                flip(field.unproven, row * SIDE + col)


@kernel
def _keep_tiles_to_clues(field: Field) -> None:
    """The tile rules take any safe cell of a window's `inner` part for a number, once it is decided."""
    lay_out_windows(field)
    for window in range(field.windows):
        store(field.inner, window * TILE_ROWS, inner(field, window) & ~view(field, field.hidden, window))


_keep_to_clues = by_shape(_keep_tiles_to_clues, nothing)


@kernel
def start(field: Field, unknown: Array) -> None:
    """Begin with only these cells to decide."""
    forget_work(field)
    _keep_to_clues(field)
    subtract(field, unknown, field.mines, field.covered_safe)
    subtract(field, unknown, field.covered_safe, field.covered_mines)
    wake_all(field)


@kernel
def rate(field: Field, counter: LayoutCounter, found: StallCount, highest: int, budget: int) -> int:
    """Count each turn beyond `single` as a stall. Returns the tier needed, or GUESS if play comes to a stop."""
    for kind in range(KINDS):
        found.stalls[kind] = 0
    found.rating, found.budget, grade = 0, budget, SINGLE
    start(field, field.unproven)
    while True:
        deduce(field, SINGLE)
        if cleared(field):
            return grade
        turn = take_turn(field, counter, found, highest)
        if turn < 0:
            return GUESS
        found.stalls[turn] += 1
        found.rating += POINTS[turn]
        grade = max(grade, min(SUBSET + turn, EXACT))


@entry
def rate_puzzle(
    fields: Box[AnyField], counters: Box[LayoutCounter], counts: Box[StallCount], highest: int, budget: int
) -> tuple[int, int]:
    """The grade and the rating. The stalls are left in `counts`."""
    found: StallCount = counts[0]
    return rate(fields[0], counters[0], found, highest, budget), found.rating
