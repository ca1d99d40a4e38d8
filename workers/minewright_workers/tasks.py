"""What RQ runs."""

import logging
import time
from contextlib import suppress
from functools import lru_cache

from redis import Redis, RedisError
from rq import get_current_job
from rq.timeouts import JobTimeoutException

from minewright.engine.errors import MinewrightError
from minewright.errors import problem_for
from minewright.jobs.bodies import LargeBody, compress
from minewright.jobs.kinds import decode_tasks
from minewright.jobs.queues import Notice, Turn
from minewright.jobs.redis_jobs import RedisJobs
from minewright.jobs.runner import JobState
from minewright.jobs.tasks.base import SLICE_SECONDS
from minewright.jobs.tasks.boards import DEALS_TAKEN
from minewright.logs import log, request_id, write_line
from minewright.schemas.problems import Problem

_MAX_PARTS = 32


def run_together(encoded: bytes, request_ids: list[str | None], reply_to: str) -> None:
    """Send the results of as many tasks as a slice has time for. None marks one that needs a job of its own."""
    rq_job, deadline = get_current_job(), time.monotonic() + SLICE_SECONDS
    assert rq_job is not None
    jobs, bodies = [], []
    for task, asked_by in zip(decode_tasks(encoded), request_ids, strict=True):
        job, body = JobState(kind=task.kind, request_id=asked_by), None
        with suppress(Exception):  # its own job will meet the error again, and report it
            body = job.advance(task)
        jobs.append(job)
        bodies.append(body)
        if time.monotonic() > deadline:
            break
    _notify(jobs_on(rq_job.connection), reply_to, rq_job.id, bodies)
    for job, body in zip(jobs, bodies, strict=True):
        if body:
            _log_job(rq_job.id, job, "done")


def run_slice(job_id: str, number: int) -> None:
    """Bring a job forward by one slice, and then queue its next turn or end it."""
    rq_job = get_current_job()
    assert rq_job is not None
    jobs, turn = jobs_on(rq_job.connection), Turn(job_id, number)
    if not (job := jobs.state_of(job_id)):
        return
    parts_before, job.losses = list(job.parts), 0
    outcome = _advance(jobs, job_id, job)
    if outcome is None:
        if jobs.save(turn, job, parts_before) and job.slices == 1 and not job.is_part:
            _log_job(job_id, job, "running")
    # A part that fails just stops: its job will meet the error again.
    elif not job.is_part and jobs.end(turn, job, outcome, parts_before):
        _notify(jobs, job.reply_to, job_id, [])
        _log_job(job_id, job, "failed" if isinstance(outcome, Problem) else "done")


@lru_cache(maxsize=1)
def jobs_on(connection: Redis) -> RedisJobs:
    return RedisJobs(connection)


def _advance(jobs: RedisJobs, job_id: str, job: JobState) -> LargeBody | Problem | None:
    """None while there is more to do."""
    context = request_id.set(job.request_id)
    try:
        task = jobs.task_of(job_id)  # None if the job has just ended, and then nothing is saved
        body = task and job.advance(task, _MAX_PARTS, jobs.state_of)
        return compress(body) if body else None
    except (RedisError, JobTimeoutException):
        raise  # not the task's fault, so the slice will be queued again
    except Exception as error:
        if not isinstance(error, MinewrightError):
            log.exception("Job %s failed.", job_id)
        return problem_for(error)
    finally:
        request_id.reset(context)


def _notify(jobs: RedisJobs, reply_to: str, job_id: str, bodies: list[bytes | None]) -> None:
    deals = [DEALS_TAKEN.popleft() for _ in range(len(DEALS_TAKEN))]
    jobs.queues.notify(reply_to, Notice(job_id, bodies, deals))


def _log_job(job_id: str, job: JobState, status: str) -> None:
    if log.isEnabledFor(logging.INFO):
        fields: dict[str, object] = {"request_id": job.request_id, "job": job_id, "kind": job.kind, "status": status}
        write_line("info", "job", fields | {"ms": round(1000 * job.seconds, 2)})
