"""Jobs in Redis, as the API and the workers both see them.

A task is one RQ job. Between slices all that it has done is in that job's `meta`, so it is whole or it is gone. RQ has
no bounds, so beside it we list what each client holds, and add up the sizes of the ended jobs.

Keys and queues carry a version. A release that changes what they hold takes a new one, and extends upgrade.py.
"""

import time
from collections.abc import Callable
from typing import Any, cast

import msgspec
from msgspec import Struct
from redis import Redis
from redis.client import Pipeline
from rq import Queue, Retry
from rq.job import Job, JobStatus
from rq.results import Result

from minewright.errors import ServiceError, problem_for
from minewright.jobs.bodies import LargeBody
from minewright.jobs.runner import KEEP_SECONDS, UNFINISHED_WORK, JobState, Report
from minewright.jobs.tasks.base import Task
from minewright.sharing.room import Holding, check_room, places

BOARDS = "minewright-v3-boards"  # jobs that players' boards share
QUICK = "minewright-v3-quick"
LONG = "minewright-v3-long"
SPARE = "minewright-v3-spare"  # parts of long jobs, for workers that have nothing else to do
# The last release's jobs run as they are. Its workers would misread ours, so we add none to its queues.
TAKING_TURNS = (BOARDS, QUICK, LONG, "minewright-v2-boards", "minewright-v2-quick", "minewright-v2-long")
_QUEUES = (*TAKING_TURNS, SPARE, "minewright-v2-spare")

UNFINISHED = "minewright:v2:unfinished"  # a list of ids, oldest first
_HOLDINGS = "minewright:v2:clients"  # a hash from those ids to a Holding, or to an address from the last release
_ENDED = "minewright:v2:ended"  # ids, scored by when they ended
_SIZES = "minewright:v2:sizes"  # a hash from those ids, and "total", to bytes
_JOB_BYTES = 4096  # what Redis spends on a job beside its result

RUN_SLICE = "minewright_workers.tasks.run_slice"
RUN_TOGETHER = "minewright_workers.tasks.run_together"
MAX_LOSSES = 3
_NOTICE_SECONDS = 5  # by then the requests that wait for one have been answered one way or another
_NOTICES_KEPT = 32
_LOST = ServiceError("internal_error", f"The job's worker was lost {MAX_LOSSES} times.")
_EVICTED = ServiceError("unavailable", "Redis evicted the job's result: submit it again.")


class MessagePack:
    """RQ's serializer. Unlike JSON it carries bytes, and unlike pickle it runs no code."""

    dumps: Any = staticmethod(msgspec.msgpack.encode)
    loads: Any = staticmethod(msgspec.msgpack.decode)


class Notice(Struct):
    """What a worker tells an API process when one of its jobs ends."""

    job_id: str
    bodies: list[bytes | None]  # of a shared job
    deals: list[int]  # for the metric, of the boards that it has found since its last notice


def state_of(job: Job) -> JobState:
    return msgspec.convert(job.meta, JobState)


def set_state(job: Job, state: JobState) -> None:
    job.meta = msgspec.to_builtins(state, builtin_types=[bytes])


_result_key: Callable[[str], str] = Result.get_key
_read_holding = msgspec.json.Decoder(Holding).decode


class RedisJobs:
    """Its methods block, and raise redis.RedisError when Redis fails."""

    def __init__(self, redis: Redis) -> None:
        self.redis = redis
        self.queues = {name: Queue(name, redis, serializer=MessagePack) for name in _QUEUES}

    def submit(self, job_id: str, task: Task, state: JobState, max_backlog: int | None) -> None:
        """Raises Busy if its client has no room for it."""
        encoded = msgspec.json.encode(task)
        holding = Holding(state.client or "", places(len(encoded)), time.time(), job_id)
        if max_backlog:
            check_room(holding, self.holdings().values(), max_backlog, UNFINISHED_WORK)
        with self.redis.pipeline() as pipeline:
            self.enqueue(QUICK, job_id, encoded, state, pipeline)
            pipeline.rpush(UNFINISHED, job_id)
            pipeline.hset(_HOLDINGS, job_id, msgspec.json.encode(holding))
            pipeline.execute()

    def enqueue(self, queue: str, job_id: str, task: bytes, state: JobState, pipeline: Pipeline) -> None:
        """An unfinished job has no expiry, so that a `volatile` policy never evicts it. A spare part can be lost."""
        job = self.queues[queue].create_job(
            RUN_SLICE,
            (task,),
            job_id=job_id,
            description=state.kind,
            retry=Retry(MAX_LOSSES - 1),
            ttl=KEEP_SECONDS if state.part_of else None,
            result_ttl=KEEP_SECONDS,
            failure_ttl=KEEP_SECONDS,
        )
        set_state(job, state)
        self.queues[queue].enqueue_job(job, pipeline)

    def enqueue_together(self, job_id: str, tasks: list[Task], reply_to: str) -> None:
        """A job that is never listed or retried: if it is lost, the API does the work."""
        options: dict[str, Any] = dict.fromkeys(("ttl", "result_ttl", "failure_ttl"), _NOTICE_SECONDS)
        with self.redis.pipeline() as pipeline:
            arguments = (msgspec.json.encode(tasks), reply_to)
            self.queues[BOARDS].enqueue_call(
                RUN_TOGETHER, arguments, job_id=job_id, description="boards", pipeline=pipeline, **options
            )
            pipeline.execute()

    def notify(self, reply_to: str, notice: Notice) -> None:
        with self.redis.pipeline(transaction=False) as pipeline:
            pipeline.xadd(reply_to, {"notice": MessagePack.dumps(notice)}, maxlen=_NOTICES_KEPT, approximate=False)
            pipeline.expire(reply_to, _NOTICE_SECONDS)
            pipeline.execute()

    def holdings(self) -> dict[str, Holding]:
        found = cast(list[bytes], self.redis.hvals(_HOLDINGS))
        return {each.job: each for each in [_read_holding(text) for text in found if text.startswith(b"[")]}

    def waiting(self) -> dict[str, str]:
        """The queue of each job that is waiting for a turn, by its id."""
        with self.redis.pipeline(transaction=False) as pipeline:
            for name in TAKING_TURNS:
                pipeline.lrange(self.queues[name].key, 0, -1)
            return {
                job.decode(): name for name, jobs in zip(TAKING_TURNS, pipeline.execute(), strict=True) for job in jobs
            }

    def unfinished(self) -> list[str]:
        return [job_id.decode() for job_id in cast(list[bytes], self.redis.lrange(UNFINISHED, 0, -1))]

    def is_unfinished(self, job_id: str) -> bool:
        return self.redis.lpos(UNFINISHED, job_id) is not None

    def fetch(self, *job_ids: str) -> list[Job | None]:
        """Unlike RQ's `fetch_many`, this passes over the stub that a worker leaves when it writes to a deleted job."""
        with self.redis.pipeline() as pipeline:
            for job_id in job_ids:
                pipeline.hgetall(Job.key_for(job_id))
            found = pipeline.execute()
        jobs = [Job(job_id, self.redis, MessagePack) for job_id in job_ids]
        for job, fields in zip(jobs, found, strict=True):
            if b"data" in fields:
                job.restore(fields)
        return [job if b"data" in fields else None for job, fields in zip(jobs, found, strict=True)]

    def read(self, job_id: str) -> Report | None:
        (job,) = self.fetch(job_id)
        if job is None:
            return None
        state, status = state_of(job), job.get_status(refresh=False)
        if status == JobStatus.FINISHED:
            if result := job.return_value():
                return Report(state.kind, "done", result=LargeBody(*result))
            return Report(state.kind, "failed", error=problem_for(_EVICTED))
        if status in (JobStatus.QUEUED, JobStatus.STARTED):
            return Report(state.kind, "running" if job.started_at else "queued", self._progress(state))
        return Report(state.kind, "failed", error=state.error or problem_for(_LOST))

    def end(self, job: Job) -> None:
        """Move a job that RQ has finished or failed to the ended ones, and make room for it by dropping the oldest."""
        state, result = state_of(job), job.return_value()
        size = _JOB_BYTES + (len(result[0]) * 4 // 3 if result else 0)  # RQ stores results in base 64
        set_state(job, JobState(kind=state.kind, error=state.error))
        job.args = job.args[:0]  # RQ cannot save a change to a call that has not been read

        def move(pipeline: Pipeline) -> None:
            unfinished, ended = self.is_unfinished(job.id), self.redis.hexists(_SIZES, job.id)
            pipeline.multi()
            if unfinished:
                self._unlist(job.id, pipeline)
                pipeline.zadd(_ENDED, {job.id: time.time()})
                pipeline.hset(_SIZES, job.id, size)
                pipeline.hincrby(_SIZES, "total", size)
                job.save(pipeline, include_result=False)
                job.cleanup(KEEP_SECONDS, pipeline)
            elif not ended:
                self._erase(job.id, pipeline)  # it was deleted as RQ saved its result
            for part in state.parts:
                self._erase(part, pipeline)

        self.redis.transaction(move, _SIZES, job.key)
        while int(self.redis.hget(_SIZES, "total") or 0) > state.results_mb * 2**20:
            oldest = cast(list[bytes], self.redis.zrange(_ENDED, 0, 1))
            if len(oldest) < 2 or not state.results_mb:
                break
            self.delete(oldest[0].decode())

    def delete(self, job_id: str) -> None:
        """A worker that has a slice of the job in hand finds it gone when that ends."""

        def remove(pipeline: Pipeline) -> None:
            size, meta = self.redis.hget(_SIZES, job_id), self.redis.hget(Job.key_for(job_id), "meta")
            pipeline.multi()
            self._unlist(job_id, pipeline)
            pipeline.zrem(_ENDED, job_id)
            if size:
                pipeline.hdel(_SIZES, job_id)
                pipeline.hincrby(_SIZES, "total", -int(size))
            for each in (job_id, *(MessagePack.loads(meta).get("parts", ()) if meta else ())):
                self._erase(each, pipeline)

        self.redis.transaction(remove, _SIZES, Job.key_for(job_id))

    def delete_expired(self) -> None:
        expired = self.redis.zrangebyscore(_ENDED, 0, time.time() - KEEP_SECONDS, start=0, num=500)
        for job_id in cast(list[bytes], expired):
            self.delete(job_id.decode())

    def _unlist(self, job_id: str, pipeline: Pipeline) -> None:
        pipeline.lrem(UNFINISHED, 1, job_id)
        pipeline.hdel(_HOLDINGS, job_id)

    def _erase(self, job_id: str, pipeline: Pipeline) -> None:
        """RQ's `Job.delete` needs the job to be there still, and to keep its status meanwhile."""
        pipeline.delete(Job.key_for(job_id), _result_key(job_id))
        for queue in self.queues.values():
            queue.remove(job_id, pipeline)
            queue.finished_job_registry.remove(job_id, pipeline)
            queue.failed_job_registry.remove(job_id, pipeline)

    def _progress(self, state: JobState) -> float | None:
        if state.progress is None:
            return None
        done = state.part_count - len(state.parts) - 1 + state.progress
        for part in filter(None, self.fetch(*state.parts)):
            done += 1 if part.get_status(refresh=False) == JobStatus.FINISHED else state_of(part).progress or 0
        return done / state.part_count
