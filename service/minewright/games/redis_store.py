"""Games in Redis. Each is one list, its record and then its pages, so nothing can evict half of a game."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from hashlib import sha1
from importlib.resources import files
from typing import Any

import msgspec
from redis.exceptions import NoScriptError

from minewright.errors import RedisDown, ServiceError
from minewright.games import store
from minewright.games.full_log import FullLog
from minewright.games.store import FINISHED, Full, Write
from minewright.logs import log
from minewright.redis_client.batches import Batches
from minewright.redis_client.connection import Connection
from minewright.redis_client.replicas import Command
from minewright.schemas.games import RESULTS_AT_ONCE

_PREFIX = "minewright:games:v1:"
GAME, DUE, CHANGES, RESULTS = (_PREFIX + name for name in ("game:", "due", "changes", "results"))
_LEDGER = [f"{_PREFIX}ledger:{name}" for name in ("entries", "order", "parts", "clients", "expiries", "notes")]
_KEYS = [key.encode() for key in (*_LEDGER, DUE, CHANGES, RESULTS)]
UNLISTED = _PREFIX + "expiries"  # games that are not in the ledger yet: restored ones, and those of release 1.2.0
_FIRST_VERSION = _PREFIX + "slots"
_SCRIPT = files(__package__).joinpath("redis_store.lua").read_text("utf-8")
_SCRIPT_SHA = sha1(_SCRIPT.encode(), usedforsecurity=False).hexdigest()


class RedisStore:
    def __init__(self, connection: Connection, max_slots: int, is_durable: bool = False) -> None:
        self._connection, self.max_slots, self._is_durable = connection, max_slots, is_durable
        self._read = Batches(partial(self._send, writes=False)).ask
        self._ask_script = Batches(self._run_script).ask
        self._save = Batches(self._save_and_drop).ask
        self._full, self._refusal = FullLog(), ""

    async def load(self, name: str) -> bytes | None:
        record: bytes | None = await self._read("LINDEX", GAME + name, 0)
        return record

    async def notes(self, race: str) -> list[bytes]:
        (notes,) = await self._run_script([_call([], "notes", 0, race)], writes=False)
        return [note for note in notes if note]

    async def pages(self, name: str, first: int = 0) -> list[bytes]:
        pages: list[bytes] = await self._read("LRANGE", GAME + name, 1 + first, -1)
        return pages

    async def save(self, writes: list[Write], now: float) -> bool:
        if store.adds_kept_game(writes):
            await self._check_durable()
        # One argument of JSON costs less than many small ones. It cannot hold bytes.
        terms = msgspec.json.encode((self._limits(writes), [_terms(write) for write in writes]))
        contents = [part or b"" for each in writes for part in _contents(each)]
        answer = await self._save(*_call([GAME + write.name for write in writes], "save", now, terms, *contents))
        if isinstance(answer, bytes):
            self._full.refused()
            raise Full(float(answer))
        return answer is not None

    async def claim_due(self, now: float) -> list[str]:
        claim = _call([UNLISTED, _FIRST_VERSION], "claim", now, store.CLAIMED_AT_ONCE, store.CLAIM_SECONDS)
        return [name.decode() for name in await self._ask_script(*claim)]

    async def count(self, now: float) -> tuple[int, int]:
        games, slots = await self._ask_script(*_call([], "count", now))
        return games, slots

    async def results(self, after: str, now: float) -> list[tuple[str, bytes]]:
        oldest = int(1000 * (now - store.RESULT_SECONDS))
        first = f"({after}" if int(after.partition("-")[0]) >= oldest else oldest
        entries = await self._read("XRANGE", RESULTS, first, "+", "COUNT", RESULTS_AT_ONCE)
        return [(cursor.decode(), result) for cursor, (_, result) in entries]

    async def changes(self, after: str | None) -> tuple[str, list[str]]:
        if after is None:
            last = await self._read("XREVRANGE", CHANGES, "+", "-", "COUNT", 1)
            return last[0][0].decode() if last else store.FIRST_CURSOR, []
        with _reaching_redis():
            entries = await self._connection.read_stream(CHANGES, after.encode(), store.CHANGES_AT_ONCE)
        return entries[-1][0].decode() if entries else after, [fields[b"name"].decode() for _, fields in entries]

    def close(self) -> None:
        """The connection is the backend's."""

    def _limits(self, writes: list[Write]) -> dict[str, int]:
        return {
            "slots": self.max_slots,
            "kept_slots": store.most_kept(self.max_slots, writes),
            "changes": store.CHANGES_KEPT,
            "results": store.results_kept(self.max_slots),
            "result_seconds": store.RESULT_SECONDS,
        }

    async def _check_durable(self) -> None:
        """A player has one attempt, which they would get again if their game were lost."""
        with _reaching_redis():
            risk = _risk_of_loss(await self._connection.info("memory", "persistence"), self._is_durable)
        refusal = risk and f"Games with a player are refused, as Redis {risk}."
        if refusal and refusal != self._refusal:
            log.error(refusal)
        self._refusal = refusal
        if refusal:
            raise ServiceError("unavailable", refusal)

    async def _save_and_drop(self, saves: list[Command]) -> list[Any]:
        answers = await self._run_script(saves)
        if dropped := [game for answer in answers if isinstance(answer, list) for game in answer]:
            for _, holder in dropped:
                self._full.dropped(holder.decode() == FINISHED)
            names = [name.decode() for name, _ in dropped]
            terms = msgspec.json.encode((self._limits([]), names))
            await self._run_script([_call([GAME + name for name in names], "drop", 0, terms)])
        return answers

    async def _run_script(self, calls: list[Command], writes: bool = True) -> list[Any]:
        """A call that is run twice finds that its record has changed, and does nothing."""
        commands: list[Command] = [("EVALSHA", _SCRIPT_SHA, *call) for call in calls]
        try:
            return await self._send(commands, writes)
        except NoScriptError:
            return await self._send([("EVAL", _SCRIPT, *call) for call in calls], writes)

    async def _send(self, commands: list[Command], writes: bool = True) -> list[Any]:
        with _reaching_redis():
            return await self._connection.confirmed(commands, writes)


def _call(own_keys: Sequence[str], *arguments: str | bytes | float) -> Command:
    return len(_KEYS) + len(own_keys), *_KEYS, *own_keys, *arguments


def _contents(write: Write) -> tuple[bytes | None, ...]:
    return write.old, write.new, write.page, write.result, write.note


def _terms(write: Write) -> dict[str, str | float]:
    return {
        "name": write.name,
        "expires_at": write.expires_at,
        "slots": write.slots,
        "holder": write.holder,
        "age": write.age,
        "due": write.due,
        "race": write.part_of,
    }


def _risk_of_loss(facts: dict[str, str], is_durable: bool) -> str:
    """Empty if there is none. The operator's word stands in for a log or for silence, but not against eviction."""
    policy, logs = facts.get("maxmemory_policy"), facts.get("aof_enabled")
    if policy not in (None, "noeviction"):
        return "may evict them: set its maxmemory-policy to noeviction"
    if is_durable or (policy and logs == "1"):
        return ""
    if logs == "0":
        return "keeps no log: set appendonly yes, or MINEWRIGHT_REDIS_IS_DURABLE=true if it keeps its data another way"
    return "will not say whether it keeps its data: set MINEWRIGHT_REDIS_IS_DURABLE=true if it does"


@contextmanager
def _reaching_redis() -> Iterator[None]:
    try:
        yield
    except RedisDown:
        raise ServiceError("unavailable", "Games cannot be reached for now: send the same request again.") from None
