"""A worker process: RQ's own loop, kept alive through Redis outages and quick to stop."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType

from redis import Redis, RedisError
from redis.client import Pipeline
from rq import Queue, SimpleWorker, worker_registration
from rq.exceptions import DequeueTimeout, NoSuchJobError
from rq.job import Job
from rq.worker import WorkerStatus

from minewright.jobs.queues import BOARDS, LONG, SPARE, MessagePack, job_id_in
from minewright.logs import log
from minewright.redis_client.health import RedisHealth, plain_url, probe
from minewright.settings import Settings
from minewright.sharing.scheduling import Usage, Waiter
from minewright_workers.tasks import jobs_on

_PAUSE_SECONDS = 0.5  # between heartbeats, and between tries
_SILENCE_SECONDS = 3  # after which a worker counts as lost
_SERVER = "server"


class SliceWorker(SimpleWorker):
    """Runs jobs in its own process, where the kernels are loaded; forking for each is four times slower."""

    dequeue_timeout = 1
    connection_timeout = 3

    def __init__(self, redis: Redis, stopping: threading.Event, show_life: Callable[[], None]) -> None:
        self._jobs, self._usage, self._stopping, self._show_life = jobs_on(redis), Usage(), stopping, show_life
        self._queues, self._ended = self._jobs.queues, threading.Event()
        self._heart = threading.Thread(target=self._beat)
        queues = list(self._queues.by_name.values())
        super().__init__(queues, connection=redis, serializer=MessagePack, maintenance_interval=30)

    def work_until_outage(self) -> None:
        try:
            self.work(logging_level="WARNING")
        finally:
            self._ended.set()
            if self._heart.is_alive():
                self._heart.join()

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        """Jobs go by the rule, and not by the order of the queues."""
        while not self._stopping.is_set():
            try:
                taken = self._take_next() or Queue.dequeue_any(
                    self.queues, timeout, self.connection, serializer=MessagePack
                )
            except DequeueTimeout:
                probe(self.connection)
                self.set_state(WorkerStatus.IDLE)
                self.check_for_suspension(burst=False)
            else:
                return taken
        return None

    def execute_job(self, job: Job, queue: Queue) -> None:
        """Its time is charged to its client."""
        start = time.monotonic()
        if queue.name == BOARDS:
            # No one looks for this job if it is lost, and RQ's records of a run would take longer than its boards.
            job.perform()
            self.increment_successful_job_count()
        else:
            self._usage.max_long_jobs = job.meta["max_long_jobs"]  # the API's setting
            super().execute_job(job, queue)
        if queue.name != SPARE:
            job_id = "" if queue.name == BOARDS else job_id_in(job.id)
            self._usage.charge(Waiter(0, job.meta.get("client", _SERVER), job_id), time.monotonic() - start)

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        """A slice can outlast the silence, so a thread does the beating. RQ's loop only shows that it is not stuck."""
        self._show_life()
        if not self._heart.ident:
            self._heart.start()

    def get_heartbeat_ttl(self, job: Job, working_time: float = 0.0) -> int:
        return _SILENCE_SECONDS

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        """RQ's own can strike just after a job is taken, and drop it."""
        self._stop_requested = True
        self._stopping.set()

    def subscribe(self) -> None:
        """RQ's remote commands go unused, so Redis need grant no channels."""

    def _take_next(self) -> tuple[Job, Queue] | None:
        """The job whose turn it is. One that no client holds, such as a shared one, counts as the server's own."""
        waiting = self._queues.waiting()
        holdings = self._jobs.holdings() if len(waiting) > 1 else {}
        waiters = {
            Waiter(held.since, held.client, held.job, queue == LONG)
            if (held := holdings.get(job_id_in(rq_id)))
            else Waiter(place, _SERVER): rq_id
            for place, (rq_id, queue) in enumerate(waiting.items())
        }
        while waiters:
            rq_id = waiters.pop(self._usage.next_of(waiters))
            queue = self._queues.by_name[waiting[rq_id]]
            with suppress(NoSuchJobError):
                if queue.remove(rq_id):  # and if not, another worker was first
                    return Job.fetch(rq_id, self.connection, MessagePack), queue
        return None

    def _beat(self) -> None:
        """It registers afresh each time, as Redis may have forgotten us."""
        while not self._ended.is_set():
            with suppress(RedisError), self.connection.pipeline() as pipeline:
                pipeline.hset(self.key, mapping=self.serialize())
                worker_registration.register(self, pipeline)
                super().heartbeat(_SILENCE_SECONDS, pipeline)
                for execution in list(self.executions.values()):
                    execution.heartbeat(execution.job.started_job_registry, _SILENCE_SECONDS, pipeline)
                pipeline.execute()
            self._ended.wait(_PAUSE_SECONDS)


def work(settings: Settings) -> None:
    """Run jobs until SIGTERM or SIGINT, then finish the slice in hand and return."""
    stopping, health = threading.Event(), RedisHealth("The worker will keep trying.")

    def show_life() -> None:
        """For a container's health check. The main loop does this, so a stuck one shows."""
        if settings.heartbeat_file:
            Path(settings.heartbeat_file).touch()

    def is_news(_: logging.LogRecord) -> bool:
        """RQ logs a traceback for each outage."""
        if isinstance(error := sys.exception(), RedisError):
            health.failed(error)
        return not isinstance(error, RedisError)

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
                SliceWorker(redis, stopping, show_life).work_until_outage()
        except RedisError as error:
            health.failed(error)
        stopping.wait(_PAUSE_SECONDS)
    log.info("The worker has stopped.")
