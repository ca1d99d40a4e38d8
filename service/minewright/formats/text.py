"""Plain text: one row a line, `*` a mine, `.` or a digit safe."""

from collections.abc import Sequence

from minewright.engine.board import Board
from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.view import grid_size
from minewright.formats.lines import grid_rows

_SYMBOLS = "*.012345678xX"
_LAYOUT = bytes(chr(byte) in "*xX" for byte in range(256))


def write(board: Board) -> str:
    return "\n".join(board.grid)


def read(lines: list[str]) -> Board:
    return from_rows(grid_rows(lines, _SYMBOLS))


def could_be_mineless(lines: list[str]) -> bool:
    """Rows of zeros are also hex digits."""
    return not "".join(grid_rows(lines, _SYMBOLS)).strip("0")


def from_rows(rows: Sequence[str]) -> Board:
    for row, symbols in enumerate(rows):
        if stranger := symbols.lstrip(_SYMBOLS):
            raise UnreadableBoard(
                f"The board has {quoted(stranger[0])} at row {row}, col {len(symbols) - len(stranger)}: "
                "use * for a mine and . or 0 to 8 for a safe cell, or give an id, mbf, rawvf, tatham or ptt.",
                "board",
            )
    width, height = grid_size(rows, "board")
    cells = "".join(rows).lower()
    if "*" in cells and "x" in cells:
        row, col = divmod(cells.index("x"), width)
        raise UnreadableBoard(
            f"The x at row {row}, col {col} could be a mine or an unknown cell, as the board also has *: "
            "use * for every mine.",
            "board",
        )
    board = Board(width, height, cells.encode().translate(_LAYOUT))
    if cells.strip("*x.0"):
        _check_digits(board, cells)
    return board


def _check_digits(board: Board, cells: str) -> None:
    for index, (written, true) in enumerate(zip(cells, "".join(board.grid), strict=True)):
        if written != true and written.isdigit():
            row, col = divmod(index, board.width)
            raise UnreadableBoard(
                f"The {written} at row {row}, col {col} contradicts the mines: it touches {true}.", "board"
            )
