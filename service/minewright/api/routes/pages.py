"""The game, the reference and the schema."""

from functools import cache
from importlib.resources import files

import msgspec
from litestar import Litestar

from minewright.api import reference
from minewright.api.openapi import build_schema
from minewright.api.requests import header
from minewright.api.responses import Reply, cacheable
from minewright.api.routing import get
from minewright.api.services import HttpRequest
from minewright.engine.errors import quoted
from minewright.errors import ServiceError
from minewright.jobs.runner import Answer

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


@cache
def _static_files() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in (files("minewright") / "web").iterdir() if file.is_file()}


@cache
def _schema(app: Litestar) -> bytes:
    return msgspec.json.encode(build_schema(app.routes))


@cache
def _reference(app: Litestar) -> bytes:
    return reference.render(msgspec.json.decode(_schema(app))).encode()


def _page(request: HttpRequest, body: bytes, media_type: str) -> Reply:
    """Browsers check on each visit, so that an upgrade never mixes old scripts with new."""
    page = cacheable(Answer(body, "inline"), header(request, b"if-none-match"), 0, media_type)
    page.headers["content-security-policy"] = "default-src 'self'"
    return page


@get("/")
async def get_game(request: HttpRequest) -> Reply:
    return _page(request, _static_files()["index.html"], "text/html")


@get("/static/{name:str}")
async def get_static_file(request: HttpRequest) -> Reply:
    name = request.path_params["name"]
    if name not in _static_files():
        raise ServiceError("not_found", f"There is no file {quoted(name)}.")
    return _page(request, _static_files()[name], _MEDIA_TYPES[name.rpartition(".")[2]])


@get("/docs")
async def get_reference(request: HttpRequest) -> Reply:
    return _page(request, _reference(request.app), "text/html")


@get("/openapi.json")
async def get_schema(request: HttpRequest) -> Reply:
    return _page(request, _schema(request.app), "application/json")


ROUTES = [get_game, get_static_file, get_reference, get_schema]
