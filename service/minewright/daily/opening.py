"""Opening the calendar as a server or a command starts: its secret, and the check against the days already served."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from minewright.daily.calendar import Calendar
from minewright.daily.refusals import explain
from minewright.daily.secret_file import fresh_secret, make_secret, read_secret, save_secret
from minewright.daily.secrets import check_strength
from minewright.daily.served import ServedDays
from minewright.daily.served_store import DayStore, Found, RedisDays, SqliteDays
from minewright.engine.errors import InvalidRequest
from minewright.errors import ServiceError
from minewright.logs import log
from minewright.settings import Settings

_REDIS_SECONDS = 1


def open_to_serve(settings: Settings, rewrite: bool = False) -> ServedDays:
    """Raises a MinewrightError, which says what to type, unless these settings may serve."""
    days = open_to_read(settings, rewrite)
    check_strength(days.calendar.secrets.values(), days.calendar.next_day())
    try:
        with _store(settings) as store:
            while changes := days.compare(found := store.read(), rewrite):
                if not rewrite:
                    _refuse_conflicts(days)
                store.write(found.values, changes)
    except ServiceError:
        if rewrite:
            raise
    _refuse_conflicts(days)  # where the store could not be reached, the server checks once it can be
    return days


def open_to_read(settings: Settings, rewrite: bool = False) -> ServedDays:
    """It tells the store nothing. But it makes a secret that is missing, so that a later server agrees."""
    _check_has_secret(settings)
    # The store is read before the file. Whoever has written to it has saved its secret by then.
    found, file = _read_store(settings), settings.secret_file
    saved = read_secret(file) if file else None
    if file and saved is None:
        made = make_secret(time.time(), today_is_in_use=bool(found and found.used_without_record))
        if not rewrite:  # a file that is left behind would look like the one that is missing
            _refuse_conflicts(_compared(Calendar(settings, made), found, rewrite), f"There is no file {file}. ")
        save_secret(file, made)
        if (saved := read_secret(file)) == made:
            log.warning("Made a secret for the daily boards, in %s. Keep that file: the boards depend on it.", file)
    return _compared(Calendar(settings, saved), found, rewrite)


def _check_has_secret(settings: Settings) -> None:
    """Elsewhere than on loopback the state folder may not last, or be shared by all the replicas."""
    if settings.daily_secret or settings.daily_secret_file or settings.on_loopback:
        return
    remedy = f"Name a file to keep it in, or set and keep MINEWRIGHT_DAILY_SECRET={fresh_secret()}"
    if (file := settings.secret_file) and os.path.exists(file):  # noqa: PTH110 (never raises)
        remedy = f"To keep this machine's boards, set MINEWRIGHT_DAILY_SECRET_FILE={file} and nothing else. {remedy}"
    raise InvalidRequest(
        f"MINEWRIGHT_DAILY_SECRET or MINEWRIGHT_DAILY_SECRET_FILE must be set to serve on {settings.host}. {remedy}"
    )


def _read_store(settings: Settings) -> Found | None:
    try:
        with _store(settings) as store:
            return store.read()
    except ServiceError as error:
        log.warning("The days that were served cannot be checked for now: %s", error.detail)
        return None


def _compared(calendar: Calendar, found: Found | None, rewrite: bool) -> ServedDays:
    days = ServedDays(calendar)
    if found is not None:
        days.compare(found, rewrite)
    return days


def _refuse_conflicts(days: ServedDays, preface: str = "") -> None:
    for conflict in days.conflicts.values():
        raise InvalidRequest(preface + explain(conflict, days.calendar))


@contextmanager
def _store(settings: Settings) -> Iterator[DayStore]:
    """Its failures become ServiceErrors."""
    if not settings.redis_url:
        yield SqliteDays(settings.state_folder)
        return
    from redis import Redis, RedisError  # slow to import, and most commands need no Redis

    from minewright.redis_client.health import plain_url

    timeouts = {"socket_timeout": _REDIS_SECONDS, "socket_connect_timeout": _REDIS_SECONDS}
    try:
        with Redis.from_url(plain_url(settings.redis_url), **timeouts) as redis:
            yield RedisDays(redis)
    except RedisError as error:
        raise ServiceError("unavailable", f"Redis cannot be used ({error}).") from None
