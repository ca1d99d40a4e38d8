"""RQ's queues. Each RQ job is one turn on a worker: a slice of a client's job, or a group of players' boards.

An RQ job is forgotten once it has run. What a client polls is in redis_jobs.py.
"""

import time
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from redis import Redis
from redis.client import Pipeline
from rq import Queue
from rq.job import Job

from minewright.jobs.runner import KEEP_SECONDS, JobState
from minewright.jobs.tasks.base import Task

# Of every queue and key. A release that changes what they hold raises it, so that it leaves the last one's jobs alone.
VERSION = "v4"
BOARDS = f"minewright-{VERSION}-boards"  # jobs that players' boards share
QUICK = f"minewright-{VERSION}-quick"
LONG = f"minewright-{VERSION}-long"
SPARE = f"minewright-{VERSION}-spare"  # parts of long jobs, for workers that have nothing else to do
_TAKING_TURNS = (BOARDS, QUICK, LONG)

_NOTICE_SECONDS = 5  # by then the requests that wait for one have been answered one way or another
_NOTICES_KEPT = 32


class MessagePack:
    """RQ's serializer. Unlike JSON it carries bytes, and unlike pickle it runs no code."""

    dumps: Any = staticmethod(msgspec.msgpack.encode)
    loads: Any = staticmethod(msgspec.msgpack.decode)


class Turn(NamedTuple):
    """The RQ job that runs a job's next slice."""

    job_id: str
    number: int

    @property
    def rq_id(self) -> str:
        return f"{self.job_id}_{self.number}"

    @property
    def key(self) -> str:
        return Job.key_for(self.rq_id)


def job_id_in(rq_id: str) -> str:
    return rq_id.partition("_")[0]


class Notice(Struct):
    """What a worker tells an API process when one of its jobs ends."""

    job_id: str
    bodies: list[bytes | None]  # of a shared job
    deals: list[int]  # for the metric, of the boards that it has found since its last notice


class Queues:
    """Its methods block, and raise redis.RedisError when Redis fails."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self.by_name = {name: Queue(name, redis, serializer=MessagePack) for name in (*_TAKING_TURNS, SPARE)}

    def add_turn(self, turn: Turn, job: JobState, pipeline: Pipeline) -> None:
        self.by_name[SPARE if job.is_part else LONG if job.is_long else QUICK].enqueue_call(
            "minewright_workers.tasks.run_slice",
            tuple(turn),
            job_id=turn.rq_id,
            description=job.kind,
            meta={"client": job.client, "max_long_jobs": job.max_long_jobs},
            ttl=KEEP_SECONDS if job.is_part else None,
            result_ttl=1,  # with 0, RQ fails on a job that was deleted while it ran
            failure_ttl=1,
            pipeline=pipeline,
        )

    def remove_turn(self, turn: Turn, pipeline: Pipeline) -> None:
        pipeline.delete(turn.key)
        for name in (QUICK, LONG, SPARE):
            self.by_name[name].remove(turn.rq_id, pipeline)

    def add_boards(self, job_id: str, tasks: list[Task], request_ids: list[str | None], reply_to: str) -> None:
        """A job that is never run again: if it is lost, the API does the work."""
        with self._redis.pipeline() as pipeline:
            self.by_name[BOARDS].enqueue_call(
                "minewright_workers.tasks.run_together",
                (msgspec.json.encode(tasks), request_ids, reply_to),
                job_id=job_id,
                description="boards",
                ttl=_NOTICE_SECONDS,
                pipeline=pipeline,
            )
            pipeline.execute()

    def waiting(self) -> dict[str, str]:
        """The queue of each RQ job that is waiting, by its id. Spare parts are left out."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for name in _TAKING_TURNS:
                pipeline.lrange(self.by_name[name].key, 0, -1)
            found = zip(_TAKING_TURNS, pipeline.execute(), strict=True)
        return {rq_id.decode(): name for name, rq_ids in found for rq_id in rq_ids}

    def running(self) -> dict[str, str]:
        """As `waiting`, for the slices in the hands of workers that have not fallen silent."""
        registries = [self.by_name[name].started_job_registry for name in (QUICK, LONG)]
        return {
            registry.parse_job_id(entry): registry.name
            for registry in registries
            for entry in self._redis.zrangebyscore(registry.key, time.time(), "+inf")
        }

    def notify(self, reply_to: str, notice: Notice) -> None:
        with self._redis.pipeline(transaction=False) as pipeline:
            pipeline.xadd(reply_to, {"notice": MessagePack.dumps(notice)}, maxlen=_NOTICES_KEPT, approximate=False)
            pipeline.expire(reply_to, _NOTICE_SECONDS)
            pipeline.execute()
