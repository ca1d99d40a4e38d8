"""Daily boards."""

import datetime
import time
from typing import Annotated, Any

from litestar import Router, get
from litestar.di import NamedDependency
from litestar.openapi.spec import Example
from litestar.params import PathParameter

from minewright.api.access import came_through_proxy
from minewright.api.inputs import query_click
from minewright.api.requests import ApiRequest, Query
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.daily.bodies import commitment
from minewright.daily.calendar import Day, guessable_refusal, parse_date
from minewright.daily.series import Series
from minewright.jobs.tasks.daily import ArchiveTask
from minewright.schemas.daily import Archive, ArchiveDay, ArchiveQuery, DailyBoard, DailyQuery, SealedDay, SeriesList

_DATED_CACHE_SECONDS = 86_400
_SERIES_CACHE_SECONDS = 300  # an operator may add one
_Date = Annotated[str, PathParameter(description="The day, as YYYY-MM-DD.", examples=[Example(value="2026-01-01")])]


@get("/v1/series", summary="List the series of daily boards", cacheable=True)
async def list_series(request: ApiRequest) -> Reply[SeriesList]:
    """`classic`, `no_guess`, `ranked` and `matched` are built in. A sealed series is played through `/v1/games`."""
    entries = [series.entry() for series in request.services.calendar.series.values()]
    return Reply(SeriesList(entries), cache_seconds=_SERIES_CACHE_SECONDS)


@get("/v1/daily", summary="Get today's board", errors=["unavailable"], cacheable=True)
async def get_daily(params: Query[DailyQuery], request: ApiRequest) -> Reply[DailyBoard | SealedDay]:
    """One layout for everyone. In `classic` mode, give the player's first click to have a mine under it moved."""
    return await _daily(None, params, request)


@get("/v1/daily/{date:path}", summary="Get a day's board", errors=["not_yet_published", "unavailable"], cacheable=True)
async def get_daily_by_date(
    date: _Date, params: Query[DailyQuery], request: ApiRequest
) -> Reply[DailyBoard | SealedDay]:
    """Any day from 2020-01-01 to today."""
    # It is taken as a path, so that a date with slashes is refused as a date, and not as an unknown route.
    return await _daily(parse_date(date.removeprefix("/")), params, request)


async def _daily(when: datetime.date | None, query: DailyQuery, request: ApiRequest) -> Reply[Any]:
    series = request.services.calendar.choose(query.series, query.mode).name
    day = request.services.calendar.day(when, query.difficulty, series, query.timezone)
    _refuse_if_guessable(day.series, request)
    daily, source = await request.services.dailies.get(day, query_click(query), request.client_name)
    return Reply(daily.body, source, cache_seconds=_cache_seconds(day, when is not None), etag=daily.etag)


@get(
    "/v1/daily/archive",
    summary="List past daily boards",
    errors=["not_found", "not_yet_published", "too_complex"],
    cacheable=True,
)
async def get_daily_archive(
    params: Query[ArchiveQuery], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[Archive]:
    """Each day's id and analysis, for up to 366 days. The last 30 by default."""
    days = request.services.calendar.archive(params)
    _refuse_if_guessable(days[0].series, request)
    task = ArchiveTask([], fixed_start=not days[0].series.starts_anywhere)
    for day in days:
        if day.sealed:
            board = await request.services.dailies.summary(day)
            task.sealed.append(ArchiveDay(day.date, None, None, commitment(day.salt, board.id), None))
        else:
            task.days.append((day.date, request.services.calendar.spec(day)))
            if day.series.sealed:
                task.salts[day.date] = day.salt
    return await work.answer(task, _cache_seconds(days[-1], params.to is not None))


def _cache_seconds(last: Day, dated: bool) -> int:
    """An answer changes at midnight if its day was not named, or is sealed."""
    return _DATED_CACHE_SECONDS if dated and not last.sealed else max(0, int(last.ends_at.timestamp() - time.time()))


def _refuse_if_guessable(series: Series, request: ApiRequest) -> None:
    if request.services.calendar.is_guessable(series) and came_through_proxy(request):
        raise guessable_refusal()


router = Router("/", tags=["daily"], route_handlers=[list_series, get_daily, get_daily_by_date, get_daily_archive])
