"""Daily boards."""

import datetime
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any

from litestar import Litestar, Router, get
from litestar.datastructures import State
from litestar.di import NamedDependency
from litestar.openapi.spec import Example
from litestar.params import PathParameter

from minewright.api.access import came_through_proxy
from minewright.api.daily_cache import DailyCache
from minewright.api.inputs import query_click
from minewright.api.requests import ApiRequest, Query
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.daily.bodies import commitment
from minewright.daily.calendar import Calendar, guessable_refusal, parse_date
from minewright.daily.series import Series
from minewright.jobs.tasks.daily import ArchiveTask
from minewright.schemas.daily import Archive, ArchiveDay, ArchiveQuery, DailyBoard, DailyQuery, SealedDay, SeriesList

_DATED_CACHE_SECONDS = 86_400
_Date = Annotated[str, PathParameter(description="The day, as YYYY-MM-DD.", examples=[Example(value="2026-01-01")])]


class DailyState(State):
    calendar: Calendar
    dailies: DailyCache


@asynccontextmanager
async def lifespan(app: Litestar) -> AsyncIterator[None]:
    app.state.calendar = Calendar(app.state.settings)
    app.state.dailies = DailyCache(app.state.calendar, app.state.backend, app.state.kernels)
    yield


@get("/v1/series", summary="List the series of daily boards")
async def list_series(state: DailyState) -> Reply[SeriesList]:
    """`classic`, `no_guess`, `ranked` and `matched` are built in. A sealed series is played through `/v1/games`."""
    return Reply(SeriesList([series.entry() for series in state.calendar.series.values()]))


@get("/v1/daily", summary="Get today's board", errors=["unavailable"], cacheable=True)
async def get_daily(params: Query[DailyQuery], request: ApiRequest, state: DailyState) -> Reply[DailyBoard | SealedDay]:
    """One layout for everyone. In `classic` mode, give the player's first click to have a mine under it moved."""
    return await _daily(None, params, request, state)


@get("/v1/daily/{date:str}", summary="Get a day's board", errors=["not_yet_published", "unavailable"], cacheable=True)
async def get_daily_by_date(
    date: _Date, params: Query[DailyQuery], request: ApiRequest, state: DailyState
) -> Reply[DailyBoard | SealedDay]:
    """Any day from 2020-01-01 to today."""
    return await _daily(parse_date(date), params, request, state)


async def _daily(when: datetime.date | None, query: DailyQuery, request: ApiRequest, state: DailyState) -> Reply[Any]:
    series = state.calendar.choose(query.series, query.mode).name
    day = state.calendar.day(when, query.difficulty, series)
    _refuse_if_guessable(day.series, request, state)
    daily, source = await state.dailies.get(day, query_click(query))
    changes_at_midnight = when is None or day.sealed
    seconds = max(0, int(day.ends_at.timestamp() - time.time())) if changes_at_midnight else _DATED_CACHE_SECONDS
    return Reply(daily.body, source, cache_seconds=seconds, etag=daily.etag)


@get("/v1/daily/archive", summary="List past daily boards", errors=["not_found", "not_yet_published"])
async def get_daily_archive(
    params: Query[ArchiveQuery], request: ApiRequest, state: DailyState, work: NamedDependency[Work]
) -> Reply[Archive]:
    """Each day's id and analysis, for up to 366 days. The last 30 by default."""
    days = state.calendar.archive(params)
    _refuse_if_guessable(days[0].series, request, state)
    task = ArchiveTask([], fixed_start=not days[0].series.starts_anywhere)
    for day in days:
        if day.sealed:
            board = await state.dailies.summary(day)
            task.sealed.append(ArchiveDay(day.date, None, None, commitment(day.salt, board.id), None))
        else:
            task.days.append((day.date, state.calendar.spec(day)))
            if day.series.sealed:
                task.salts[day.date] = day.salt
    return await work.answer(task)


def _refuse_if_guessable(series: Series, request: ApiRequest, state: DailyState) -> None:
    if state.calendar.is_guessable(series) and came_through_proxy(request):
        raise guessable_refusal()


router = Router("/", tags=["daily"], route_handlers=[list_series, get_daily, get_daily_by_date, get_daily_archive])
