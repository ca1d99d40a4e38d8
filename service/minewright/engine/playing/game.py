"""The rules of play."""

import copy
import math
from collections import deque
from typing import Annotated, Literal, Self, TypeAlias, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from minewright.engine.board import Board, from_id
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.playing.guesses import GUESSES, Guesses, Judge
from minewright.engine.playing.kernels.units import Units, count_units
from minewright.engine.shape import HOLE_SYMBOL, NUMBER_SYMBOLS, Shape, cell_on_shape
from minewright.engine.spec import check_choice, check_range
from minewright.engine.workspace import workspace

MAX_MOVES = 70_000
MAX_LIVES = 100
_SHORTEST_GAME = 0.001

Action: TypeAlias = Literal["reveal", "flag", "chord"]
Status: TypeAlias = Literal["won", "lost", "playing"]

_ACTIONS: tuple[Action, ...] = get_args(Action)
COVERED, FLAG, HIT, _MINE, _BLANK = b"?FK*0"
_NUMBERS = {ord(symbol): number for number, symbol in enumerate(NUMBER_SYMBOLS)}
_ALL_COVERED = bytes(byte if chr(byte) == HOLE_SYMBOL else COVERED for byte in range(256))
_SHOWN = "a number, `F` flagged, `?` covered, `K` a mine that cost a life, `-` a hole"


class Move(Struct, frozen=True, gc=False, forbid_unknown_fields=True, omit_defaults=True):
    """One click."""

    action: Annotated[Action, Meta(description="`flag` toggles; `chord` acts on a number.")]
    row: Annotated[int, Meta(description="From 0 at the top.")]
    col: Annotated[int, Meta(description="From 0 at the left.")]
    at: Annotated[float | None, Meta(description="When it was made, in seconds from the start of the game.")] = None
    by: Annotated[str | None, Meta(description="Who made it, in a game that is played together.")] = None


class Change(Struct, frozen=True, gc=False):
    """A cell that looks different after a move."""

    row: Annotated[int, Meta(description="From 0 at the top.")]
    col: Annotated[int, Meta(description="From 0 at the left.")]
    value: Annotated[str, Meta(description=f"What it shows now: {_SHOWN}.")]


class Outcome(Struct, frozen=True):
    """Where a list of moves leaves the game."""

    status: Annotated[Status, Meta(description="Won once every safe cell is revealed.")]
    view: Annotated[list[str], Meta(description=f"What the player sees: {_SHOWN}.")]
    exploded: Annotated[Cell | None, Meta(description="The mine that lost the game.")]
    mines_left: Annotated[int, Meta(description="Mines, minus flags and `K`s. It can be negative.")]
    clicks: Annotated[int, Meta(description="The moves, those that did nothing included.")]
    bbbv: Annotated[int, Meta(description="The board's 3BV.")]
    solved_bbbv: Annotated[int, Meta(description="The openings and lone numbers that are revealed.")]
    efficiency: Annotated[float, Meta(description="Solved 3BV per click. 0 before the first click.")]
    bbbv_per_second: Annotated[float | None, Meta(description="Solved 3BV per second, if `seconds` was given.")]
    lives_left: Annotated[int, Meta(description="Lives, minus the mines that were hit. At 0 the game is lost.")] = 1


class Game:
    """A game on a Board, or on a board's id. Push moves onto it, and it says what each one changed.

    With `flags_protect`, reveals and cascades pass flagged cells by. Under `guesses="forgive"` a forced guess is safe;
    `"strict"` also makes a needless one a mine. Where either overrides the layout, `board` becomes a new one, and
    `seed` makes those draws repeatable. Each mine that is hit takes one of `lives`, and shows as `K` if one is left.
    """

    def __init__(
        self,
        board: Board | str,
        *,
        flags_protect: bool = False,
        guesses: Guesses = "stand",
        seed: str | int | None = None,
        lives: int = 1,
    ) -> None:
        check_lives(lives)
        check_choice("guesses", guesses, GUESSES)
        if not isinstance(board, Board | str):
            raise InvalidRequest(f"board must be a Board or a board's id, not {quoted(board)}.", "board")
        self.board = from_id(board, "board") if isinstance(board, str) else board
        self.moves: list[Move] = []
        self.exploded: Cell | None = None
        self.lives_left = lives
        self.forgiven: list[int] = []  # the indexes of the moves that would have hit a mine, but were forced guesses
        self._width, self._height = self.board.width, self.board.height
        self._mines, self._neighbours = self.board.mines, self.board.geometry.neighbours
        self._grid = "".join(self.board.grid).encode()
        self._shown = bytearray(self._grid.translate(_ALL_COVERED))
        self._can_open = (COVERED,) if flags_protect else (COVERED, FLAG)
        self._safe_cells = self._safe_left = self.board.geometry.cells - self._mines
        self._flagged: set[int] = set()  # a cell stays here when it is opened, so that `pop` can put its flag back
        self._history: deque[tuple[Board, list[int]]] = deque()  # each move's board before it, and what it changed
        self._earlier_moves = 0  # than `moves` holds, in a game that was resumed
        self._judge = None if guesses == "stand" else Judge(guesses, self._mines, seed)

    def __repr__(self) -> str:
        return f"<Game {self._width}×{self._height}/{self.board.mines} {self.status} after {len(self.moves)} moves>"

    def __str__(self) -> str:
        return "\n".join(self.view)

    @property
    def status(self) -> Status:
        return "lost" if self.exploded else "playing" if self._safe_left else "won"

    @property
    def view(self) -> list[str]:
        """A string for each row: a number, `F` flagged, `?` covered, `K` a mine that cost a life, `-` a hole."""
        text = self._shown.decode()
        return [text[start : start + self._width] for start in range(0, len(text), self._width)]

    @property
    def mines_left(self) -> int:
        """Mines less flags and `K`s."""
        return self._mines - self._shown.count(FLAG) - self._shown.count(HIT)

    @property
    def progress(self) -> float:
        """The share of the safe cells that are revealed."""
        return 1 - self._safe_left / self._safe_cells if self._safe_cells else 1.0

    def push(self, move: Move) -> list[Change]:
        """Make a move. Raises InvalidRequest if it is off the board, or if the game has ended."""
        move = check_move(move, self._width, self._height, "move", self.board.shape)
        if self.status != "playing":
            raise InvalidRequest(f"The game is {self.status}, and takes no more moves.", "move")
        return [self._change(cell) for cell in self._play(move)]

    def reveal(self, row: int, col: int) -> list[Change]:
        return self.push(Move("reveal", row, col))

    def flag(self, row: int, col: int) -> list[Change]:
        return self.push(Move("flag", row, col))

    def chord(self, row: int, col: int) -> list[Change]:
        return self.push(Move("chord", row, col))

    def pop(self) -> Move:
        """Take back the last move, and return it. Raises InvalidRequest if there is none."""
        if not self._history:
            raise InvalidRequest("There is no move to take back.", "move")
        move, (board, changed) = self.moves.pop(), self._history.pop()
        if move.action == "flag":
            self._toggle_flag(move.row * self._width + move.col)
            return move
        hits = sum(self._shown[cell] == HIT for cell in changed)
        self.lives_left += hits + (self.exploded is not None)
        self._safe_left += len(changed) - hits
        self.exploded = None
        for cell in changed:
            self._shown[cell] = FLAG if cell in self._flagged else COVERED
        if self._judge:
            self._judge.take_back(redrawn=board is not self.board)
            self.forgiven = [index for index in self.forgiven if index < len(self.moves)]
            self._take_board(board)
        return move

    def copy(self) -> Self:
        """A game in the same state, which goes on apart from this one."""
        fork = object.__new__(type(self))
        vars(fork).update(vars(self), _judge=copy.deepcopy(self._judge))
        for name in ("moves", "forgiven", "_shown", "_flagged", "_history"):
            setattr(fork, name, getattr(self, name).copy())
        return fork

    __copy__ = copy

    def targets(self, move: Move) -> list[Cell]:
        """The cells that a move would open, cascades aside, in row-major order. It takes only the view to tell."""
        move = check_move(move, self._width, self._height, "move", self.board.shape)
        return [Cell(*divmod(cell, self._width)) for cell in self._targets(move)]

    def outcome(self, seconds: float | None = None) -> Outcome:
        """The game so far, with its figures. `seconds` is how long it took."""
        check_seconds(seconds)
        bbbv, solved = count_units(workspace().record(Units), self._grid, bytes(self._shown), self.board.geometry.table)
        clicks = self._earlier_moves + len(self.moves)
        return Outcome(
            self.status,
            self.view,
            self.exploded,
            self.mines_left,
            clicks,
            bbbv,
            solved,
            solved / clicks if clicks else 0.0,
            None if seconds is None else solved / seconds,
            self.lives_left,
        )

    def _change(self, cell: int) -> Change:
        return Change(cell // self._width, cell % self._width, chr(self._shown[cell]))

    def _play(self, move: Move) -> list[int]:
        """Make a move that has been checked, and list the cells that changed."""
        board = self.board
        if move.action == "flag":
            changed = self._toggle_flag(move.row * self._width + move.col)
        else:
            changed, targets = [], self._targets(move)
            if self._judge and targets:
                self._judge_guess(self._judge, targets)
            for cell in targets:
                self._open(cell, changed)
        self.moves.append(move)
        self._history.append((board, changed))
        return changed

    def _judge_guess(self, judge: Judge, targets: list[int]) -> None:
        if layout := judge.new_layout(self.board, self._shown, targets):
            if not any(layout[cell] for cell in targets):
                self.forgiven.append(len(self.moves))
            start = self.board.first_click
            if start and layout[start.row * self._width + start.col]:  # the player began elsewhere
                start = None
            self._take_board(Board(self._width, self._height, layout, start, shape=self.board.shape))

    def _take_board(self, board: Board) -> None:
        if board is not self.board:
            self.board, self._grid = board, "".join(board.grid).encode()

    def _toggle_flag(self, cell: int) -> list[int]:
        if self._shown[cell] == COVERED:
            self._shown[cell] = FLAG
            self._flagged.add(cell)
        elif self._shown[cell] == FLAG:
            self._shown[cell] = COVERED
            self._flagged.discard(cell)
        else:
            return []
        return [cell]

    def _targets(self, move: Move) -> list[int]:
        cell, shown = move.row * self._width + move.col, self._shown
        if move.action == "reveal":
            return [cell] if shown[cell] in self._can_open else []
        if move.action == "flag" or shown[cell] not in _NUMBERS:
            return []
        around = self._neighbours(cell)
        symbols = [shown[near] for near in around]
        if symbols.count(FLAG) + symbols.count(HIT) != _NUMBERS[shown[cell]]:
            return []
        return [near for near in around if shown[near] == COVERED]

    def _open(self, target: int, changed: list[int]) -> None:
        grid, shown, can_open = self._grid, self._shown, self._can_open
        if grid[target] == _MINE:
            self._hit(target, changed)
            return
        cells, before = [target], len(changed)
        for cell in cells:
            if shown[cell] in can_open:
                shown[cell] = grid[cell]
                changed.append(cell)
                if grid[cell] == _BLANK:
                    cells += self._neighbours(cell)
        self._safe_left -= len(changed) - before

    def _hit(self, mine: int, changed: list[int]) -> None:
        if self.exploded:
            return
        self.lives_left -= 1
        if self.lives_left:
            self._shown[mine] = HIT
            changed.append(mine)
        else:
            self.exploded = Cell(*divmod(mine, self._width))


def check_lives(lives: int) -> None:
    check_range("lives", lives, 1, MAX_LIVES)


def check_move(move: Move, width: int, height: int, field: str, shape: Shape | None = None) -> Move:
    """The move with Python's own integers, as NumPy's can overflow."""
    if not isinstance(move, Move):
        raise InvalidRequest(f"{field} must be a Move, not {quoted(move)}.", field)
    if move.action not in _ACTIONS:
        check_choice(f"{field}.action", move.action, _ACTIONS)
    row, col = move.row, move.col
    if shape or not (type(row) is type(col) is int and 0 <= row < height and 0 <= col < width):
        cell = cell_on_shape((row, col), shape, width, height, field)
        move = replace(move, row=cell.row, col=cell.col)
    if move.at is not None and not (isinstance(move.at, int | float) and 0 <= move.at < math.inf):
        raise InvalidRequest(f"{field}.at must be 0 or more seconds, not {quoted(move.at)}.", f"{field}.at")
    return move


def check_seconds(seconds: float | None) -> None:
    if seconds is not None and not _SHORTEST_GAME <= seconds < math.inf:
        raise InvalidRequest(f"seconds must be at least {_SHORTEST_GAME}, not {quoted(seconds)}.", "seconds")
