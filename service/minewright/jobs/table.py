"""The jobs that run on threads, in a SQLite file, so that every process of the server can answer for them."""

import os
import time
from pathlib import Path

import msgspec

from minewright.database import Database
from minewright.errors import ServiceError, problem_for
from minewright.jobs.bodies import LargeBody
from minewright.jobs.runner import KEEP_SECONDS, Report
from minewright.logs import log
from minewright.schemas.problems import Problem

_SET_UP = """
CREATE TABLE IF NOT EXISTS jobs (id TEXT UNIQUE, kind, pid, status, progress, ended, error, size, result);
CREATE INDEX IF NOT EXISTS by_end ON jobs (ended);
"""


class JobTable:
    def __init__(self, file: Path, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._database = Database(file, _SET_UP, durable=False)  # the file does not outlive the server
        self._run = self._database.execute

    def add(self, job_id: str, kind: str) -> None:
        self._run("INSERT INTO jobs (id, kind, pid, status) VALUES (?, ?, ?, 'queued')", [job_id, kind, os.getpid()])

    def note_progress(self, job_id: str, progress: float | None) -> bool:
        """False if the job has been deleted."""
        change = "UPDATE jobs SET status = 'running', progress = ? WHERE id = ? AND ended IS NULL"
        return bool(self._run(change, [progress, job_id]).rowcount)

    def end(self, job_id: str, report: Report) -> None:
        """Keep the outcome, and make room for it by dropping the oldest."""
        size, result = (report.result.size, report.result.compressed) if report.result else (None, None)
        self._run(
            "UPDATE jobs SET status = ?, ended = ?, error = ?, size = ?, result = ? WHERE id = ? AND ended IS NULL",
            [report.status, time.time(), msgspec.json.encode(report.error), size, result, job_id],
        )
        oldest = "SELECT id FROM jobs WHERE ended IS NOT NULL AND id != ? ORDER BY ended LIMIT 1"
        while self._bytes_used() > self._max_bytes and (row := self._run(oldest, [job_id]).fetchone()):
            self.delete(row[0])

    def read(self, job_id: str) -> Report | None:
        row = self._run(
            "SELECT kind, status, progress, result, size, error FROM jobs WHERE id = ?", [job_id]
        ).fetchone()
        if row is None:
            return None
        kind, status, progress, result, size, error = row
        problem = msgspec.json.decode(error or b"null", type=Problem | None)
        return Report(kind, status, progress, result and LargeBody(result, size), problem)

    def delete(self, job_id: str) -> None:
        self._run("DELETE FROM jobs WHERE id = ?", [job_id])

    def tidy(self) -> None:
        """Drop what has expired, and fail the jobs of a process that has died."""
        self._run("DELETE FROM jobs WHERE ended < ?", [time.time() - KEEP_SECONDS])
        others = self._run("SELECT id, kind, pid FROM jobs WHERE ended IS NULL AND pid != ?", [os.getpid()]).fetchall()
        for job_id, kind, pid in others:
            if not _is_alive(pid):
                log.warning("Job %s failed: its process has ended.", job_id)
                error = ServiceError("unavailable", "The process that ran the job has ended: submit it again.")
                self.end(job_id, Report(kind, "failed", error=problem_for(error)))

    def close(self) -> None:
        self._database.close()

    def _bytes_used(self) -> int:
        pages = "pragma_page_count(), pragma_freelist_count(), pragma_page_size()"
        return int(self._run(f"SELECT (page_count - freelist_count) * page_size FROM {pages}").fetchone()[0])


def _is_alive(pid: int) -> bool:
    """Reached only with several processes, and so never on Windows, where any signal would kill."""
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True
