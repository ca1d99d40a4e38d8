"""Measuring a finished board for its last check."""

from minewright.engine.kernels.compiling import entry
from minewright.engine.kernels.field import Field, count, has
from minewright.engine.kernels.layouts import put_board
from minewright.engine.kernels.records import Box
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.touching import count_around
from minewright.engine.measuring.kernels.metrics import bbbv
from minewright.engine.reasoning.kernels.frontier import LayoutCounter
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS, grade
from minewright.engine.reasoning.kernels.tiers import ANY_LOGIC, SINGLE


@entry
def measure_afresh(
    fields: Box[AnyField],
    counters: Box[LayoutCounter],
    width: int,
    height: int,
    click: int,
    layout: bytes,
    logic: int,
    with_bbbv: bool,
) -> tuple[int, int, int, int, int]:
    """The mines: in all, on the click, and on or around it. Then the grade up to `logic`, and the 3BV if wanted."""
    field: Field = fields[0]
    put_board(fields, width, height, click, layout)
    mines, on_click = count(field, field.mines), has(field.mines, click)
    near_click = on_click + count_around(field, field.mines, click) if has(field.cells, click) else 0
    tier = ANY_LOGIC if logic == ANY_LOGIC else grade(field, counters[0], SINGLE, logic, EXACT_STEPS)
    return mines, on_click, near_click, tier, bbbv(field) if with_bbbv else 0
