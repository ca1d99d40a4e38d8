"""Work on the server's own threads: all jobs where there is no Redis, and games' moves everywhere."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from minewright.engine.errors import MinewrightError
from minewright.errors import ServiceError, problem_for
from minewright.jobs.bodies import LargeBody, compress
from minewright.jobs.runner import UNFINISHED_WORK, JobState, Report, Source
from minewright.jobs.table import JobTable
from minewright.jobs.tasks.base import Task
from minewright.logs import log
from minewright.settings import Settings
from minewright.sharing.room import Holding, Room, places
from minewright.sharing.scheduling import Result, Threads, Turns, Waiter

_NOT_KEPT = ServiceError("unavailable", "The job's result could not be kept: submit it again.")


class ThreadRunner:
    source: Source = "thread"

    def __init__(self, settings: Settings, folder: Path, on_turn: Callable[[float], None]) -> None:
        self.table = JobTable(folder / "jobs.sqlite", settings.results_mb * 2**20)
        self._max_parts = settings.threads
        self._room = Room(settings.max_backlog, UNFINISHED_WORK)
        self._threads = Threads(Turns(settings.threads, settings.max_long_jobs), 2 * settings.threads, on_turn)
        self._running: dict[str, tuple[asyncio.Task[Report], JobState]] = {}

    @property
    def depth(self) -> dict[str, int]:
        long = sum(job.is_long for _, job in self._running.values())
        return {"quick": len(self._running) - long, "long": long}

    async def call(self, client: str, function: Callable[[], Result], size: int = 0, refusable: bool = True) -> Result:
        give_back = self._room.take(client, places(size), refusable=refusable)
        try:
            return await self._threads.call(Waiter(time.monotonic(), client), function)
        finally:
            give_back()

    async def holdings(self) -> Collection[Holding]:
        return self._room.held.values()

    async def submit(self, job_id: str, task: Task, job: JobState, refusable: bool) -> None:
        give_back = self._room.take(job.client, places(len(msgspec.json.encode(task))), job_id, refusable)
        running = asyncio.create_task(self._run(job_id, task, job))
        running.add_done_callback(lambda _: (give_back(), self._running.pop(job_id)))
        self._running[job_id] = running, job
        self.table.add(job_id, task.kind)

    async def wait(self, job_id: str, seconds: float) -> Report | None:
        """The job's report, if it ends in time."""
        if job_id not in self._running:
            return self.table.read(job_id) or Report("", "failed", error=problem_for(_NOT_KEPT))
        done, _ = await asyncio.wait([self._running[job_id][0]], timeout=seconds)
        return done.pop().result() if done else None

    async def read(self, job_id: str) -> Report | None:
        return self.table.read(job_id)

    async def delete(self, job_id: str) -> None:
        """Another process's job stops when it next notes its progress."""
        self.table.delete(job_id)
        if job_id in self._running:
            self._running[job_id][0].cancel()

    def close(self) -> None:
        for running, _ in self._running.values():
            running.cancel()
        self._threads.pool.shutdown(cancel_futures=True)
        self.table.close()

    async def _run(self, job_id: str, task: Task, job: JobState) -> Report:
        try:
            report = Report(task.kind, "done", result=await self._work(job_id, task, job))
        except Exception as error:
            if not isinstance(error, MinewrightError):
                log.exception("Job %s failed.", job_id)
            report = Report(task.kind, "failed", error=problem_for(error))
        try:
            self.table.end(job_id, report)
        except sqlite3.Error as error:  # a full disk, say: a request that waits still gets its answer
            log.error("The result of job %s could not be kept: %s.", job_id, error)
            self.table.end(job_id, Report(task.kind, "failed", error=problem_for(_NOT_KEPT)))
        return report

    async def stand_in(self, task: Task, job: JobState) -> LargeBody | None:
        """Do a worker's job, and keep no record of it. None if it turns out long, which a player's board never does."""
        limited = not task.is_players_board
        give_back = self._room.take(job.client, places(len(msgspec.json.encode(task))), refusable=limited)
        try:
            waiter = Waiter(time.monotonic(), job.client)
            return await self._run_slices(waiter, task, job, {}, 1, lambda: not (limited and job.is_long))
        finally:
            give_back()

    async def _work(self, job_id: str, task: Task, job: JobState) -> LargeBody:
        waiter = Waiter(time.monotonic(), job.client, job_id)
        ahead: dict[str, JobState] = {}
        helpers: dict[str, asyncio.Task[None]] = {}

        async def work_ahead(part_id: str, part: JobState) -> None:
            def goes_on() -> bool:
                ahead[part_id] = replace(part)  # a copy, as the job may take it back during its next slice
                return bool(part.state) and part_id in job.parts

            with suppress(Exception):  # the job will meet the error again, and report it
                await self._run_slices(waiter, task, part, {}, 1, goes_on)

        def goes_on() -> bool:
            for part_id in job.parts.keys() - helpers.keys():
                helpers[part_id] = asyncio.create_task(work_ahead(part_id, job.part(part_id)))
            return self.table.note_progress(
                job_id, job.progress_with(ahead[each] for each in job.parts if each in ahead)
            )

        try:
            if result := await self._run_slices(waiter, task, job, ahead, self._max_parts, goes_on):
                return result
            raise ServiceError("not_found", "The job was cancelled.")
        finally:
            for helper in helpers.values():
                helper.cancel()

    async def _run_slices(
        self,
        waiter: Waiter,
        task: Task,
        job: JobState,
        ahead: dict[str, JobState],
        max_parts: int,
        goes_on: Callable[[], bool],
    ) -> LargeBody | None:
        """Each in its client's turn, until there is a result or `goes_on` says no."""

        def advance() -> LargeBody | None:
            body = job.advance(task, max_parts, ahead.get)
            return compress(body) if body else None

        while not (result := await self._threads.call(waiter._replace(long=job.is_long), advance)) and goes_on():
            pass
        return result
