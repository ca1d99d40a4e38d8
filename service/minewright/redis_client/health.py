"""Whether Redis can do what we need. A fault is logged once, with its cause."""

import time
from urllib.parse import parse_qsl, urlencode

from redis import Redis, RedisError, exceptions

from minewright.logs import log

NO_ANSWER = (exceptions.ConnectionError, exceptions.TimeoutError)
_UNREACHABLE = "cannot be reached"
_CAUSES = (
    (exceptions.OutOfMemoryError, "is full: raise its maxmemory, or lower MINEWRIGHT_RESULTS_MB"),
    (exceptions.ReadOnlyError, "is read-only: MINEWRIGHT_REDIS_URL must name the primary"),
    ((exceptions.ClusterError, exceptions.ClusterCrossSlotError, exceptions.AskError), "is in cluster mode"),
    ((exceptions.AuthenticationError, exceptions.NoPermissionError), "denies this user permission"),
    (NO_ANSWER, _UNREACHABLE),
    (RedisError, "refuses a command"),
)
# A Redis that is nearly full takes some writes and refuses others, which would fill the log.
_QUIET_SECONDS = 60


def plain_url(url: str) -> str:
    """Without the options that change the form of replies, which RQ and we rely on."""
    address, _, query = url.partition("?")
    options = [each for each in parse_qsl(query) if each[0] not in ("protocol", "decode_responses", "legacy_responses")]
    return f"{address}?{urlencode([*options, ('protocol', 2)])}"


def probe(redis: Redis) -> None:
    """A ping would pass a Redis that is full, a replica, in a cluster or shut to scripts. This leaves nothing."""
    stream, queue = "rq:results:minewright-probe", "minewright:probe"
    with redis.pipeline() as pipeline:
        pipeline.xadd(stream, {"probe": 1})
        pipeline.eval("return redis.call('RPUSH', KEYS[1], 1)", 1, queue)
        pipeline.delete(stream, queue)
        pipeline.execute()


class RedisHealth:
    def __init__(self, meanwhile: str) -> None:
        self._meanwhile = meanwhile
        self._cause: str | None = None
        self._quiet_until: dict[str, float] = {}
        self._said = False

    @property
    def up(self) -> bool:
        return self._cause is None

    @property
    def reachable(self) -> bool:
        return self._cause != _UNREACHABLE

    def failed(self, error: RedisError) -> None:
        cause = next(cause for kinds, cause in _CAUSES if isinstance(error, kinds))
        if cause != self._cause and time.monotonic() >= self._quiet_until.get(cause, 0):
            log.warning("Redis %s (%s). %s", cause, error, self._meanwhile)
            self._said = True
        if cause != _UNREACHABLE:
            self._quiet_until[cause] = time.monotonic() + _QUIET_SECONDS
        self._cause = cause

    def passed(self) -> None:
        if self._said:
            log.warning("Redis is back.")
        self._cause, self._said = None, False
