"""Hints: what is certain in a position, each cell's chance, and why."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from minewright.engine.cell import Cell, all_cells
from minewright.engine.errors import InvalidRequest
from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.best_move import BestMove, best_move
from minewright.engine.reasoning.chances import weigh
from minewright.engine.reasoning.explain import explain, explain_cell, explain_mine
from minewright.engine.reasoning.kernels.frontier import MAX_NODES
from minewright.engine.reasoning.sentences import worded
from minewright.engine.reasoning.steps import Step
from minewright.engine.spec import check_range
from minewright.engine.view import FLAGGED, KNOWN_SAFE, View
from minewright.engine.workspace import workspace


class Hint(Struct, frozen=True, omit_defaults=True):
    """All that can be known about a position."""

    safe: Annotated[list[Cell], Meta(description="Every covered or flagged cell that is certainly safe.")]
    mined: Annotated[list[Cell], Meta(description="Every covered or flagged cell that is certainly a mine.")]
    wrong_flags: Annotated[list[Cell], Meta(description="Flagged cells that are certainly safe.")]
    probabilities: Annotated[
        list[list[float | None]],
        Meta(
            description="Rows of each cell's chance of a mine, to 12 decimals. 0 and 1 are exact. "
            "It is null for a number, `K`, `S` or a hole."
        ),
    ]
    steps: Annotated[
        list[Step],
        Meta(
            description="The easiest way to one safe cell, or the proof of `cell`. "
            "In a puzzle with no safe cell left, it leads to a mine. Empty if there is none."
        ),
    ]
    best_guess: Annotated[Cell | None, Meta(description="Where nothing is safe, a cell with the lowest chance.")]
    best_move: Annotated[
        BestMove | None,
        Meta(description="The reveal that does most for winning. Absent unless asked for, and there is one."),
    ] = None


def hint(
    view: View,
    mines: int | None,
    node_limit: int = MAX_NODES,
    *,
    cell: Cell | None = None,
    with_best_move: bool = False,
    puzzle: bool | None = None,
) -> Hint:
    """`mines` is None if the total is not known. With a `cell`, which must be on the board, the steps are about it.

    Unless `puzzle` says otherwise, a view is a puzzle's if it has no total, or a safe cell that shows no number.
    """
    if mines is not None:
        check_range(
            "mines", mines, 0, view.geometry.cells if view.shape else len(view.cells), " (the cells of the view)"
        )
    if puzzle is None:
        puzzle = mines is None or KNOWN_SAFE in view.cells
    chances, cells = weigh(view, mines, node_limit), all_cells(view.width, view.height)
    safe, mined = (chances == 0).nonzero()[0].tolist(), (chances == 1).nonzero()[0].tolist()
    if cell is not None:
        target = cell.row * view.width + cell.col
        steps = explain_cell(view, mines, chances, target) if chances[target] in (0, 1) else []
    elif safe:
        steps = explain(view, mines, chances, safe)
    else:
        steps = explain_mine(view, mines, chances, mined) if puzzle else []
    return Hint(
        [cells[each] for each in safe],
        [cells[each] for each in mined],
        [cells[each] for each in safe if view.cells[each] == FLAGGED],
        _as_rows(chances, view.width),
        worded(steps, view, puzzle),
        None if safe else _best_guess(chances, cells),
        _best_move(view, mines, chances, steps) if with_best_move else None,
    )


def check_total(mines: int | None, total_known: bool | None) -> bool:
    """Whether a request's total is known. It cannot both give one and say that there is none."""
    if total_known is not None and not total_known and mines is not None:
        raise InvalidRequest("mines gives a total, but total_known is false: leave one of them out.", "total_known")
    return total_known is None or bool(total_known)


def _best_move(view: View, mines: int | None, chances: Array, steps: list[Step]) -> BestMove | None:
    """One safe cell is as good as another, so it is the one that the steps lead to."""
    move = best_move(view, mines, chances)
    workspace().shed_large_count()
    return replace(move, cell=steps[-1].safe[0]) if move and steps and steps[-1].safe else move


def _as_rows(chances: Array, width: int) -> list[list[float | None]]:
    rows = np.empty(len(chances), object)
    np.copyto(rows, chances, where=chances >= 0)
    return rows.reshape(-1, width).tolist()


def _best_guess(chances: Array, cells: tuple[Cell, ...]) -> Cell | None:
    """None once only mines are left."""
    safest = int(np.fmin(chances, 1).argmin())
    return cells[safest] if chances.item(safest) < 1 else None
