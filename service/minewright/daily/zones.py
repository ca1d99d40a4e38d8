"""Time zones, from the pinned tzdata alone. `ZoneInfo(name)` prefers the system's files, which differ among hosts."""

from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from minewright.engine.errors import InvalidRequest, quoted

_NAMES = frozenset(files("tzdata").joinpath("zones").read_text("utf-8").split())


@cache
def time_zone(name: str, field: str = "timezone") -> ZoneInfo:
    if name not in _NAMES:
        raise InvalidRequest(f"{field} must be an IANA zone such as Europe/Paris, not {quoted(name)}.", field)
    with files("tzdata").joinpath(f"zoneinfo/{name}").open("rb") as file:
        return ZoneInfo.from_file(file, name)
