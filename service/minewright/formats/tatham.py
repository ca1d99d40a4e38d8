"""Game IDs of Simon Tatham's Mines: `WxH:x,y,u<hex>`, or with `m` for a masked layout; bare or in a link.

A saved game holds one, as `KEY     :length:value` lines.
"""

import hashlib
import re
from urllib.parse import unquote

from minewright.engine.board import Board, with_first_click
from minewright.engine.board_id import pack_bits, unpack_bits
from minewright.engine.errors import UnreadableBoard
from minewright.engine.view import check_size

_SIZE = re.compile(r"([0-9]{1,9})x([0-9]{1,9})(?:n[0-9]+)?a?(?:X[0-9]+Y[0-9]+)?([:#])(?=\S)")
_LINK = re.compile(r"[^#]{0,200}?(?:https?://|\.html)[^#\s]{0,200}#([^\s)>]{1,20000})")
_DESCRIPTION = re.compile(r"(?:([0-9]{1,9}),([0-9]{1,9}),)?([um]?)([0-9a-fA-F]*)")
_SAVED = re.compile(r"(?<![^\r\n])(GAME|PARAMS|CPARAMS|DESC) *:[0-9]+:(\S{1,20000})")


def write(board: Board) -> str:
    click = "" if board.first_click is None else f"{board.first_click.col},{board.first_click.row},"
    return f"{board.width}x{board.height}:{click}u{pack_bits(board.layout).hex()[: _digits(len(board.layout))]}"


def recognises(line: str) -> bool:
    return _SIZE.match(_game_id(line)) is not None


def is_save(content: str) -> bool:
    return content[:100].lstrip().startswith("SAVEFILE:")


def read_save(content: str) -> Board:
    fields = dict(_SAVED.findall(content[:100_000]))
    game_id = f"{fields.get('CPARAMS') or fields.get('PARAMS')}:{fields.get('DESC', '')}"
    if fields.get("GAME") != "Mines" or not recognises(game_id):
        raise UnreadableBoard("This save from Tatham's puzzles is cut short, or is not of Mines on squares.", "board")
    return read(game_id)


def read(line: str) -> Board:
    line = _game_id(line)
    size = _SIZE.match(line)
    assert size is not None
    width, height, description = int(size[1]), int(size[2]), line[size.end() :]
    check_size(width, height, "board")
    if size[3] == "#" or description.startswith("r"):
        raise UnreadableBoard(
            "This Mines ID holds a random seed and no layout: make the first click in Mines, then copy the game ID.",
            "board",
        )
    parts = _DESCRIPTION.match(description)
    assert parts is not None
    col, row, form, digits = parts.groups()
    cells = width * height
    if parts.end() < len(description) or len(digits) != _digits(cells):
        raise UnreadableBoard(
            f"A {width}×{height} Mines ID needs {_digits(cells)} hex digits and nothing after them, "
            f"but has {len(digits)}, ending at character {size.end() + parts.end()}.",
            "board",
        )
    packed = bytes.fromhex(digits + "0" * (len(digits) % 2))
    board = Board(width, height, unpack_bits(_unmask(packed, cells) if form == "m" else packed, cells))
    return board if row is None else with_first_click(board, (int(row), int(col)), "board")


def _game_id(line: str) -> str:
    """A link to the game on the web has the ID after its `#`."""
    link = _LINK.match(line)
    return unquote(link[1]) if link else line


def _digits(cells: int) -> int:
    return -(-cells // 4)


def _unmask(packed: bytes, cells: int) -> bytes:
    first, second = packed[: len(packed) // 2], packed[len(packed) // 2 :]
    second = _masked(second, first)
    second = second[:-1] + bytes([second[-1] & 0xFF << -cells % 8])
    return _masked(first, second) + second


def _masked(data: bytes, seed: bytes) -> bytes:
    blocks = range(len(data) // 20 + 1)
    mask = b"".join(hashlib.sha1(seed + b"%d" % block, usedforsecurity=False).digest() for block in blocks)
    return bytes(a ^ b for a, b in zip(data, mask, strict=False))
