"""The functions behind `import minewright`."""

from collections.abc import Sequence

from minewright import formats
from minewright.engine import analysis, hints
from minewright.engine.analysis import Analysis as Analysis
from minewright.engine.board import Board as Board
from minewright.engine.board import with_first_click
from minewright.engine.cell import Cell as Cell
from minewright.engine.cell import CellLike
from minewright.engine.errors import ContradictoryPosition as ContradictoryPosition
from minewright.engine.errors import InvalidRequest as InvalidRequest
from minewright.engine.errors import MinewrightError as MinewrightError
from minewright.engine.errors import SearchExhausted as SearchExhausted
from minewright.engine.errors import TooComplex as TooComplex
from minewright.engine.errors import UnreadableBoard as UnreadableBoard
from minewright.engine.hints import Hint as Hint
from minewright.engine.search import find_board
from minewright.engine.spec import Logic, Method, Safety, resolve
from minewright.formats.position import read_position


def generate(
    difficulty: str | None = None,
    *,
    width: int | None = None,
    height: int | None = None,
    mines: int | None = None,
    first_click: CellLike | None = None,
    safety: Safety | None = None,
    no_guess: bool | None = None,
    logic: Logic | None = None,
    min_logic: Logic | None = None,
    min_bbbv: int | None = None,
    max_bbbv: int | None = None,
    method: Method | None = None,
    seed: str | int | None = None,
) -> Board:
    """A board that meets the spec. The arguments are the fields of `POST /v1/boards`; a cell is `(row, col)`.

    Raises InvalidRequest for a spec that cannot be met, and SearchExhausted if no board turns up within the budget.
    """
    return find_board(
        resolve(
            difficulty,
            width,
            height,
            mines,
            first_click,
            safety,
            no_guess,
            logic,
            min_logic,
            min_bbbv,
            max_bbbv,
            method,
            seed,
        )
    )


def analyze(board: Board | str | bytes | Sequence[str], first_click: CellLike | None = None) -> Analysis:
    """Measure and grade a Board, an id, the text or bytes of a board file, or a list of grid rows.

    `first_click` replaces the board's own. Raises UnreadableBoard, or InvalidRequest for a click on a mine.
    """
    if isinstance(board, bytes):
        board = formats.read_file(board)
    elif isinstance(board, str):
        board = formats.read_text(board)
    elif not isinstance(board, Board):
        board = formats.text.from_rows(board)
    return analysis.analyze(with_first_click(board, board.first_click if first_click is None else first_click))


def hint(view: str | Sequence[str], mines: int | None = None) -> Hint:
    """What is certain in a position, and why. `view` is rows of `0`–`8`, `F` and `?`; `mines` is the board's total.

    Raises UnreadableBoard, ContradictoryPosition or TooComplex.
    """
    return hints.hint(*read_position(view, mines))
