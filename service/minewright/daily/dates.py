"""Dates, and when they begin and end."""

from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from importlib.resources import files
from typing import TypeVar
from zoneinfo import ZoneInfo

import msgspec

from minewright.engine.errors import InvalidRequest, quoted

Value = TypeVar("Value")

ONE_DAY = timedelta(days=1)
_ZONES = frozenset(files("tzdata").joinpath("zones").read_text("utf-8").split())
_LAST_YEAR = 9998  # a day must have a next one, in every zone


def parse_date(text: str, field: str = "date") -> date:
    try:
        return msgspec.convert(text, date)
    except (msgspec.ValidationError, UnicodeError):
        raise InvalidRequest(f"{field} must be a day written YYYY-MM-DD, not {quoted(text)}.", field) from None


def check_year(when: date) -> date:
    if when.year > _LAST_YEAR:
        raise InvalidRequest(f"The calendar ends with the year {_LAST_YEAR}, so it has no {when}.")
    return when


def dates_from(first: date, last: date) -> list[date]:
    return [first + offset * ONE_DAY for offset in range((last - first).days + 1)]


@cache
def time_zone(name: str, field: str = "timezone") -> ZoneInfo:
    """From the pinned tzdata alone. `ZoneInfo(name)` prefers the system's files, which differ among hosts."""
    if name not in _ZONES:
        raise InvalidRequest(f"{field} must be an IANA zone such as Europe/Paris, not {quoted(name)}.", field)
    with files("tzdata").joinpath(f"zoneinfo/{name}").open("rb") as file:
        return ZoneInfo.from_file(file, name)


@lru_cache(maxsize=64)
def bounds(when: date, zone: ZoneInfo) -> tuple[datetime, datetime]:
    return _midnight(when, zone), _midnight(when + ONE_DAY, zone)


def _midnight(when: date, zone: ZoneInfo) -> datetime:
    # The trip through UTC moves a midnight that the clocks skip to the first time that exists.
    return datetime(when.year, when.month, when.day, tzinfo=zone).astimezone(UTC).astimezone(zone)


def value_on(when: date, timeline: dict[date, Value]) -> Value:
    """A timeline gives a value from each of its dates on, in order. Its first value holds before that too."""
    for first in reversed(timeline):
        if first <= when:
            break
    return timeline[first]
