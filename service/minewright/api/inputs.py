"""Reading the boards and games that clients bring."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from minewright import formats
from minewright.engine.board import Board, from_mine_cells, with_first_click
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest, UnreadableBoard, quoted
from minewright.formats import mbf
from minewright.schemas.inputs import BoardInput, BoardObject, ClickQuery, ImportedReplay

_STRIPPED = "If curl sent this, use --data-binary @FILE: -d strips a file's line ends."
_JOINED_PRESETS = (8 * 8, 9 * 9)  # larger ones are too wide to be one row
_SMALLEST_JOINED = 9
_NUMBERED_MINE = re.compile(r"[12][ ,;|\t]{0,3}[*xX]|[*xX][ ,;|\t]{0,3}[12]")


def read_board(source: BoardInput, mine: str | None = None) -> Board:
    if not isinstance(source, BoardObject):
        return formats.read_board(source, mine)
    if source.mines not in (None, len(source.mine_cells)):
        raise UnreadableBoard(
            f"The board's mines is {quoted(source.mines)}, but mine_cells lists {len(source.mine_cells)}.",
            "board.mines",
        )
    board = from_mine_cells(source.width, source.height, source.mine_cells)
    return with_first_click(board, source.first_click, "board.first_click")


def import_board(data: bytes, mine: str | None, as_form: bool) -> Board:
    """`as_form` says that the body was labelled as a form, which is curl's default."""
    with _advising_on_curl(data):
        board = formats.read_board(data, mine)
        is_one_row = board.height == 1 and _is_unbroken(data) and _could_be_joined(data)
        if is_one_row and (board.width in _JOINED_PRESETS or (as_form and _could_be_rows(board.width))):
            raise UnreadableBoard(
                f"The board is one line of {board.width} cells. If that is meant, end it with a line end.", "board"
            )
    return board


def import_replay(data: bytes) -> ImportedReplay:
    with _advising_on_curl(data):
        replay = formats.read_replay(data)
    return ImportedReplay(replay.board.id, replay.moves, replay.seconds, replay.flags_protect)


@contextmanager
def _advising_on_curl(data: bytes) -> Iterator[None]:
    try:
        yield
    except UnreadableBoard as error:
        if _is_unbroken(data):
            raise UnreadableBoard(f"{error.detail} {_STRIPPED}", error.field) from None
        raise


def _is_unbroken(data: bytes) -> bool:
    """Whether the body has none of the bytes that `curl -d` drops."""
    return not any(byte in data for byte in b"\r\n\0")


def _could_be_joined(data: bytes) -> bool:
    """Whether a line that reads as one row has nothing to confirm that: no size of its own, and no mine's numbers."""
    line = data.decode(errors="replace").strip()
    if line.startswith(("{", "[", "```")) or formats.is_one_line_board(line) or mbf.is_whole(data):
        return False
    return not (mbf.is_whole(mbf.from_hex([line]) or b"") or _NUMBERED_MINE.search(line))


def _could_be_rows(cells: int) -> bool:
    return cells >= _SMALLEST_JOINED and any(cells % height == 0 for height in range(2, cells))


def query_click(query: ClickQuery) -> Cell | None:
    if query.row is None and query.col is None:
        return None
    if query.row is None or query.col is None:
        missing = "row" if query.row is None else "col"
        raise InvalidRequest(f"{missing} is missing: give both row and col, or neither.", missing)
    return Cell(query.row, query.col)
