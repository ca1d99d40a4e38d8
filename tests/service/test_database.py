"""SQLite files that several processes share."""

import multiprocessing
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

from minewright.database import Database
from tests.support import ROOT

TABLES = "CREATE TABLE IF NOT EXISTS rows (row BLOB)"
ROW_BYTES = 20_000


def add_rows(database, count):
    for _ in range(count):
        with database.writing():
            database.execute("INSERT INTO rows VALUES (randomblob(?))", [ROW_BYTES])


def in_turn(action):
    """SQLite keeps no queue, so writers that never pause can shut one out for longer than it waits."""
    while True:
        try:
            return action()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise


def add_rows_to(file, count):
    with closing(in_turn(lambda: Database(file, TABLES))) as database:
        for _ in range(count):
            in_turn(lambda: add_rows(database, 1))
        return file.with_name("file-wal").stat().st_size


def test_the_log_reaches_the_file_only_while_no_one_can_commit(tmp_path):
    file, could_commit = tmp_path / "file", []

    def try_to_commit(statement):
        if "wal_checkpoint" in statement:
            try:
                could_commit.append(bool(rival.execute("INSERT INTO rows VALUES (1)")))
            except sqlite3.OperationalError:
                could_commit.append(False)

    with (
        closing(Database(file, TABLES)) as database,
        closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as rival,
    ):
        database.set_trace_callback(try_to_commit)
        empty = file.stat().st_size
        add_rows(database, 200)  # well past the 1,000 pages at which SQLite would make a checkpoint of its own
        assert (file.stat().st_size, could_commit) == (empty, [])
        add_rows(database, 1)
        assert file.stat().st_size > 200 * ROW_BYTES and could_commit == [False]


def test_processes_that_write_at_once_keep_the_log_short_and_the_file_whole(tmp_path):
    with ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as processes:
        logs = list(processes.map(add_rows_to, [tmp_path / "file"] * 3, [1000] * 3))
    assert max(logs) < 2000 * ROW_BYTES
    with closing(Database(tmp_path / "file")) as database:
        assert database.execute("SELECT count(*) FROM rows").fetchone() == (3000,)
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_nothing_opens_a_file_another_way():
    opening = [path.name for path in (ROOT / "service").rglob("*.py") if "sqlite3.connect(" in path.read_text()]
    assert opening == ["database.py"]
