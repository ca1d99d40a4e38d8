"""Jobs that the first release left in Redis, under `minewright:v1:`. Nothing else knows their layout.

An ended job is read where it lies, until it expires. An unfinished one is left to that release's workers while any
runs, and then starts again under the same id: tasks are deterministic, and half a result would lack newer fields.
"""

from typing import Any, cast

import msgspec
from rq import Queue

from minewright.jobs.bodies import compress
from minewright.jobs.kinds import decode_task
from minewright.jobs.redis_jobs import RedisJobs
from minewright.jobs.runner import JobState, Report
from minewright.logs import log
from minewright.schemas.problems import Problem

_PREFIX = "minewright:v1:"
_QUEUE = "minewright-v1"
_POOLS = [f"{_PREFIX}pool:{name}" for name in ("quick", "long")]
_UNUSED = [_PREFIX + name for name in ("leases", "pool:stock", "pool:slow_stock")]  # these have no expiry
_WORKER_SILENCE_SECONDS = 3
_DRAIN_SECONDS = 600  # for which that release's API can still poll a job that was taken over
_LOCK = "minewright:v2:upgrading"

# An ended job kept no task, so its kind is told from how its result starts, or from its error.
_KIND_BY_START = {b'{"id"': "board", b'{"boards"': "batch", b'{"days"': "archive", b'{"spec"': "simulation"}
_KIND_BY_ERROR = {"contradictory_position": "hint", "too_complex": "hint", "invalid_request": "replay"}


def read(store: RedisJobs, job_id: str) -> Report | None:
    fields = cast(dict[bytes, Any], store.redis.hgetall(_key(job_id)))
    if not fields or b"taken_over" in fields:
        return None
    status = fields[b"status"].decode()
    if status == "done":
        return Report(_kind_of(fields[b"body"]), status, result=compress(fields[b"body"]))
    if status == "failed":
        error = msgspec.json.decode(fields[b"body"], type=Problem)
        kind = "batch" if error.field == "count" else _KIND_BY_ERROR.get(error.code, "board")
        return Report(kind, status, error=error)
    return Report(decode_task(fields[b"task"]).kind, status)


def delete(store: RedisJobs, job_id: str) -> None:
    store.redis.delete(_key(job_id), f"{_PREFIX}outputs:{job_id}")


def take_over(store: RedisJobs, results_mb: int) -> None:
    redis, queue = store.redis, Queue(_QUEUE, store.redis)
    if not (redis.exists(*_POOLS, *_UNUSED) or redis.sismember(queue.redis_queues_keys, queue.key)):
        return
    old_workers = redis.zcount(f"{_PREFIX}workers", redis.time()[0] - _WORKER_SILENCE_SECONDS, "+inf")
    if old_workers or not redis.set(_LOCK, 1, nx=True, ex=5):
        return
    for pool in _POOLS:
        for job_id in cast(set[bytes], redis.smembers(pool)):
            _start_again(store, job_id.decode(), results_mb)
            redis.srem(pool, job_id)
    queue.delete(delete_jobs=False)  # they expire
    redis.delete(*_UNUSED, _LOCK)


def _start_again(store: RedisJobs, job_id: str, results_mb: int) -> None:
    encoded, request_id = cast(list[Any], store.redis.hmget(_key(job_id), ["task", "request_id"]))
    if encoded is None:
        return
    if not store.is_unfinished(job_id):
        task = decode_task(encoded)
        state = JobState(kind=task.kind, request_id=request_id.decode() or None, results_mb=results_mb)
        store.submit(job_id, task, state, None)
    log.info("Job %s of the previous release is queued again.", job_id)
    with store.redis.pipeline() as pipeline:
        pipeline.hset(_key(job_id), "taken_over", 1)
        pipeline.expire(_key(job_id), _DRAIN_SECONDS)
        pipeline.delete(f"{_PREFIX}outputs:{job_id}")
        pipeline.execute()


def _key(job_id: str) -> str:
    return f"{_PREFIX}job:{job_id}"


def _kind_of(result: bytes) -> str:
    kind = _KIND_BY_START.get(result[:16].partition(b":")[0])
    return kind or ("hint" if b'"probabilities":' in result else "replay")
