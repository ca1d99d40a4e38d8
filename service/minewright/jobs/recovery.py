"""What each API process does for the queues twice a second: count them, and recover what a worker dropped."""

import time

from rq import Worker
from rq.exceptions import AbandonedJobError
from rq.job import Job, JobStatus
from rq.suspension import is_suspended
from rq.utils import now, utcparse
from rq.worker_registration import clean_worker_registry

from minewright.errors import ServiceError, problem_for
from minewright.jobs.redis_jobs import BOARDS, LONG, UNFINISHED, RedisJobs, set_state, state_of
from minewright.logs import log

MAX_IDLE_SECONDS = 600
_DROPPED_SECONDS = 2


def log_lost_job(job: Job, error_type: type[BaseException], *_: object) -> None:
    """An exception handler for RQ."""
    if error_type is AbandonedJobError:
        log.warning("Job %s lost its worker, and %s.", job.id, "is queued again" if job.should_retry else "has failed")


class Recovery:
    """Its methods block, and raise redis.RedisError when Redis fails."""

    def __init__(self, store: RedisJobs) -> None:
        self._store, self._redis = store, store.redis
        self._unlisted: dict[tuple[str, bytes], float] = {}  # since when, by a job's id and the time it was queued
        self.workers: int | None = None
        self.depth = {"quick": 0, "long": 0}

    def run(self) -> None:
        self._count_workers()
        self._retry_abandoned()
        self._check_unfinished()
        self._store.delete_expired()
        long_queue = self._store.queues[LONG]
        long = long_queue.count + long_queue.started_job_registry.get_job_count(cleanup=False)
        self.depth = {"quick": max(0, self._redis.llen(UNFINISHED) - long), "long": long}

    def has_workers(self) -> bool:
        """Counts again rather than miss a worker that has just started."""
        return bool(self.workers or self._count_workers())

    def _count_workers(self) -> int:
        queue = self._store.queues[BOARDS]
        clean_worker_registry(queue)
        workers = 0 if is_suspended(self._redis) else Worker.count(queue=queue)
        if workers == 0 and self.workers != 0:
            log.warning("No worker is running: the API does brief jobs itself, and long jobs wait.")
        elif workers and not self.workers:
            log.info("Workers running: %d.", workers)
        self.workers = workers
        return workers

    def _retry_abandoned(self) -> None:
        """Workers do this too, but too seldom."""
        for queue in self._store.queues.values():
            registry = queue.started_job_registry
            if registry.get_expired_job_ids():
                registry.cleanup(exception_handlers=[log_lost_job])
                # A process that died in the middle of this would keep others out for five minutes.
                if self._redis.ttl(registry.cleanup_lock_key) > _DROPPED_SECONDS:
                    self._redis.expire(registry.cleanup_lock_key, _DROPPED_SECONDS)

    def _check_unfinished(self) -> None:
        ids, listed = self._store.unfinished(), self._store.waiting()
        ids = [job_id for job_id in ids if job_id not in listed or not self.workers]
        with self._redis.pipeline() as pipeline:
            for job_id in ids:
                pipeline.hmget(Job.key_for(job_id), ["status", "enqueued_at", "origin"])
            jobs = pipeline.execute()
        before, self._unlisted = self._unlisted, {}
        for job_id, (status, queued_at, origin) in zip(ids, jobs, strict=True):
            if origin is None:
                self._store.delete(job_id)  # evicted, or deleted with RQ's own tools
            elif status == b"queued" and job_id not in listed:
                since = self._unlisted[job_id, queued_at] = before.get((job_id, queued_at), time.monotonic())
                if time.monotonic() - since > _DROPPED_SECONDS:
                    self._queue_again(job_id, origin.decode())
            elif status == b"queued":
                self._fail_if_idle(job_id, queued_at)
            elif status != b"started" and (job := self._store.fetch(job_id)[0]):
                self._store.end(job)

    def _queue_again(self, job_id: str, queue_name: str) -> None:
        """A worker that dies between taking a job and starting it leaves the job in no queue and no registry."""
        log.warning("Job %s lost its worker, and is queued again.", job_id)
        queue = self._store.queues[queue_name]
        with self._redis.pipeline() as pipeline:
            queue.remove(job_id, pipeline)  # another replica may have been first
            queue.push_job_id(job_id, pipeline, at_front=True)
            pipeline.execute()

    def _fail_if_idle(self, job_id: str, queued_at: bytes) -> None:
        if (now() - utcparse(queued_at.decode())).total_seconds() < MAX_IDLE_SECONDS:
            return
        if job := self._store.fetch(job_id)[0]:
            state = state_of(job)
            state.error = problem_for(ServiceError("unavailable", f"No worker took the job for {MAX_IDLE_SECONDS} s."))
            set_state(job, state)
            with self._redis.pipeline() as pipeline:
                job.set_status(JobStatus.FAILED, pipeline)
                job.save(pipeline)
                job.failed_job_registry.add(job, job.failure_ttl, pipeline=pipeline)
                self._store.queues[job.origin].remove(job, pipeline)
                pipeline.execute()
            self._store.end(job)
