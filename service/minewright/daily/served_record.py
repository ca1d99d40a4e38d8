"""What the store remembers of one series, and how other settings would differ from it.

Serving a day fixes it and every day before it, as anyone can ask for those.
"""

from datetime import date
from hashlib import sha256
from itertools import groupby, pairwise
from typing import NamedTuple

import msgspec
from msgspec import Struct

from minewright.daily.calendar import Calendar
from minewright.daily.dates import ONE_DAY, bounds, value_on
from minewright.daily.secrets import Secret
from minewright.daily.series import CUSTOM, Edit

Timeline = dict[date, str]  # a value from each date on


class Served(Struct, frozen=True):
    """Stored as JSON, so a field may be added with a default, but any other change needs a new version.

    Whatever is secret is there only as a keyed digest.
    """

    through: date
    ends_at: int  # of that day, in seconds from 1970
    timelines: dict[str, Timeline]  # by setting, from the series' start up to `through`


class Conflict(NamedTuple):
    """The days from `first` to `last` were served with another value of a setting."""

    series: str
    setting: str
    first: date
    last: date


def record_of(calendar: Calendar, name: str, through: date) -> Served:
    series, secrets = calendar.series[name], calendar.secrets[name]
    start, edits = series.start, series.edits
    in_use = {start: value_on(start, secrets)} | {when: each for when, each in secrets.items() if when > start}
    timelines = {
        "start": {start: str(start)},
        "secret": {when: secret.digest("record") for when, secret in in_use.items()},
        "sealed": {start: str(int(series.sealed))},
        "per_player": {start: str(int(series.per_player))},
        "spec": {when: sha256(_json(terms.whole_specs())).hexdigest()[:32] for when, terms in series.terms.items()},
        "lives": {when: str(terms.lives) for when, terms in series.terms.items()},
        "days": dict.fromkeys([start, *(when + ONE_DAY for when in edits)], "")
        | {when: _edits_digest(edits[when], value_on(when, secrets)) for when in edits if when <= through},
    }
    ends_at = int(bounds(through, series.zone)[1].timestamp())
    return Served(through, ends_at, {setting: _up_to(through, each) for setting, each in timelines.items()})


def find_conflict(calendar: Calendar, name: str, served: Served, now: float) -> Conflict | None:
    ours = record_of(calendar, name, served.through)
    found = {
        setting: days
        for setting, timeline in ours.timelines.items()
        if (days := _differing_days(timeline, served.timelines.get(setting, {}), served.through))
    }
    moved = ours.ends_at != served.ends_at
    if moved and calendar.series[name].sealed and now < max(ours.ends_at, served.ends_at):
        # A zone can be more than a day from another, so the days before may not have ended either.
        found["timezone"] = (served.through - 2 * ONE_DAY, served.through)
    if not found:
        return None
    setting, (first, last) = next(iter(found.items()))
    if moved and setting == "secret" and first == last:
        setting = "timezone"  # it decides on which date a made secret was made
    return Conflict(name, setting, min(days[0] for days in found.values()), last)


def _differing_days(one: Timeline, other: Timeline, through: date) -> tuple[date, date] | None:
    """The first and the last."""
    turns, differing = sorted({*one, *other, through + ONE_DAY}), []
    value = other_value = None
    for first, following in pairwise(turns):
        value, other_value = one.get(first, value), other.get(first, other_value)
        if value != other_value:
            differing += [first, following - ONE_DAY]
    return (differing[0], differing[-1]) if differing else None


def _up_to(through: date, timeline: Timeline) -> Timeline:
    entries = sorted(entry for entry in timeline.items() if entry[0] <= through)
    return dict(next(same) for _, same in groupby(entries, lambda entry: entry[1]))


def _edits_digest(edits: dict[str | None, Edit], secret: Secret) -> str:
    plain = {name or CUSTOM: edit if isinstance(edit, int) else edit.id for name, edit in edits.items()}
    return secret.digest(f"record/{_json(plain).decode()}")


def _json(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")
