"""Which of a mask's two symbols is a cell, and which a hole."""

from minewright.engine.shape import CELL_SYMBOL, HOLE_SYMBOL
from minewright.formats.grids.legend import Grid, Legend
from minewright.formats.grids.symbols import BLANK

_CELLS, _HOLES = "#xX*oO@?1■█", f"-._·0□{BLANK}"
_ADVICE = "use # for a cell and - for a hole."


class MaskLegend(Legend):
    field, noun = "shape.mask", "mask"
    has_fixed_edges = False

    def __init__(self, tiling: str | None) -> None:
        super().__init__()
        self.is_hex = tiling == "hex"

    def lacks_a_symbol(self, used: set[str]) -> bool:
        return (used - {BLANK}).isdisjoint(_HOLES)

    def symbols_beside(self, text: str) -> str:
        return text + _HOLES

    def read(self, grid: Grid) -> list[str]:
        if strangers := grid.used - set(_CELLS + _HOLES):
            raise grid.refuse(min(strangers, key=grid.cells.index), f": {_ADVICE}")
        cells, holes = (grid.in_order(grid.used & set(kind)) for kind in (_CELLS, _HOLES))
        for first, *others in filter(None, (cells, holes)):
            if others:
                raise grid.refuse(others[-1], f", and also {self.symbols.shown(first)}: {_ADVICE}")
        if not cells:
            raise self.refuse(f"has no cell: {_ADVICE}")
        return grid.translated(dict.fromkeys(cells, CELL_SYMBOL) | dict.fromkeys(holes, HOLE_SYMBOL))
