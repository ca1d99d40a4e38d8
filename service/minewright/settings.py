"""Settings, read from MINEWRIGHT_* variables. docs/operating/settings.md lists them."""

import difflib
import ipaddress
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from minewright.engine.errors import InvalidRequest, quoted

PREFIX = "MINEWRIGHT_"
_READ_ELSEWHERE = ("cache_dir",)
# What Kubernetes sets for each Service whose name begins with minewright.
_SERVICE_LINK = re.compile(r"_(SERVICE_HOST|SERVICE_PORT\w*|PORT|PORT_\d+_(TCP|UDP)\w*)$")
# If a variable with such a word were ignored, the server would be open, or keep its data in the wrong place.
_VITAL = {"key": "api_keys", "secret": "daily_secret", "redis": "redis_url", "state": "state_dir"}
SAFE_LENGTH = 16  # of a key or a secret
_ORIGIN = re.compile(r"\*|null|[a-z][a-z0-9+.-]*://[a-z0-9._:\[\]-]+")

_KEY = re.compile(r"[!-~]+")
_ROOT_PATH = re.compile(r"(/(?!\.\.?(?:/|$))[A-Za-z0-9._~-]+)*/?")

_Switch = Annotated[bool, Meta(description="true or false")]


def _whole(lowest: int, highest: int) -> Meta:
    return Meta(ge=lowest, le=highest, description=f"a whole number from {lowest:,} to {highest:,}")


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)


def networks(text: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return [ipaddress.ip_network(item, strict=False) for item in _items(text)]


class Settings(Struct, frozen=True):
    host: str = "127.0.0.1"
    port: Annotated[int, _whole(0, 65535)] = 8000
    processes: Annotated[int, _whole(1, 256)] = 1
    threads: Annotated[int, _whole(1, 64)] = 2
    redis_url: str = ""
    redis_is_durable: _Switch = False
    daily_secret: str = ""
    daily_secret_file: str = ""
    daily_timezone: str = "UTC"
    daily_rotation: str = ""
    series_file: str = ""
    state_dir: str = ""
    max_games: Annotated[int, _whole(1, 100_000_000)] = 100_000
    cors_origins: str = "*"
    api_keys: str = ""
    rate_limit: Annotated[int, _whole(0, 100_000_000)] = 0
    trusted_proxies: str = ""
    root_path: str = ""
    inline_no_guess: _Switch = False
    max_backlog: Annotated[int, _whole(1, 100_000)] = 256
    max_long_jobs: Annotated[int, _whole(1, 1000)] = 8
    max_streams: Annotated[int, _whole(1, 1_000_000)] = 2000
    results_mb: Annotated[int, _whole(1, 100_000)] = 128
    drain_seconds: Annotated[float, Meta(ge=0, le=300, description="a number from 0 to 300")] = 1.0
    heartbeat_file: str = ""
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], Meta(description="debug, info, warning or error")
    ] = "info"

    def __repr__(self) -> str:
        return "Settings(…)"  # some are secret

    @property
    def origins(self) -> list[str]:
        return [origin.rstrip("/").lower() for origin in _items(self.cors_origins)]

    @property
    def keys(self) -> list[str]:
        return _items(self.api_keys)

    @property
    def root(self) -> str:
        """What goes before each path in a link: such as `/mines`, or nothing."""
        return self.root_path.rstrip("/")

    @property
    def state_folder(self) -> Path:
        home = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.local/state"
        return _path(self.state_dir or f"{home}/minewright")

    @property
    def secret_file(self) -> Path | None:
        """Where the daily secret is kept, unless a variable holds it."""
        if self.daily_secret:
            return None
        return _path(self.daily_secret_file) if self.daily_secret_file else self.state_folder / "daily-secret"

    @property
    def on_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


_NAMES = (*Settings.__struct_fields__, *_READ_ELSEWHERE)


def read_settings(environment: Mapping[str, str], **flags: object) -> Settings:
    """Flags that are not None win over the environment, in which an empty variable counts as unset."""
    given: dict[str, object] = {
        name.removeprefix(PREFIX).lower(): value
        for name, value in environment.items()
        if name.startswith(PREFIX) and value
    }
    given |= {name: value for name, value in flags.items() if value is not None}
    kinds = Settings.__annotations__
    for variable, value in environment.items():
        if value and (meant := _slip_for(variable)):
            raise InvalidRequest(
                f"{variable} is not a setting: did you mean {PREFIX}{meant.upper()}? If not, unset it."
            )
    settings = Settings(**{name: _convert(name, given[name]) for name in kinds if name in given})
    _check(settings)
    return settings


def doubts(environment: Mapping[str, str]) -> list[str]:
    """Warnings about variables that are no settings. None gives a value away."""
    found = []
    for variable in sorted(filter(environment.get, environment)):
        name = variable.removeprefix(PREFIX).lower()
        if variable.startswith(PREFIX) and name not in _NAMES and not _SERVICE_LINK.search(variable):
            near = difflib.get_close_matches(name, _NAMES, 1)
            advice = f": did you mean {PREFIX}{near[0].upper()}?" if near else "."
            found.append(f"{variable} is not a setting, and is ignored{advice}")
    return found


def _slip_for(variable: str) -> str | None:
    """The setting that a variable was meant to be. Other programs use the prefix too, so not every name is a slip."""
    first, _, name = variable.lower().partition("_")
    if not difflib.get_close_matches(first, ["minewright"], 1, 0.7) or _SERVICE_LINK.search(variable):
        return None
    if name in _NAMES:
        return None if variable.startswith(PREFIX) else name
    near = difflib.get_close_matches(name, _NAMES, 1, 0.85)
    return next(iter(near + [setting for word, setting in _VITAL.items() if word in name]), None)


def _convert(name: str, value: object) -> Any:
    kind = Settings.__annotations__[name]
    try:
        return msgspec.convert(
            value.lower() if name == "log_level" and isinstance(value, str) else value, kind, strict=False
        )
    except msgspec.ValidationError:
        raise _wrong(name, f"must be {kind.__metadata__[0].description}, not {quoted(value)}.") from None


def _check(settings: Settings) -> None:
    for origin in settings.origins:
        if not _ORIGIN.fullmatch(origin):
            raise _wrong("cors_origins", f"must be * or origins such as https://example.com, not {quoted(origin)}.")
    if settings.redis_url:
        _check_redis_url(settings.redis_url)
    _check_access(settings)


def _check_access(settings: Settings) -> None:
    if settings.api_keys and not (settings.keys and all(map(_KEY.fullmatch, settings.keys))):
        raise _wrong("api_keys", "must be keys of ASCII with no spaces, separated by commas.")
    if any(len(key) < SAFE_LENGTH for key in settings.keys):
        raise _wrong("api_keys", f"must be keys of {SAFE_LENGTH} characters or more. `openssl rand -hex 16` makes one.")
    for proxy in _items(settings.trusted_proxies):
        try:
            networks(proxy)
        except ValueError:
            raise _wrong(
                "trusted_proxies", f"must be addresses or networks such as 10.0.0.0/8, not {quoted(proxy)}."
            ) from None
    if not _ROOT_PATH.fullmatch(settings.root_path):
        raise _wrong("root_path", f"must be a path such as /mines, not {quoted(settings.root_path)}.")


def _check_redis_url(url: str) -> None:
    from redis import ConnectionPool  # slow to import, and most commands need no Redis

    try:
        ConnectionPool.from_url(url).make_connection()
    except (ValueError, TypeError):
        # The value is left out, as it may hold a password.
        raise _wrong("redis_url", "must be a URL such as redis://host:6379/0, rediss://… or unix://….") from None


def _wrong(name: str, complaint: str) -> InvalidRequest:
    return InvalidRequest(f"{PREFIX}{name.upper()} {complaint}")
