"""Keeping a process in step with the record of served days. A day that is recorded costs a request nothing."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from minewright.daily.calendar import Day
from minewright.daily.refusals import explain
from minewright.daily.served import ServedDays
from minewright.daily.served_record import Conflict
from minewright.daily.served_store import DayStore, RedisDays, SqliteDays
from minewright.errors import RedisDown, ServiceError
from minewright.logs import log

if TYPE_CHECKING:
    from minewright.redis_client.connection import Connection

Result = TypeVar("Result")

_POLL_SECONDS = 1


class DayKeeper:
    def __init__(self, served: ServedDays, redis: "Connection | None", folder: Path) -> None:
        self._served, self._redis = served, redis
        self._store: DayStore = RedisDays(redis.blocking) if redis else SqliteDays(folder)
        self._syncing: asyncio.Task[bool] | None = None
        self._logged: set[Conflict | str] = set()

    async def confirm(self, days: Sequence[Day], for_a_game: bool = False) -> None:
        """Records a series' days as served, or refuses them. While the store is down, they are recorded later."""
        served, last = self._served, days[-1]
        if served.is_recorded(last):
            return
        if not served.conflict_on(last):
            served.want(last.series.name, last.date)
            # An exchange that is under way may have begun before this day was wanted.
            if await self._sync() and not served.is_recorded(last):
                await self._sync()
        if served.conflict_on(last):
            raise ServiceError(
                "unavailable",
                f"Dailies were served with other settings than this server has, so it cannot serve {last.series.name} "
                f"on {last.date}: try again. Its log says what to change.",
            )
        one_attempt = for_a_game and last.sealed and not served.is_recorded(last)
        if one_attempt or any(map(served.may_be_sealed_elsewhere, days)):
            raise ServiceError("unavailable", "The store cannot be reached, and this sealed day needs it: try again.")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """So a process knows what others have served before the store goes down, and learns of a rewrite."""
        polling = asyncio.create_task(self._poll())
        yield
        tasks = [task for task in (polling, self._syncing) if task]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self._sync()

    async def _sync(self) -> bool:
        """False if the store cannot be used. At midnight everyone asks at once, and they share one exchange."""
        if self._syncing is None or self._syncing.done():
            self._syncing = asyncio.create_task(self._exchange())
        return await asyncio.shield(self._syncing)

    async def _exchange(self) -> bool:
        try:
            while changes := self._served.compare(found := await self._run(self._store.read, writes=False)):
                await self._run(partial(self._store.write, found.values, changes), writes=True)
        except RedisDown:
            return False  # which the connection logs
        except ServiceError as error:
            self._log_once(error.detail, f"The days that are served cannot be recorded: {error.detail}")
            return False
        finally:
            for conflict in set(self._served.conflicts.values()) - self._logged:
                self._log_once(conflict, f"Dailies are refused here. {explain(conflict, self._served.calendar)}")
        return True

    async def _run(self, function: Callable[[], Result], writes: bool) -> Result:
        return await (self._redis.call(function, writes) if self._redis else asyncio.to_thread(function))

    def _log_once(self, cause: Conflict | str, message: str) -> None:
        if cause not in self._logged:
            self._logged.add(cause)
            log.error("%s", message)
