"""Making a backup file from the store and the secret that the settings name, and restoring one to them."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from redis import Redis, RedisError

from minewright.database import Database, open_to_read
from minewright.engine.errors import InvalidRequest
from minewright.games import sqlite_file
from minewright.games.backups import in_redis, in_sqlite
from minewright.games.backups.contents import Contents
from minewright.redis_client.health import plain_url
from minewright.settings import Settings

_REDIS_SECONDS = 30


def store_name(settings: Settings) -> str:
    return "Redis" if settings.redis_url else str(settings.state_folder / sqlite_file.FILE)


def back_up(settings: Settings, file: Path) -> tuple[int, bool]:
    """The number of games, and whether the secret is with them. Servers can go on meanwhile."""
    secret = settings.secret_file.read_bytes() if settings.secret_file and settings.secret_file.exists() else None
    with _explaining(f"The games in {store_name(settings)} cannot be copied"), _stored(settings) as contents:
        file.touch(0o600, exist_ok=False)
        try:
            with closing(Database(file, sqlite_file.TABLES)) as copy:
                games = in_sqlite.add(copy, contents, replacing=True)
                if secret:
                    in_sqlite.add_secret(copy, secret)
                copy.execute("PRAGMA journal_mode = DELETE")  # so that it is one file, and opens on a read-only disk
        except BaseException:
            file.unlink()
            raise
    return games, bool(secret)


def restore(settings: Settings, file: Path) -> tuple[int, bool]:
    """Adds what the store lacks, and replaces nothing. The number of games, and whether the file has the secret."""
    with _explaining(f"{file} cannot be restored to {store_name(settings)}"), closing(open_to_read(file)) as copy:
        if not copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'games'").fetchone():
            raise InvalidRequest(f"{file} is not a backup of games.")
        if secret := in_sqlite.read_secret(copy):
            _restore_secret(secret, settings.secret_file)
        if settings.redis_url:
            with _redis(settings) as redis:
                return in_redis.add(redis, in_sqlite.read(copy)), bool(secret)
        with closing(sqlite_file.connect(settings.state_folder)) as database:
            return in_sqlite.add(database, in_sqlite.read(copy)), bool(secret)


def _restore_secret(secret: bytes, file: Path | None) -> None:
    if file is None:
        raise InvalidRequest(
            "The backup has its own daily secret: unset MINEWRIGHT_DAILY_SECRET, "
            "and name a file for it in MINEWRIGHT_DAILY_SECRET_FILE."
        )
    if not file.exists():
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.touch(0o600, exist_ok=False)
        with file.open("wb") as written:
            written.write(secret)
            written.flush()
            os.fsync(written.fileno())
    elif file.read_bytes() != secret:
        raise InvalidRequest(
            f"{file} holds another daily secret: stop the server, move that file away, and restore again."
        )


@contextmanager
def _stored(settings: Settings) -> Iterator[Contents]:
    if settings.redis_url:
        with _redis(settings) as redis:
            yield in_redis.read(redis)
    elif sqlite_file.exists(settings.state_folder):
        with closing(open_to_read(settings.state_folder / sqlite_file.FILE)) as database:
            yield in_sqlite.read(database)
    else:
        raise InvalidRequest(
            f"There are no games in {settings.state_folder}: "
            "set MINEWRIGHT_STATE_DIR or MINEWRIGHT_REDIS_URL as the server has them."
        )


def _redis(settings: Settings) -> Redis:
    return Redis.from_url(plain_url(settings.redis_url), socket_timeout=_REDIS_SECONDS)


@contextmanager
def _explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, RedisError) as error:
        raise InvalidRequest(f"{failure}: {str(error)[:200].rstrip('.')}.") from None
