"""Series of daily boards: those built in, and those of MINEWRIGHT_SERIES_FILE."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from minewright.daily.zones import time_zone
from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.playing.game import MAX_LIVES
from minewright.engine.spec import PRESETS, Spec, SpecRequest, check_range, preset_name, resolve_request
from minewright.formats.lines import decode
from minewright.schemas.daily import SeriesEntry
from minewright.settings import Settings

_DEFAULT_DIFFICULTY = "expert"
_BUILT_IN = ("classic", "no_guess", "ranked", "matched")
_PLAYERS_ZONE = "player"
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_FIELDS: dict[str, tuple[type, str]] = {
    "spec": (dict, 'a table such as { difficulty = "expert" }'),
    "timezone": (str, 'an IANA zone such as Europe/Paris, or "player"'),
    "sealed": (bool, "true or false"),
    "per_player": (bool, "true or false"),
    "lives": (int, "a whole number"),
}
# The 25th to 75th percentile. These are not read from the histograms, which can be made again: past boards cannot.
_MIDDLE_BBBV = {"beginner": (12, 17), "intermediate": (56, 70), "expert": (158, 183), "evil": (212, 241)}


@dataclass(frozen=True)
class Series:
    name: str
    fields: dict[str, Any]  # of the spec, as they were given
    specs: dict[str | None, Spec]  # by difficulty, None being a custom size; their seeds mean nothing
    zone: ZoneInfo
    sealed: bool = False
    per_player: bool = False
    lives: int = 1
    follows_player: bool = False  # each request may name its own zone, and `zone` is for those that name none

    @property
    def starts_anywhere(self) -> bool:
        return self.name == "classic"

    def difficulty(self, asked: str | None) -> str | None:
        """The key to `specs` that a request means."""
        if asked is None and len(self.specs) == 1:
            return next(iter(self.specs))
        name = preset_name(_DEFAULT_DIFFICULTY if asked is None else asked)
        if name not in self.specs:
            choices = "left out" if None in self.specs else " or ".join(map(str, self.specs))
            raise InvalidRequest(f"difficulty must be {choices} for the series {self.name}, not {name}.", "difficulty")
        return name

    def zone_for(self, asked: str | None) -> ZoneInfo:
        if asked is None or asked == self.zone.key:
            return self.zone
        if not self.follows_player:
            raise InvalidRequest(
                f"timezone must be left out: the series {self.name} follows {self.zone.key} for everyone.", "timezone"
            )
        return time_zone(asked)

    def entry(self) -> SeriesEntry:
        difficulties = [name for name in self.specs if name]
        zone = _PLAYERS_ZONE if self.follows_player else self.zone.key
        return SeriesEntry(self.name, self.fields, difficulties, zone, self.sealed, self.per_player, self.lives)


def all_series(settings: Settings) -> dict[str, Series]:
    """Raises InvalidRequest, naming the series and the field, if the file is wrong."""
    zone = time_zone(settings.daily_timezone, "MINEWRIGHT_DAILY_TIMEZONE")
    found = {series.name: series for series in _built_in(zone)}
    for name, table in _read_file(settings.series_file).items():
        try:
            if name in _BUILT_IN:
                raise InvalidRequest("the name is that of a built-in series.")
            found[name] = _read_series(name, table, zone)
        except InvalidRequest as error:
            raise InvalidRequest(f"MINEWRIGHT_SERIES_FILE, series {quoted(name)}: {error.detail}") from None
    return found


def _built_in(zone: ZoneInfo) -> list[Series]:
    classic, no_guess = {"safety": "cell"}, {"no_guess": True}
    middling: dict[str | None, Spec] = {
        name: resolve_request(SpecRequest(difficulty=name, no_guess=True, min_bbbv=lowest, max_bbbv=highest))
        for name, (lowest, highest) in _MIDDLE_BBBV.items()
    }
    return [
        Series("classic", classic, _specs(classic), zone),
        Series("no_guess", no_guess, _specs(no_guess), zone),
        Series("ranked", no_guess, middling, zone, sealed=True),
        Series("matched", no_guess, middling, zone, sealed=True, per_player=True),
    ]


def _read_file(path: str) -> dict[str, Any]:
    try:
        if (content := decode(Path(path).read_bytes()) if path else "") is None:
            raise InvalidRequest("MINEWRIGHT_SERIES_FILE must be a text file, but this one is binary.")
        return tomllib.loads(re.sub("\r\n?", "\n", content))
    except OSError as error:
        raise InvalidRequest(f"MINEWRIGHT_SERIES_FILE cannot be read: {error}.") from None
    except tomllib.TOMLDecodeError as error:
        raise InvalidRequest(f"MINEWRIGHT_SERIES_FILE is not TOML: {error}.") from None


def _read_series(name: str, table: object, zone: ZoneInfo) -> Series:
    if not _NAME.fullmatch(name):
        raise InvalidRequest("the name must be 1 to 64 of the letters a to z, digits, - and _.")
    if not isinstance(table, dict):
        raise InvalidRequest("each series must be a table, under a line such as [weekend].")
    for field, value in table.items():
        if field not in _FIELDS:
            raise InvalidRequest(f"{quoted(field)} is not a field: use {', '.join(_FIELDS)}.")
        if type(value) is not _FIELDS[field][0]:
            raise _wrong(field, value)
    fields, per_player, lives = table.get("spec", {}), table.get("per_player", False), table.get("lives", 1)
    sealed, follows_player = table.get("sealed", False) or per_player, table.get("timezone") == _PLAYERS_ZONE
    check_range("lives", lives, 1, MAX_LIVES)
    if follows_player and sealed:
        raise InvalidRequest('timezone cannot be "player" in a sealed series: its day must end at once for everyone.')
    zone = zone if follows_player else time_zone(table.get("timezone", zone.key))
    return Series(name, fields, _specs(fields), zone, sealed, per_player, lives, follows_player)


def _wrong(field: str, value: object) -> InvalidRequest:
    return InvalidRequest(f"{field} must be {_FIELDS[field][1]}, not {quoted(value)}.")


def _specs(fields: dict[str, Any]) -> dict[str | None, Spec]:
    """A spec with no size serves every preset that can meet it."""
    if "seed" in fields:
        raise InvalidRequest("spec.seed must be left out: each day's comes from the secret.")
    try:
        request = msgspec.convert(fields, SpecRequest)
    except msgspec.ValidationError as error:
        raise InvalidRequest(f"spec is wrong: {str(error).replace('`$.', '`spec.')}.") from None
    sized = fields.keys() & {"difficulty", "width", "height", "mines"}
    specs, errors = {}, []
    for sized_request in [request] if sized else [replace(request, difficulty=name) for name in PRESETS]:
        try:
            spec = resolve_request(sized_request)
            specs[sized_request.difficulty and preset_name(sized_request.difficulty)] = spec
        except InvalidRequest as error:
            errors.append(error)
    if not specs:
        raise InvalidRequest(f"in spec, {errors[-1].detail}")
    return specs
