"""What the routes need, made once for each process."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from litestar import Request

from minewright.api.backend import Backend
from minewright.api.daily_cache import DailyCache
from minewright.daily import Calendar

HttpRequest: TypeAlias = Request[Any, Any, Any]


@dataclass
class Services:
    backend: Backend
    calendar: Calendar
    dailies: DailyCache


def services(request: HttpRequest) -> Services:
    """Litestar's dependency injection would cost more than making a board."""
    return request.app.state["services"]
