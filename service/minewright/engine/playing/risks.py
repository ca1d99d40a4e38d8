"""The exact chance that a move hits a mine, given what was visible."""

import numpy as np
from msgspec import Struct

from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.chances import position_for
from minewright.engine.reasoning.kernels.chances import weigh_view
from minewright.engine.reasoning.kernels.frontier import COUNTED, MAX_NODES
from minewright.engine.view import KNOWN_SAFE, View
from minewright.engine.workspace import workspace

# Work is in nodes of the counting graph. A count is also charged for its call and its cells.
LARGE_COUNTS_WORK, GAME_WORK = 25_000_000, 35_000_000  # what one game may spend: on counts of any size, and in all
_SMALL_COUNT = 20_000  # the limit of each count between those two; real positions need a few hundred
_CALL_WORK, _CELLS_PER_NODE = 500, 4
_CERTAINTY = 1e-12  # as in a hint, only a certain risk is 0 or 1


class Risks(Struct):
    """Weighs the moves of one game, in order. A cell once proven safe stays so, which spares most moves a count."""

    mines: int
    safe: bytearray  # 1 for each cell that some count has proven safe
    work: int = 0

    @property
    def can_count(self) -> bool:
        return self.work < GAME_WORK

    def are_safe(self, cells: list[int]) -> bool:
        return all(self.safe[cell] for cell in cells)

    def weigh(self, view: View, cells: list[int]) -> tuple[float | None, bool]:
        """The chance of a mine in any of these cells, and whether some cell is certainly safe.

        The chance is None if the position is too complex to count.
        """
        if (chances := self._count(view)) is None:
            return None, False
        is_safe = chances == 0
        np.frombuffer(self.safe, np.uint8)[is_safe] = 1
        doubtful = [cell for cell in cells if not self.safe[cell]]
        if not doubtful or any(chances[cell] == 1 for cell in doubtful):
            return float(bool(doubtful)), True
        return self._any_mine(view, doubtful, chances), bool(is_safe.any())

    def _any_mine(self, view: View, cells: list[int], chances: Array) -> float | None:
        """Neighbours depend on each other, so each is weighed in the layouts where those before it are safe."""
        risk = 0.0
        for cell in cells:
            if risk and chances[cell] > 0:
                if (counted := self._count(view)) is None:
                    return None
                chances = counted
            if chances[cell] == 1:
                return 1.0
            risk += (1 - risk) * chances.item(cell)
            view = view.showing(cell, KNOWN_SAFE)
        return min(round(risk, 12), 1 - _CERTAINTY)

    def _count(self, view: View) -> Array | None:
        space, chances = workspace(), np.empty(len(view.cells))
        limit = MAX_NODES if self.work < LARGE_COUNTS_WORK else _SMALL_COUNT
        status, _ = weigh_view(position_for(view), space.counter, view.cells, self.mines, limit, chances)
        self.work += _CALL_WORK + len(view.cells) // _CELLS_PER_NODE + space.position["work"].item()
        space.shed_large_count()
        return chances if status == COUNTED else None
