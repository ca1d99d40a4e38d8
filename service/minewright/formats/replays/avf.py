"""Minesweeper Arbiter's AVF, which FreeSweeper also writes: the mines, a line of figures, then eight-byte events."""

import re
import struct
from collections.abc import Iterator

from minewright.engine.cell import Cell
from minewright.formats.replays.recording import Button, Claims, Cursor, Press, Recording

_LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (30, 16, 99)}
_CUSTOM = 6
_LEVEL_AT = 5
_VERSIONS = range(35, 53)  # Arbiter 0.35 to 0.52
_PIXELS = 16
_CHECKSUM_BYTES = 17
_LONGEST_HEAD = 140_000  # the most mines, and room for what follows them
_FIGURES = re.compile(rb"\[[0-9]\|([^\]]{1,300})\]")
_SCORE = re.compile(rb"B([0-9]{1,5})T([0-9]{1,5})[.,]([0-9]{1,3})$")
_FREESWEEPER = 0  # in place of Arbiter's version
_MARKS_ON = 17
_MOVE = 1
_BUTTONS = {
    3: Button.LEFT_DOWN,
    5: Button.LEFT_UP,
    9: Button.RIGHT_DOWN,
    11: Button.SHIFT_LEFT_DOWN,
    17: Button.RIGHT_UP,
    21: Button.LEFT_UP,
    33: Button.MIDDLE_DOWN,
    65: Button.MIDDLE_UP,
    145: Button.RIGHT_UP,
    193: Button.MIDDLE_UP,
}
_EVENT = struct.Struct("8B")
_MOST_FILLER = 200


def recognises(data: bytes) -> bool:
    if len(data) <= _LEVEL_AT or (data[_LEVEL_AT] not in _LEVELS and data[_LEVEL_AT] != _CUSTOM):
        return False
    return data[0] in _VERSIONS or _FIGURES.search(data, 0, _LONGEST_HEAD) is not None


def read(data: bytes) -> Recording:
    cursor = Cursor(data, "AVF")
    cursor.skip(_LEVEL_AT)
    if (level := cursor.byte()) == _CUSTOM:
        last_col, last_row, mines = cursor.unpack(">BBH")
        width, height = last_col + 1, last_row + 1
    else:
        width, height, mines = _LEVELS[level]
    places = [place - 1 for place in cursor.take(2 * mines)]
    board = cursor.board(width, height, map(Cell, places[::2], places[1::2]))
    figures = _FIGURES.search(data, cursor.offset, _LONGEST_HEAD)
    if figures is None:
        raise cursor.cut_short()
    cursor.offset = figures.end()
    claims = Claims(may_start_at_one=data[0] == _FREESWEEPER)
    if score := _SCORE.search(figures[1]):
        # Arbiter's clock starts at 1. FreeSweeper's own converter takes nothing off its time.
        seconds = int(score[2]) - (data[0] != _FREESWEEPER)
        claims.milliseconds, claims.bbbv = 1000 * seconds + int(score[3].ljust(3, b"0")), int(score[1])
    return Recording("AVF", board, _presses(cursor, width), claims, marks=data[figures.start() - 2] == _MARKS_ON)


def _presses(cursor: Cursor, width: int) -> Iterator[Press]:
    start = _find_first_event(cursor, width)
    whole = (len(cursor.data) - start) // _EVENT.size * _EVENT.size
    for index, event in enumerate(_EVENT.iter_unpack(memoryview(cursor.data)[start : start + whole])):
        code, x_high, second_low, x_low, hundredths, y_high, second_high, y_low = event
        second = (second_high << 8 | second_low) - 1
        if code == _MOVE and second >= 0:
            continue
        cursor.offset = start + index * _EVENT.size
        if second < 0:
            cursor.skip_past(b"cs=")
            cursor.skip(_CHECKSUM_BYTES)
            return
        if code not in _BUTTONS:
            raise cursor.damaged(f"{code} is no mouse event")
        row, col = (y_high << 8 | y_low) // _PIXELS, (x_high << 8 | x_low) // _PIXELS
        yield Press(_BUTTONS[code], 1000 * second + 10 * hundredths, row, col)
    raise cursor.cut_short()


def _find_first_event(cursor: Cursor, width: int) -> int:
    """Random filler comes first. The first event is in the clock's first second, and over the board."""
    for start in range(cursor.offset, min(cursor.offset + _MOST_FILLER, len(cursor.data) - _EVENT.size)):
        code, x_high, second_low, _, _, _, second_high, _ = _EVENT.unpack_from(cursor.data, start)
        in_sight = x_high <= max(1, width * _PIXELS >> 8)
        if (code == _MOVE or code in _BUTTONS) and in_sight and (second_high, second_low) == (0, 1):
            return start
    raise cursor.damaged("it has no events") if len(cursor.data) > cursor.offset + _MOST_FILLER else cursor.cut_short()
