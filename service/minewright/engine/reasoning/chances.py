"""Each cell's exact chance of a mine."""

import threading

import numpy as np

from minewright.engine.cell import Cell
from minewright.engine.errors import ContradictoryPosition, TooComplex
from minewright.engine.kernels.records import Array, Box
from minewright.engine.reasoning.kernels.chances import weigh_view
from minewright.engine.reasoning.kernels.frontier import CONTRADICTION, COUNTED, MAX_NODES, WRONG_TOTAL
from minewright.engine.reasoning.kernels.position import NO_TOTAL, Position, take_table
from minewright.engine.shape import Shape
from minewright.engine.view import View
from minewright.engine.workspace import workspace


class _Held(threading.local):
    table_of: tuple[Shape | None, int, int] | None = None


_held = _Held()


def position_for(view: View) -> Box[Position]:
    """This thread's position, ready for views of this one's shape and size."""
    wanted, position = (view.shape, view.width, view.height), workspace().position
    if wanted != _held.table_of:
        take_table(position, view.geometry.table)
    _held.table_of = wanted  # even if equal, as the same object compares sooner
    return position


def chances_of(view: View, mines: int | None, node_limit: int = MAX_NODES) -> Array | None:
    """As `weigh`, but None if the view is impossible or too complex."""
    status, _, chances = _count(view, mines, node_limit)
    return chances if status == COUNTED else None


def weigh(view: View, mines: int | None, node_limit: int = MAX_NODES) -> Array:
    """A chance for each covered or flagged cell, and NaN for the others. With no total, each layout counts once."""
    status, culprit, chances = _count(view, mines, node_limit)
    if status == COUNTED:
        return chances
    if status == CONTRADICTION:
        raise ContradictoryPosition(
            f"No layout fits the {view.cells[culprit]} at {Cell(*divmod(culprit, view.width))} "
            "together with the cells and numbers around it.",
            "view",
        )
    if status == WRONG_TOTAL:
        raise ContradictoryPosition(
            f"No layout with exactly {mines} mines fits these numbers. Give the board's total, with the marked mines.",
            "mines",
        )
    raise TooComplex(
        f"This position is too complex to count: it needs over {MAX_NODES:,} partial layouts. "
        "Settle more of the board, or send a smaller position.",
        "view",
    )


def _count(view: View, mines: int | None, node_limit: int) -> tuple[int, int, Array]:
    space, chances, total = workspace(), np.empty(len(view.cells)), NO_TOTAL if mines is None else mines
    status, culprit = weigh_view(position_for(view), space.counter, view.cells, total, node_limit, chances)
    space.shed_large_count()
    return status, culprit, chances
