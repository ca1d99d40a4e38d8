"""Settings, read from MINEWRIGHT_* variables. docs/operations.md lists them."""

import difflib
import ipaddress
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct

from minewright.engine.errors import InvalidRequest, quoted

PREFIX = "MINEWRIGHT_"
DEVELOPMENT_SECRET = "minewright-development"  # past daily boards of servers without a secret depend on it
_READ_ELSEWHERE = ("cache_dir",)
_ORIGIN = re.compile(r"\*|null|[a-z][a-z0-9+.-]*://[a-z0-9._:\[\]-]+")


def _whole(lowest: int, highest: int) -> Meta:
    return Meta(ge=lowest, le=highest, description=f"a whole number from {lowest:,} to {highest:,}")


class Settings(Struct, frozen=True):
    host: str = "127.0.0.1"
    port: Annotated[int, _whole(0, 65535)] = 8000
    processes: Annotated[int, _whole(1, 256)] = 1
    threads: Annotated[int, _whole(1, 64)] = 2
    redis_url: str = ""
    daily_secret: str = ""
    daily_timezone: str = "UTC"
    cors_origins: str = "*"
    max_backlog: Annotated[int, _whole(1, 100_000)] = 256
    max_long_jobs: Annotated[int, _whole(1, 1000)] = 8
    results_mb: Annotated[int, _whole(1, 100_000)] = 128
    stock_mb: Annotated[int, _whole(0, 100_000)] = 32
    drain_seconds: Annotated[float, Meta(ge=0, le=300, description="a number from 0 to 300")] = 1.0
    heartbeat_file: str = ""
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], Meta(description="debug, info, warning or error")
    ] = "info"

    def __repr__(self) -> str:
        return "Settings(…)"  # two of them are secret

    @property
    def origins(self) -> list[str]:
        return [origin.strip().rstrip("/").lower() for origin in self.cors_origins.split(",") if origin.strip()]

    @property
    def on_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def read_settings(environment: Mapping[str, str], **flags: object) -> Settings:
    """Flags that are not None win over the environment, in which an empty variable counts as unset."""
    given: dict[str, object] = {
        name.removeprefix(PREFIX).lower(): value
        for name, value in environment.items()
        if name.startswith(PREFIX) and value
    }
    given |= {name: value for name, value in flags.items() if value is not None}
    kinds = Settings.__annotations__
    for name in given.keys() - kinds.keys() - set(_READ_ELSEWHERE):
        # Kubernetes adds variables with this prefix, so only a near miss is taken for a slip.
        if near := difflib.get_close_matches(name, [*kinds, *_READ_ELSEWHERE], 1, 0.85):
            raise _wrong(name, f"is not a setting: did you mean {PREFIX}{near[0].upper()}?")
    settings = Settings(**{name: _convert(name, given[name]) for name in kinds if name in given})
    _check(settings)
    return settings


def _convert(name: str, value: object) -> Any:
    kind = Settings.__annotations__[name]
    try:
        return msgspec.convert(
            value.lower() if name == "log_level" and isinstance(value, str) else value, kind, strict=False
        )
    except msgspec.ValidationError:
        raise _wrong(name, f"must be {kind.__metadata__[0].description}, not {quoted(value)}.") from None


def _check(settings: Settings) -> None:
    try:
        ZoneInfo(settings.daily_timezone)
    except (KeyError, ValueError, OSError):
        zone = quoted(settings.daily_timezone)
        raise _wrong("daily_timezone", f"must be an IANA zone such as Europe/Paris, not {zone}.") from None
    for origin in settings.origins:
        if not _ORIGIN.fullmatch(origin):
            raise _wrong("cors_origins", f"must be * or origins such as https://example.com, not {quoted(origin)}.")
    if settings.redis_url:
        _check_redis_url(settings.redis_url)


def _check_redis_url(url: str) -> None:
    from redis import ConnectionPool  # slow to import, and most commands need no Redis

    try:
        ConnectionPool.from_url(url).make_connection()
    except (ValueError, TypeError):
        # The value is left out, as it may hold a password.
        raise _wrong("redis_url", "must be a URL such as redis://host:6379/0, rediss://… or unix://….") from None


def _wrong(name: str, complaint: str) -> InvalidRequest:
    return InvalidRequest(f"{PREFIX}{name.upper()} {complaint}")
