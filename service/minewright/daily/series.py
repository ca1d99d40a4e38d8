"""A series of daily boards, and the four that are built in."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from minewright.daily.dates import time_zone, value_on
from minewright.engine.board import Board
from minewright.engine.errors import InvalidRequest
from minewright.engine.spec import PRESETS, Spec, SpecRequest, preset_name, resolve_request
from minewright.schemas.daily import SeriesEntry

FIRST_DAY = date(2020, 1, 1)
PLAYERS_ZONE = "player"
CUSTOM = "custom"  # in a name or a path, a size that is no preset
_DEFAULT_DIFFICULTY = "expert"
_EARLIEST_ZONE = "Pacific/Kiritimati"  # where each date begins
# The 25th to 75th percentile. These are not read from the histograms, which can be made again: past boards cannot.
_MIDDLE_BBBV = {"beginner": (12, 17), "intermediate": (56, 70), "expert": (158, 183), "evil": (212, 241)}

Edit = int | Board
"""What takes the place of a day's first deal: the number of a later one, or a pinned board."""


@dataclass(frozen=True)
class Terms:
    """What a series is, until its next change."""

    fields: dict[str, Any]  # of the spec, as they were given
    specs: dict[str | None, Spec]  # by difficulty, None being a custom size; their seeds mean nothing
    lives: int = 1

    def difficulty(self, asked: str | None) -> str | None:
        """What a request means, which may not be among `specs`."""
        if asked is None and len(self.specs) == 1:
            return next(iter(self.specs))
        return preset_name(_DEFAULT_DIFFICULTY if asked is None else asked)

    def offers(self, asked: str | None) -> bool:
        return self.difficulty(asked) in self.specs

    def whole_specs(self) -> dict[str, dict[str, Any]]:
        """With every default filled in, but for the seed and what is null."""
        return {name or CUSTOM: _set_fields(spec) for name, spec in self.specs.items()}


@dataclass(frozen=True)
class Series:
    name: str
    terms: dict[date, Terms]  # from each date on, in order. The first is the series' start
    zone: ZoneInfo
    sealed: bool = False
    per_player: bool = False
    follows_player: bool = False  # each request may name its own zone, and `zone` is for those that name none
    edits: dict[date, dict[str | None, Edit]] = field(default_factory=dict)  # by day and difficulty

    @property
    def start(self) -> date:
        return next(iter(self.terms))

    @property
    def takes_any_click(self) -> bool:
        return self.name == "classic"

    def terms_on(self, when: date) -> Terms:
        """Before its start, those that it will start with."""
        return value_on(when, self.terms)

    def today(self, now: float, timezone: str | None = None) -> date:
        return datetime.fromtimestamp(now, self.zone_for(timezone)).date()

    def newest_day(self, now: float) -> date:
        """The last day that has begun for any of its players."""
        return self.today(now, _EARLIEST_ZONE if self.follows_player else None)

    def zone_for(self, asked: str | None) -> ZoneInfo:
        if asked is None or asked == self.zone.key:
            return self.zone
        if not self.follows_player:
            raise InvalidRequest(
                f"timezone must be left out: the series {self.name} follows {self.zone.key} for everyone.", "timezone"
            )
        return time_zone(asked)

    def entry(self, now: float) -> SeriesEntry:
        has_begun = self.start <= self.newest_day(now)
        terms = self.terms_on(self.today(now)) if has_begun else Terms({}, {})
        return SeriesEntry(
            self.name,
            terms.fields,
            [name for name in terms.specs if name],
            PLAYERS_ZONE if self.follows_player else self.zone.key,
            self.sealed,
            self.per_player,
            terms.lives,
            self.start,
            terms.whole_specs(),
        )


def built_in(zone: ZoneInfo) -> list[Series]:
    classic, no_guess = {"safety": "cell"}, {"no_guess": True}
    middling: dict[str | None, Spec] = {
        name: resolve_request(SpecRequest(difficulty=name, no_guess=True, min_bbbv=lowest, max_bbbv=highest))
        for name, (lowest, highest) in _MIDDLE_BBBV.items()
    }
    return [
        Series("classic", {FIRST_DAY: Terms(classic, resolve_specs(classic))}, zone),
        Series("no_guess", {FIRST_DAY: Terms(no_guess, resolve_specs(no_guess))}, zone),
        Series("ranked", {FIRST_DAY: Terms(no_guess, middling)}, zone, sealed=True),
        Series("matched", {FIRST_DAY: Terms(no_guess, middling)}, zone, sealed=True, per_player=True),
    ]


def resolve_specs(fields: dict[str, Any]) -> dict[str | None, Spec]:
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


def _set_fields(spec: Spec) -> dict[str, Any]:
    fields = msgspec.to_builtins(spec)
    return {name: value for name, value in fields.items() if value is not None and name != "seed"}
