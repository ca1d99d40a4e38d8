"""What kernels ask about which cells touch, on a field of either kind."""

from minewright.engine.kernels import tables, windows
from minewright.engine.kernels.compiling import inline
from minewright.engine.kernels.field import Field, has
from minewright.engine.kernels.forms import by_shape, nothing
from minewright.engine.kernels.records import Array

select_near = by_shape(windows.select_near, tables.select_near)
list_around = by_shape(windows.list_around, tables.list_around)
wake_at = by_shape(windows.wake_at, tables.wake_at)
wake_all = by_shape(windows.wake_all, tables.wake_all)
# Before the covered planes are replaced: drop what an unfinished game had still to look at.
forget_work = by_shape(nothing, tables.forget_work)


@inline
def count_around(field: Field, plane: Array, cell: int) -> int:
    """How many of a cell's neighbours are in the plane."""
    found = 0
    for index in range(list_around(field, cell)):
        found += has(plane, field.around[index])
    return found
