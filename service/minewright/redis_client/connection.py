"""Connections to Redis. An API process has a few, which must never hold a request up for long."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar

import redis.asyncio
from redis import Redis, RedisError
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoScriptError

from minewright.errors import RedisDown
from minewright.logs import log
from minewright.redis_client import replicas
from minewright.redis_client.health import NO_ANSWER, RedisHealth, plain_url, probe
from minewright.redis_client.replicas import Command, ReplicaBehind

Result = TypeVar("Result")

_TIMEOUTS: dict[str, Any] = {"socket_timeout": 1, "socket_connect_timeout": 1}
_BLOCK_MILLISECONDS = 250
_CONNECTIONS = 12
_THREADS = 4  # each has a connection too


class Connection:
    def __init__(self, url: str) -> None:
        url = plain_url(url)
        self.blocking = Redis.from_url(url, **_TIMEOUTS)  # for RQ, by way of `call`
        self._threads = ThreadPoolExecutor(_THREADS, "redis")
        self._client, self._reader = (redis.asyncio.Redis.from_url(url, **_TIMEOUTS) for _ in range(2))
        # Not redis-py's blocking pool: those who wait there would each time out in turn on a Redis that has frozen.
        self._free = asyncio.Semaphore(_CONNECTIONS)
        self._health = RedisHealth("Meanwhile the API does brief work itself.")
        self._primary, self._replica_behind = "", False

    @property
    def up(self) -> bool:
        return self._health.up

    @asynccontextmanager
    async def client(self, writes: bool = True) -> AsyncIterator[redis.asyncio.Redis]:
        """For commands that do not block, one at a time. Raises RedisDown, at once if Redis is known to be down.

        What does not write is tried on a full or read-only Redis too.
        """
        async with self._free:
            with _cancellable(), self._guard(writes):
                yield self._client

    async def confirmed(self, commands: Sequence[Command], writes: bool = True) -> list[Any]:
        """The raw replies, once Redis's replicas have all that the commands wrote or read. Else RedisDown."""
        if self._replica_behind:
            raise RedisDown
        try:
            async with self.client(writes), self._one_connection() as connection:
                return await replicas.send_confirmed(connection, commands)
        except ReplicaBehind:
            self._note_replicas(behind=True)
            raise RedisDown from None

    async def info(self, *sections: str) -> dict[str, str]:
        """What Redis will say of itself, which may be nothing."""
        async with self.client(writes=False), self._one_connection() as connection:
            return replicas.read_info(await replicas.send(connection, [("INFO", section) for section in sections]))

    async def call(self, function: Callable[[], Result], writes: bool = True) -> Result:
        """As `client`, for a blocking function, which runs on a thread."""
        with self._guard(writes):
            return await asyncio.wrap_future(self._threads.submit(self._guard(writes)(function)))

    async def read_stream(self, stream: str, after: bytes, count: int = 1000) -> list[tuple[bytes, dict[bytes, bytes]]]:
        """Wait a moment for entries. This holds a connection outside the pool, so one task should read for all."""
        with self._guard(writes=False):
            primary = self._primary
            found: Any = await self._reader.xread({stream: after}, count, _BLOCK_MILLISECONDS)
            if not self.up or primary != self._primary:
                await self._reader.connection_pool.disconnect(inuse_connections=False)  # `_reconnect` passed it over
        return found[0][1] if found else []

    async def check(self) -> None:
        if self._replica_behind or not self.up:
            await self._reconnect()
        try:
            with _cancellable():
                await self._check_replicas()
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

    async def _reconnect(self) -> None:
        """After a failover the name leads to a new primary, while open connections stay with the old one."""
        self.blocking.connection_pool.disconnect(inuse_connections=False)
        for client in (self._client, self._reader):
            await client.connection_pool.disconnect(inuse_connections=False)

    async def _check_replicas(self) -> None:
        async with self._one_connection() as connection:
            count = await replicas.count_replicas(connection)
        before, self._primary = self._primary, count.primary
        if before not in ("", count.primary):
            await self._reconnect()
        self._note_replicas(count.keeping_up < count.awaited)

    def _note_replicas(self, behind: bool) -> None:
        if behind and not self._replica_behind:
            log.warning("A replica of Redis does not keep up: games wait for up to %d s.", replicas.PATIENCE_SECONDS)
        elif self._replica_behind and not behind:
            log.warning("Games no longer wait for a replica of Redis.")
        self._replica_behind = behind

    @asynccontextmanager
    async def _one_connection(self) -> AsyncIterator[AbstractConnection]:
        """For commands that must all reach the same server."""
        pool = self._client.connection_pool
        connection = await pool.get_connection()  # type: ignore[no-untyped-call]
        try:
            yield connection
        finally:
            await pool.release(connection)

    @contextmanager
    def _guard(self, writes: bool) -> Iterator[None]:
        if not (self.up if writes else self._health.reachable):
            raise RedisDown
        try:
            yield
        except NoScriptError:
            raise  # for the caller to send the script
        except RedisError as error:
            if self.up and not isinstance(error, NO_ANSWER):  # one slow connection says nothing of the rest
                self._health.failed(error)
            raise RedisDown from None


@contextmanager
def _cancellable() -> Iterator[None]:
    """redis-py sends under `asyncio.wait_for`, which before Python 3.12 can swallow a cancellation."""
    caller = asyncio.current_task()
    assert caller is not None
    cancellations = caller.cancelling()
    try:
        yield
    finally:
        if caller.cancelling() > cancellations:
            raise asyncio.CancelledError
