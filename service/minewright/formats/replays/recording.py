"""What every replay format holds, and a checked way through a binary one."""

import struct
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import islice
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from minewright.engine.board import Board, from_mine_cells
from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard
from minewright.engine.playing.game import Game

_MOST_PRESSES = 150_000  # two for each of the most moves that a game can have


class Button(Enum):
    LEFT_DOWN = auto()
    LEFT_UP = auto()
    RIGHT_DOWN = auto()
    RIGHT_UP = auto()
    MIDDLE_DOWN = auto()
    MIDDLE_UP = auto()
    BOTH_DOWN = auto()
    SHIFT_LEFT_DOWN = auto()  # a chord with one button
    LEFT_CHANGED = auto()
    RIGHT_CHANGED = auto()
    MIDDLE_CHANGED = auto()
    EARLY_FLAG = auto()  # set before the recording began
    MARKS_SWITCHED = auto()


class Press(NamedTuple):
    """A button going down or up. The cell may be off the board."""

    button: Button
    milliseconds: int
    row: int
    col: int


class Claims(Struct):
    """What a file says of itself. Some of it comes among the events, so it is whole only once they have been read."""

    ending: Literal["won", "lost"] | None = None
    milliseconds: int | None = None
    bbbv: int | None = None
    may_start_at_one: bool = False  # the clock of the classic game does, and the file does not say whether it kept that


class Recording(NamedTuple):
    """`presses` raises when it comes to damage.

    With `marks`, a second right click sets a question mark. With `left_chords`, a left click on a number chords.
    """

    format: str
    board: Board
    presses: Iterator[Press]
    claims: Claims
    marks: bool = False
    left_chords: bool = False

    def bounded_presses(self) -> Iterator[Press]:
        yield from islice(self.presses, _MOST_PRESSES)
        if next(self.presses, None) is not None:
            raise UnreadableBoard(f"The {self.format} replay has more than {_MOST_PRESSES:,} presses.", "board")

    def check_bbbv(self) -> None:
        if self.claims.bbbv and self.claims.bbbv != (bbbv := Game(self.board).outcome().bbbv):
            raise self.disagrees(f"that its 3BV is {self.claims.bbbv:,}, but its board's is {bbbv:,}")

    def disagrees(self, claim: str) -> UnreadableBoard:
        return UnreadableBoard(
            f"The {self.format} replay says {claim}. It is damaged, or was not played by the classic rules.", "board"
        )


class Cursor:
    """Reads a file from start to end, and refuses one that ends early."""

    def __init__(self, data: bytes, format_name: str) -> None:
        self.data, self.offset, self._format = data, 0, format_name

    def take(self, length: int) -> bytes:
        self.skip(length)
        return self.data[self.offset - length : self.offset]

    def skip(self, length: int) -> None:
        self.offset += length
        if self.offset > len(self.data):
            raise self.cut_short()

    def byte(self) -> int:
        self.skip(1)
        return self.data[self.offset - 1]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def skip_past(self, mark: bytes) -> None:
        place = self.data.find(mark, self.offset)
        if place < 0:
            raise self.cut_short()
        self.offset = place + len(mark)

    def board(self, width: int, height: int, mine_cells: Iterable[Cell]) -> Board:
        try:
            return from_mine_cells(width, height, mine_cells)
        except UnreadableBoard:
            raise self.damaged("its mines do not fit its board") from None

    def cut_short(self) -> UnreadableBoard:
        return UnreadableBoard(f"The {self._format} replay is cut short: it ends at byte {len(self.data):,}.", "board")

    def damaged(self, what: str) -> UnreadableBoard:
        return UnreadableBoard(f"The {self._format} replay is damaged near byte {self.offset:,}: {what}.", "board")
