"""Games in SQLite, for a server with no Redis. The processes of one machine can share the file."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from minewright.database import Database
from minewright.errors import ServiceError
from minewright.games import sqlite_file, store
from minewright.games.full_log import FullLog
from minewright.games.store import FINISHED, KEPT, Full, Write
from minewright.logs import log
from minewright.schemas.games import RESULTS_AT_ONCE

Result = TypeVar("Result")

_POLL_SECONDS = 0.015
_WRITE = "INSERT INTO games VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET slots = ?3, record = ?4"
_ADD_ENTRY = "INSERT INTO entries VALUES (?, ?, ?, ?, ?)"
# A few at a time keeps ahead of new games, and spares the first request after a long pause.
_FORGET_EXPIRED = "DELETE FROM games WHERE name IN (SELECT name FROM games WHERE expires_at <= ? LIMIT 100)"
_NEXT_TO_DROP = f"""
SELECT name FROM entries WHERE holder = (
    SELECT holder FROM holders WHERE holder = '{FINISHED}' UNION ALL
    SELECT * FROM (SELECT holder FROM holders WHERE holder NOT IN ('', '{KEPT}') ORDER BY slots DESC LIMIT 1)
) ORDER BY age LIMIT 1
"""
_WITH_ITS_GAMES = f"""
SELECT name, holder FROM entries
WHERE name IN (SELECT ?1 UNION SELECT name FROM parts WHERE race = ?1) AND +holder != '{KEPT}'
"""
_DUE = "SELECT name FROM entries WHERE due > 0 AND due <= ? ORDER BY due LIMIT ?"


class SqliteStore:
    """The file is made for the first game, so a server that holds none needs nowhere to write."""

    def __init__(self, folder: Path, max_slots: int) -> None:
        self._folder, self.max_slots = folder, max_slots
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._database: Database | None = None
        self._failing, self._full = False, FullLog()

    async def load(self, name: str) -> bytes | None:
        return await self._run(lambda database: _record(database, name))

    async def notes(self, race: str) -> list[bytes]:
        query = "SELECT note FROM parts WHERE race = ? AND length(note)"
        return await self._run(lambda database: [note for (note,) in database.execute(query, [race])])

    async def pages(self, name: str, first: int = 0) -> list[bytes]:
        query = "SELECT page FROM pages WHERE name = ? ORDER BY number LIMIT -1 OFFSET ?"
        return await self._run(lambda database: [page for (page,) in database.execute(query, [name, first])])

    async def save(self, writes: list[Write], now: float) -> bool:
        try:
            dropped = await self._run(lambda database: _save(database, writes, now, self.max_slots))
        except Full:
            self._full.refused()
            raise
        for holder in dropped or ():
            self._full.dropped(holder == FINISHED)
        return dropped is not None

    async def claim_due(self, now: float) -> list[str]:
        return await self._run(lambda database: _claim_due(database, now)) if self._exists() else []

    async def count(self, now: float) -> tuple[int, int]:
        return await self._run(lambda database: _count(database, now)) if self._exists() else (0, 0)

    async def results(self, after: str, now: float) -> list[tuple[str, bytes]]:
        query = "SELECT number, result FROM results WHERE number > ? ORDER BY number LIMIT ?"
        first = max(number_of(after), _microseconds(now - store.RESULT_SECONDS))
        rows = await self._run(lambda database: database.execute(query, [first, RESULTS_AT_ONCE]).fetchall())
        return [(cursor_of(number), result) for number, result in rows]

    async def changes(self, after: str | None) -> tuple[str, list[str]]:
        if after is None:
            return cursor_of(await self._run(_last_change)), []
        await asyncio.sleep(_POLL_SECONDS)  # SQLite cannot tell one process of another's write
        query, values = "SELECT * FROM changes WHERE number > ? LIMIT ?", [number_of(after), store.CHANGES_AT_ONCE]
        rows = await self._run(lambda database: database.execute(query, values).fetchall())
        return cursor_of(rows[-1][0]) if rows else after, [name for _, name in rows]

    def close(self) -> None:
        self._thread.submit(self._disconnect)
        self._thread.shutdown()

    def _exists(self) -> bool:
        return self._database is not None or sqlite_file.exists(self._folder)

    async def _run(self, work: Callable[[Database], Result]) -> Result:
        try:
            result = await asyncio.wrap_future(self._thread.submit(lambda: work(self._connect())))
        except (sqlite3.DatabaseError, OSError) as error:
            if not self._failing:
                log.error("Games cannot be stored in %s (%s): see MINEWRIGHT_STATE_DIR.", self._folder, error)
            self._failing = True
            raise ServiceError("unavailable", "Games cannot be stored for now: send the same request again.") from None
        self._failing = False
        return result

    def _connect(self) -> Database:
        self._database = self._database or sqlite_file.connect(self._folder)
        return self._database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()


def _record(database: Database, name: str) -> bytes | None:
    row = database.execute("SELECT record FROM games WHERE name = ?", [name]).fetchone()
    return row[0] if row else None


def _entry(database: Database, name: str) -> tuple[int, str]:
    return database.execute("SELECT slots, holder FROM entries WHERE name = ?", [name]).fetchone() or (0, "")


def _held_by(database: Database, holder: str = "") -> tuple[int, int]:
    """Games and slots. With no holder, of all of them."""
    return database.execute("SELECT games, slots FROM holders WHERE holder = ?", [holder]).fetchone() or (0, 0)


def _save(database: Database, writes: list[Write], now: float, max_slots: int) -> list[str] | None:
    """The holders of the games that made way. None if a record has changed."""
    with database.writing():
        if any(_record(database, write.name) != write.old for write in writes):
            return None
        grows = any(write.slots > _entry(database, write.name)[0] for write in writes)
        dropped = _make_room(database, writes, now, max_slots) if grows else []
        for write in writes:
            if write.new is None:
                _drop(database, write.name)
            else:
                _store(database, write)
            if write.result:
                _add_result(database, write.result, now, store.results_kept(max_slots))
        return dropped


def _make_room(database: Database, writes: list[Write], now: float, max_slots: int) -> list[str]:
    database.execute(_FORGET_EXPIRED, [now])
    # After the limit is lowered, the store shrinks as games expire, and not all in one step.
    most = max(max_slots, _held_by(database)[1])
    # What is being written cannot make way, nor can a seat's own race. So their entries are set aside.
    names = {write.name for write in writes}
    others = {write.part_of for write in writes} - names
    races = [entry for name in others for entry in database.execute("SELECT * FROM entries WHERE name = ?", [name])]
    database.executemany("DELETE FROM entries WHERE name = ?", [[name] for name in names | others])
    wanted = sum(write.slots for write in writes) + sum(slots for _, slots, *_ in races)
    if (lacking := _held_by(database, KEPT)[1] + wanted - store.most_kept(max_slots, writes)) > 0:
        raise Full(_room_at(database, lacking, now))
    dropped = []
    while _held_by(database)[1] + wanted > most:
        for name, holder in database.execute(_WITH_ITS_GAMES, database.execute(_NEXT_TO_DROP).fetchone()).fetchall():
            _drop(database, name)
            dropped.append(holder)
    database.executemany(_ADD_ENTRY, races)
    return dropped


def _room_at(database: Database, lacking: int, now: float) -> float:
    query, time = "SELECT slots, age FROM entries WHERE holder = ? ORDER BY age LIMIT 1000", now
    for slots, expires_at in database.execute(query, [KEPT]).fetchall():
        lacking, time = lacking - slots, expires_at
        if lacking <= 0:
            break
    return time


def _store(database: Database, write: Write) -> None:
    name = write.name
    database.execute(_WRITE, [name, write.expires_at, write.slots, write.new])
    if _entry(database, name) == (write.slots, write.holder):
        database.execute("UPDATE entries SET due = ?1 WHERE name = ?2 AND due != ?1", [write.due, name])
    else:
        database.execute("DELETE FROM entries WHERE name = ?", [name])
        database.execute(_ADD_ENTRY, [name, write.slots, write.holder, write.age, write.due])
    if write.part_of:
        database.execute("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", [name, write.part_of, write.note])
    else:
        database.execute("DELETE FROM parts WHERE name = ?", [name])
    if write.page:
        database.execute("INSERT INTO pages (name, page) VALUES (?, ?)", [name, write.page])
    _announce(database, name)


def _drop(database: Database, name: str) -> None:
    database.execute("DELETE FROM games WHERE name = ?", [name])
    _announce(database, name)


def _announce(database: Database, name: str) -> None:
    number = database.execute("INSERT INTO changes (name) VALUES (?)", [name]).lastrowid or 0
    if number % 100 == 0:
        database.execute("DELETE FROM changes WHERE number <= ?", [number - store.CHANGES_KEPT])


def _add_result(database: Database, result: bytes, now: float, most: int) -> None:
    last, place = database.execute("SELECT number, place FROM results ORDER BY number DESC").fetchone() or (0, 0)
    database.execute("INSERT INTO results VALUES (?, ?, ?)", [max(last + 1, _microseconds(now)), place + 1, result])
    database.execute("DELETE FROM results WHERE number < ?", [_microseconds(now - store.RESULT_SECONDS)])
    database.execute("DELETE FROM results WHERE place <= ?", [place + 1 - most])
    _announce(database, store.RESULTS)


def _claim_due(database: Database, now: float) -> list[str]:
    if not database.execute(_DUE, [now, 1]).fetchone():
        return []
    with database.writing():
        names = [name for (name,) in database.execute(_DUE, [now, store.CLAIMED_AT_ONCE])]
        database.executemany(
            "UPDATE entries SET due = ? WHERE name = ?", [(now + store.CLAIM_SECONDS, n) for n in names]
        )
        return names


def _count(database: Database, now: float) -> tuple[int, int]:
    if database.execute("SELECT 1 FROM games WHERE expires_at <= ?", [now]).fetchone():
        with database.writing():
            database.execute(_FORGET_EXPIRED, [now])
    return _held_by(database)


def _last_change(database: Database) -> int:
    return database.execute("SELECT max(number) FROM changes").fetchone()[0] or 0


def _microseconds(seconds: float) -> int:
    return int(1_000_000 * seconds)


def cursor_of(number: int) -> str:
    return "{}-{}".format(*divmod(number, 1000))


def number_of(cursor: str) -> int:
    milliseconds, _, rest = cursor.partition("-")
    return 1000 * int(milliseconds) + int(rest)
