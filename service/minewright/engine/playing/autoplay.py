"""Games that the engine plays against itself with `best_move`."""

import numpy as np

from minewright.engine.kernels.records import Array
from minewright.engine.playing.kernels.autoplay import LOST, PLAYING, WON, click_first, reveal
from minewright.engine.reasoning.best_move import guess
from minewright.engine.reasoning.chances import chances_of
from minewright.engine.reasoning.strategy import STRONGEST, Strategy
from minewright.engine.shape import Shape
from minewright.engine.view import View
from minewright.engine.workspace import workspace


class AutoGame:
    """A game on the layout that this thread's workspace holds, from its first click or from an earlier `view`."""

    def __init__(self, width: int, height: int, mines: int, seen: bytes = b"", shape: Shape | None = None) -> None:
        self._width, self._height, self._mines, self._shape = width, height, mines, shape
        self._field, self._shown = workspace().field, np.empty(width * height, np.uint8)
        self._status = click_first(self._field, self._shown)
        if seen:
            self.reveal(np.flatnonzero(np.frombuffer(seen, np.uint8) <= self.view.geometry.most))

    @property
    def view(self) -> View:
        return View(self._width, self._height, self._shown.tobytes(), self._shape)

    @property
    def playing(self) -> bool:
        return self._status == PLAYING

    @property
    def won(self) -> bool:
        return self._status == WON

    def reveal(self, cells: Array) -> None:
        """Reveal these row-major cells, and all that the pair rules then prove safe."""
        self._status = reveal(self._field, cells, self._shown)

    def take_turn(self, strategy: Strategy = STRONGEST) -> None:
        """A position too complex to count loses the game."""
        view = self.view
        chances = chances_of(view, self._mines)
        if chances is None:
            self._status = LOST
        elif len(safe := np.flatnonzero(chances == 0)):
            self.reveal(safe)
        else:
            self.reveal(np.array([guess(view, self._mines, chances, strategy).cell]))
