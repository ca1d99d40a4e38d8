"""The services behind the routes of games, races and results, and what they do between requests."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from itertools import count

from prometheus_client import Gauge

from minewright.api.backend import Backend
from minewright.api.daily_cache import DailyCache
from minewright.api.streams import Streams
from minewright.daily import Calendar
from minewright.errors import ServiceError
from minewright.games.changes import Changes
from minewright.games.new_games import NewGames
from minewright.games.next_games import NextGames
from minewright.games.races import Races
from minewright.games.service import Games
from minewright.games.storage import Call, Storage
from minewright.games.stores import open_store
from minewright.games.upkeep import look_at_due_games
from minewright.settings import Settings

_UPKEEP_SECONDS = 0.25
_ROUNDS_A_COUNT = 8
_GAMES = Gauge("minewright_games", "Games and races in the store.", multiprocess_mode="livemostrecent")
_ROOM = Gauge("minewright_games_room", "What is free of MINEWRIGHT_MAX_GAMES.", multiprocess_mode="livemostrecent")
_SLOTS = Gauge("minewright_max_games", "MINEWRIGHT_MAX_GAMES.", multiprocess_mode="livemostrecent")


class HeldGames:
    def __init__(self, settings: Settings, backend: Backend, calendar: Calendar, dailies: DailyCache) -> None:
        self._backend, self.store = backend, open_store(settings, backend.redis)
        new_games = NewGames(calendar, dailies.summary)
        self.games = Games(Storage(self.store), new_games, bool(settings.keys))
        self.races = Races(self.games, new_games)
        self.next_games = NextGames(self.games, self.races, new_games)
        self.changes = Changes(self.store)
        self.streams = Streams(self.changes)

    def charged_to(self, client: str) -> Call:
        """For work that may outlast the request that began it."""
        return partial(self._backend.threads.call, client)

    async def update_gauges(self) -> None:
        with suppress(ServiceError):
            games, slots = await self.store.count(time.time())
            _GAMES.set(games)
            _SLOTS.set(self.store.max_slots)
            _ROOM.set(max(0, self.store.max_slots - slots))

    @asynccontextmanager
    async def running(self, stopping: asyncio.Event) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._keep_up()), asyncio.create_task(self._end_streams_on(stopping))]
        with closing(self.store), closing(self.changes):
            yield
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _keep_up(self) -> None:
        for round_number in count():
            await asyncio.sleep(_UPKEEP_SECONDS)
            with suppress(ServiceError):
                while await look_at_due_games(self.games.storage, self.charged_to("server")):
                    pass
            if round_number % _ROUNDS_A_COUNT == 0:
                await self.update_gauges()  # which also forgets games that have expired

    async def _end_streams_on(self, stopping: asyncio.Event) -> None:
        await stopping.wait()
        self.streams.stop()
        self.changes.wake_all()
