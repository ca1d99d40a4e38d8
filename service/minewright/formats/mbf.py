"""Minesweeper Arbiter's MBF: width, height, a two-byte mine count, then each mine's column and row."""

import struct

from minewright.engine.board import Board, from_mine_cells
from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard

_HEADER = struct.Struct(">BBH")


def write(board: Board) -> bytes:
    mines = bytes(number for cell in board.mine_cells for number in (cell.col, cell.row))
    return _HEADER.pack(board.width, board.height, board.mines) + mines


def is_whole(data: bytes) -> bool:
    """Whether the length is what the header promises, and the mines could fit. Text almost never passes both."""
    if len(data) < _HEADER.size:
        return False
    width, height, mines = _HEADER.unpack_from(data)
    fits = mines <= width * height and max(data[4::2], default=0) < width and max(data[5::2], default=0) < height
    return len(data) == _HEADER.size + 2 * mines and fits


def from_hex(lines: list[str]) -> bytes | None:
    """The bytes, if the lines are hex pairs, perhaps under a title."""
    for start in (0, 1):
        try:
            data = bytes.fromhex("".join("".join(lines[start:]).split()))
        except ValueError:
            continue
        if len(data) >= _HEADER.size and (start == 0 or is_whole(data)):
            return data
    return None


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
