"""Daily boards and their bodies."""

from hashlib import sha256

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.making.search import deal_without_click, find_board
from minewright.engine.measuring.analysis import Analysis
from minewright.engine.shape import HOLE_SYMBOL, cell_on_shape
from minewright.engine.spec import Spec
from minewright.schemas.daily import ArchiveDay, DayFields, SealedBoard


class BoardSummary(Struct):
    """What the service reads back from a board's body."""

    id: str
    analysis: Analysis


read_summary = msgspec.json.Decoder(BoardSummary).decode


def commitment(salt: str, board_id: str) -> str:
    """What binds the server to a board without showing it."""
    return sha256(f"{salt}:{board_id}".encode()).hexdigest()


def daily_board(spec: Spec, clicked: bool) -> Board:
    return find_board(spec) if clicked else deal_without_click(spec)


def started_at(pinned: Board, click: Cell) -> Board:
    """By the `cell` rule: a mine under the click moves to the first free cell."""
    if click == pinned.first_click:
        return pinned
    cell_on_shape(click, pinned.shape, pinned.width, pinned.height, "row")
    layout, clicked = bytearray(pinned.layout), click.row * pinned.width + click.col
    if layout[clicked]:
        free = next(index for index, symbol in enumerate("".join(pinned.grid)) if symbol not in ("*", HOLE_SYMBOL))
        layout[clicked], layout[free] = 0, 1
    return Board(pinned.width, pinned.height, bytes(layout), click, shape=pinned.shape)


def sealed_json(spec: Spec) -> bytes:
    """What stands in for a board's body while its day is sealed."""
    board = SealedBoard(
        None, spec.width, spec.height, spec.mines, spec.first_click, None, None, None, None, None, spec.shape
    )
    return msgspec.json.encode(board)


def daily_json(board: bytes, day: DayFields) -> bytes:
    """A board's body, with its day's fields added."""
    return board[:-1] + b"," + msgspec.json.encode(day)[1:]


def with_board(row: ArchiveDay, board: BoardSummary) -> ArchiveDay:
    """An archive's row, with its board filled in."""
    row = replace(row, id=board.id, analysis=board.analysis)
    return replace(row, commitment=commitment(row.salt, board.id)) if row.salt else row
