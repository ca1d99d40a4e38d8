"""The one way to open a SQLite file, which several processes may share.

SQLite before 3.51.3 can corrupt a file if one connection commits just as another begins a checkpoint:
https://sqlite.org/wal.html#walresetbug. So no commit here starts a checkpoint. We make them while we hold the lock
that a commit needs. The only other one is made by the last connection as it closes, when it has the file to itself.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_BUSY_SECONDS = 5
_WRITES_A_CHECKPOINT = 200  # about the 1,000 pages that SQLite itself would wait for
# Without fullfsync, macOS leaves a write in the drive's cache.
_DURABLE = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 0;"
_TEMPORARY = "PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE;"


class Database(sqlite3.Connection):
    """Makes the file if it is missing, for its owner alone, and runs the script `tables` on it.

    A `durable` file survives a power cut, and is written inside `writing`. Any other keeps no log, and never waits
    for the disk.
    """

    def __init__(self, file: Path, tables: str = "", durable: bool = True) -> None:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            file.touch(0o600, exist_ok=False)
        super().__init__(file, timeout=_BUSY_SECONDS, isolation_level=None)
        self._file, self._durable, self._writes = file, durable, 0
        try:
            self.executescript(_DURABLE if durable else _TEMPORARY)
            if durable:
                self._use_write_ahead_log()
            self.execute("PRAGMA foreign_keys = ON")
            if tables:
                self.executescript(f"BEGIN IMMEDIATE; {tables}; COMMIT;")
        except sqlite3.Error:
            self.close()
            raise

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction, during which no one else can write."""
        if self._durable and self._writes >= _WRITES_A_CHECKPOINT:
            self._checkpoint()
        self._writes += 1
        with self:
            self.execute("BEGIN IMMEDIATE")
            yield

    def _checkpoint(self) -> None:
        """A connection cannot make one inside its own transaction, so a second connection holds the lock."""
        with closing(Database(self._file)) as other, other.writing():
            self.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        self._writes = 0

    def _use_write_ahead_log(self) -> None:
        """For this one change SQLite does not wait its turn, and two processes may open a new file at once."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def open_to_read(file: Path) -> sqlite3.Connection:
    """Leaves the file as it is, and makes no checkpoint."""
    return sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", timeout=_BUSY_SECONDS, isolation_level=None, uri=True)
