"""The jobs that clients poll, in Redis, as the API and the workers both see them.

A job is one hash, so it is whole or it is gone. Until it ends, its `turn` names the one RQ job that may change it.
So the slice of a job that was cancelled, or given to another worker, changes nothing.
"""

import time
import zlib
from collections.abc import Callable, Collection, Iterable
from typing import Any, cast

import msgspec
from redis import Redis
from redis.client import Pipeline

from minewright.jobs.bodies import LargeBody
from minewright.jobs.kinds import decode_task
from minewright.jobs.queues import VERSION, Queues, Turn
from minewright.jobs.runner import KEEP_SECONDS, UNFINISHED_WORK, JobState, Report
from minewright.jobs.tasks.base import Task
from minewright.schemas.problems import Problem
from minewright.sharing.room import Holding, check_room, places

UNFINISHED = f"minewright:{VERSION}:unfinished"  # a list with the Holding of each job, for the clients' shares
# For the bound on results: a list of ids, oldest first, and a hash from those ids, and "total", to bytes.
_ENDED = [f"minewright:{VERSION}:ended", f"minewright:{VERSION}:sizes"]
_JOB_BYTES = 1024  # what Redis spends on a job beside its result

# Returns the ids that must make room. An expired job is still counted, but it is the first to go.
_COUNT_IN = """
local ended, sizes, id, size, limit = KEYS[1], KEYS[2], ARGV[1], ARGV[2], tonumber(ARGV[3])
local count = redis.call('RPUSH', ended, id)
if count == 1 then redis.call('DEL', sizes) end  -- Redis may have evicted the list, and left its total
redis.call('HSET', sizes, id, size)
local total, dropped = redis.call('HINCRBY', sizes, 'total', size), {}
while total > limit and #dropped < count - 1 do
  local oldest = redis.call('LPOP', ended)
  total = redis.call('HINCRBY', sizes, 'total', 0 - (redis.call('HGET', sizes, oldest) or 0))
  redis.call('HDEL', sizes, oldest)
  table.insert(dropped, oldest)
end
return dropped
"""
_COUNT_OUT = """
local ended, sizes, id = KEYS[1], KEYS[2], ARGV[1]
local size = redis.call('HGET', sizes, id)
if size then
  redis.call('LREM', ended, -1, id)
  redis.call('HDEL', sizes, id)
  redis.call('HINCRBY', sizes, 'total', 0 - size)
end
"""

_read_holding = msgspec.json.Decoder(Holding).decode
_read_state = msgspec.msgpack.Decoder(JobState).decode


def key_of(job_id: str) -> str:
    return f"minewright:{VERSION}:job:{job_id}"


class RedisJobs:
    """Its methods block, and raise redis.RedisError when Redis fails."""

    def __init__(self, redis: Redis) -> None:
        self.redis, self.queues = redis, Queues(redis)

    def submit(self, job_id: str, task: Task, job: JobState, max_backlog: int | None) -> None:
        """Raises Busy if its client has no room for it. The job has no expiry yet, so `volatile` policies spare it."""
        encoded = msgspec.json.encode(task)
        holding = Holding(job.client, places(len(encoded)), time.time(), job_id)
        if max_backlog:
            check_room(holding, self.holdings().values(), max_backlog, UNFINISHED_WORK)
        entry = msgspec.json.encode(holding)
        with self.redis.pipeline() as pipeline:
            pipeline.multi()  # or RQ would, which fails after a first command
            pipeline.hset(key_of(job_id), mapping={"task": zlib.compress(encoded, 1), "holding": entry})
            pipeline.rpush(UNFINISHED, entry)
            self._queue(Turn(job_id, 0), job, pipeline)
            pipeline.execute()

    def holdings(self) -> dict[str, Holding]:
        entries = cast(list[bytes], self.redis.lrange(UNFINISHED, 0, -1))
        return {each.job: each for each in map(_read_holding, entries)}

    def forget(self, holding: Holding) -> None:
        """Give back the room of a job that Redis has evicted."""
        self.redis.lrem(UNFINISHED, 1, msgspec.json.encode(holding))  # type: ignore[arg-type]

    def turn_of(self, job_id: str) -> Turn | None:
        """None if the job has ended, or is gone."""
        (number,) = self._get(job_id, "turn")
        return None if number is None else Turn(job_id, int(number))

    def state_of(self, job_id: str) -> JobState | None:
        (state,) = self._get(job_id, "state")
        return _read_state(state) if state else None

    def task_of(self, job_id: str) -> Task | None:
        (task,) = self._get(job_id, "task")
        return decode_task(zlib.decompress(task)) if task else None

    def read(self, job_id: str) -> Report | None:
        number, state, result, size, error = self._get(job_id, "turn", "state", "result", "size", "error")
        if state is None:
            return None
        job = _read_state(state)
        if result:
            return Report(job.kind, "done", result=LargeBody(result, int(size)))
        if error:
            return Report(job.kind, "failed", error=msgspec.json.decode(error, type=Problem))
        started = job.slices or self.redis.hget(Turn(job_id, int(number)).key, "status") == b"started"
        parts = [_read_state(each) for each in self._get_each(job.parts, "state") if each]
        return Report(job.kind, "running" if started else "queued", job.progress_with(parts))

    def save(self, turn: Turn, job: JobState, parts_before: Collection[str]) -> bool:
        """Keep what a turn has done, and queue the next. False if it was no longer the job's turn."""

        def write(pipeline: Pipeline) -> None:
            self._queue(Turn(turn.job_id, turn.number + 1), job, pipeline)
            self._erase(set(parts_before) - set(job.parts), pipeline)
            for part_id in job.parts:
                if part_id not in parts_before:
                    pipeline.hset(key_of(part_id), "task", self._get(turn.job_id, "task")[0])
                    pipeline.expire(key_of(part_id), KEEP_SECONDS)
                    self._queue(Turn(part_id, 0), job.part(part_id), pipeline)

        return bool(self._in_turn(turn, write))

    def end(self, turn: Turn, job: JobState, outcome: LargeBody | Problem, parts_before: Collection[str]) -> bool:
        """Keep only the outcome, and make room for it by dropping the oldest. False as for `save`."""
        key, size = key_of(turn.job_id), _JOB_BYTES
        fields: dict[Any, Any] = {"state": msgspec.msgpack.encode(JobState(kind=job.kind))}
        if isinstance(outcome, LargeBody):
            fields |= {"result": outcome.compressed, "size": outcome.size}
            size += len(outcome.compressed)
        else:
            fields["error"] = msgspec.json.encode(outcome)

        def write(pipeline: Pipeline) -> None:
            pipeline.lrem(UNFINISHED, 1, self._get(turn.job_id, "holding")[0] or "")
            self._erase([turn.job_id, *parts_before], pipeline)
            pipeline.hset(key, mapping=fields)
            pipeline.expire(key, KEEP_SECONDS)
            pipeline.eval(_COUNT_IN, 2, *_ENDED, turn.job_id, size, job.results_mb * 2**20)

        answers = self._in_turn(turn, write)
        if answers and answers[-1]:
            self.redis.delete(*(key_of(dropped.decode()) for dropped in answers[-1]))
        return bool(answers)

    def delete(self, job_id: str) -> None:
        def write(pipeline: Pipeline) -> None:
            holding, state = self._get(job_id, "holding", "state")
            pipeline.multi()
            if holding:
                pipeline.lrem(UNFINISHED, 1, holding)
            self._erase([job_id, *(_read_state(state).parts if state else ())], pipeline)
            pipeline.eval(_COUNT_OUT, 2, *_ENDED, job_id)

        self.redis.transaction(write, key_of(job_id))

    def _in_turn(self, turn: Turn, write: Callable[[Pipeline], None]) -> list[Any]:
        """The answers to a transaction, which is empty if the job has another turn by now."""

        def write_in_turn(pipeline: Pipeline) -> None:
            if pipeline.hget(key_of(turn.job_id), "turn") == b"%d" % turn.number:
                pipeline.multi()
                write(pipeline)

        return cast(list[Any], self.redis.transaction(write_in_turn, key_of(turn.job_id)))

    def _queue(self, turn: Turn, job: JobState, pipeline: Pipeline) -> None:
        if job.state or not job.is_part:  # a part that is done waits to be taken back
            self.queues.add_turn(turn, job, pipeline)
        pipeline.hset(key_of(turn.job_id), mapping={"turn": turn.number, "state": msgspec.msgpack.encode(job)})

    def _erase(self, job_ids: Collection[str], pipeline: Pipeline) -> None:
        for job_id, number in zip(job_ids, self._get_each(job_ids, "turn"), strict=True):
            pipeline.delete(key_of(job_id))
            if number is not None:
                self.queues.remove_turn(Turn(job_id, int(number)), pipeline)

    def _get(self, job_id: str, *fields: str) -> list[Any]:
        return cast(list[Any], self.redis.hmget(key_of(job_id), fields))

    def _get_each(self, job_ids: Iterable[str], field: str) -> list[bytes | None]:
        with self.redis.pipeline(transaction=False) as pipeline:
            for job_id in job_ids:
                pipeline.hget(key_of(job_id), field)
            return pipeline.execute()
