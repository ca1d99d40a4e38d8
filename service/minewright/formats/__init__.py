"""Boards to and from the formats that the community uses. docs/formats.md describes each."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from minewright.engine.board import Board
from minewright.engine.errors import InvalidRequest
from minewright.formats import mbf, ptt, rawvf, svg, tatham, text
from minewright.formats.boards import is_one_line_board, read_board, read_boards
from minewright.formats.lines import Source
from minewright.formats.position import read_mask, read_position
from minewright.formats.replays.reading import Replay, find_replays, read_replay

__all__ = [
    "WRITERS",
    "FileFormat",
    "Replay",
    "Source",
    "find_replays",
    "is_one_line_board",
    "read_board",
    "read_boards",
    "read_mask",
    "read_position",
    "read_replay",
]

FileFormat: TypeAlias = Literal["text", "mbf", "rawvf", "tatham", "ptt", "svg"]


class Writer(NamedTuple):
    write: Callable[[Board], bytes]
    media_type: str


def _classic(name: str, write: Callable[[Board], str | bytes], media_type: str = "text/plain") -> Writer:
    def write_file(board: Board) -> bytes:
        if board.shape is not None:
            raise InvalidRequest(f"The format {name} cannot hold a shape: use JSON, or the board's id.", "format")
        content = write(board)
        return content if isinstance(content, bytes) else f"{content}\n".encode()

    return Writer(write_file, media_type)


WRITERS: dict[FileFormat, Writer] = {
    "text": _classic("text", text.write),
    "mbf": _classic("mbf", mbf.write, "application/octet-stream"),
    "rawvf": _classic("rawvf", rawvf.write),
    "tatham": _classic("tatham", tatham.write),
    "ptt": _classic("ptt", ptt.write),
    "svg": Writer(lambda board: f"{svg.write(board)}\n".encode(), "image/svg+xml"),
}
