"""The one middleware: request ids, CORS, HEAD, timing, metrics and the log line.

Litestar has a middleware for each of these, but together they cost several times what a board does.
"""

import logging
import random
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from minewright.api import metrics
from minewright.logs import log, request_id, write_line

Scope: TypeAlias = dict[str, Any]
Send: TypeAlias = Callable[[dict[str, Any]], Awaitable[None]]
Headers: TypeAlias = list[tuple[bytes, bytes]]

_CLIENT_ID = re.compile(rb"[A-Za-z0-9._-]{1,64}")
_HEADER_NAMES = re.compile(rb"[A-Za-z0-9_, -]{1,1024}")
_EXPOSED = (b"access-control-expose-headers", b"ETag, Location, Retry-After, Server-Timing, X-Request-Id")
_NO_SNIFFING = (b"x-content-type-options", b"nosniff")
_LOGGED_PATH_LENGTH = 200


class Edge:
    def __init__(self, app: Any, origins: list[str]) -> None:
        self.app = app
        self._origins = {origin.encode() for origin in origins}

    async def __call__(self, scope: Scope, receive: Any, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        start, method, received = time.perf_counter(), scope["method"], dict(scope["headers"])
        offered = received.get(b"x-request-id")
        identifier = offered if offered and _CLIENT_ID.fullmatch(offered) else b"%016x" % random.getrandbits(64)
        request_id.set(identifier.decode())
        added = [(b"x-request-id", identifier), _NO_SNIFFING, *self._cors(received.get(b"origin"))]
        status, source = 500, b"inline"

        async def send_with_headers(message: dict[str, Any]) -> None:
            nonlocal status, source
            if message["type"] == "http.response.start":
                headers = dict(message["headers"])
                status, source = message["status"], headers.get(b"server-timing", source)
                headers[b"server-timing"] = b"%s;dur=%.2f" % (source, 1000 * (time.perf_counter() - start))
                if self.app.state.draining:
                    headers[b"connection"] = b"close"  # so that the client's next request goes to another replica
                message["headers"] = [*headers.items(), *added]
            await send(message)

        # The server still sees HEAD in its own scope, and leaves the body out.
        inner = {**scope, "method": "GET"} if method == "HEAD" else scope
        try:
            if method == "OPTIONS" and b"access-control-request-method" in received:
                await _preflight(received, send_with_headers)
            else:
                await self.app(inner, receive, send_with_headers)
        finally:
            _record(inner, method, status, source.decode(), time.perf_counter() - start)

    def _cors(self, origin: bytes | None) -> Headers:
        """`*` goes on every response, so that a cache can serve one copy to all."""
        if b"*" in self._origins:
            return [(b"access-control-allow-origin", b"*"), _EXPOSED]
        allowed = [(b"access-control-allow-origin", origin), _EXPOSED] if origin and origin in self._origins else []
        return [*allowed, (b"vary", b"Origin")]


async def _preflight(received: dict[bytes, bytes], send: Send) -> None:
    """No route takes credentials, so any header may be sent."""
    asked = received.get(b"access-control-request-headers", b"")
    headers = [
        (b"access-control-allow-methods", b"GET, HEAD, POST"),
        (b"access-control-allow-headers", asked if _HEADER_NAMES.fullmatch(asked) else b"*"),
        (b"access-control-max-age", b"86400"),
    ]
    await send({"type": "http.response.start", "status": 204, "headers": headers})
    await send({"type": "http.response.body"})


def _record(scope: Scope, method: str, status: int, source: str, seconds: float) -> None:
    route = scope.get("path_template") or "unmatched"
    metrics.request_seconds(route, source, status).observe(seconds)
    if log.isEnabledFor(logging.INFO):
        fields: dict[str, object] = {
            "method": method,
            "path": scope["path"][:_LOGGED_PATH_LENGTH],
            "status": status,
            "source": source,
            "ms": round(1000 * seconds, 2),
        }
        write_line("info", "request", fields)
