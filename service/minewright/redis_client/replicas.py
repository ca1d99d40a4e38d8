"""Answering only what Redis's replicas have, so that a failover takes nothing back.

In a failover the old primary goes on taking writes for some seconds, having lost the replica that replaces it. So each
primary holds a note of how many replicas it has lately had, and whoever reads or writes there waits for that many.
The note is in Redis, so a server that has only just started obeys it too.
"""

import re
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ResponseError

Command = tuple[str | bytes | float, ...]

NOTE = "minewright:replicas"
PATIENCE_SECONDS = 30  # for a lost replica. Sentinel stops an old primary's writes within about 20
_WAIT_MILLISECONDS = 500
_NOTE_MILLISECONDS = 3_600_000


class Note(NamedTuple):
    primary: str  # its run_id, as a replica gets a copy of the note
    replicas: int
    seen_at: float  # when that many last kept up


class Count(NamedTuple):
    primary: str
    awaited: int
    keeping_up: int


class ReplicaBehind(Exception):
    pass


async def send(connection: AbstractConnection, commands: Sequence[Command]) -> list[Any]:
    """The replies as Redis gives them, in one trip. A command that it refuses has its error as its reply."""
    await connection.send_packed_command(connection.pack_commands(commands))
    replies = []
    for _ in commands:
        try:
            replies.append(await connection.read_response())
        except ResponseError as error:
            replies.append(error)
    return replies


async def send_confirmed(connection: AbstractConnection, commands: Sequence[Command]) -> list[Any]:
    """The replies, once the replicas have all that the commands wrote or read. Raises the first refusal."""
    *replies, noted = _checked(await send(connection, [*commands, ("GET", NOTE)]))
    if noted:
        awaited = msgspec.json.decode(noted, type=Note).replicas
        # WAIT goes by this connection's last write. PEXPIRE is one that a full Redis takes too.
        waiting: list[Command] = [("PEXPIRE", NOTE, _NOTE_MILLISECONDS), ("WAIT", awaited, _WAIT_MILLISECONDS)]
        if _checked(await send(connection, waiting))[-1] < awaited:
            raise ReplicaBehind
    return replies


async def count_replicas(connection: AbstractConnection) -> Count:
    """Bring the note up to date. A Redis that will not tell of its replicas is taken to have none."""
    *info, noted = await send(connection, [("INFO", "server"), ("INFO", "replication"), ("GET", NOTE)])
    facts, now = read_info(info), time.time()
    primary, connected = facts.get("run_id", ""), int(facts.get("connected_slaves", 0))
    note = msgspec.json.decode(noted, type=Note) if isinstance(noted, bytes) else None
    keeping_up = await _keeping_up(connection, connected) if connected else 0
    if note and note.primary == primary and keeping_up < note.replicas and now < note.seen_at + PATIENCE_SECONDS:
        return Count(primary, note.replicas, keeping_up)
    if keeping_up:
        fresh = msgspec.json.encode(Note(primary, keeping_up, now))
        await send(connection, [("SET", NOTE, fresh, "PX", _NOTE_MILLISECONDS)])
    elif note:
        await send(connection, [("DEL", NOTE)])
    return Count(primary, keeping_up, keeping_up)


def read_info(replies: Sequence[Any]) -> dict[str, str]:
    """The facts in replies to INFO. One that was refused has none."""
    text = b"".join(reply for reply in replies if isinstance(reply, bytes)).decode(errors="replace")
    return dict(re.findall(r"^(\w+):(\S*)", text, re.MULTILINE))


async def _keeping_up(connection: AbstractConnection, connected: int) -> int:
    """A replica that is frozen, or still loading its first copy, is connected all the same."""
    _, count = await send(connection, [("SET", f"{NOTE}:probe", 1, "PX", 1), ("WAIT", connected, _WAIT_MILLISECONDS)])
    return count if isinstance(count, int) else 0


def _checked(replies: list[Any]) -> list[Any]:
    for reply in replies:
        if isinstance(reply, ResponseError):
            raise reply
    return replies
