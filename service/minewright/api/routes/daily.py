"""Daily boards."""

import time

from minewright import schemas
from minewright.api.requests import header, read_query, respond
from minewright.api.responses import Reply, cacheable
from minewright.api.routing import Described, get
from minewright.api.services import HttpRequest, services
from minewright.daily import parse_date
from minewright.jobs.runner import Answer
from minewright.jobs.tasks import ArchiveTask

_DATED_CACHE_SECONDS = 86_400


@get(
    "/v1/daily",
    Described(
        "Get today's board",
        "One layout for everyone. In `classic` mode, give the player's first click to have a mine under it moved.",
        query=schemas.DailyQuery,
        result=schemas.DailyBoard,
        errors=("busy",),
        cacheable=True,
    ),
)
async def get_daily(request: HttpRequest) -> Reply:
    app = services(request)
    daily, source = await app.dailies.get(app.calendar.today(), read_query(request, schemas.DailyQuery))
    seconds = max(0, int(daily.ends_at - time.time()))
    return cacheable(Answer(daily.body, source), header(request, b"if-none-match"), seconds, etag=daily.etag)


@get(
    "/v1/daily/{date:str}",
    Described(
        "Get a day's board",
        "Any day from 2020-01-01 to today.",
        path={"date": ("The day, as YYYY-MM-DD.", "2026-01-01")},
        query=schemas.DailyQuery,
        result=schemas.DailyBoard,
        errors=("not_yet_published", "busy"),
        cacheable=True,
    ),
)
async def get_daily_by_date(request: HttpRequest) -> Reply:
    when, query = parse_date(request.path_params["date"]), read_query(request, schemas.DailyQuery)
    daily, source = await services(request).dailies.get(when, query)
    known_tags = header(request, b"if-none-match")
    return cacheable(Answer(daily.body, source), known_tags, _DATED_CACHE_SECONDS, etag=daily.etag)


@get(
    "/v1/daily/archive",
    Described(
        "List past daily boards",
        f"Each day's id and analysis, for up to {schemas.MAX_ARCHIVE_DAYS} days. The last 30 by default.",
        query=schemas.ArchiveQuery,
        result=schemas.Archive,
        errors=("not_found", "not_yet_published"),
        job=True,
    ),
)
async def get_daily_archive(request: HttpRequest) -> Reply:
    days = services(request).calendar.archive(read_query(request, schemas.ArchiveQuery))
    return await respond(request, ArchiveTask(days))


ROUTES = [get_daily, get_daily_by_date, get_daily_archive]
