"""A worker process: RQ's own loop, kept alive through Redis outages and quick to stop."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from redis import Redis, RedisError
from redis.client import Pipeline
from rq import Queue, SimpleWorker, worker_registration
from rq.exceptions import DequeueTimeout
from rq.executions import Execution
from rq.job import Job, JobStatus
from rq.suspension import is_suspended
from rq.worker import WorkerStatus

from minewright.engine.errors import MinewrightError
from minewright.jobs.recovery import log_lost_job
from minewright.jobs.redis_jobs import LONG, MAX_LOSSES, QUICK, RUN_TOGETHER, SPARE, MessagePack, state_of
from minewright.logs import log
from minewright.redis_client.health import RedisHealth, plain_url, probe
from minewright.settings import Settings
from minewright.sharing.scheduling import Usage, Waiter
from minewright_workers.tasks import notify, store_on

_PAUSE_SECONDS = 0.5  # between heartbeats, and between tries
_SILENCE_SECONDS = 3  # after which a worker counts as lost
_SERVER = "server"


class SliceWorker(SimpleWorker):
    """Runs jobs in its own process, where the kernels are loaded; forking for each is four times slower."""

    dequeue_timeout = 1
    connection_timeout = 3

    def __init__(self, redis: Redis, stopping: threading.Event, show_life: Callable[[], None]) -> None:
        self._store, self._usage, self._stopping, self._show_life = store_on(redis), Usage(), stopping, show_life
        super().__init__(
            list(self._store.queues.values()),
            connection=redis,
            serializer=MessagePack,
            maintenance_interval=30,
            exception_handlers=[log_lost_job],
        )

    def dequeue_job_and_maintain_ttl(self, timeout: int | None, max_idle_time: int | None = None) -> Any:
        """Unlike RQ's own, this stops only between jobs, sees a suspension while idle, and leaves outages to `work`."""
        while not self._stopping.is_set():
            self._show_life()
            try:
                job = self._take_next() or self._wait_for_any(timeout)
            except DequeueTimeout:
                probe(self.connection)
                self.check_for_suspension(burst=False)
                continue
            if job and job.get_status(refresh=False) == JobStatus.QUEUED:
                return job, self._store.queues[job.origin]
        return None

    def _take_next(self) -> Job | None:
        """The job whose turn it is. One that no client holds, such as a shared one, counts as the server's own."""
        waiting = self._store.waiting()
        holdings = self._store.holdings() if len(waiting) > 1 else {}
        waiters = {
            job_id: Waiter(held.since, held.client, job_id, queue == LONG)
            if (held := holdings.get(job_id))
            else Waiter(place, _SERVER, job_id)
            for place, (job_id, queue) in enumerate(waiting.items())
        }
        while waiters:
            job_id = waiters.pop(self._usage.next_of(waiters.values()).job).job
            if self._store.queues[waiting[job_id]].remove(job_id) and (job := self._store.fetch(job_id)[0]):
                return job  # and if not, another worker was first
        return None

    def _wait_for_any(self, timeout: int | None) -> Job | None:
        taken = Queue.dequeue_any(self.queues, timeout, self.connection, serializer=MessagePack)
        return taken[0] if taken else None

    def execute_job(self, job: Job, queue: Queue) -> None:
        start, waiter = time.monotonic(), Waiter(0, job.meta.get("client") or _SERVER, job.id)
        self._usage.max_long_jobs = job.meta.get("max_long_jobs") or self._usage.max_long_jobs  # the API's setting
        super().execute_job(job, queue)
        if not job.meta.get("part_of"):
            self._usage.charge(waiter, time.monotonic() - start)

    def check_for_suspension(self, burst: bool) -> None:
        while not self._stopping.is_set() and is_suspended(self.connection):
            self.set_state(WorkerStatus.SUSPENDED)
            self._show_life()
            self._stopping.wait(_PAUSE_SECONDS)
        if self.get_state() != WorkerStatus.IDLE:
            self.set_state(WorkerStatus.IDLE)

    def request_stop(self, signum: Any, frame: Any) -> None:
        """RQ's own can strike just after a job is taken, and drop it."""
        self._stopping.set()

    def subscribe(self) -> None:
        """RQ's remote commands go unused, so Redis need grant no channels."""

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        super().heartbeat(_SILENCE_SECONDS, pipeline)

    def get_heartbeat_ttl(self, job: Job, working_time: float = 0.0) -> int:
        return _SILENCE_SECONDS

    def beat(self, ended: threading.Event) -> None:
        """For a thread, since a slice can outlast the silence. It registers afresh, as Redis may have forgotten us."""
        while not ended.wait(_PAUSE_SECONDS):
            with suppress(RedisError), self.connection.pipeline() as pipeline:
                if self.birth_date:
                    pipeline.hset(self.key, mapping=self.serialize())
                    worker_registration.register(self, pipeline)
                    self.heartbeat(pipeline=pipeline)
                    pipeline.execute()
                for execution in list(self.executions.values()):
                    self.maintain_heartbeats(execution.job, execution)

    def handle_job_retry(
        self, job: Job, queue: Queue, retry: Any, started_job_registry: Any, execution: Execution
    ) -> None:
        """A slice has left more to do. RQ would count that as a failure, and keep the job in the same queue."""
        next_queue = SPARE if job.meta["part_of"] else LONG if state_of(job).is_long else QUICK

        def queue_again(pipeline: Pipeline) -> None:
            job.origin, job.retries_left = queue.name, MAX_LOSSES - 1
            if self._still_holds(job, execution):
                pipeline.multi()
                self.cleanup_execution(job, pipeline, execution)
                self._store.queues[next_queue].enqueue_job(job, pipeline)

        self.connection.transaction(queue_again, job.key)

    def handle_job_success(self, job: Job, queue: Queue, started_job_registry: Any, execution: Execution) -> None:
        if self._still_holds(job, execution):
            super().handle_job_success(job, queue, started_job_registry, execution)
            self._end(job)

    def handle_job_failure(self, job: Job, queue: Queue, *arguments: Any, **options: Any) -> None:
        if self._still_holds(job, options.get("execution")):
            job.save_meta()  # type: ignore[no-untyped-call]
            super().handle_job_failure(job, queue, *arguments, **options)
            self._end(job)

    def _still_holds(self, job: Job, execution: Execution | None) -> bool:
        """False if the job was deleted during its slice, or given to another worker. RQ would write over either."""
        if job.func_name == RUN_TOGETHER:
            return True
        origin, status, worker = cast(list[Any], self.connection.hmget(job.key, ["origin", "status", "worker_name"]))
        ours = status == b"started" and worker == self.name.encode()
        deleted = origin is None or (ours and not self._store.is_unfinished(job.meta["part_of"] or job.id))
        if ours and not deleted:
            return True
        with self.connection.pipeline() as pipeline:
            self.cleanup_execution(job, pipeline, execution)
            pipeline.execute()
        if deleted:
            self._store.delete(job.id)
        return False

    def _end(self, job: Job) -> None:
        ended = job.get_status(refresh=False) in (JobStatus.FINISHED, JobStatus.FAILED)
        if ended and job.func_name != RUN_TOGETHER and not job.meta["part_of"]:
            reply_to = job.meta.get("reply_to")
            self._store.end(job)
            if reply_to:
                notify(job, reply_to, [])


def work(settings: Settings) -> None:
    """Run jobs until SIGTERM or SIGINT, then finish the slice in hand and return."""
    stopping, health = threading.Event(), RedisHealth("The worker will keep trying.")

    def show_life() -> None:
        """For a container's health check. The main loop does this, so a stuck one shows."""
        if settings.heartbeat_file:
            Path(settings.heartbeat_file).touch()

    def is_news(_: logging.LogRecord) -> bool:
        """RQ logs a traceback for each outage, and for each job that a client's own input fails."""
        if isinstance(error := sys.exception(), RedisError):
            health.failed(error)
        return not isinstance(error, RedisError | MinewrightError)

    logging.getLogger("rq.worker").addFilter(is_news)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    log.info("The worker is ready.")
    while not stopping.is_set():
        show_life()
        try:
            # New connections each time, which follow a failover.
            with Redis.from_url(plain_url(settings.redis_url), socket_timeout=3, socket_connect_timeout=3) as redis:
                probe(redis)
                health.passed()
                _work_until_outage(SliceWorker(redis, stopping, show_life))
        except RedisError as error:
            health.failed(error)
        stopping.wait(_PAUSE_SECONDS)
    log.info("The worker has stopped.")


def _work_until_outage(worker: SliceWorker) -> None:
    ended = threading.Event()
    heartbeat = threading.Thread(target=worker.beat, args=(ended,))
    heartbeat.start()
    try:
        worker.work(logging_level="WARNING")
    finally:
        ended.set()
        heartbeat.join()
