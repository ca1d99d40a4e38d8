"""Jobs on RQ workers, as the API sees them."""

import asyncio
import secrets
from collections.abc import Collection
from functools import partial
from weakref import WeakValueDictionary

import msgspec

from minewright.errors import RedisDown
from minewright.jobs.gathering import Gatherer
from minewright.jobs.queues import VERSION, Notice
from minewright.jobs.recovery import Recovery
from minewright.jobs.redis_jobs import RedisJobs
from minewright.jobs.runner import JobState, NoWorker, Report, Source
from minewright.jobs.tasks.base import Task
from minewright.jobs.tasks.boards import DEALS_TAKEN
from minewright.redis_client.connection import Connection
from minewright.settings import Settings
from minewright.sharing.room import Holding

_PATIENCE_SECONDS = 0.8  # for players' boards, which the API then makes itself
_PAUSE_SECONDS = 0.1


class QueueRunner:
    source: Source = "worker"

    def __init__(self, settings: Settings, redis: Connection) -> None:
        self._settings, self._redis = settings, redis
        self._jobs = RedisJobs(redis.blocking)
        self.recovery = Recovery(self._jobs)
        self.gatherer = Gatherer(self._run_together)
        self._inbox = f"minewright:{VERSION}:notices:{secrets.token_hex(8)}"
        self._notices = WeakValueDictionary[str, asyncio.Future[Notice]]()  # for as long as someone waits

    async def holdings(self) -> Collection[Holding]:
        return (await self._redis.call(self._jobs.holdings)).values()

    async def submit(self, job_id: str, task: Task, job: JobState, refusable: bool) -> None:
        def submit() -> None:
            self.recovery.has_workers()
            self._jobs.submit(job_id, task, job, self._settings.max_backlog if refusable else None)

        job.reply_to = self._inbox
        job.max_long_jobs, job.results_mb = self._settings.max_long_jobs, self._settings.results_mb
        await self._redis.call(submit)

    async def wait(self, job_id: str, seconds: float) -> Report | None:
        """The job's report, if it ends in time. A notice that is lost costs only that time."""
        notice = self._expect(job_id)
        if await self._redis.call(partial(self._jobs.turn_of, job_id)):
            await asyncio.wait([notice], timeout=seconds)
            if not notice.done():
                return None
        if report := await self.read(job_id):
            return report
        raise RedisDown  # it came back empty

    async def read(self, job_id: str) -> Report | None:
        return await self._redis.call(partial(self._jobs.read, job_id), writes=False)

    async def delete(self, job_id: str) -> None:
        await self._redis.call(partial(self._jobs.delete, job_id))

    async def keep_up(self) -> None:
        await self._redis.check()
        await self._redis.call(self.recovery.run)

    async def listen(self) -> None:
        """Workers tell this process of its jobs on one stream, however many requests wait."""
        read_to, task = b"0", asyncio.current_task()
        while task and not task.cancelling():  # redis-py can swallow a cancellation
            try:
                entries = await self._redis.read_stream(self._inbox, read_to)
            except RedisDown:
                await asyncio.sleep(_PAUSE_SECONDS)
                continue
            for read_to, fields in entries:  # noqa: B007
                notice = msgspec.msgpack.decode(fields[b"notice"], type=Notice)
                DEALS_TAKEN.extend(notice.deals)
                if expected := self._notices.pop(notice.job_id, None):
                    expected.set_result(notice)

    async def _run_together(self, tasks: list[Task], request_ids: list[str | None]) -> list[bytes | None]:
        """One job for several tasks. The worker's `run_together` says what it gives."""

        def enqueue() -> None:
            if not self.recovery.has_workers():
                raise NoWorker("no_worker")
            self._jobs.queues.add_boards(job_id, tasks, request_ids, self._inbox)

        notice = self._expect(job_id := secrets.token_hex(8))
        await self._redis.call(enqueue)
        await asyncio.wait([notice], timeout=_PATIENCE_SECONDS)
        if not notice.done():
            raise NoWorker("worker_slow")
        return notice.result().bodies

    def _expect(self, job_id: str) -> asyncio.Future[Notice]:
        notice = self._notices[job_id] = asyncio.get_running_loop().create_future()
        return notice
