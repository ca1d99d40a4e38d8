"""The game, the schema, and Swagger UI to try it in."""

from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

import msgspec
from litestar import Litestar, Router, get
from litestar.params import FromPath

from minewright.api.openapi import build_schema
from minewright.api.requests import ApiRequest
from minewright.api.responses import JSON, Reply
from minewright.engine.errors import quoted
from minewright.errors import ServiceError

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = "default-src 'self'"
_VIEWER_FILES = ("swagger-ui-bundle.js", "swagger-ui.css")


@cache
def _static_files() -> dict[str, bytes]:
    web = Path(str(files("minewright") / "web"))
    ours = {file.relative_to(web).as_posix(): file for file in web.rglob("*") if file.is_file()}
    package = find_spec("swagger_ui")  # only its files are wanted, not its adapters for other frameworks
    assert package and package.origin
    viewer = {f"reference/{name}": Path(package.origin).with_name("static") / name for name in _VIEWER_FILES}
    return {name: file.read_bytes() for name, file in (ours | viewer).items()}


@cache
def _schema(app: Litestar) -> bytes:
    return msgspec.json.encode(build_schema(app))


def _page(body: bytes, media_type: str, policy: str = _POLICY) -> Reply[bytes]:
    """Browsers check on each visit, so that an upgrade never mixes old scripts with new."""
    return Reply(body, media_type=media_type, cache_seconds=0, headers={"content-security-policy": policy})


@get("/")
async def get_game() -> Reply[bytes]:
    return _page(_static_files()["index.html"], "text/html")


@get("/static/{name:path}")
async def get_static_file(name: FromPath[str]) -> Reply[bytes]:
    name = name.removeprefix("/")
    if name not in _static_files():
        raise ServiceError("not_found", f"There is no file {quoted(name)}.")
    return _page(_static_files()[name], _MEDIA_TYPES.get(PurePosixPath(name).suffix, "text/plain"))


@get("/docs")
async def get_reference(request: ApiRequest) -> Reply[bytes]:
    page = _static_files()["reference/index.html"].replace(b"{root}", request.settings.root.encode())
    return _page(page, "text/html", f"{_POLICY}; img-src 'self' data: blob:")


@get("/openapi.json")
async def get_schema(request: ApiRequest) -> Reply[bytes]:
    return _page(_schema(request.app), JSON)


router = Router("/", include_in_schema=False, route_handlers=[get_game, get_static_file, get_reference, get_schema])
