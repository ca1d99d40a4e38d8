"""The services behind the routes of games, races and results, and what they do between requests."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from itertools import count

from litestar import Litestar
from litestar.datastructures import State
from prometheus_client import Gauge

from minewright.api.backend import Backend
from minewright.api.streams import Streams
from minewright.errors import ServiceError
from minewright.games.changes import Changes
from minewright.games.new_games import NewGames
from minewright.games.races import Races
from minewright.games.redis_store import RedisStore
from minewright.games.service import Games
from minewright.games.sqlite_file import state_folder
from minewright.games.sqlite_store import SqliteStore
from minewright.games.storage import Call, Storage
from minewright.games.store import Store
from minewright.games.upkeep import look_at_due_games

_UPKEEP_SECONDS = 0.25
_ROUNDS_A_COUNT = 8
_GAMES = Gauge("minewright_games", "Games and races in the store.", multiprocess_mode="livemostrecent")
_ROOM = Gauge("minewright_games_room", "What is free of MINEWRIGHT_MAX_GAMES.", multiprocess_mode="livemostrecent")


class GamesState(State):
    backend: Backend
    stopping: asyncio.Event
    games: Games
    races: Races
    changes: Changes
    streams: Streams


def charged_to(client: str, state: State) -> Call:
    """For work that may outlast the request that began it."""
    return partial(state.backend.threads.call, client)


async def update_gauges(store: Store) -> None:
    with suppress(ServiceError):
        games, slots = await store.count(time.time())
        _GAMES.set(games)
        _ROOM.set(max(0, store.max_slots - slots))


@asynccontextmanager
async def hold_games(app: Litestar) -> AsyncIterator[None]:
    state = app.state
    settings, redis = state.settings, state.backend.redis
    folder = state_folder(settings.state_dir)
    store: Store = RedisStore(redis, settings.max_games) if redis else SqliteStore(folder, settings.max_games)
    new_games = NewGames(state.calendar, state.dailies.summary)
    state.games = Games(Storage(store), new_games, bool(settings.keys))
    state.races = Races(state.games, new_games)
    state.changes = Changes(store)
    state.streams = Streams(state.changes)
    tasks = [asyncio.create_task(_keep_up(state)), asyncio.create_task(_end_streams_on_stopping(state))]
    with closing(store), closing(state.changes):
        yield
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _keep_up(state: State) -> None:
    storage, call = state.games.storage, charged_to("server", state)
    for round_number in count():
        await asyncio.sleep(_UPKEEP_SECONDS)
        with suppress(ServiceError):
            while not state.kernels.missing and await look_at_due_games(storage, call):
                pass
        if round_number % _ROUNDS_A_COUNT == 0:
            await update_gauges(storage.store)  # which also forgets games that have expired


async def _end_streams_on_stopping(state: State) -> None:
    await state.stopping.wait()
    state.streams.stop()
    state.changes.wake_all()
