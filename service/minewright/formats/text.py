"""Plain text: one row a line, `*` a mine, `.` or a digit safe; and the other ways that people type a board."""

from collections.abc import Callable
from functools import partial

from minewright.engine.board import Board
from minewright.engine.errors import UnreadableBoard
from minewright.engine.shape import ShapeLike
from minewright.formats import shaped
from minewright.formats.grids.facts import Facts
from minewright.formats.grids.reading import Reader, Reading
from minewright.formats.grids.symbols import cells_of
from minewright.formats.lines import Matrix

_ONE_ROW = "If it had several rows, send it with curl's --data-binary, as -d strips line ends."
_SMALL_BOARDS = (8 * 8, 9 * 9)  # larger ones are too wide to be one row


def write(board: Board) -> str:
    return "\n".join(board.grid)


def find(lines: list[str], mine: str | None) -> list[Callable[[], Board]]:
    """A function that reads each board in the lines."""
    return [partial(_board_of, read) for read in Reader("board", mine).find(lines)]


def from_rows(
    rows: Matrix, mine: str | None = None, facts: Facts | None = None, shape: ShapeLike | None = None
) -> Board:
    if shape is not None:
        board = shaped.read(rows, shape, mine)
        (facts or Facts()).check_size(board.width, board.height, "board")
        return board
    return _board_of(partial(Reader("board", mine).read_rows, rows, facts or Facts()))


def from_unended_row(row: str, mine: str | None) -> Board:
    """A file that is one row, with no line end."""
    try:
        board = find([row], mine)[0]()
    except UnreadableBoard as refusal:
        raise UnreadableBoard(f"{refusal.detail} {_ONE_ROW}", "board") from None
    if board.width in _SMALL_BOARDS and len(set(cells_of(row))) <= 2:
        raise UnreadableBoard(
            f"The board is one row of {board.width} cells: end it with a line end. {_ONE_ROW}", "board"
        )
    return board


def _board_of(read: Callable[[], Reading]) -> Board:
    rows = read().rows
    return Board(len(rows[0]), len(rows), bytes(cell == "*" for row in rows for cell in row))
