"""The SQLite file of games: its name and its tables."""

import os
from contextlib import closing
from pathlib import Path

from minewright.database import Database, open_to_read

FILE = "games-v1.sqlite3"
# `holders` keeps the sums of `entries`, so that a new game costs the same however many there are. Holder '' is all.
TABLES = """
CREATE TABLE IF NOT EXISTS games (name TEXT PRIMARY KEY, expires_at REAL, slots INTEGER, record BLOB);
CREATE INDEX IF NOT EXISTS games_by_expiry ON games (expires_at, slots);
CREATE TABLE IF NOT EXISTS pages (number INTEGER PRIMARY KEY, name TEXT REFERENCES games ON DELETE CASCADE, page BLOB);
CREATE INDEX IF NOT EXISTS pages_by_game ON pages (name);
CREATE TABLE IF NOT EXISTS changes (number INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE IF NOT EXISTS results (number INTEGER PRIMARY KEY, place INTEGER UNIQUE, result BLOB);

CREATE TABLE IF NOT EXISTS entries (
    name TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE, slots INTEGER, holder TEXT, age REAL, due REAL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entries_by_age ON entries (holder, age);
CREATE INDEX IF NOT EXISTS entries_due ON entries (due) WHERE due > 0;
CREATE TABLE IF NOT EXISTS holders (holder TEXT PRIMARY KEY, games INTEGER, slots INTEGER) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS holders_by_slots ON holders (slots);
CREATE TRIGGER IF NOT EXISTS entry_added AFTER INSERT ON entries BEGIN
    INSERT INTO holders VALUES (new.holder, 1, new.slots), ('', 1, new.slots)
    ON CONFLICT (holder) DO UPDATE SET games = games + 1, slots = slots + new.slots;
END;
CREATE TRIGGER IF NOT EXISTS entry_removed AFTER DELETE ON entries BEGIN
    UPDATE holders SET games = games - 1, slots = slots - old.slots WHERE holder IN (old.holder, '');
    DELETE FROM holders WHERE holder = old.holder AND games = 0;
END;
CREATE TABLE IF NOT EXISTS parts (
    name TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE, race TEXT, note BLOB
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS parts_by_race ON parts (race);

-- Earlier releases did not list a race's games in `parts`. Each is listed once it has been read and written again.
UPDATE entries SET due = 1 WHERE (SELECT user_version = 0 FROM pragma_user_version)
    AND (SELECT instr(record, CAST('race' AS BLOB)) FROM games WHERE games.name = entries.name);
PRAGMA user_version = 1;
-- A game of version 1 has no entry. It is kept, and due at once, until it has been read and written again.
INSERT INTO entries
SELECT name, slots, 'kept', expires_at, 1 FROM games WHERE name NOT IN (SELECT name FROM entries);
"""


def exists(folder: Path) -> bool:
    return os.path.exists(folder / FILE)  # noqa: PTH110 (never raises)


def connect(folder: Path) -> Database:
    return Database(folder / FILE, TABLES)


def games_in(folder: Path, now: float) -> int:
    """How many have not expired."""
    if not exists(folder):
        return 0
    with closing(open_to_read(folder / FILE)) as database:
        return int(database.execute("SELECT count(*) FROM games WHERE expires_at > ?", [now]).fetchone()[0])
