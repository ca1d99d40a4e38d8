"""3BV and its relatives."""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.field import Field, clear, count, flip, has, subtract
from minewright.engine.kernels.forms import by_shape
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tile import (
    Tile,
    around,
    down,
    first_cell,
    has_cells,
    left,
    right,
    size,
    up,
)
from minewright.engine.kernels.touching import forget_work, select_near, wake_at
from minewright.engine.kernels.windows import (
    any_awake,
    next_awake,
    owned,
    toggle,
    view,
    wake_neighbours,
)
from minewright.engine.measuring.kernels import table_metrics


@kernel
def mark_units(field: Field) -> None:
    """Put the blanks in `field.blanks`, and the lone numbers in `field.choices`."""
    select_near(field, field.cells, field.mines, False, field.blanks)
    select_near(field, field.cells, field.blanks, False, field.choices)
    subtract(field, field.choices, field.mines, field.choices)


@inline
def bbbv(field: Field) -> int:
    mark_units(field)
    return count(field, field.choices) + count_patches(field, field.blanks)


@kernel
def count_patches(field: Field, plane: Array) -> int:
    """Count the plane's patches of touching cells, emptying it."""
    patches = 0
    forget_work(field)
    clear(field, field.reached)
    for window in range(field.windows):
        while has_cells(view(field, plane, window)):
            _flood(field, plane, window, first_cell(view(field, plane, window)))
            _spread(field, plane)
            patches += 1
    field.steps += (2 if field.windows == 1 else 5) * (patches + field.windows)
    return patches


@inline
def _flood_tile(field: Field, plane: Array, window: int, patch: Tile) -> None:
    """Grow `patch` through the plane within one window, and move it from there to `field.reached`."""
    within = view(field, plane, window)
    while True:
        # Two layers a turn halve the turns, and with them the mispredicted exits.
        nearly = around(patch) & within
        patch = around(nearly) & within
        if not has_cells(patch ^ nearly):
            break
    toggle(field, plane, window, patch)
    toggle(field, field.reached, window, patch)
    if field.windows > 1:
        wake_neighbours(field, window, patch)


@inline
def _flood_tile_on(field: Field, plane: Array, window: int) -> None:
    _flood_tile(field, plane, window, view(field, field.reached, window))


_flood = by_shape(_flood_tile, table_metrics.flood)
_flood_on = by_shape(_flood_tile_on, table_metrics.flood_on)


@inline
def _spread(field: Field, plane: Array) -> None:
    """Carry a flood on through the windows that it has woken."""
    while any_awake(field):
        _flood_on(field, plane, next_awake(field))


@kernel
def first_click_opens(field: Field) -> int:
    select_near(field, field.cells, field.mines, False, field.blanks)
    if not has(field.blanks, field.click):
        return 1
    forget_work(field)
    clear(field, field.reached)
    flip(field.blanks, field.click)
    flip(field.reached, field.click)
    wake_at(field, field.click)
    _spread(field, field.blanks)
    select_near(field, field.cells, field.reached, True, field.blanks)
    return count(field, field.blanks)


@inline
def _add_three(a: Tile, b: Tile, c: Tile) -> tuple[Tile, Tile]:
    """Cell by cell: the low bit of a + b + c, and the carry."""
    return a ^ b ^ c, a & b | c & (a ^ b)


@inline
def _neighbour_sums(mines: Tile) -> tuple[Tile, Tile, Tile, Tile]:
    """The binary digits of the count of mines in each 3×3 square: ones, twos, fours and eights."""
    row_ones, row_twos = _add_three(left(mines, 1), mines, right(mines, 1))
    ones, carried = _add_three(up(row_ones), row_ones, down(row_ones))
    twos, fours = _add_three(up(row_twos), row_twos, down(row_twos))
    return ones, twos ^ carried, fours ^ (twos & carried), fours & twos & carried


@kernel
def _count_numbers_in_tiles(field: Field, counts: Array) -> None:
    """Add to `counts[n]` the safe cells that show n."""
    for window in range(field.windows):
        mines = view(field, field.mines, window)
        safe = owned(field, window) & ~mines
        ones, twos, fours, eights = _neighbour_sums(mines)
        counts[8] += size(safe & eights)
        for n in range(8):
            showing = (ones if n & 1 else ~ones) & (twos if n & 2 else ~twos) & (fours if n & 4 else ~fours)
            counts[n] += size(safe & showing & ~eights)


count_numbers = by_shape(_count_numbers_in_tiles, table_metrics.count_numbers)
