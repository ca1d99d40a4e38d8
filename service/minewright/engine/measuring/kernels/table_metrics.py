"""Floods and numbers on a shape. `metrics.py` has their forms for the classic board."""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.kernels.records import Array
from minewright.engine.kernels.tables import (
    NO_LINK,
    ShapedField,
    add,
    around_in,
    first_mark,
    linked,
    put,
    take,
    tile_of,
)
from minewright.engine.kernels.tile import Tile, has_cells, places, repeat, size


@kernel
def flood(field: ShapedField, plane: Array, window: int, seed: Tile) -> None:
    """Other windows hear of the flood through `field.awake`."""
    before = within = tile_of(field, plane, window)
    edge = (seed | take(field, field.awake, window)) & within
    while has_cells(edge):
        within &= ~edge
        edge = around_in(field, window, edge, field.awake, True) & within
        field.steps += 5
    put(field, plane, window, within)
    add(field, field.reached, window, before & ~within)


@inline
def flood_on(field: ShapedField, plane: Array, window: int) -> None:
    flood(field, plane, window, repeat(0))


@kernel
def count_numbers(field: ShapedField, counts: Array) -> None:
    for window in range(field.windows):
        for place in places(tile_of(field, field.cells, window) & ~tile_of(field, field.mines, window)):
            link, number = first_mark(field, window) + place, 0
            while link != NO_LINK:
                number += size(linked(field, field.mines, link))
                link = field.next_link[link]
            counts[number] += 1
