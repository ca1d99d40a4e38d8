"""Daily boards, cached in Redis for all replicas and in each process for speed. Losing either changes no answer."""

import asyncio
import time
from contextlib import suppress
from datetime import date
from hashlib import sha256
from typing import NamedTuple, TypeAlias

import msgspec
from cachetools import LRUCache
from msgspec.structs import replace

from minewright import __version__
from minewright.api import metrics
from minewright.api.backend import Backend
from minewright.api.day_keeper import DayKeeper
from minewright.api.responses import entity_tag
from minewright.daily.bodies import BoardSummary, read_summary, started_at
from minewright.daily.calendar import Calendar, Day
from minewright.engine.cell import Cell
from minewright.errors import RedisDown
from minewright.jobs.runner import Answer, Source
from minewright.jobs.tasks.base import Task
from minewright.jobs.tasks.boards import AnalysisTask
from minewright.jobs.tasks.daily import DailyTask
from minewright.schemas.boards import Board
from minewright.sharing.scheduling import shielded

_IN_PROCESS_BYTES = 16 * 2**20  # today's classic boards with every click come to 8 MB
_TODAY_SECONDS = 26 * 3600
_PAST_SECONDS = 600
# Replicas of two releases share a Redis during an upgrade, and each must serve bodies with its own fields.
_FIELDS = sha256(msgspec.json.encode(msgspec.json.schema(Board))).hexdigest()[:8]
_PREFIX = f"minewright:daily:{__version__}:{_FIELDS}:"

_Key: TypeAlias = tuple[str, date, str | None, Cell | None, bool]


class Daily(NamedTuple):
    body: bytes
    etag: str
    board: BoardSummary  # for the server's eyes only, while the day is sealed
    board_json: bytes


class DailyCache:
    def __init__(self, calendar: Calendar, keeper: DayKeeper, backend: Backend) -> None:
        self._calendar, self._keeper, self._backend = calendar, keeper, backend
        self._ready: LRUCache[_Key, Daily] = LRUCache(
            _IN_PROCESS_BYTES, lambda daily: len(daily.body + daily.board_json)
        )
        self._coming: dict[_Key, asyncio.Task[tuple[Daily, Source]]] = {}

    async def summary(self, day: Day, client: str = "") -> BoardSummary:
        """The board for a new game."""
        await self._keeper.confirm([day], for_a_game=True)
        daily, _ = await self.get(day, None, client)
        return daily.board

    async def get(self, day: Day, click: Cell | None, client: str) -> tuple[Daily, Source]:
        """If the board must be made, `client` is charged for that."""
        await self._keeper.confirm([day])
        key = (day.series.name, day.date, day.difficulty, click, day.sealed)
        source: Source = "cache"
        if not (daily := self._ready.get(key)):
            # At midnight everyone asks at once, and one of them does the work.
            if key not in self._coming:
                self._coming[key] = asyncio.create_task(self._load(key, day, click, client))
                self._coming[key].add_done_callback(lambda _: self._coming.pop(key))
            daily, source = await shielded(self._coming[key])
        metrics.lookups("daily", source == "cache").inc()
        if day.series.follows_player:  # all zones share the board, but each has its own times
            body = day.json(self._calendar.spec(day, click), daily.board_json)
            daily = daily._replace(body=body, etag=entity_tag(body))
        return daily, source

    async def _load(self, key: _Key, day: Day, click: Cell | None, client: str) -> tuple[Daily, Source]:
        spec = self._calendar.spec(day, click)
        if day.pinned:
            answer = await self._made(AnalysisTask(started_at(day.pinned, spec.first_click).id), client)
        else:
            answer = await self._board(DailyTask(spec, click is not None or not day.starts_anywhere), day, client)
        board = bytes(answer.body)
        body = day.json(spec, board)
        daily = self._ready[key] = Daily(body, entity_tag(body), read_summary(board), board)
        return daily, answer.source

    async def _board(self, task: DailyTask, day: Day, client: str) -> Answer:
        today = time.time() < day.ends_at.timestamp()
        # Every click on every past day would be gigabytes, and each takes microseconds to make.
        shared = self._backend.redis if today or task.spec.no_guess or not task.clicked else None
        # Naming the entry after the whole task means that a new secret, or a changed series, never meets an old board.
        name = sha256(msgspec.json.encode(task)).hexdigest()[:32]
        with suppress(RedisDown):
            if shared:
                async with shared.client(writes=False) as redis:
                    if isinstance(body := await redis.get(_PREFIX + name), bytes):
                        return Answer(body, "cache")
        answer = await self._made(replace(task, always_served=today), client)
        with suppress(RedisDown):
            if shared:
                async with shared.client() as redis:
                    await redis.set(_PREFIX + name, bytes(answer.body), ex=_TODAY_SECONDS if today else _PAST_SECONDS)
        return answer

    async def _made(self, task: Task, client: str) -> Answer:
        answer = await self._backend.without_job(task, client) or await self._backend.as_job(task, client)
        assert isinstance(answer, Answer)
        return answer
