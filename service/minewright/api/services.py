"""What all the requests of one process share. A handler reaches it as `request.services`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from litestar import Litestar

from minewright.api.backend import Backend
from minewright.api.daily_cache import DailyCache
from minewright.api.day_keeper import DayKeeper
from minewright.api.held_games import HeldGames
from minewright.api.large import LargeBodies
from minewright.daily import Calendar
from minewright.daily.served import ServedDays
from minewright.settings import Settings


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    stopping: asyncio.Event  # set at shutdown: it fails readiness, and ends the streams
    backend: Backend
    large_bodies: LargeBodies
    calendar: Calendar
    keeper: DayKeeper
    dailies: DailyCache
    held: HeldGames


class Api(Litestar):
    services: Services  # from the start of its lifespan


@asynccontextmanager
async def run_services(settings: Settings, served: ServedDays, job_folder: Path) -> AsyncIterator[Services]:
    stopping, backend, calendar = asyncio.Event(), Backend(settings, job_folder), served.calendar
    keeper = DayKeeper(served, backend.redis, settings.state_folder)
    async with backend.running(), keeper.running():
        dailies = DailyCache(calendar, keeper, backend)
        held = HeldGames(settings, backend, calendar, dailies)
        async with held.running(stopping):
            yield Services(
                settings, stopping, backend, LargeBodies(backend.check_room), calendar, keeper, dailies, held
            )
