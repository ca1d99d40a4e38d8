"""Daily boards."""

import datetime
import time
from typing import Annotated, Any

from litestar import Router, get
from litestar.di import NamedDependency
from litestar.openapi.spec import Example
from litestar.params import PathParameter
from msgspec import UNSET
from msgspec.structs import replace

from minewright.api.inputs import query_click
from minewright.api.requests import ApiRequest, Query
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.daily.bodies import with_board
from minewright.daily.calendar import Day
from minewright.daily.dates import bounds, parse_date
from minewright.engine.spec import Spec
from minewright.jobs.tasks.daily import ArchiveTask
from minewright.schemas.daily import Archive, ArchiveDay, ArchiveQuery, DailyBoard, DailyQuery, SealedDay, SeriesList

_DATED_CACHE_SECONDS = 86_400
_SERIES_CACHE_SECONDS = 300  # an operator may add one
_Date = Annotated[str, PathParameter(description="The day, as YYYY-MM-DD.", examples=[Example(value="2026-01-01")])]


@get("/v1/series", summary="List the series of daily boards", cacheable=True)
async def list_series(request: ApiRequest) -> Reply[SeriesList]:
    """`classic`, `no_guess`, `ranked` and `matched` are built in. A sealed series is played through `/v1/games`."""
    every, now = request.services.calendar.series.values(), time.time()
    reply = Reply(SeriesList([series.entry(now) for series in every]), cache_seconds=_SERIES_CACHE_SECONDS)
    midnights = [bounds(series.today(now), series.zone)[1].timestamp() for series in every]
    reply.expire_at(min(now + _SERIES_CACHE_SECONDS, *midnights))
    return reply


@get("/v1/daily", summary="Get today's board", errors=["not_found", "unavailable"], cacheable=True)
async def get_daily(params: Query[DailyQuery], request: ApiRequest) -> Reply[DailyBoard | SealedDay]:
    """One layout for everyone. In `classic` mode, give the player's first click to have a mine under it moved."""
    return await _daily(None, params, request)


@get("/v1/daily/{date:path}", summary="Get a day's board", errors=["not_yet_published", "unavailable"], cacheable=True)
async def get_daily_by_date(
    date: _Date, params: Query[DailyQuery], request: ApiRequest
) -> Reply[DailyBoard | SealedDay]:
    """Any day from the series' `start` to today."""
    # It is taken as a path, so that a date with slashes is refused as a date, and not as an unknown route.
    return await _daily(parse_date(date.removeprefix("/")), params, request)


async def _daily(when: datetime.date | None, query: DailyQuery, request: ApiRequest) -> Reply[Any]:
    calendar = request.services.calendar
    day = calendar.day(when, query.difficulty, calendar.choose(query.series, query.mode).name, query.timezone)
    daily, source = await request.services.dailies.get(day, query_click(query), request.client_name)
    reply: Reply[Any] = Reply(daily.body, source, cache_seconds=_DATED_CACHE_SECONDS, etag=daily.etag)
    if when is None or day.sealed:  # so the answer changes at midnight
        reply.expire_at(day.ends_at.timestamp())
    return reply


@get(
    "/v1/daily/archive",
    summary="List past daily boards",
    errors=["not_found", "not_yet_published", "too_complex", "unavailable"],
    cacheable=True,
)
async def get_daily_archive(
    params: Query[ArchiveQuery], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[Archive]:
    """Each day's id and analysis, for up to 366 days. The last 30 by default."""
    services = request.services
    series = services.calendar.choose(params.series, params.mode)
    _, midnight = bounds(series.today(time.time(), params.timezone), series.zone_for(params.timezone))
    days = services.calendar.archive(params)
    await services.keeper.confirm(days)
    task = ArchiveTask([await _row(day, request) for day in days], clicked=not series.takes_any_click)
    reply = await work.answer(task, _DATED_CACHE_SECONDS)
    if params.to is None or days[-1].sealed:
        reply.expire_at(midnight.timestamp())
    return reply


async def _row(day: Day, request: ApiRequest) -> tuple[ArchiveDay, Spec | None]:
    """The day's row, and its spec if a job is to find its board."""
    row = ArchiveDay(day.date, day.series.name, day.number, None, None, salt=day.salt if day.series.sealed else UNSET)
    if not day.sealed and not day.pinned:
        return row, request.services.calendar.spec(day)
    daily, _ = await request.services.dailies.get(day, None, request.client_name)
    row = with_board(row, daily.board)
    return replace(row, id=None, analysis=None, salt=None) if day.sealed else row, None


router = Router("/", tags=["daily"], route_handlers=[list_series, get_daily, get_daily_by_date, get_daily_archive])
