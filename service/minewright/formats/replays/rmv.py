"""Viennasweeper's RMV, versions 1 and 2: the lengths of its sections, then the sections."""

import re
from collections.abc import Iterator
from typing import Literal

from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard
from minewright.formats.replays.recording import Button, Claims, Cursor, Press, Recording

MAGIC = b"*rmv"
_PIXELS = 16
_WINDOW_MARGIN = 12, 56  # version 1 counts pixels from the window's corner
_BBBV_AT, _PIXELS_AT = 4, 6  # among the settings of version 2
_BUTTONS = {
    2: Button.LEFT_DOWN,
    3: Button.LEFT_UP,
    4: Button.RIGHT_DOWN,
    5: Button.RIGHT_UP,
    6: Button.MIDDLE_DOWN,
    7: Button.MIDDLE_UP,
}
# The length of each event that is skipped: a time stamp, a move, a cell redrawn, a short move.
_SKIPPED = {0: 4, 1: 8, **dict.fromkeys([*range(9, 15), *range(18, 28)], 2), 28: 2}
_ENDINGS: dict[int, Literal["won", "lost"] | None] = {15: "lost", 16: "won", 17: None}
_BBBV = re.compile(rb"#3BV:([0-9]{1,5})#")
_TIME_BYTES = 3


def recognises(data: bytes) -> bool:
    return data.startswith(MAGIC)


def read(data: bytes) -> Recording:
    cursor = Cursor(data, "RMV")
    (version,) = cursor.unpack(">4xH")
    if version == 1:
        result, program, _, _, flags, options, _, checksum = cursor.unpack(">4x6HIH")
        extensions = 0
    elif version == 2:
        program, _, _, flags, options, extensions, _, checksum = cursor.unpack(">6x6HIH")
        result = 0
    else:
        raise UnreadableBoard(f"The RMV replay has version {version}: versions 1 and 2 can be read.", "board")
    stated = _BBBV.findall(cursor.take(result))  # the last, as the player's name comes before it
    cursor.skip(program)
    _skip_player(cursor)
    width, height, mines = cursor.unpack(">4xBBH")
    board = cursor.board(width, height, _cells(cursor, mines))
    early_flags = _cells(cursor, *cursor.unpack(">H")) if flags else iter(())
    settings = cursor.take(options)
    if len(settings) <= (0 if version == 1 else _PIXELS_AT) or (version == 2 and not settings[_PIXELS_AT]):
        raise cursor.damaged("its settings are missing")
    cursor.skip(extensions)
    pixels, margin = (_PIXELS, _WINDOW_MARGIN) if version == 1 else (settings[_PIXELS_AT], (0, 0))
    bbbv = int.from_bytes(settings[_BBBV_AT:_PIXELS_AT], "little") if version == 2 else int([0, *stated][-1])
    claims = Claims(bbbv=bbbv)
    presses = _presses(cursor, early_flags, pixels, margin, checksum, claims)
    return Recording("RMV", board, presses, claims, marks=bool(settings[0]))


def _skip_player(cursor: Cursor) -> None:
    (fields,) = cursor.unpack(">H")
    for _ in range(fields):
        cursor.skip(cursor.byte())


def _cells(cursor: Cursor, count: int) -> Iterator[Cell]:
    places = cursor.take(2 * count)
    return map(Cell, places[1::2], places[::2])


def _presses(
    cursor: Cursor, early_flags: Iterator[Cell], pixels: int, margin: tuple[int, int], checksum: int, claims: Claims
) -> Iterator[Press]:
    for cell in early_flags:
        yield Press(Button.EARLY_FLAG, 0, cell.row, cell.col)
    while (code := cursor.byte()) not in _ENDINGS:
        if code in _SKIPPED:
            cursor.offset += _SKIPPED[code]
        elif code in _BUTTONS:
            time_and_keys, x, y = cursor.unpack(">Ihh")
            yield Press(_BUTTONS[code], time_and_keys >> 8, (y - margin[1]) // pixels, (x - margin[0]) // pixels)
        else:
            raise cursor.damaged(f"{code} is no event")
    claims.ending, claims.milliseconds = _ENDINGS[code], int.from_bytes(cursor.take(_TIME_BYTES))
    cursor.skip(checksum)
