"""Minesweeper Arbiter's MBF: width, height, a two-byte mine count, then each mine's column and row."""

import re
import struct

from minewright.engine.board import Board, from_mine_cells
from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard

_HEADER = struct.Struct(">BBH")
_SPACED_HEX = re.compile(r"(?:[0-9a-fA-F]{2} ){3}[0-9a-fA-F]{2}")


def write(board: Board) -> bytes:
    mines = bytes(number for cell in board.mine_cells for number in (cell.col, cell.row))
    return _HEADER.pack(board.width, board.height, board.mines) + mines


def is_whole(data: bytes) -> bool:
    """Whether the length is what the header promises, and the mines could fit. Text almost never passes both."""
    if len(data) < _HEADER.size:
        return False
    width, height, mines = _HEADER.unpack_from(data)
    if len(data) != _HEADER.size + 2 * mines:
        return False
    return mines <= width * height and max(data[4::2], default=0) < width and max(data[5::2], default=0) < height


def from_hex(lines: list[str]) -> bytes | None:
    """The bytes, if the lines are hex pairs, perhaps under a title."""
    for start in (0, 1):
        try:
            data = bytes.fromhex(" ".join(lines[start:]).replace("\xa0", " "))
        except ValueError:
            continue
        if len(data) >= _HEADER.size and (start == 0 or (len(data) > _HEADER.size and is_whole(data))):
            return data
    return None


def is_spaced_hex(line: str) -> bool:
    """Pairs with spaces between them, which no grid is written as."""
    return _SPACED_HEX.match(line) is not None


def could_be_cut(data: bytes) -> bool:
    """Whether the start of a binary file is an MBF's, so that MBF is the format to blame."""
    if len(data) < _HEADER.size:
        return False
    width, height, mines = _HEADER.unpack_from(data)
    if not width or not height or mines > width * height:
        return False
    inside = max(data[4:36:2], default=0) < width and max(data[5:36:2], default=0) < height
    return len(data) == _HEADER.size + 2 * mines or (inside and len(data) <= _HEADER.size + 2 * mines + 16)


def is_cut(data: bytes) -> bool:
    """Whether the file can only be a damaged MBF: no text starts with two such bytes."""
    return could_be_cut(data) and max(data[:2]) < ord(" ")


def read(data: bytes) -> Board:
    if len(data) < _HEADER.size:
        raise UnreadableBoard(f"The MBF ends at byte {len(data)}, inside its {_HEADER.size}-byte header.", "board")
    width, height, mines = _HEADER.unpack_from(data)
    length = _HEADER.size + 2 * mines
    if len(data) != length:
        raise UnreadableBoard(
            f"The MBF {'is truncated: it ' if len(data) < length else ''}ends at byte {len(data):,}, "
            f"but its header ({width}×{height}, {mines:,} mines) calls for {length:,}.",
            "board",
        )
    return from_mine_cells(width, height, map(Cell, data[5::2], data[4::2]))
