"""The application factory. Each module of routes/ gives a `router`, and a `lifespan` if it has services of its own."""

import asyncio
import importlib
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.di import Provide
from litestar.exceptions import HTTPException

from minewright.api import openapi, routes
from minewright.api.access import RateLimit
from minewright.api.backend import Backend
from minewright.api.daily_cache import DailyCache
from minewright.api.large import LargeBodies
from minewright.api.requests import ApiRequest, provide_params
from minewright.api.responses import problem_response
from minewright.api.starting import Kernels
from minewright.api.work import Work
from minewright.daily import Calendar
from minewright.settings import Settings


def create_app(settings: Settings, job_folder: Path, kernels: Kernels | None = None) -> Litestar:
    kernels = kernels or Kernels()
    modules = [
        importlib.import_module(f"{routes.__name__}.{each.name}") for each in pkgutil.iter_modules(routes.__path__)
    ]

    @asynccontextmanager
    async def run_backend(app: Litestar) -> AsyncIterator[None]:
        app.state.backend, app.state.calendar = Backend(settings, job_folder), Calendar(settings)
        app.state.large_bodies = LargeBodies(app.state.backend.check_room)
        app.state.dailies = DailyCache(app.state.calendar, app.state.backend, kernels)
        async with app.state.backend.running():
            yield

    return Litestar(
        [module.router for module in modules],
        lifespan=[
            kernels.lifespan,
            run_backend,
            *(module.lifespan for module in modules if hasattr(module, "lifespan")),
        ],
        state=State({"settings": settings, "kernels": kernels, "stopping": asyncio.Event()}),
        request_class=ApiRequest,
        dependencies={
            "work": Provide(Work, sync_to_thread=False),
            "params": Provide(provide_params, sync_to_thread=False),
        },
        guards=[RateLimit()] if settings.rate_limit else [],
        before_request=kernels.before_request,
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
