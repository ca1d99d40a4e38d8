"""Writing responses. Most bodies arrive here as finished bytes, from wherever they were made."""

import re
import traceback
from email.utils import formatdate
from functools import lru_cache, partial
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
from litestar import Response
from litestar.exceptions import ClientException, MethodNotAllowedException, NotFoundException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse
from litestar.types import ASGIApp, Receive, Scope, Send

from minewright.api.large import LargeBodies, stored
from minewright.engine.errors import MinewrightError, quoted
from minewright.errors import ServiceError, problem_for
from minewright.jobs.bodies import LargeBody
from minewright.jobs.runner import Source
from minewright.logs import log
from minewright.schemas.common import MAX_BODY_BYTES

T = TypeVar("T")

JSON = "application/json"
PROBLEM_JSON = "application/problem+json"
POLL_SECONDS = "1"
_METHODS = ("GET", "HEAD", "POST", "DELETE", "OPTIONS")
_RETRY_SECONDS = 2
_LARGE_BYTES = 32_768
_TAKES_GZIP = re.compile(rb"(?:^|,)\s*gzip\s*(?:,|$|;\s*q=(?:1|0\.0*[1-9]))", re.IGNORECASE)


class HungUp(Exception):
    """The client left before its answer was ready."""


class Reply(Response[T]):
    """`T` is what the body holds, for the schema. With `cache_seconds` it has an ETag, and may become a 304."""

    __slots__ = ("_body",)

    def __init__(
        self,
        body: T | bytes | LargeBody,
        source: Source = "inline",
        *,
        media_type: str = JSON,
        status: int = 200,
        headers: dict[str, str] | None = None,
        cache_seconds: int | None = None,
        etag: str = "",
    ) -> None:
        self._body = body if isinstance(body, bytes | LargeBody) else msgspec.json.encode(body)
        # The middleware adds the duration to Server-Timing.
        headers = {"server-timing": source, **(headers or {})}
        if cache_seconds is not None:
            headers |= {"etag": etag or entity_tag(self._body), "cache-control": f"public, max-age={cache_seconds}"}
        super().__init__(self._body, media_type=media_type, status_code=status, headers=headers)  # type: ignore[arg-type]

    def expire_at(self, moment: float) -> None:
        """In place of `max-age`, which starts again at each cache that sends no `Age`, as nginx sends none."""
        if "etag" in self.headers:
            # nginx still gives out its copy during the second that is named.
            self.headers |= {"cache-control": "public, must-revalidate", "expires": _http_date(int(moment) - 1)}

    def to_asgi_response(self, app: Any, request: Any, **_: Any) -> ASGIApp:  # type: ignore[override]
        headers, large = self.headers, len(self._body) > _LARGE_BYTES
        if large:
            headers["vary"] = "Accept-Encoding"
        gzip = large and _TAKES_GZIP.search(request.header(b"accept-encoding"))
        if etag := headers.get("etag"):
            if gzip:
                headers["etag"] = f"W/{etag}"
            if _is_current(request.header(b"if-none-match"), etag):
                return ASGIResponse(status_code=304, headers=headers)
        if gzip:
            headers["content-encoding"] = "gzip"
        else:
            headers["content-length"] = str(len(self._body))
        media_type = str(self.media_type)
        headers["content-type"] = f"{media_type}; charset=utf-8" if media_type.startswith("text/") else media_type
        return partial(self._send_in_pieces, request) if large else self._send_whole

    async def _send_whole(self, scope: Scope, receive: Receive, send: Any) -> None:
        headers = [(name.encode(), value.encode("latin-1")) for name, value in self.headers.items()]
        await send({"type": "http.response.start", "status": self.status_code, "headers": headers})
        await send({"type": "http.response.body", "body": bytes(self._body)})

    async def _send_in_pieces(self, request: Any, scope: Scope, receive: Receive, send: Send) -> None:
        bodies: LargeBodies = request.large_bodies
        with bodies.sending(request.client_name, self._body):
            pieces = bodies.pieces(self._body, gzip="content-encoding" in self.headers)
            response = ASGIStreamingResponse(iterator=pieces, status_code=self.status_code, headers=self.headers)
            await response(scope, receive, send)


def entity_tag(body: bytes | LargeBody) -> str:
    return f'"{blake2b(stored(body), digest_size=12).hexdigest()}"'


@lru_cache(maxsize=64)
def _http_date(moment: int) -> str:
    return formatdate(moment, usegmt=True)


def _is_current(known_tags: bytes, etag: str) -> bool:
    return known_tags == b"*" or etag.encode() in known_tags


def problem_response(request: Any, error: Exception) -> Response[bytes]:
    """Every error ends here, those of the router and the unexpected ones included."""
    headers = {}
    if isinstance(error, HungUp):
        return Response(b"", status_code=499)  # no one reads it but the log, where it means what nginx's does
    if isinstance(error, NotFoundException):
        docs = request.settings.root + "/docs"
        error = ServiceError("not_found", f"There is no route {quoted(request.scope['path'])}: {docs} lists them.")
    elif isinstance(error, MethodNotAllowedException):
        methods = set((error.headers or {})["allow"].split(", "))
        methods |= {"HEAD"} if "GET" in methods else set()
        headers["allow"] = ", ".join(method for method in _METHODS if method in methods)
        error = ServiceError("method_not_allowed", f"This route takes {headers['allow']}, not {request.method}.")
    elif isinstance(error, RequestEntityTooLarge):
        error = ServiceError("too_large", f"The body must be at most 4 MiB ({MAX_BODY_BYTES:,} bytes).")
    elif isinstance(error, ClientException):
        error = ServiceError("malformed_request", f"{error.detail}.")
    elif not isinstance(error, MinewrightError):
        log.error("A request failed.", exc_info=error)
    problem = problem_for(error)
    traceback.clear_frames(error.__traceback__)  # or a cycle keeps a large body until the next full collection
    if problem.code in ("busy", "unavailable"):
        headers["retry-after"] = str(getattr(error, "retry_seconds", _RETRY_SECONDS))
    elif problem.code == "unauthorized":
        headers["www-authenticate"] = "Bearer"
    elif problem.code == "unsupported_encoding":
        headers["accept-encoding"] = "identity"
    return Response(msgspec.json.encode(problem), status_code=problem.status, media_type=PROBLEM_JSON, headers=headers)
