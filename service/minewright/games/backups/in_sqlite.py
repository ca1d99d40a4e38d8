"""Copying games out of a SQLite file, and into one. Each function raises what SQLite does."""

import sqlite3
import time
from collections.abc import Iterator
from typing import Any

from minewright.daily import served_store
from minewright.database import Database
from minewright.games.backups.contents import Contents, Game, Result
from minewright.games.sqlite_store import cursor_of, number_of

_AT_ONCE = 500
_SECRET = "backed_up_secret"


def read(database: sqlite3.Connection) -> Contents:
    """All as of one moment, which lasts until the connection is closed."""
    database.execute("BEGIN")
    results = _rows(database, "results", "number, result")
    days = dict(_rows(database, served_store.TABLE, "name, value"))
    return Contents(_games(database), [Result(cursor_of(number), result) for number, result in results], days)


def add(database: Database, contents: Contents, replacing: bool = False) -> int:
    """Unless `replacing`, what the file has already is left as it is. Gives the number of games that it gained."""
    added = 0
    for games in contents.games:
        with database.writing():
            if replacing:
                added -= database.executemany("DELETE FROM games WHERE name = ?", [[g.name] for g in games]).rowcount
            added += sum(_add_game(database, game) for game in games if game.record)
    with database.writing():
        database.execute(served_store.TABLES)
        database.executemany(f"INSERT OR IGNORE INTO {served_store.TABLE} VALUES (?, ?)", contents.served_days.items())
        known = database.execute("SELECT number, place, result FROM results ORDER BY number").fetchall()
        had, (last, place, _) = {result for *_, result in known}, known[-1] if known else (0, 0, b"")
        for cursor, result in contents.results:
            if result not in had:
                last, place = max(last + 1, number_of(cursor)), place + 1
                database.execute("INSERT INTO results VALUES (?, ?, ?)", [last, place, result])
    return added


def read_secret(database: sqlite3.Connection) -> bytes | None:
    return next((content for (content,) in _rows(database, _SECRET, "content")), None)


def add_secret(database: Database, content: bytes) -> None:
    database.execute(f"CREATE TABLE {_SECRET} (content BLOB)")
    database.execute(f"INSERT INTO {_SECRET} VALUES (?)", [content])


def _rows(database: sqlite3.Connection, table: str, columns: str) -> Iterator[Any]:
    """None of a table that the file lacks, as one from an earlier release may."""
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
        yield from database.execute(f"SELECT {columns} FROM {table} ORDER BY rowid")


def _games(database: sqlite3.Connection) -> Iterator[list[Game]]:
    games, now = [], time.time()
    for name, expires_at, record in _rows(database, "games", "name, expires_at, record"):
        if expires_at > now:
            pages = database.execute("SELECT page FROM pages WHERE name = ? ORDER BY number", [name])
            games.append(Game(name, expires_at, record, [page for (page,) in pages]))
        if len(games) == _AT_ONCE:
            yield games
            games = []
    yield games


def _add_game(database: Database, game: Game) -> bool:
    """It is due at once, and gets its true entry then."""
    if not database.execute("INSERT OR IGNORE INTO games VALUES (?, ?, 1, ?)", game[:3]).rowcount:
        return False
    database.execute("INSERT INTO entries VALUES (?, 1, 'kept', ?, 1)", [game.name, game.expires_at])
    database.executemany("INSERT INTO pages (name, page) VALUES (?, ?)", [(game.name, page) for page in game.pages])
    return True
