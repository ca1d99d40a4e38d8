"""Dealing a board and measuring it in one call, as a call from Python costs as much as a deal or two."""

from minewright.engine.kernels import layouts
from minewright.engine.kernels.compiling import entry, kernel
from minewright.engine.kernels.records import Array, Box
from minewright.engine.making.kernels import check, search
from minewright.engine.making.kernels.search import NO_MAX_BBBV

_STEPS = 50_000  # a thousand Expert deals

# As helpers, so that they are compiled once and not twice.
_prepare, _take_layout, _reject, _measure_afresh = (
    kernel(each.py_func)  # type: ignore[union-attr]
    for each in (layouts.prepare, layouts.take_layout, search.reject, check.measure_afresh)
)


@entry
def deal_and_measure(
    fields: Box,
    counters: Box,
    layout: Array,
    key: int,
    last: int,
    width: int,
    height: int,
    mines: int,
    click: int,
    clear_around: int,
    logic: int,
    min_logic: int,
    min_bbbv: int,
    max_bbbv: int,
) -> tuple[int, tuple[int, int, int, int, int]]:
    """The deals that it took to meet the spec, or 0 if the first few did not. Then what `measure_afresh` finds."""
    _prepare(fields, width, height, mines, click, clear_around, logic, min_logic, min_bbbv, max_bbbv)
    found, deals, _ = _reject(fields, counters, key, 0, last, _STEPS)
    if not found:
        return 0, (0, 0, 0, 0, 0)
    _take_layout(fields, layout)
    with_bbbv = min_bbbv > 0 or max_bbbv < NO_MAX_BBBV
    return deals, _measure_afresh(fields, counters, width, height, click, layout, logic, with_bbbv)
