"""The links of PTTACGfans' ZiNi calculator: `b=<size>&m=<five cells a character>`."""

import base64
import re

from minewright.engine.board import Board
from minewright.engine.board_id import pack_bits, unpack_bits
from minewright.engine.errors import UnreadableBoard, quoted
from minewright.engine.view import check_size

_LEVELS = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}
_PARAMETER = re.compile(r"(?:^|[?&#;])([bm])=([^&#\s]*)")
_STRANGER = re.compile(r"[^0-9a-vA-V]")


def write(board: Board) -> str:
    digits = len(str(max(board.width, board.height)))
    custom = f"{board.width:0{digits}}{board.height:0{digits}}"
    size = next((level for level, shape in _LEVELS.items() if shape == (board.width, board.height)), custom)
    return f"b={size}&m={base64.b32hexencode(pack_bits(board.layout))[: _length(len(board.layout))].decode().lower()}"


def recognises(line: str) -> bool:
    return _PARAMETER.search(line) is not None


def read(line: str) -> Board:
    parameters = dict(_PARAMETER.findall(line))
    if len(parameters) < 2:
        raise UnreadableBoard("A ptt link needs both b= (the size) and m= (the mines).", "board")
    (width, height), bitmap = _size(parameters["b"]), parameters["m"]
    check_size(width, height, "board")
    if stranger := _STRANGER.search(bitmap):
        raise UnreadableBoard(
            f"Character {stranger.start()} of the ptt link's m is {quoted(stranger[0])}: use 0-9 and a-v.", "board"
        )
    if len(bitmap) != (length := _length(width * height)):
        raise UnreadableBoard(
            f"The ptt link's m has {len(bitmap)} characters, but {width}×{height} needs {length}.", "board"
        )
    packed = base64.b32hexdecode(bitmap + "0" * (-length % 8), casefold=True)
    return Board(width, height, unpack_bits(packed, width * height))


def _length(cells: int) -> int:
    return -(-cells // 5)


def _size(code: str) -> tuple[int, int]:
    if code in _LEVELS:
        return _LEVELS[code]
    if not re.fullmatch("[0-9]{2,6}", code):
        raise UnreadableBoard(
            f"The ptt link's b is {quoted(code)}: use 1, 2, 3, or the width's digits and then the height's.", "board"
        )
    return int(code[: len(code) // 2]), int(code[len(code) // 2 :])
