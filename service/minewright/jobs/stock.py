"""Boards dealt ahead. A trip through RQ costs a hundred times the board that it carries, so one trip brings many.

Each unseeded spec has a shelf in Redis. A board is popped from it once, into one process's hands, and served once.
"""

import asyncio
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256

import msgspec

from minewright.engine.spec import Spec, seeded
from minewright.errors import ServiceError
from minewright.jobs.link import Link, RedisDown
from minewright.jobs.runner import new_job_id
from minewright.jobs.store import MAX_SHELVES
from minewright.jobs.tasks import RestockTask, is_quick
from minewright.settings import Settings

MAX_STOCKED_CELLS = 10_000
_SMALLEST_ORDER = 4
_ORDER_BYTES = 2_000_000
_HALF_LIFE_SECONDS = 1.0
_ORDER_WAIT_SECONDS = 0.25
_ORDER_TIMEOUT_SECONDS = 15
_IN_HAND_SHARE = 16  # a process takes this part of an order at a time, to spare most requests a trip to Redis
_IDLE_SECONDS = 10


@dataclass
class _Shelf:
    """One process's knowledge of a shelf."""

    spec: Spec
    name: str
    in_hand: deque[bytes] = field(default_factory=deque)
    demand: float = 0.0  # recent requests, fading
    asked_at: float = 0.0
    board_bytes: int = 0  # 0 until a board has been seen: a hopeless spec is never stocked
    ran_out: bool = False  # as of the last fetch
    fetching: asyncio.Task[None] | None = None
    ordering: asyncio.Task[None] | None = None


class Stock:
    def __init__(self, settings: Settings, link: Link) -> None:
        self._settings, self._link = settings, link
        self._stock_bytes = settings.stock_mb * 2**20
        self._shelves: dict[Spec, _Shelf] = {}

    async def take(self, spec: Spec) -> bytes | None:
        shelf, now = self._shelf(spec), time.monotonic()
        shelf.demand = shelf.demand * 0.5 ** ((now - shelf.asked_at) / _HALF_LIFE_SECONDS) + 1
        shelf.asked_at = now
        if not shelf.in_hand:
            await self._wait_for_boards(shelf)
        if not shelf.in_hand:
            return None
        board = shelf.in_hand.popleft()
        if len(shelf.in_hand) < self._handful(shelf) // 2:
            self._fetch(shelf)
        return board

    def note_made(self, spec: Spec, board: bytes) -> None:
        """A job has made a board of this spec, so it is worth stocking."""
        shelf = self._shelf(spec)
        shelf.board_bytes = len(board)
        self._order(shelf)

    def forget_idle(self) -> None:
        cutoff = time.monotonic() - _IDLE_SECONDS
        self._shelves = {spec: shelf for spec, shelf in self._shelves.items() if shelf.asked_at > cutoff}

    def _shelf(self, spec: Spec) -> _Shelf:
        shelf = self._shelves.pop(spec, None)
        if shelf is None:
            shelf = _Shelf(spec, sha256(msgspec.json.encode(spec)).hexdigest()[:32])
            if len(self._shelves) >= MAX_SHELVES:
                del self._shelves[next(iter(self._shelves))]
        self._shelves[spec] = shelf
        return shelf

    async def _wait_for_boards(self, shelf: _Shelf) -> None:
        """In a rush, waiting for the order under way beats adding a job for each request behind it."""
        deadline = time.monotonic() + _ORDER_WAIT_SECONDS
        while True:
            await asyncio.shield(self._fetch(shelf))
            patience = deadline - time.monotonic()
            if shelf.in_hand or patience <= 0:
                return
            if shelf.ran_out:
                if shelf.ordering is None or not self._link.up or not is_quick(shelf.spec):
                    return
                await asyncio.wait([shelf.ordering], timeout=patience)

    def _order_size(self, shelf: _Shelf) -> int:
        most = min(_ORDER_BYTES, self._stock_bytes // 4) // max(shelf.board_bytes, 1)
        return max(1, min(most, max(_SMALLEST_ORDER, int(2 * shelf.demand))))

    def _handful(self, shelf: _Shelf) -> int:
        return max(1, self._order_size(shelf) // _IN_HAND_SHARE) if shelf.board_bytes else 1

    def _fetch(self, shelf: _Shelf) -> asyncio.Task[None]:
        shelf.fetching = shelf.fetching or asyncio.create_task(self._fetch_handful(shelf))
        return shelf.fetching

    async def _fetch_handful(self, shelf: _Shelf) -> None:
        try:
            boards, left = await self._link.call(self._link.store.unshelve, shelf.name, self._handful(shelf))
        except RedisDown:
            shelf.ran_out = True
            return
        finally:
            shelf.fetching = None
        shelf.in_hand += boards
        shelf.ran_out = left == 0
        shelf.board_bytes = len(boards[0]) if boards else shelf.board_bytes
        if left < self._order_size(shelf):
            self._order(shelf)

    def _order(self, shelf: _Shelf) -> None:
        if shelf.board_bytes and shelf.ordering is None and self._link.workers != 0:
            shelf.ordering = asyncio.create_task(self._restock(shelf))

    async def _restock(self, shelf: _Shelf) -> None:
        task = RestockTask(seeded(shelf.spec), self._order_size(shelf), shelf.name, self._stock_bytes)
        job_id, store = new_job_id(), self._link.store
        try:
            # An order that is refused costs nothing: the next request places another.
            with suppress(ServiceError), self._link.watching(job_id) as finished:
                if await self._link.call(store.submit, job_id, task, self._settings, True, ""):
                    await asyncio.wait([finished], timeout=_ORDER_TIMEOUT_SECONDS)
                    await self._link.call(store.collect, job_id)  # drops the record of one that failed
        finally:
            shelf.ordering = None
