"""Where the API's work runs: on the spot if it is brief, else as a job, on workers or on its own threads."""

import asyncio
import dataclasses
import math
import re
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias
from weakref import WeakValueDictionary

import msgspec
from msgspec import Raw

from minewright.api import metrics
from minewright.errors import RedisDown, ServiceError
from minewright.jobs.bodies import LargeBody
from minewright.jobs.runner import UNFINISHED_WORK, Answer, JobState, NoWorker, Report
from minewright.jobs.tasks.base import Task
from minewright.jobs.tasks.boards import DEALS_TAKEN, goes_to_workers
from minewright.jobs.threads import ThreadRunner
from minewright.logs import log, request_id
from minewright.schemas.jobs import Job
from minewright.settings import Settings
from minewright.sharing.room import Busy, Holding, Room, check_room, places
from minewright.sharing.scheduling import shielded

if TYPE_CHECKING:
    from minewright.jobs.queued import QueueRunner
    from minewright.redis_client.connection import Connection

_Runner: TypeAlias = "ThreadRunner | QueueRunner"

_UPKEEP_SECONDS = 0.5
_JOB_ID = re.compile("[0-9a-f]{32}")


class Backend:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self.threads = ThreadRunner(settings, folder, metrics.TURNS.observe)
        self.streams = Room(settings.max_streams, "open streams")
        self.redis: Connection | None = None
        self._workers: QueueRunner | None = None
        if settings.redis_url:
            self.redis, self._workers = _connect(settings)
        self._runner: _Runner = self._workers or self.threads
        self.runs_on = self._runner.source
        self._deleting: set[asyncio.Task[None]] = set()
        self._being_read = WeakValueDictionary[str, LargeBody]()  # slow readers of one job share its result

    async def without_job(self, task: Task, client: str, wait: float = math.inf) -> Answer | None:
        """The result, if it takes a moment: here, or in a job that players' boards share."""
        for_workers = self._workers and goes_to_workers(task) and not self._settings.inline_no_guess
        if not for_workers:
            # Requests that came together then do each step together, which suits the processor's caches.
            await asyncio.sleep(0)
            if body := task.try_inline():
                await asyncio.sleep(0)
                return Answer(body, "inline")
        if not (self._workers and wait and task.is_players_board):
            return None
        try:
            return Answer(body, "worker") if (body := await self._workers.gatherer.run(task, client)) else None
        except (NoWorker, RedisDown) as error:
            return await self._stand_in(task, client, getattr(error, "reason", "redis_down"))

    async def as_job(self, task: Task, client: str, wait: float = math.inf) -> Answer | Job:
        """The result, or the job if it takes longer than `wait` seconds. Cancelling this cancels the work."""
        try:
            return await self._run_job(task, client, wait)
        except RedisDown:
            if answer := await self._stand_in(task, client, "redis_down"):
                return answer
            raise
        except Busy as busy:
            if task.is_players_board:
                return await self.as_job(task, client)  # there is no room to keep a job, so the player gets the board
            if busy.oldest and busy.oldest.job and (report := await self._runner.read(busy.oldest.job)):
                busy.go_by_progress(report.progress)
            raise

    async def check_room(self, client: str, size: int) -> None:
        """Raises Busy if the client could not be given a job of this many bytes."""
        with suppress(RedisDown):
            wanted, held = Holding(client, places(size), time.time()), await self._runner.holdings()
            check_room(wanted, held, self._settings.max_backlog, UNFINISHED_WORK)

    async def poll(self, job_id: str) -> Answer | Job | None:
        """A job that is done comes as an Answer, whose body is the job."""
        report = await self._runner.read(job_id) if _JOB_ID.fullmatch(job_id) else None
        if report is None or report.result is None:
            return report and _describe(job_id, report)
        before, after = msgspec.json.encode(Job(job_id, report.kind, "done", 1.0, Raw(b"*"), None)).split(b"*")
        body = self._being_read.setdefault(job_id, dataclasses.replace(report.result, before=before, after=after))
        return Answer(body.to_send(), self.runs_on)

    async def cancel(self, job_id: str) -> None:
        if _JOB_ID.fullmatch(job_id):
            await self._runner.delete(job_id)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        chores = [asyncio.create_task(self._keep_up())]
        chores += [asyncio.create_task(self._workers.listen())] if self._workers else []
        try:
            yield
        finally:
            for chore in chores:
                chore.cancel()
            await asyncio.wait([*chores, *self._deleting])
            self.threads.close()
            if self.redis:
                await self.redis.close()

    def update_gauges(self) -> None:
        up = self._workers.recovery if self._workers and self.redis and self.redis.up else None
        for pool, depth in self.threads.depth.items():
            metrics.THREAD_DEPTH.labels(pool).set(depth)
            metrics.QUEUE_DEPTH.labels(pool).set(up.depth[pool] if up else 0)
        metrics.REDIS_UP.set(up is not None)
        metrics.WORKERS.set((up and up.workers) or 0)
        while DEALS_TAKEN:
            metrics.DEALS_A_BOARD.observe(DEALS_TAKEN.popleft())

    async def _run_job(self, task: Task, client: str, wait: float) -> Answer | Job:
        runner, job_id, deadline, polled = self._runner, secrets.token_hex(16), time.monotonic() + wait, None
        job = JobState(kind=task.kind, request_id=request_id.get(), client=client)
        submitted = asyncio.create_task(runner.submit(job_id, task, job, not (wait and task.is_players_board)))
        try:
            await shielded(submitted)
            stood_in = False
            while (left := deadline - time.monotonic()) > 0:
                if self._workers and not (self._workers.recovery.workers or stood_in):
                    if answer := await self._stand_in(task, client, "no_worker"):
                        return answer
                    stood_in = True
                elif report := await runner.wait(job_id, min(left, _UPKEEP_SECONDS)):
                    if report.error:
                        raise ServiceError(report.error.code, report.error.detail, report.error.field)
                    assert report.result is not None
                    return Answer(report.result.to_send(), runner.source)
            report = (await runner.read(job_id) if wait else None) or Report(task.kind, "queued")
            polled = _describe(job_id, Report(task.kind, "running") if report.result or report.error else report)
            return polled
        finally:
            if not polled:
                self._deleting.add(deleting := asyncio.create_task(_delete(runner, job_id, submitted)))
                deleting.add_done_callback(self._deleting.discard)

    async def _stand_in(self, task: Task, client: str, reason: str) -> Answer | None:
        """No worker can do the task, so try it here. None if it turns out long."""
        metrics.FALLBACKS.labels(reason).inc()
        if body := task.try_inline():
            return Answer(body, "inline")
        result = await self.threads.stand_in(task, JobState(kind=task.kind, client=client))
        return Answer(result.to_send(), "thread") if result else None

    async def _keep_up(self) -> None:
        while True:
            try:
                self.threads.table.tidy()
                with suppress(RedisDown):
                    if self._workers:
                        await self._workers.keep_up()
                self.update_gauges()
            except Exception:
                log.exception("Upkeep failed, and will be tried again.")
            await asyncio.sleep(_UPKEEP_SECONDS)


def _connect(settings: Settings) -> "tuple[Connection, QueueRunner]":
    """redis-py and RQ are imported only now, so a server with no Redis starts sooner and is smaller."""
    from minewright.jobs.queued import QueueRunner
    from minewright.redis_client.connection import Connection

    connection = Connection(settings.redis_url)
    return connection, QueueRunner(settings, connection)


async def _delete(runner: _Runner, job_id: str, submitted: asyncio.Task[None]) -> None:
    """No one will poll this job. Its request may have been cancelled while it was still being submitted."""
    with suppress(ServiceError):
        await submitted
        await runner.delete(job_id)


def _describe(job_id: str, report: Report) -> Job:
    progress = None if report.progress is None else round(report.progress, 4)
    return Job(job_id, report.kind, report.status, progress, Raw(b"null"), report.error)
