"""Metasweeper's EVFS: a version, the length of a checksum, then each game's name, length, EVF and checksum."""

import re

from minewright.engine.errors import UnreadableBoard
from minewright.formats.replays import evf
from minewright.formats.replays.recording import Cursor

_START = re.compile(rb"\0\0.[^\0-\x1f]{0,1000}\0\0...(.{9})", re.DOTALL)
_MOST_GAMES = 20_000


def recognises(data: bytes) -> bool:
    start = _START.match(data)
    return start is not None and evf.recognises(start[1])


def split(data: bytes) -> list[bytes]:
    cursor, games = Cursor(data, "EVFS"), list[bytes]()
    (checksum,) = cursor.unpack(">xH")
    while cursor.offset < len(data):
        if len(games) == _MOST_GAMES:
            raise UnreadableBoard(f"The EVFS file has more than {_MOST_GAMES:,} games.", "board")
        cursor.skip_past(b"\0")
        games.append(cursor.take(*cursor.unpack(">I")))
        cursor.skip(checksum)
        if not evf.recognises(games[-1]):
            raise cursor.damaged(f"game {len(games):,} is not an EVF")
    return games
