"""Minesweeper Clone's MVF: the mines, then the state of the mouse at each moment.

From version 0.97 the file has a signature, and the bits of each state are shuffled by a key that it holds.
"""

import struct
from collections.abc import Iterator
from math import cos, sin, sqrt

import numpy as np
from numpy.typing import NDArray

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.errors import UnreadableBoard
from minewright.formats.replays.recording import Button, Claims, Cursor, Press, Recording

_MAGIC = b"\x11\x4d"
_YEAR_AT = 27  # the last digit of the copyright year tells the versions apart
_FIGURES_AT = {b"5": 83, b"8": 83, b"6": 80, b"7": 80}
_PIXELS, _MARGIN = 16, 32
# Before version 0.97 an MVF began as an MBF of one of these levels, and went on.
_EARLY_LENGTHS = {struct.pack(">BBH", *level): 4 + 2 * level[2] for level in ((8, 8, 10), (16, 16, 40), (30, 16, 99))}
_FEWEST_EARLY_BYTES = 30
_EARLY_STATE = np.dtype([("s", "u1"), ("cs", "u1"), ("buttons", "u1"), ("x", ">u2"), ("y", ">u2"), ("spare", "u1")])
_LEFT, _MIDDLE, _RIGHT = 1, 2, 4
_DOWN = {_LEFT: Button.LEFT_DOWN, _RIGHT: Button.RIGHT_DOWN, _MIDDLE: Button.MIDDLE_DOWN}
_UP = {_LEFT: Button.LEFT_UP, _RIGHT: Button.RIGHT_UP, _MIDDLE: Button.MIDDLE_UP}

Column = NDArray[np.int32]


def recognises(data: bytes) -> bool:
    return data.startswith(_MAGIC) or len(data) > _EARLY_LENGTHS.get(data[:4], len(data)) + _FEWEST_EARLY_BYTES


def read(data: bytes) -> Recording:
    cursor = Cursor(data, "MVF")
    if not data.startswith(_MAGIC):
        return _read_early(cursor)
    cursor.skip(_YEAR_AT)
    if (year := cursor.take(1)) not in _FIGURES_AT:
        raise UnreadableBoard("The MVF replay is of an unknown version: those up to Clone 2007 can be read.", "board")
    cursor.offset, is_097 = _FIGURES_AT[year], year in b"58"
    if is_097:
        seconds, hundredths, bbbv, solved = cursor.unpack(">HBHH6x")
        claims = Claims("won" if solved == bbbv > 0 else None, 1000 * seconds + 10 * hundredths, bbbv)
    else:
        claims = Claims(milliseconds=int.from_bytes(cursor.take(3)))
    marks, board = cursor.byte(), _read_board(cursor, first=1)
    cursor.skip(cursor.byte())  # the player's name
    order = _bit_order(int.from_bytes(cursor.take(2)), is_097)
    size = len(order) // 8
    states = np.frombuffer(cursor.take(size * int.from_bytes(cursor.take(3))), np.uint8).reshape(-1, size)

    def field(start: int, bits: int) -> Column:
        value = np.zeros(len(states), np.int32)
        for bit, place in enumerate(order[start : start + bits]):
            value |= (states[:, place // 8] >> place % 8 & 1).astype(np.int32) << bit
        return value

    buttons = _RIGHT * field(0, 1) + _MIDDLE * field(1, 1) + _LEFT * field(2, 1)
    if is_097:
        presses = _presses(buttons, 1000 * field(28, 10) + 10 * field(21, 7), field(12, 9), field(3, 9))
    else:
        presses = _presses(buttons, field(25, 22), field(14, 11) - _MARGIN, field(3, 11) - _MARGIN)
    return Recording("MVF", board, presses, claims, bool(marks))


def _read_early(cursor: Cursor) -> Recording:
    data, board = cursor.data, _read_board(cursor, first=0)
    marks, _ = cursor.take(2)
    # After the states come the time, from version 0.76 a name padded with spaces, and a checksum: digits before 0.8.
    end = len(data) - (125 if not data[-1:].isdigit() else 113 if data[-13:-10] == b"   " else 13)
    if end < cursor.offset + _EARLY_STATE.itemsize:
        raise cursor.cut_short()
    states = np.frombuffer(data, _EARLY_STATE, (end - cursor.offset) // _EARLY_STATE.itemsize, cursor.offset)
    whole, hundredths = struct.unpack_from(">HB", data, end)
    buttons, seconds, parts, x, y = (states[name].astype(np.int32) for name in ("buttons", "s", "cs", "x", "y"))
    time = 1000 * np.unwrap(seconds, period=256) + 10 * parts
    # The release that ends the game is not recorded.
    presses = _presses(np.append(buttons, 0), *(np.append(column, column[-1]) for column in (time, x, y)))
    return Recording("MVF", board, presses, Claims(milliseconds=1000 * whole + 10 * hundredths), bool(marks))


def _read_board(cursor: Cursor, first: int) -> Board:
    width, height, mines = cursor.unpack(">BBH")
    places = [place - first for place in cursor.take(2 * mines)]
    return cursor.board(width, height, map(Cell, places[1::2], places[::2]))


def _bit_order(key: int, is_097: bool) -> list[int]:
    """Where each bit of a state is kept. The key gives a digit for each place, and the places are sorted by digit."""
    low, high = sqrt(key), sqrt(key + 1000)
    third, fourth = sqrt(low + 1000), sqrt(high + 1000)
    waves = [cos(third + 1000), sin(sqrt(high)), cos(third), sin(sqrt(low) + 1000), cos(fourth), sin(fourth)]
    digits = "".join(f"{round(abs(wave) * 1e8) % 10**8:08}" for wave in waves[: 5 if is_097 else 6])
    return sorted(range(len(digits)), key=digits.__getitem__)


def _presses(buttons: Column, time: Column, x: Column, y: Column) -> Iterator[Press]:
    held = 0
    for index in np.flatnonzero(np.diff(buttons, prepend=0)):
        now, place = int(buttons[index]), (int(time[index]), int(y[index]) // _PIXELS, int(x[index]) // _PIXELS)
        yield from (Press(button, *place) for bit, button in _DOWN.items() if now & ~held & bit)
        yield from (Press(button, *place) for bit, button in _UP.items() if held & ~now & bit)
        held = now
