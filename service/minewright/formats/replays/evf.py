"""Metasweeper's EVF, versions 0 to 4: a header, names, a bitmap of the mines, then events."""

import struct
from collections.abc import Iterator

from minewright.engine.board import Board
from minewright.engine.board_id import unpack_bits
from minewright.engine.errors import UnreadableBoard
from minewright.formats.replays.recording import Button, Claims, Cursor, Press, Recording

_NEWEST = 4
_WON, _CONVERTED, _UNUSED = 0x80, 0x08, 0x07
_SMALLEST_PIXELS = 5
_SHAPE = struct.Struct(">BBHB")  # rows, columns, mines, pixels
_NAMES = {0: 7, 1: 7, 2: 8, 3: 8}  # how many strings each version has before its mines
_MOVE = 1
_BUTTONS = {
    2: Button.LEFT_DOWN,
    3: Button.LEFT_UP,
    4: Button.RIGHT_DOWN,
    5: Button.RIGHT_UP,
    6: Button.MIDDLE_DOWN,
    7: Button.MIDDLE_UP,
    8: Button.EARLY_FLAG,
    9: Button.BOTH_DOWN,
    10: Button.LEFT_CHANGED,
    11: Button.RIGHT_CHANGED,
    12: Button.MIDDLE_CHANGED,
}
_END, _END_UNSIGNED, _CHECKSUM_BYTES = 0, 255, 32
# Version 4 adds these events.
_STATES, _CELLS, _NUMBER, _TEXT, _PAUSE = range(81, 100), range(100, 122), 200, 201, 255
_WIN, _LOSS = 82, 83
_STEP = struct.Struct(">Bhh")


def recognises(data: bytes) -> bool:
    """The format has no signature, but few other files start with a header that makes sense."""
    start = 3 if data[:1] >= b"\x03" else 2
    if len(data) < start + _SHAPE.size or data[0] > 2 * _NEWEST or data[1] & _UNUSED:
        return False
    height, width, mines, pixels = _SHAPE.unpack_from(data, start)
    return 0 < width * height >= mines and pixels >= _SMALLEST_PIXELS


def read(data: bytes) -> Recording:
    cursor = Cursor(data, "EVF")
    version, summary = cursor.take(2)
    if version > _NEWEST:
        raise UnreadableBoard(f"The file seems to be EVF version {version}: 0 to {_NEWEST} can be read.", "board")
    cursor.skip(version >= 3)  # settings
    height, width, mines, pixels = cursor.unpack(_SHAPE.format)
    (bbbv,) = cursor.unpack(">2xH")  # after the mode
    milliseconds = int.from_bytes(cursor.take(4 if version == _NEWEST else 3))
    claims = Claims("won" if summary & _WON else None, milliseconds, bbbv)
    _skip_names(cursor, version, converted=bool(summary & _CONVERTED))
    board = Board(width, height, unpack_bits(cursor.take(-(-width * height // 8)), width * height))
    if board.mines != mines:
        raise cursor.damaged(f"it has {board.mines:,} mines where its header says {mines:,}")
    presses = _stepped_presses(cursor, pixels, claims) if version == _NEWEST else _presses(cursor, pixels)
    # ms_toollib writes the bit for question marks in the opposite sense to the format's description, so it is no guide.
    return Recording("EVF", board, presses, claims)


def _skip_names(cursor: Cursor, version: int, converted: bool) -> None:
    if version == _NEWEST:
        cursor.skip(2 + 8 + 8)  # the country, and when the game began and ended
    for _ in range(_NAMES.get(version, 6 if converted else 4)):
        cursor.skip_past(b"\0")
    if version == _NEWEST:
        cursor.skip(*cursor.unpack(">H"))  # the device


def _presses(cursor: Cursor, pixels: int) -> Iterator[Press]:
    while (code := cursor.byte()) not in (_END, _END_UNSIGNED):
        if code == _MOVE:
            cursor.offset += 7
        elif code in _BUTTONS:
            time, x, y = cursor.unpack(">3sHH")
            yield Press(_BUTTONS[code], int.from_bytes(time), y // pixels, x // pixels)
        else:
            raise cursor.damaged(f"{code} is no mouse event")
    cursor.skip(_CHECKSUM_BYTES if code == _END else 0)


def _stepped_presses(cursor: Cursor, pixels: int, claims: Claims) -> Iterator[Press]:
    """Version 4 gives each time and place as a step from the last."""
    for _ in range(*cursor.unpack(">H")):
        cursor.skip_past(b"\0")  # the name of a measure
    time = x = y = 0
    while (code := cursor.byte()) != _END:
        if code == _MOVE or code in _BUTTONS:
            cursor.skip(_STEP.size)
            wait, right, down = _STEP.unpack_from(cursor.data, cursor.offset - _STEP.size)
            time, x, y = time + wait, x + right, y + down
            if code != _MOVE:
                yield Press(_BUTTONS[code], time, y // pixels, x // pixels)
        else:
            time += _skip_event(cursor, code)
            if code in (_WIN, _LOSS):
                claims.ending = "won" if code == _WIN else "lost"
    cursor.skip(*cursor.unpack(">H"))  # the checksum


def _skip_event(cursor: Cursor, code: int) -> int:
    """Pass an event that is not the mouse's, and give the milliseconds that it adds."""
    if code == _PAUSE:
        return int.from_bytes(cursor.take(2))
    wait = cursor.byte()
    if code in _CELLS:
        cursor.skip(2)
    elif code == _NUMBER:
        cursor.skip(2 + 8)
    elif code == _TEXT:
        cursor.skip(2)
        cursor.skip_past(b"\0")
    elif code not in _STATES:
        raise cursor.damaged(f"{code} is no event")
    return wait
