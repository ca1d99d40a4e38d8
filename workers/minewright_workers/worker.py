"""A worker process: RQ's own loop, kept alive through Redis outages and quick to stop."""

import secrets
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from redis import RedisError
from rq import SimpleWorker
from rq.exceptions import DequeueTimeout
from rq.serializers import JSONSerializer

from minewright.jobs.store import Store, connect
from minewright.logs import log
from minewright.settings import Settings

_HEARTBEAT_SECONDS = 0.5
_RETRY_SECONDS = 0.5
_TIMEOUT_SECONDS = 2


class _SliceWorker(SimpleWorker):
    """Runs jobs in its own process, where the kernels are loaded; forking for each is four times slower."""

    def __init__(self, store: Store, stopping: threading.Event, show_life: Callable[[], None]) -> None:
        self._stopping, self._show_life = stopping, show_life
        super().__init__(
            [store.queue], connection=store.redis, serializer=JSONSerializer, worker_ttl=30, maintenance_interval=60
        )

    @property
    def dequeue_timeout(self) -> int:
        return 1

    @property
    def connection_timeout(self) -> int:
        return self.dequeue_timeout + _TIMEOUT_SECONDS

    def dequeue_job_and_maintain_ttl(self, timeout: int | None, max_idle_time: int | None = None) -> Any:
        """Stop between jobs. RQ's own signal handler can strike just after a pop, and lose that job."""
        while not self._stopping.is_set():
            self._show_life()
            if self.should_run_maintenance_tasks:
                self.run_maintenance_tasks()  # type: ignore[no-untyped-call]
            with suppress(DequeueTimeout):
                return self.queue_class.dequeue_any(
                    self.queues, timeout, connection=self.connection, serializer=self.serializer
                )
            self.heartbeat()
        return None

    def _install_signal_handlers(self) -> None:
        """`work` below installs them."""

    def subscribe(self) -> None:
        """RQ's remote commands go unused, and the thread that listens for them can hold up an exit."""


def work(settings: Settings) -> None:
    """Run jobs until SIGTERM or SIGINT, then finish the slice in hand and return."""
    stopping = threading.Event()

    def show_life() -> None:
        """For a container's health check. The main loop does this, so a stuck one shows."""
        if settings.heartbeat_file:
            Path(settings.heartbeat_file).touch()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    heartbeat = threading.Thread(target=_beat, args=(settings, stopping))
    heartbeat.start()
    log.info("The worker is ready.")
    try:
        while not stopping.is_set():
            show_life()
            # RQ gives up when Redis goes away; the heartbeat has said so in the log.
            with suppress(RedisError):
                store = Store(connect(settings.redis_url, _TIMEOUT_SECONDS + 1))
                _SliceWorker(store, stopping, show_life).work(logging_level="WARNING")
            time.sleep(0 if stopping.is_set() else _RETRY_SECONDS)
    finally:
        stopping.set()
        heartbeat.join()
    log.info("The worker has stopped.")


def _beat(settings: Settings, stopping: threading.Event) -> None:
    """RQ's own register forgets an idle worker when Redis restarts, and a dead one only after minutes."""
    store, name, up = Store(connect(settings.redis_url, _TIMEOUT_SECONDS)), secrets.token_hex(8), True
    while not stopping.is_set():
        try:
            store.heartbeat(name)
            if not up:
                log.warning("Redis is back.")
            up = True
        except RedisError as error:
            if up:
                log.warning("Redis cannot be reached (%s): the worker will keep trying.", error)
            up = False
        stopping.wait(_HEARTBEAT_SECONDS)
    if up:
        with suppress(RedisError):
            store.retire(name)
