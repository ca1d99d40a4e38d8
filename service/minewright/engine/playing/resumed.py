"""Putting a game down and taking it up again, at a cost that does not grow with the moves made."""

from collections import deque

import numpy as np
from msgspec import Struct

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.kernels.records import Array
from minewright.engine.playing.game import COVERED, FLAG, HIT, Change, Game, Move
from minewright.engine.playing.guesses import Guesses
from minewright.engine.shape import HOLE_SYMBOL


class Snapshot(Struct, frozen=True):
    """Where a game stands. Each of the bytes is a set of cells, a bit for each, packed as in a board's id."""

    moves: int = 0
    revealed: bytes = b""
    flagged: bytes = b""
    changed: bytes = b""  # since the snapshot before
    exploded: Cell | None = None
    hit: bytes = b""  # the mines that cost a life; empty if there is none


class ResumedGame(Game):
    """Its `moves` are only those made since the snapshot, and none can be taken back."""

    def __init__(
        self, board: Board, snapshot: Snapshot, flags_protect: bool, guesses: Guesses = "stand", lives: int = 1
    ) -> None:
        super().__init__(board, flags_protect=flags_protect, guesses=guesses, lives=lives)
        self._history = deque(maxlen=0)
        self._earlier_moves, self.exploded = snapshot.moves, snapshot.exploded
        self._cells = np.frombuffer(self._shown, np.uint8)
        if snapshot.moves:
            revealed, flagged = self._unpack(snapshot.revealed), self._unpack(snapshot.flagged)
            # Arithmetic is many times faster than a masked copy. It wraps round, as bytes do.
            self._cells += revealed * (np.frombuffer(self._grid, np.uint8) - COVERED) + flagged * (FLAG - COVERED)
            self._safe_left -= int(np.count_nonzero(revealed))
        if snapshot.hit:
            self._cells += self._unpack(snapshot.hit) * (HIT - COVERED)
            self.lives_left -= self._shown.count(HIT)
        self.lives_left -= self.exploded is not None
        self._before = self._cells.copy()

    def push_checked(self, move: Move) -> bool:
        """Make a move that is known to fit the board, in a game that has not ended. True if it did anything."""
        return bool(self._play(move) or self.exploded)

    def snapshot(self) -> Snapshot:
        # A revealed cell shows what the grid holds. So does a hole, which is left out.
        is_revealed = (self._cells == np.frombuffer(self._grid, np.uint8)) & (self._cells != ord(HOLE_SYMBOL))
        sets = (is_revealed, self._cells == FLAG, self._cells != self._before)
        revealed, flagged, changed = (np.packbits(cells).tobytes() for cells in sets)
        hit = np.packbits(self._cells == HIT).tobytes() if HIT in self._shown else b""
        return Snapshot(self._earlier_moves + len(self.moves), revealed, flagged, changed, self.exploded, hit)

    def changes(self, snapshot: Snapshot) -> list[Change]:
        """What led to a snapshot of the game as it is now."""
        cells = self._unpack(snapshot.changed).view(bool).nonzero()[0].tolist()
        return [self._change(cell) for cell in cells]

    def _unpack(self, cells: bytes) -> Array:
        return np.unpackbits(np.frombuffer(cells, np.uint8), count=len(self._cells))
