"""Games in Redis. Each is one list, its record and then its pages, so nothing can evict half of a game."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha1
from importlib.resources import files
from typing import Any

import msgspec
from redis.exceptions import NoScriptError

from minewright.errors import ServiceError
from minewright.games import store
from minewright.games.store import Full, Write
from minewright.jobs.connection import Connection, RedisDown
from minewright.schemas.games import RESULTS_AT_ONCE

_PREFIX = "minewright:games:v1:"
_SCRIPT = files(__package__).joinpath("redis_store.lua").read_text("utf-8")
_SCRIPT_SHA = sha1(_SCRIPT.encode(), usedforsecurity=False).hexdigest()


class RedisStore:
    def __init__(self, connection: Connection, max_slots: int) -> None:
        self._connection, self.max_slots = connection, max_slots

    async def load(self, name: str) -> bytes | None:
        record: bytes | None = await self._read("LINDEX", f"{_PREFIX}game:{name}", 0)
        return record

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

    async def _call(self, function: str, *arguments: Any) -> Any:
        with _reaching_redis():
            async with self._connection.client() as redis:
                try:
                    return await redis.evalsha(_SCRIPT_SHA, 0, function, *arguments)
                except NoScriptError:
                    return await redis.eval(_SCRIPT, 0, function, *arguments)


@contextmanager
def _reaching_redis() -> Iterator[None]:
    try:
        yield
    except RedisDown:
        raise ServiceError("unavailable", "Games cannot be reached for now: send the same request again.") from None
