"""Daily boards and their bodies."""

import datetime
from hashlib import sha256

import msgspec
from msgspec import Struct

from minewright.engine.board import Board
from minewright.engine.making.search import deal_without_click, find_board
from minewright.engine.measuring.analysis import Analysis, analyze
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


def sealed_json(spec: Spec) -> bytes:
    """What stands in for a board's body while its day is sealed."""
    board = SealedBoard(
        None, spec.width, spec.height, spec.mines, spec.first_click, None, None, None, None, None, spec.shape
    )
    return msgspec.json.encode(board)


def daily_json(board: bytes, day: DayFields) -> bytes:
    """A board's body, with its day's fields added."""
    return board[:-1] + b"," + msgspec.json.encode(day)[1:]


def archive_day(date: datetime.date, board: Board, salt: str | None) -> ArchiveDay:
    if salt is None:
        return ArchiveDay(date, board.id, analyze(board))
    return ArchiveDay(date, board.id, analyze(board), commitment(salt, board.id), salt)
