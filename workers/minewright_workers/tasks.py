"""What RQ runs. Queued jobs name these functions and their arguments, so neither may change."""

import time
import uuid
from contextlib import suppress
from functools import lru_cache
from typing import Any

from msgspec.structs import replace
from redis import Redis, RedisError
from rq import Retry, get_current_job
from rq.job import Job, JobStatus
from rq.timeouts import JobTimeoutException

from minewright.engine.errors import MinewrightError
from minewright.errors import ServiceError, problem_for
from minewright.jobs.kinds import decode_task, decode_tasks
from minewright.jobs.redis_jobs import SPARE, Notice, RedisJobs, set_state, state_of
from minewright.jobs.runner import JobState
from minewright.jobs.tasks.base import SLICE_SECONDS, Task
from minewright.jobs.tasks.boards import DEALS_TAKEN
from minewright.logs import log, request_id

_MAX_PARTS = 32


def run_together(encoded: bytes, reply_to: str | None = None) -> list[bytes | None]:
    """The results of as many tasks as a slice has time for. None marks one that needs a job of its own."""
    deadline, bodies = time.monotonic() + SLICE_SECONDS, []
    for task in decode_tasks(encoded):
        body = None
        with suppress(Exception):  # its own job will meet the error again, and report it
            first = task.run_slice(b"")
            body = None if first.state else task.finish([first.output])
        bodies.append(body)
        if time.monotonic() > deadline:
            break
    if reply_to and (job := get_current_job()):
        notify(job, reply_to, bodies)
        return []
    return bodies  # to an API of the last release


def notify(job: Job, reply_to: str, bodies: list[bytes | None]) -> None:
    deals = [DEALS_TAKEN.popleft() for _ in range(len(DEALS_TAKEN))]
    store_on(job.connection).notify(reply_to, Notice(job.id, bodies, deals))


def run_slice(encoded: bytes) -> Any:
    """Retry while there is more to do. Then a compressed result and its size, or a spare part's outputs."""
    job = get_current_job()
    assert job is not None
    so_far = state_of(job)
    context = request_id.set(so_far.request_id)
    try:
        outcome = _advance(store_on(job.connection), job, decode_task(encoded), so_far)
    except (RedisError, JobTimeoutException):
        raise  # not the task's fault, so RQ runs the slice again
    except Exception as error:
        if not isinstance(error, MinewrightError):
            log.exception("Job %s failed.", job.id)
        so_far.error, job.retries_left = problem_for(error), 0  # tasks are deterministic
        set_state(job, so_far)
        raise ServiceError(so_far.error.code, so_far.error.detail) from None
    finally:
        request_id.reset(context)
    if isinstance(outcome, Retry):
        set_state(job, so_far)
    return outcome


@lru_cache(maxsize=1)
def store_on(connection: Redis) -> RedisJobs:
    return RedisJobs(connection)


def _advance(store: RedisJobs, job: Job, task: Task, so_far: JobState) -> Any:
    first = not so_far.state
    so_far.run_slice(task)
    if first and so_far.state:
        _split(store, job, task, so_far)
    while not so_far.state and so_far.parts:
        _take_back_part(store, so_far)
    if so_far.state or so_far.part_of:
        return Retry(1) if so_far.state else (so_far.outputs,)
    result = so_far.finish(task)
    return result.compressed, result.size


def _split(store: RedisJobs, job: Job, task: Task, so_far: JobState) -> None:
    """The job does its parts one after another. Meanwhile any idle worker, now or later, works ahead on them."""
    so_far.state, *others = task.split(so_far.state, _MAX_PARTS)
    so_far.parts, so_far.part_count = {uuid.uuid4().hex + "-part": each for each in others}, len(others) + 1
    with store.redis.pipeline() as pipeline:
        for part_id, start in so_far.parts.items():
            part = replace(so_far, part_of=job.id, state=start, outputs=[], parts={})
            store.enqueue(SPARE, part_id, job.args[0], part, pipeline)
        pipeline.execute()


def _take_back_part(store: RedisJobs, so_far: JobState) -> None:
    """Go on from wherever other workers have brought the next part: from its start, if their work is lost."""
    part_id = next(iter(so_far.parts))
    so_far.state, so_far.progress = so_far.parts.pop(part_id), 0.0
    (part,) = store.fetch(part_id)
    if part and part.get_status(refresh=False) == JobStatus.FINISHED and (result := part.return_value()):
        so_far.state = b""
        so_far.outputs += result[0]
    elif part and not (ahead := state_of(part)).error:
        so_far.state, so_far.progress = ahead.state, ahead.progress
        so_far.outputs += ahead.outputs
    store.delete(part_id)
