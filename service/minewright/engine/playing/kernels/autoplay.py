"""The board's side of a game that the engine plays against itself. Only these kernels know the layout."""

from minewright.engine.kernels.compiling import entry, kernel
from minewright.engine.kernels.field import SIDE, Field, has, list_cells, remove
from minewright.engine.kernels.records import Array, Box, Bytes, Ints, ReadOnly
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.touching import count_around, wake_at
from minewright.engine.making.kernels.deal import deal
from minewright.engine.reasoning.kernels.deduce import cleared, deduce, mark_numbers, start_game
from minewright.engine.reasoning.kernels.position import COVERED, HOLE
from minewright.engine.reasoning.kernels.tiers import OVERLAP

PLAYING, WON, LOST = range(3)


@entry
def deal_board(fields: Box[AnyField], key: int, number: int) -> None:
    deal(fields[0], key, number)


@entry
def click_first(fields: Box[AnyField], view: Bytes) -> int:
    field: Field = fields[0]
    assert len(view) == field.width * field.height
    for index in range(field.width * field.height):
        view[index] = COVERED if has(field.cells, index // field.width * SIDE + index % field.width) else HOLE
    start_game(field)
    return _play_by_rules(field, view)


@entry
def reveal(fields: Box[AnyField], cells: ReadOnly[Ints], view: Bytes) -> int:
    """Reveal cells, given by their row-major indexes."""
    field: Field = fields[0]
    assert len(view) == field.width * field.height
    for index in range(len(cells)):
        cell = cells[index] // field.width * SIDE + cells[index] % field.width
        if has(field.mines, cell):
            return LOST
        remove(field.covered_safe, cell)
        wake_at(field, cell)
    return _play_by_rules(field, view)


@kernel
def _play_by_rules(field: Field, view: Array) -> int:
    """Reveal all that the rules prove safe, which any player would, and bring the view up to date."""
    deduce(field, OVERLAP)
    if cleared(field):
        return WON
    mark_numbers(field, field.choices)
    for listed in range(list_cells(field, field.choices)):
        row, col = field.pool[listed] // SIDE, field.pool[listed] % SIDE
        if view[row * field.width + col] == COVERED:
            view[row * field.width + col] = count_around(field, field.mines, field.pool[listed])
    return PLAYING
