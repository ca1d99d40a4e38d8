"""Reading a game that was stored in version 1. It is written as the current version at its next save."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from minewright.engine.playing.resumed import Snapshot
from minewright.games.record import Record, Turn
from minewright.games.turns import replay

VERSION = b"\x01"


class _Dropped(Struct):
    """The fields that only version 1 has."""

    latest_moves: bytes = b""
    waiting: bytes = b""


def read(stored: bytes, pages: list[bytes]) -> Record:
    body = stored[len(VERSION) :]
    record, old = msgspec.msgpack.decode(body, type=Record), msgspec.msgpack.decode(body, type=_Dropped)
    history = b"".join([*pages, old.latest_moves])
    if history:
        # Only playing the moves again tells how many of them changed something.
        played, _ = replay(replace(record, snapshot=Snapshot()), Turn(history))
        record = replace(played, snapshot=record.snapshot, milliseconds=record.milliseconds)
    return replace(
        record,
        pages=len(pages),
        paged_moves=Turn(b"".join(pages)).count,
        turns=[Turn(old.latest_moves)] if old.latest_moves else [],
        history_bytes=len(history) + len(old.waiting),
        unplayed=Turn(old.waiting) if old.waiting else None,
    )
