"""Declaring routes: a handler is a function from a request to a reply, with a description for the schema."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from litestar.handlers import HTTPRouteHandler

from minewright.api.responses import Reply
from minewright.api.services import HttpRequest
from minewright.schemas import Code

Handler: TypeAlias = Callable[[HttpRequest], Awaitable[Reply]]


@dataclass(frozen=True)
class Described:
    """Handlers take and return bytes, for speed and for strict errors, so their types are stated here."""

    summary: str
    description: str
    result: type | None = None
    body: type | None = None  # `bytes` for a file
    example: Any = None  # of the body
    query: type | None = None
    path: dict[str, tuple[str, str]] = field(default_factory=dict)  # each parameter's description and example
    errors: tuple[Code, ...] = ()  # beyond those that a body, a query or a job brings
    job: bool = False
    cacheable: bool = False
    other_media: tuple[str, ...] = ()


def get(path: str, described: Described | None = None) -> Callable[[Handler], HTTPRouteHandler]:
    return _route("GET", path, described)


def post(path: str, described: Described) -> Callable[[Handler], HTTPRouteHandler]:
    return _route("POST", path, described)


def _route(
    method: Literal["GET", "POST"], path: str, described: Described | None
) -> Callable[[Handler], HTTPRouteHandler]:
    def declare(handler: Handler) -> HTTPRouteHandler:
        # As a `before_request` hook, the handler gets the request as it is. Having Litestar inject it as an argument
        # would add a sixth to the cost of the cheapest route.
        route = HTTPRouteHandler(
            path, http_method=method, name=handler.__name__, before_request=handler, described=described
        )
        return route(_bypassed)

    return declare


async def _bypassed() -> Reply:
    raise AssertionError("The hook always replies.")
