"""Where the record of served days is kept: beside the games, as the same names and values in either store."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from minewright.database import Database
from minewright.errors import ServiceError

if TYPE_CHECKING:
    from redis import Redis

KEY = "minewright:days:v1"
TABLE = "served_days"
TABLES = f"CREATE TABLE IF NOT EXISTS {TABLE} (name TEXT PRIMARY KEY, value BLOB)"
_FILE = "games-v1.sqlite3"
_TRACES = ("minewright:games:*", "minewright:daily:*")

Values = dict[str, bytes]


class Found(NamedTuple):
    values: Values
    used_without_record: bool  # so by a release that kept none


class DayStore(Protocol):
    """Its methods block."""

    def read(self) -> Found: ...

    def write(self, old: Values, changes: Values) -> None:
        """Does nothing unless the store still holds just `old`."""


class RedisDays:
    """Raises what Redis does."""

    def __init__(self, redis: "Redis") -> None:
        self._redis = redis

    def read(self) -> Found:
        if values := _hash(self._redis):
            return Found(values, False)
        return Found({}, any(any(self._redis.scan_iter(pattern, 10_000)) for pattern in _TRACES))

    def write(self, old: Values, changes: Values) -> None:
        from redis import WatchError

        with self._redis.pipeline() as pipeline, suppress(WatchError):
            pipeline.watch(KEY)  # type: ignore[no-untyped-call]
            if _hash(pipeline) == old:
                pipeline.multi()
                pipeline.hset(KEY, mapping=changes)  # type: ignore[arg-type]
                pipeline.execute()


class SqliteDays:
    """Raises a ServiceError if the file cannot be used. It is seldom needed, so it is not held open."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / _FILE

    def read(self) -> Found:
        if not os.path.exists(self._file):  # noqa: PTH110 (never raises)
            return Found({}, False)
        with self._opened("") as database:
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            values = _rows(database) if TABLE in tables else {}
        return Found(values, not values and "games" in tables)

    def write(self, old: Values, changes: Values) -> None:
        with self._opened(TABLES) as database, database.writing():
            if _rows(database) == old:
                database.executemany(f"INSERT OR REPLACE INTO {TABLE} VALUES (?, ?)", changes.items())

    @contextmanager
    def _opened(self, tables: str) -> Iterator[Database]:
        try:
            with closing(Database(self._file, tables)) as database:
                yield database
        except (OSError, sqlite3.Error) as error:
            raise ServiceError("unavailable", f"{self._file} cannot be used ({error}).") from None


def _hash(redis: "Redis") -> Values:
    return {name.decode(): value for name, value in redis.hgetall(KEY).items()}  # type: ignore[union-attr, misc]


def _rows(database: Database) -> Values:
    return dict(database.execute(f"SELECT name, value FROM {TABLE}"))
