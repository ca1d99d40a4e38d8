"""Choosing the store that the settings name."""

import shlex
import sqlite3
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from minewright.games import sqlite_file
from minewright.games.sqlite_store import SqliteStore
from minewright.games.store import Store
from minewright.logs import log
from minewright.settings import Settings

if TYPE_CHECKING:
    from minewright.redis_client.connection import Connection


def open_store(settings: Settings, redis: "Connection | None") -> Store:
    folder = settings.state_folder
    if redis is None:
        return SqliteStore(folder, settings.max_games)
    from minewright.games.redis_store import RedisStore

    with suppress(sqlite3.Error, OSError):  # a server on Redis needs nothing of this folder
        if games := sqlite_file.games_in(folder, time.time()):
            log.warning(
                "Games are kept in Redis, but a SQLite file still holds %d. Unless you have moved them, run: "
                "minewright restore %s",
                games,
                shlex.quote(str(folder / sqlite_file.FILE)),
            )
    return RedisStore(redis, settings.max_games, settings.redis_is_durable)
