"""What becomes of a guess: `forgive` spares a forced one, and `strict` also punishes a needless one."""

import random
from typing import Literal, TypeAlias, get_args

import numpy as np

from minewright.engine.board import Board
from minewright.engine.playing.kernels.redraw import Lottery, draw_layout
from minewright.engine.reasoning.kernels.frontier import COUNTED, MAX_NODES
from minewright.engine.reasoning.kernels.position import ASSUMED_SAFE, COVERED, weigh_view
from minewright.engine.seeds import resolve_seed
from minewright.engine.view import View
from minewright.engine.workspace import workspace

Guesses: TypeAlias = Literal["stand", "forgive", "strict"]
GUESSES: tuple[Guesses, ...] = get_args(Guesses)

_CODES = bytes.maketrans(b"012345678?FK", bytes([*range(9), COVERED, COVERED, COVERED]))


class Judge:
    """Applies one game's rule. A chord is one guess. Where a position is too complex to count, the layout decides."""

    def __init__(self, guesses: Guesses, seed: str | int | None) -> None:
        self._strict = guesses == "strict"
        self._source = random.Random(resolve_seed(seed))
        self._keys: list[int] = []  # kept, so that a move that is taken back and made again draws the same layout
        self._redraws = 0
        self._known_safe: set[int] = set()  # a cell that was certainly safe stays so, and needs no second count

    def new_layout(self, board: Board, shown: bytearray, cells: list[int]) -> bytes | None:
        """The layout in which to open these cells; None if the board's stands. `shown` is the view's rows, joined."""
        hits = any(board.layout[cell] for cell in cells)
        if not hits and (not self._strict or self._known_safe.issuperset(cells)):
            return None
        view = View(board.width, board.height, bytes(shown).translate(_CODES))
        safe = _certainly_safe(view, board.mines)
        if safe is None:
            return None
        self._known_safe = safe
        doubtful = [cell for cell in cells if cell not in safe]
        if hits and not safe:
            others_safe = bytearray(view.cells)
            for cell in cells[1:]:
                others_safe[cell] = ASSUMED_SAFE
            return self._redraw(View(view.width, view.height, bytes(others_safe)), board.mines, cells[0], False)
        return self._redraw(view, board.mines, doubtful[0], True) if not hits and safe and doubtful else None

    def take_back(self, redrawn: bool) -> None:
        self._known_safe = set()
        self._redraws -= redrawn

    def _redraw(self, view: View, mines: int, cell: int, is_mine: bool) -> bytes | None:
        if self._redraws == len(self._keys):
            self._keys.append(self._source.getrandbits(63))
        layout = redraw(view, mines, cell, is_mine, self._keys[self._redraws])
        self._redraws += layout is not None
        return layout


def _certainly_safe(view: View, mines: int) -> set[int] | None:
    space, chances = workspace(), np.empty(len(view.cells))
    status, _ = weigh_view(
        space.position, space.counter, view.cells, view.width, view.height, mines, MAX_NODES, chances
    )
    space.shed_large_count()
    return set((chances == 0).nonzero()[0].tolist()) if status == COUNTED else None


def redraw(view: View, mines: int, cell: int, is_mine: bool, key: int) -> bytes | None:
    """Any of the layouts that fit the view with the covered `cell` as told, each as likely as another.

    None if there is none, or if they are too complex to count.
    """
    space, layout = workspace(), np.empty(len(view.cells), np.uint8)
    records = (space.position, space.counter, space.record(Lottery))
    found = draw_layout(*records, view.cells, view.width, view.height, mines, cell, is_mine, key, layout)
    space.shed_large_count()
    return layout.tobytes() if found else None
