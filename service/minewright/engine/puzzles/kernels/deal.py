"""Spreading a deal, so that it has no patch of solid mines and no wide patch without any."""

from minewright.engine.kernels.compiling import entry, kernel
from minewright.engine.kernels.records import Array, Bytes, Ints, Neighbours, ReadOnly

_PARTNERS_TRIED = 64


@entry
def even_out(layout: Bytes, table: ReadOnly[Neighbours], order: ReadOnly[Ints]) -> None:
    """Swap each cell in the middle of a patch with one of the other kind, where that starts no new patch.

    `table` is a `Geometry`'s. `order` has the cells in random order, and decides every choice.
    """
    assert len(layout) == len(table)
    tried = 0
    for cell in order:
        for _ in range(_PARTNERS_TRIED if _in_patch(layout, table, cell) else 0):
            tried += 1
            partner = order[-tried % len(order)]
            if layout[partner] != layout[cell]:
                _swap(layout, cell, partner)
                if not _near_patch(layout, table, partner):
                    break
                _swap(layout, cell, partner)


@entry
def swap_if_even(layout: Bytes, table: ReadOnly[Neighbours], cell: int, other: int) -> bool:
    """Swap two cells, and say whether neither is then near a patch."""
    assert len(layout) == len(table)
    _swap(layout, cell, other)
    return not (_near_patch(layout, table, cell) or _near_patch(layout, table, other))


@kernel
def _swap(layout: Array, cell: int, other: int) -> None:
    layout[cell], layout[other] = layout[other], layout[cell]


@kernel
def _is_flat(layout: Array, table: Array, cell: int) -> bool:
    """Whether the cell's neighbours are all of its own kind."""
    differing = 0
    for near in table[cell]:
        differing += near < len(layout) and layout[near] != layout[cell]
    return not differing


@kernel
def _in_patch(layout: Array, table: Array, cell: int) -> bool:
    """A mine that no number can see, or a 0 beside another. A lone 0 is a good place to start."""
    if not _is_flat(layout, table, cell):
        return False
    flat = layout[cell] + 0
    for near in table[cell]:
        flat += near < len(layout) and _is_flat(layout, table, near)
    return flat > 0


@kernel
def _near_patch(layout: Array, table: Array, cell: int) -> bool:
    found = _in_patch(layout, table, cell)
    for near in table[cell]:
        found |= near < len(layout) and _in_patch(layout, table, near)
    return found
