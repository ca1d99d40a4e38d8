"""Games in Redis. Each is one list, its record and then its pages, so nothing can evict half of a game."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha1
from importlib.resources import files
from typing import Any

import msgspec
from redis.asyncio import Redis
from redis.exceptions import NoScriptError

from minewright.errors import ServiceError
from minewright.games import store
from minewright.games.store import Full, Write
from minewright.redis_client.connection import Connection, RedisDown
from minewright.schemas.games import RESULTS_AT_ONCE

_PREFIX = "minewright:games:v1:"
_SCRIPT = files(__package__).joinpath("redis_store.lua").read_text("utf-8")
_SCRIPT_SHA = sha1(_SCRIPT.encode(), usedforsecurity=False).hexdigest()


class RedisStore:
    def __init__(self, connection: Connection, max_slots: int) -> None:
        self._connection, self.max_slots = connection, max_slots
        self._waiting: list[tuple[tuple[Any, ...], asyncio.Future[Any]]] = []
        self._sending: set[asyncio.Task[None]] = set()

    async def load(self, name: str) -> bytes | None:
        record: bytes | None = await self._read("LINDEX", f"{_PREFIX}game:{name}", 0)
        return record

    async def load_many(self, names: list[str]) -> list[bytes | None]:
        return await asyncio.gather(*map(self.load, names))

    async def pages(self, name: str, first: int = 0) -> list[bytes]:
        pages: list[bytes] = await self._read("LRANGE", f"{_PREFIX}game:{name}", 1 + first, -1)
        return pages

    async def save(self, writes: list[Write], now: float) -> bool:
        # One argument of JSON costs less than many small ones. It cannot hold bytes.
        terms = [(each.name, each.expires_at, each.slots, each.holder, each.age, each.due) for each in writes]
        contents = [part or b"" for each in writes for part in (each.old, each.new, each.page, each.result)]
        limits = (self.max_slots, store.CHANGES_KEPT, store.results_kept(self.max_slots), store.RESULT_SECONDS)
        answer = await self._call("save", now, msgspec.json.encode((*limits, terms)), *contents)
        if isinstance(answer, bytes):
            raise Full(float(answer))
        return bool(answer)

    async def claim_due(self, now: float) -> list[str]:
        return [name.decode() for name in await self._call("claim", now, store.CLAIMED_AT_ONCE, store.CLAIM_SECONDS)]

    async def count(self, now: float) -> tuple[int, int]:
        games, slots = await self._call("count", now)
        return games, slots

    async def results(self, after: str, now: float) -> list[tuple[str, bytes]]:
        oldest = int(1000 * (now - store.RESULT_SECONDS))
        first = f"({after}" if int(after.partition("-")[0]) >= oldest else oldest
        entries = await self._read("XRANGE", _PREFIX + "results", first, "+", "COUNT", RESULTS_AT_ONCE)
        return [(cursor.decode(), fields[b"result"]) for cursor, fields in entries]

    async def changes(self, after: str | None) -> tuple[str, list[str]]:
        key = _PREFIX + "changes"
        if after is None:
            last = await self._read("XREVRANGE", key, "+", "-", "COUNT", 1)
            return last[0][0].decode() if last else store.FIRST_CURSOR, []
        with _reaching_redis():
            entries = await self._connection.read_stream(key, after.encode(), store.CHANGES_AT_ONCE)
        return entries[-1][0].decode() if entries else after, [fields[b"name"].decode() for _, fields in entries]

    def close(self) -> None:
        """The connection is the backend's."""

    async def _read(self, *words: str | float) -> Any:
        with _reaching_redis():
            async with self._connection.client(writes=False) as redis:
                return await redis.execute_command(*words)  # type: ignore[no-untyped-call]

    async def _call(self, *arguments: Any) -> Any:
        """Calls that are made at the same moment share one trip, which is most of what a move costs."""
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((arguments, answer))
        if len(self._waiting) == 1:
            self._sending.add(task := asyncio.create_task(self._send_waiting()))
            task.add_done_callback(self._sending.discard)
        return await answer

    async def _send_waiting(self) -> None:
        batch, self._waiting = self._waiting, []
        try:
            results = await self._run_script([arguments for arguments, _ in batch])
        except Exception as error:
            results = [error] * len(batch)
        for (_, answer), result in zip(batch, results, strict=True):
            if not answer.cancelled():
                (answer.set_exception if isinstance(result, Exception) else answer.set_result)(result)

    async def _run_script(self, calls: list[tuple[Any, ...]]) -> list[Any]:
        """A call that is run twice finds that its record has changed, and does nothing."""
        with _reaching_redis():
            async with self._connection.client() as redis:
                try:
                    return await _send(redis, [("EVALSHA", _SCRIPT_SHA, 0, *call) for call in calls])
                except NoScriptError:
                    return await _send(redis, [("EVAL", _SCRIPT, 0, *call) for call in calls])


async def _send(redis: Redis, commands: list[tuple[Any, ...]]) -> list[Any]:
    pipeline = redis.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    return await pipeline.execute()


@contextmanager
def _reaching_redis() -> Iterator[None]:
    try:
        yield
    except RedisDown:
        raise ServiceError("unavailable", "Games cannot be reached for now: send the same request again.") from None
