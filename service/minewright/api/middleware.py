"""What every request gets, routed or not: its client, an id, HEAD, its timing, a metric and a line in the log."""

import asyncio
import logging
import random
import re
import time
from functools import partial
from typing import Any

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from minewright.api import metrics
from minewright.api.clients import trusted_networks
from minewright.api.services import Api
from minewright.logs import log, request_id, write_line

_CLIENT_ID = re.compile(rb"[A-Za-z0-9._-]{1,64}")
_SECRET_ID = re.compile("/(games|races)/+[^/]+")  # is all that it takes to play
_LOGGED_PATH_LENGTH = 200
# nginx holds events back unless told not to. After a HEAD the stream goes on, so its connection cannot be used again.
_STREAM_HEADERS = {b"x-accel-buffering": b"no", b"cache-control": b"no-store", b"connection": b"close"}


class RequestMiddleware:
    """It wraps the application, as the middleware that Litestar is given never sees a 404 or a 405."""

    def __init__(self, app: Api, trusted_proxies: str) -> None:
        self._proxies = ProxyHeadersMiddleware(app, trusted_networks(trusted_proxies))  # type: ignore[arg-type]
        self.app = self._proxies if trusted_proxies else app
        self._warned = False
        self._watchers_turn = asyncio.Lock()
        assert app.cors_config is not None
        self._defaults = {b"x-content-type-options": b"nosniff", b"cache-control": b"no-store"}
        self._varies_by_origin = not app.cors_config.is_allow_all_origins
        if not self._varies_by_origin:
            # Litestar adds these only where there is an Origin, but a cache serves one copy to all.
            self._defaults |= {k.lower().encode(): v.encode() for k, v in app.cors_config.simple_headers.items()}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        if scope["path"].endswith("/events"):
            await self._take_turn()
            receive = partial(self._receive_in_turn, receive)
        start, method = time.perf_counter(), scope["method"]
        sent = dict(scope["headers"])
        if b"x-forwarded-for" in sent and not self._warned:
            self._check_proxy(scope["client"][0])
        offered = sent.get(b"x-request-id")
        identifier = offered if offered and _CLIENT_ID.fullmatch(offered) else b"%016x" % random.getrandbits(64)
        request_id.set(identifier.decode())
        status, source = 500, b"inline"

        async def send_with_headers(message: Any) -> None:
            nonlocal status, source
            if message["type"] == "http.response.start":
                headers = {**self._defaults, **dict(message["headers"]), b"x-request-id": identifier}
                status, source = message["status"], headers.get(b"server-timing", source)
                headers[b"server-timing"] = b"%s;dur=%.2f" % (source, 1000 * (time.perf_counter() - start))
                if self._varies_by_origin:
                    headers[b"vary"] = b"Origin, Accept-Encoding"
                if headers.get(b"content-type", b"").startswith(b"text/event-stream"):
                    headers |= _STREAM_HEADERS
                message["headers"] = headers.items()
            await send(message)

        # The server still sees HEAD in its own scope, and leaves the body out.
        inner: Any = {**scope, "method": "GET"} if method == "HEAD" else scope
        try:
            await self.app(inner, receive, send_with_headers)
        finally:
            # Later, so that a crowd's records are made together, while their code is in the processor's cache.
            asyncio.get_running_loop().call_soon(_record, inner, method, status, source, time.perf_counter() - start)

    async def _take_turn(self) -> None:
        """One in each round of the event loop, or watchers who come or go together would stall all other requests."""
        async with self._watchers_turn:
            await asyncio.sleep(0)

    async def _receive_in_turn(self, receive: Any) -> Any:
        if (message := await receive())["type"] == "http.disconnect":
            await self._take_turn()
        return message

    def _check_proxy(self, peer: str) -> None:
        if peer not in self._proxies.trusted_hosts:
            self._warned = True
            advice = "If it is your proxy, add it to MINEWRIGHT_TRUSTED_PROXIES, or all its visitors share one limit."
            log.warning("%s forwarded a request, but is not a trusted proxy. %s", peer, advice)


def _record(scope: Any, method: str, status: int, timing: bytes, seconds: float) -> None:
    route, source = scope.get("path_template") or "unmatched", timing.decode()
    metrics.request_seconds(route, source, status).observe(seconds)
    if log.isEnabledFor(logging.INFO):
        path = _SECRET_ID.sub(_hide_id, scope["path"][:_LOGGED_PATH_LENGTH])
        fields = {"method": method, "path": path, "status": status, "source": source, "ms": round(1000 * seconds, 2)}
        write_line("info", "request", fields)


def _hide_id(found: re.Match[str]) -> str:
    return f"/{found[1]}/{{id}}"
