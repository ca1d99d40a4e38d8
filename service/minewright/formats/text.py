"""Plain text: one row a line, `*` a mine, `.` or a digit safe; and the other ways that people type a board."""

from collections.abc import Callable
from functools import partial

from minewright.engine.board import Board
from minewright.engine.errors import InvalidRequest, UnreadableBoard
from minewright.engine.shape import ShapeLike, resolve_shape
from minewright.formats.grids.board_legend import BoardLegend
from minewright.formats.grids.facts import Facts
from minewright.formats.grids.reading import Reading, find_grids, read_rows
from minewright.formats.lines import Matrix

_ONE_ROW = "If it had several rows, send it with curl's --data-binary, as -d strips line ends."


def write(board: Board) -> str:
    return "\n".join(board.grid)


def find(lines: list[str], mine: str | None, shape: ShapeLike | None, skipped: list[str]) -> list[Callable[[], Board]]:
    """A function that reads each board in the lines, and adds to `skipped` the lines that it passes over."""
    legend = BoardLegend(shape, mine)
    if found := find_grids(lines, legend):
        return [partial(_board_of, read, shape, skipped) for read in found]
    raise legend.refuse_words()


def from_rows(
    rows: Matrix, mine: str | None = None, facts: Facts | None = None, shape: ShapeLike | None = None
) -> Board:
    return _board_of(partial(read_rows, rows, BoardLegend(shape, mine), facts or Facts()), shape, [])


def from_unended_row(row: str, mine: str | None, shape: ShapeLike | None) -> Board:
    """A file that is one line with no line end. Only its numbers can show that it was always one row."""
    try:
        board = find([row], mine, shape, [])[0]()
    except UnreadableBoard as refusal:
        if 2 * sum(map(str.isalpha, row)) > len(row):
            raise  # mere words
        raise UnreadableBoard(f"{refusal.detail} {_ONE_ROW}", "board") from None
    if board.width > 1 and (set(row).isdisjoint("12") or set(row.replace("-1", "")) <= set("01 ,;\t") or mine == "1"):
        raise UnreadableBoard(f"The board is one row of {board.width} cells: add a line end. {_ONE_ROW}", "board")
    return board


def with_shape(board: Board, shape: ShapeLike | None) -> Board:
    """An id or a file holds its whole board, so a shape that is given beside it must be the same."""
    if shape is not None and resolve_shape(shape, board.width, board.height) != board.shape:
        held = "has another shape of its own" if board.shape else "is a classic one"
        raise InvalidRequest(f"The board {held}: leave out shape, or give the board as rows.", "shape")
    return board


def _board_of(read: Callable[[], Reading], shape: ShapeLike | None, skipped: list[str]) -> Board:
    rows, _, passed_over = read()
    skipped += passed_over
    width, height = len(rows[0]), len(rows)
    layout = bytes(cell == "*" for row in rows for cell in row)
    return Board(width, height, layout, shape=resolve_shape(shape, width, height))
