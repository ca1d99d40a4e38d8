"""What a client may do: keys and the rate limit."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from cachetools import TTLCache
from litestar.handlers import BaseRouteHandler

from minewright.api.requests import ApiRequest
from minewright.errors import RedisDown, ServiceError
from minewright.sharing.room import Busy

if TYPE_CHECKING:
    from minewright.redis_client.connection import Connection

_MINUTE = 60
_MAX_CLIENTS = 100_000  # counted in one process in one minute
_COUNT = """
local count = redis.call('INCR', KEYS[1])
if count == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return {count, redis.call('PTTL', KEYS[1])}
"""


def check_key(request: ApiRequest, what: str, field: str | None = None) -> None:
    """Refuse a request with no key, on a server that has keys. `what` opens the refusal's sentence."""
    if request.settings.api_keys and not request.has_key:
        wrong = "The key is not one of this server's. " if request.header(b"authorization") else ""
        raise ServiceError("unauthorized", f"{wrong}{what} needs a key: send Authorization: Bearer KEY.", field)


def require_key(request: ApiRequest, what: str, field: str | None = None) -> None:
    """As `check_key`, but a server with no keys refuses everyone."""
    if not request.settings.api_keys:
        how = "start it with MINEWRIGHT_API_KEYS=KEY, and send Authorization: Bearer KEY"
        detail = f"{what} needs a key, and this server has none: {how}. `openssl rand -hex 16` makes a key."
        raise ServiceError("unauthorized", detail, field)
    check_key(request, what, field)


async def needs_key(request: Any, _: BaseRouteHandler) -> None:
    """A guard."""
    check_key(request, "This route")


class RateLimit:
    """A guard. Litestar's own reads a count and then writes it, so requests at the same time would count as one."""

    def __init__(self) -> None:
        self._minutes: TTLCache[str, tuple[Iterator[int], float]] = TTLCache(_MAX_CLIENTS, _MINUTE)

    async def __call__(self, request: Any, handler: BaseRouteHandler) -> None:
        if handler.opt.get("probe") or request.has_key:
            return
        redis: Connection | None = request.services.backend.redis
        with suppress(RedisDown):
            client = request.client_name
            count, left = await _count_in_redis(redis, client) if redis else self._count_here(client)
            if count > (limit := request.settings.rate_limit):
                raise Busy(f"A client with no key may send {limit:,} requests a minute: try again.", left)

    def _count_here(self, client: str) -> tuple[int, float]:
        """The requests in the minute that the client's first began, and the seconds that are left of it."""
        now = time.monotonic()
        counter, end = self._minutes.setdefault(client, (itertools.count(1), now + _MINUTE))
        return next(counter), end - now


async def _count_in_redis(connection: "Connection", client: str) -> tuple[int, float]:
    async with connection.client() as redis:
        count, left = await redis.eval(_COUNT, 1, f"minewright:rate:{client}", _MINUTE)
    return count, left / 1000
