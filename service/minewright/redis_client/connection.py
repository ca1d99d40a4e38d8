"""Connections to Redis. An API process has a few, which must never hold a request up for long."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar

import redis.asyncio
from redis import Redis, RedisError

from minewright.errors import ServiceError
from minewright.redis_client.health import NO_ANSWER, RedisHealth, plain_url, probe

Result = TypeVar("Result")

_TIMEOUTS: dict[str, Any] = {"socket_timeout": 1, "socket_connect_timeout": 1}
_BLOCK_MILLISECONDS = 250
_CONNECTIONS = 12
_THREADS = 4  # each has a connection too


class RedisDown(ServiceError):
    def __init__(self) -> None:
        super().__init__("unavailable", "The job queue cannot be reached, and this request needs it: try again.")


class Connection:
    def __init__(self, url: str) -> None:
        url = plain_url(url)
        self.blocking = Redis.from_url(url, **_TIMEOUTS)  # for RQ, by way of `call`
        self._threads = ThreadPoolExecutor(_THREADS, "redis")
        self._client, self._reader = (redis.asyncio.Redis.from_url(url, **_TIMEOUTS) for _ in range(2))
        # Not redis-py's blocking pool: those who wait there would each time out in turn on a Redis that has frozen.
        self._free = asyncio.Semaphore(_CONNECTIONS)
        self._health = RedisHealth("Meanwhile the API does brief work itself.")

    @property
    def up(self) -> bool:
        return self._health.up

    @asynccontextmanager
    async def client(self, writes: bool = True) -> AsyncIterator[redis.asyncio.Redis]:
        """For commands that do not block, one at a time. Raises RedisDown, at once if Redis is known to be down.

        What does not write is tried on a full or read-only Redis too.
        """
        caller = asyncio.current_task()
        assert caller is not None
        cancellations = caller.cancelling()
        try:
            async with self._free:
                with self._guard(writes):
                    yield self._client
        finally:
            # redis-py sends under `asyncio.wait_for`, which before Python 3.12 can swallow a cancellation.
            if caller.cancelling() > cancellations:
                raise asyncio.CancelledError

    async def call(self, function: Callable[[], Result], writes: bool = True) -> Result:
        """As `client`, for a blocking function, which runs on a thread."""
        with self._guard(writes):
            return await asyncio.wrap_future(self._threads.submit(self._guard(writes)(function)))

    async def read_stream(self, stream: str, after: bytes, count: int = 1000) -> list[tuple[bytes, dict[bytes, bytes]]]:
        """Wait a moment for entries. This holds a connection outside the pool, so one task should read for all."""
        with self._guard(writes=False):
            if not self.up:
                await self._reader.connection_pool.disconnect(inuse_connections=False)  # as in `check`
            found: Any = await self._reader.xread({stream: after}, count, _BLOCK_MILLISECONDS)
        return found[0][1] if found else []

    async def check(self) -> None:
        if not self.up:
            # After a failover the name leads to a new primary, while open connections stay with the old one.
            self.blocking.connection_pool.disconnect(inuse_connections=False)
            await self._client.connection_pool.disconnect(inuse_connections=False)
        try:
            await asyncio.to_thread(probe, self.blocking)
        except RedisError as error:
            self._health.failed(error)
        else:
            self._health.passed()

    async def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self.blocking.close()
        await self._client.aclose()
        await self._reader.aclose()

    @contextmanager
    def _guard(self, writes: bool) -> Iterator[None]:
        if not (self.up if writes else self._health.reachable):
            raise RedisDown
        try:
            yield
        except RedisError as error:
            if self.up and not isinstance(error, NO_ANSWER):  # one slow connection says nothing of the rest
                self._health.failed(error)
            raise RedisDown from None
