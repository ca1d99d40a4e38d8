"""The application: its routes, and what every handler can ask for."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from litestar import Litestar, Router
from litestar.config.cors import CORSConfig
from litestar.di import Provide
from litestar.exceptions import HTTPException

from minewright.api import openapi
from minewright.api.access import RateLimit
from minewright.api.requests import MAX_FORM_PARTS, ApiRequest, provide_params
from minewright.api.responses import problem_response
from minewright.api.routes import (
    boards,
    coaching,
    daily,
    games,
    imports,
    jobs,
    pages,
    puzzles,
    races,
    replays,
    service,
    shapes,
    simulations,
)
from minewright.api.services import Api, run_services
from minewright.api.work import Work
from minewright.daily.served import ServedDays
from minewright.schemas.common import MAX_BODY_BYTES
from minewright.settings import Settings

_ROUTERS: list[Router] = [
    boards.router,
    coaching.router,
    daily.router,
    games.router,
    imports.router,
    jobs.router,
    pages.router,
    puzzles.router,
    races.router,
    replays.router,
    service.router,
    shapes.router,
    simulations.router,
]


def create_app(settings: Settings, served: ServedDays, job_folder: Path) -> Api:
    @asynccontextmanager
    async def lifespan(_: Litestar) -> AsyncIterator[None]:
        async with run_services(settings, served, job_folder) as app.services:
            yield

    app = Api(
        _ROUTERS,
        lifespan=[lifespan],
        request_class=ApiRequest,
        request_max_body_size=MAX_BODY_BYTES,
        multipart_form_part_limit=MAX_FORM_PARTS,
        dependencies={
            "work": Provide(Work, sync_to_thread=False),
            "params": Provide(provide_params, sync_to_thread=False),
        },
        guards=[RateLimit()] if settings.rate_limit else [],
        cors_config=CORSConfig(
            allow_origins=settings.origins,
            allow_methods=["GET", "HEAD", "POST", "DELETE"],
            expose_headers=["ETag", "Location", "Retry-After", "Server-Timing", "X-Request-Id"],
            max_age=86_400,
        ),
        exception_handlers={Exception: problem_response, HTTPException: problem_response},
        openapi_config=openapi.config(settings),
        plugins=[openapi.StructSchemas()],
        logging_config=None,
    )
    return app
