"""Board ids: a whole board as URL-safe text. docs/formats.md gives the layout, which stored ids depend on."""

import base64
import binascii
import re
import struct
import zlib

import numpy as np

from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard, quoted

_VERSION = 1
_NO_CLICK = 255
_HEADER = struct.Struct("5B")  # version, width, height, click row, click col
_CHECKSUM_BYTES = 4
_PATTERN = re.compile(r"[A-Za-z0-9_-]{14,10900}")


def encode(width: int, height: int, layout: bytes, first_click: Cell | None) -> str:
    row, col = (_NO_CLICK, _NO_CLICK) if first_click is None else (first_click.row, first_click.col)
    body = _HEADER.pack(_VERSION, width, height, row, col) + pack_bits(layout)
    return base64.urlsafe_b64encode(body + zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)).rstrip(b"=").decode()


def looks_like_id(text: str) -> bool:
    """The version byte makes every id start with A and one of 16 letters."""
    return text.startswith("A") and "Q" <= text[1:2] <= "f" and _PATTERN.fullmatch(text) is not None


def decode(board_id: str, field: str) -> tuple[int, int, bytes, Cell | None]:
    """The width, height, layout and first click."""
    damaged = UnreadableBoard(f"The board id {quoted(board_id)} is damaged or cut short: pass an id whole.", field)
    if not _PATTERN.fullmatch(board_id):
        raise damaged
    try:
        data = base64.urlsafe_b64decode(board_id + "==")
    except binascii.Error:
        raise damaged from None
    _, width, height, row, col = _HEADER.unpack_from(data)
    layout = unpack_bits(data[_HEADER.size : -_CHECKSUM_BYTES], width * height)
    first_click = None if row == _NO_CLICK else Cell(row, col)
    # Writing the id again checks the version, the length, the padding and the checksum at once.
    if not layout or len(layout) != width * height or encode(width, height, layout, first_click) != board_id:
        raise damaged
    if first_click is not None and (row >= height or col >= width or layout[row * width + col]):
        raise damaged
    return width, height, layout, first_click


def pack_bits(layout: bytes) -> bytes:
    """Eight cells a byte, most significant bit first."""
    return np.packbits(np.frombuffer(layout, np.uint8)).tobytes()


def unpack_bits(packed: bytes, cells: int) -> bytes:
    return np.unpackbits(np.frombuffer(packed, np.uint8)).tobytes()[:cells]
