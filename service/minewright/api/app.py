"""The application factory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from litestar import Litestar
from litestar.datastructures import State
from litestar.exceptions import HTTPException

from minewright.api.backend import Backend
from minewright.api.daily_cache import DailyCache
from minewright.api.edge import Edge
from minewright.api.responses import problem_response
from minewright.api.routes import boards, daily, jobs, pages, play, service, simulations
from minewright.api.services import Services
from minewright.daily import Calendar
from minewright.settings import Settings


def create_app(settings: Settings, job_folder: Path) -> Edge:
    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        backend, calendar = Backend(settings, job_folder), Calendar(settings)
        app.state["services"] = Services(backend, calendar, DailyCache(calendar, backend))
        async with backend.running():
            yield

    app = Litestar(
        [route for module in (boards, play, daily, simulations, jobs, service, pages) for route in module.ROUTES],
        lifespan=[lifespan],
        state=State({"draining": False}),
        exception_handlers={Exception: problem_response, HTTPException: problem_response},
        openapi_config=None,
        logging_config=None,
    )
    return Edge(app, settings.origins)
