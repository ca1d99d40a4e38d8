"""What becomes of a guess: `forgive` spares a forced one, and `strict` also punishes a needless one."""

import random
from typing import Literal, TypeAlias, get_args

import numpy as np

from minewright.engine.board import Board
from minewright.engine.playing.kernels.redraw import Draw, draw_layout, mark_safe
from minewright.engine.reasoning.chances import position_for
from minewright.engine.seeds import resolve_seed
from minewright.engine.view import CODES, COVERED, FLAGGED, KNOWN_SAFE, View
from minewright.engine.workspace import workspace

Guesses: TypeAlias = Literal["stand", "forgive", "strict"]
GUESSES: tuple[Guesses, ...] = get_args(Guesses)


class Judge:
    """Applies one game's rule. A chord is one guess. Where a position is too complex to count, the layout decides."""

    def __init__(self, guesses: Guesses, mines: int, seed: str | int | None) -> None:
        self._strict, self._mines = guesses == "strict", mines
        self._source = random.Random(resolve_seed(seed))
        self._keys: list[int] = []  # kept, so that a move that is taken back and made again draws the same layout
        self._redraws = 0
        self._known_safe: set[int] = set()  # a cell that was certainly safe stays so, and needs no second count

    def new_layout(self, board: Board, shown: bytearray, cells: list[int]) -> bytes | None:
        """The layout in which to open these cells; None if the board's stands. `shown` is the view's rows, joined."""
        hits = any(board.layout[cell] for cell in cells)
        if not hits and (not self._strict or self._known_safe.issuperset(cells)):
            return None
        view = View(board.width, board.height, bytes(shown).translate(CODES), board.shape)
        self._known_safe = {cell for cell in self._known_safe if view.cells[cell] in (COVERED, FLAGGED)}
        if hits and self._known_safe:
            return None
        if (safe := _certainly_safe(view, self._mines)) is None:
            return None
        self._known_safe = safe
        if hits and not safe:
            for cell in cells[1:]:
                view = view.showing(cell, KNOWN_SAFE)
            return self._redraw(view, cells[0], False)
        doubtful = [cell for cell in cells if cell not in safe]
        return self._redraw(view, doubtful[0], True) if not hits and safe and doubtful else None

    def take_back(self, redrawn: bool) -> None:
        self._known_safe = set()
        self._redraws -= redrawn

    def _redraw(self, view: View, cell: int, is_mine: bool) -> bytes | None:
        if self._redraws == len(self._keys):
            self._keys.append(self._source.getrandbits(63))
        layout = redraw(view, self._mines, cell, is_mine, self._keys[self._redraws])
        self._redraws += layout is not None
        return layout


def _certainly_safe(view: View, mines: int) -> set[int] | None:
    space, safe = workspace(), np.empty(len(view.cells), np.bool_)
    counted = mark_safe(position_for(view), space.counter, view.cells, mines, safe)
    space.shed_large_count()
    return set(safe.nonzero()[0].tolist()) if counted else None


def redraw(view: View, mines: int, cell: int, is_mine: bool, key: int) -> bytes | None:
    """Any of the layouts that fit the view with the covered `cell` as told, each as likely as another.

    None if there is none, or if they are too complex to count.
    """
    space, layout = workspace(), np.empty(len(view.cells), np.uint8)
    records = (position_for(view), space.counter, space.record(Draw))
    found = draw_layout(*records, view.cells, mines, cell, is_mine, key, layout)
    space.shed_large_count()
    return layout.tobytes() if found else None
