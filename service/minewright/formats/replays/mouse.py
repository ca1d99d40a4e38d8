"""From presses of the mouse's buttons to moves, counted as ms_toollib counts clicks.

The left button reveals when it comes up, and the right one flags when it goes down. With both down, the first to come
up chords and the other then does nothing.
"""

from typing import Literal

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard
from minewright.engine.playing.game import MAX_MOVES, Game, Move
from minewright.formats.replays.recording import Button, Press

Action = Literal["reveal", "flag", "chord"]


class Mouse:
    """Plays a game. `moves` has one for each click, with `at` counted from the first reveal."""

    def __init__(self, board: Board, marks: bool, left_chords: bool) -> None:
        self.game = Game(board, flags_protect=True)
        self.moves: list[Move] = []
        self.seconds = 0.0
        self._board, self._marks, self._left_chords = board, marks, left_chords
        self._left = self._right = self._middle = self._chording = self._chorded = self._touched = False
        self._idle_right: int | None = None  # a right click that did nothing, and may yet prove to start a chord
        self._flags: set[Cell] = set()
        self._questioned: set[Cell] = set()
        self._revealed: set[Cell] = set()
        self._first_reveal: Cell | None = None
        self._start = 0

    def press(self, press: Press) -> None:
        on_board = 0 <= press.row < self._board.height and 0 <= press.col < self._board.width
        cell = Cell(press.row, press.col) if on_board else None
        if self._first_reveal is None:
            self._start = press.milliseconds
        self.seconds = max(self.seconds, (press.milliseconds - self._start) / 1000)
        match self._resolve(press.button):
            case Button.LEFT_DOWN:
                self._left, self._chording = True, self._chording or self._right
            case Button.SHIFT_LEFT_DOWN:
                self._left = self._chording = True
            case Button.BOTH_DOWN:
                self._left = self._right = self._chording = True
            case Button.LEFT_UP:
                self._left_up(cell)
            case Button.RIGHT_DOWN if not self._right:
                self._right_down(cell)
            case Button.RIGHT_UP:
                self._right_up(cell)
            case Button.MIDDLE_DOWN:
                self._middle = True
            case Button.MIDDLE_UP:
                self._middle = False
                self._chord(cell)
            case Button.EARLY_FLAG if cell not in self._flags:
                self._flag(cell)
            case Button.MARKS_SWITCHED:
                self._marks = not self._marks
        self._touched |= press.button not in (Button.EARLY_FLAG, Button.MARKS_SWITCHED)

    def _resolve(self, button: Button) -> Button:
        """Some files say only that a button changed."""
        match button:
            case Button.LEFT_CHANGED:
                return Button.LEFT_UP if self._left else Button.LEFT_DOWN
            case Button.RIGHT_CHANGED:
                return Button.RIGHT_UP if self._right else Button.RIGHT_DOWN
            case Button.MIDDLE_CHANGED:
                return Button.MIDDLE_UP if self._middle else Button.MIDDLE_DOWN
        return button

    def _left_up(self, cell: Cell | None) -> None:
        if self._chording:
            self._end_chord(cell)
        # A recording may begin with the button already down.
        elif (self._left and not self._chorded) or not self._touched:
            self._reveal(cell)
        self._left = self._chorded = False

    def _right_down(self, cell: Cell | None) -> None:
        self._right = True
        if self._left:
            self._chording = True
            return
        count = len(self.moves)
        self._flag(cell)
        if (cell is None or cell in self._revealed) and len(self.moves) > count:
            self._idle_right = count

    def _right_up(self, cell: Cell | None) -> None:
        if self._chording:
            self._end_chord(cell)
            self._chorded = True
        self._right, self._idle_right = False, None

    def _end_chord(self, cell: Cell | None) -> None:
        if self._idle_right is not None:
            del self.moves[self._idle_right]
        self._chording, self._idle_right = False, None
        self._chord(cell)

    @property
    def _counting(self) -> bool:
        """Clicks count once a cell is revealed or marked."""
        return self._first_reveal is not None or bool(self._flags or self._questioned)

    def _reveal(self, cell: Cell | None) -> None:
        if cell is None:
            self._waste("reveal")
            return
        if self._first_reveal is None and cell not in self._flags:
            self._first_reveal = cell
        self._play("chord" if self._left_chords and cell in self._revealed else "reveal", cell)

    def _chord(self, cell: Cell | None) -> None:
        if cell is not None and self._counting:
            self._play("chord", cell)

    def _flag(self, cell: Cell | None) -> None:
        if cell is None:
            self._waste("flag")
        elif cell in self._revealed:
            self._play("flag", cell)
        elif cell in self._questioned:
            self._waste("flag")
            self._questioned.remove(cell)
        else:
            if self._marks and cell in self._flags:
                self._questioned.add(cell)
            self._flags ^= {cell}
            self._play("flag", cell)
        if not self._counting:
            self.moves.clear()

    def _waste(self, action: Action) -> None:
        """A click that no move can say, off the board or on a question mark, becomes one that changes nothing."""
        if self._first_reveal is not None:
            self._play(action, self._first_reveal)
        elif self._counting:
            self._play("chord", Cell(0, 0))

    def _play(self, action: Action, cell: Cell) -> None:
        if len(self.moves) == MAX_MOVES:
            raise UnreadableBoard(f"The replay has more than {MAX_MOVES:,} clicks.", "board")
        move = Move(action, cell.row, cell.col, self.seconds)
        self.moves.append(move)
        changes = self.game.push(move)
        if action != "flag":
            self._revealed.update(Cell(change.row, change.col) for change in changes)
