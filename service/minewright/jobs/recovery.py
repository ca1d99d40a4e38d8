"""What each API process does for the queues twice a second: count them, and recover what a worker dropped."""

from typing import cast

from rq import Worker
from rq.suspension import is_suspended
from rq.utils import now, utcparse
from rq.worker_registration import clean_worker_registry

from minewright.errors import ServiceError, problem_for
from minewright.jobs.queues import BOARDS, LONG, Turn, job_id_in
from minewright.jobs.redis_jobs import RedisJobs
from minewright.logs import log
from minewright.sharing.room import Holding

MAX_LOSSES = 3
_MAX_IDLE_SECONDS = 600
_LOST = ServiceError("internal_error", f"The job's worker was lost {MAX_LOSSES} times.")
_IDLE = ServiceError("unavailable", f"No worker took the job for {_MAX_IDLE_SECONDS} s.")


class Recovery:
    """Its methods block, and raise redis.RedisError when Redis fails."""

    def __init__(self, jobs: RedisJobs) -> None:
        self._jobs, self._queues, self._redis = jobs, jobs.queues, jobs.redis
        self._missing: set[Turn] = set()  # at the last look
        self.workers: int | None = None
        self.depth = {"quick": 0, "long": 0}

    def run(self) -> None:
        self._count_workers()
        holdings = self._jobs.holdings()
        turns = self._queues.waiting() | self._queues.running() if holdings else {}
        queue_of = {job_id_in(rq_id): queue for rq_id, queue in turns.items()}
        self._recover([held for job_id, held in holdings.items() if job_id not in queue_of])
        for job_id in () if self.workers else holdings:
            self._fail_if_idle(job_id)
        long = sum(queue_of.get(job_id) == LONG for job_id in holdings)
        self.depth = {"quick": len(holdings) - long, "long": long}

    def has_workers(self) -> bool:
        """Counts again rather than miss a worker that has just started."""
        return bool(self.workers or self._count_workers())

    def _count_workers(self) -> int:
        queue = self._queues.by_name[BOARDS]
        clean_worker_registry(queue)
        workers = 0 if is_suspended(self._redis) else Worker.count(queue=queue)
        if workers == 0 and self.workers != 0:
            log.warning("No worker is running: the API does brief jobs itself, and long jobs wait.")
        elif workers and not self.workers:
            log.info("Workers running: %d.", workers)
        self.workers = workers
        return workers

    def _recover(self, missing: list[Holding]) -> None:
        """These jobs are in no queue and no worker's hands. Any job is so for a moment, so it takes two looks."""
        before, self._missing = self._missing, set()
        for holding in missing:
            if not (turn := self._jobs.turn_of(holding.job)):
                self._jobs.forget(holding)
            elif turn in before:
                self._queue_again(turn)
            else:
                self._missing.add(turn)

    def _queue_again(self, turn: Turn) -> None:
        if not (job := self._jobs.state_of(turn.job_id)):
            return
        job.losses += 1
        if job.losses < MAX_LOSSES:
            if self._jobs.save(turn, job, job.parts):
                self._redis.delete(turn.key)
                log.warning("Job %s lost its worker, and is queued again.", turn.job_id)
        elif self._jobs.end(turn, job, problem_for(_LOST), job.parts):
            log.warning("Job %s lost its worker, and has failed.", turn.job_id)

    def _fail_if_idle(self, job_id: str) -> None:
        turn = self._jobs.turn_of(job_id)
        if not (turn and (queued_at := cast(bytes | None, self._redis.hget(turn.key, "enqueued_at")))):
            return
        idle = (now() - utcparse(queued_at.decode())).total_seconds() > _MAX_IDLE_SECONDS
        if idle and (job := self._jobs.state_of(job_id)):
            self._jobs.end(turn, job, problem_for(_IDLE), job.parts)
