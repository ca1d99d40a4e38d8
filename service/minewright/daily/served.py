"""The rule that a served day never changes: what one process may serve, and what it must tell the store."""

import time
from datetime import date

import msgspec

from minewright.daily.calendar import Calendar, Day
from minewright.daily.dates import ONE_DAY, bounds, time_zone
from minewright.daily.served_record import Conflict, Served, find_conflict, record_of
from minewright.daily.served_store import Found, Values
from minewright.errors import ServiceError

_VERSION = {"#version": b"1"}  # no series has such a name. It tells a new store from one that kept no record
_LATEST_ZONE = "Etc/GMT+12"  # where each date ends


class ServedDays:
    """It reads and writes nothing: give `compare` what the store holds, and store what that returns."""

    def __init__(self, calendar: Calendar) -> None:
        self.calendar = calendar
        self.conflicts: dict[str, Conflict] = {}  # by series
        self._known: Values | None = None  # what the store held last, in case it loses that
        self._agreed: dict[str, date] = {}  # the last day that the store has, with these settings
        self._wanted: dict[str, date] = {}  # the last day that was asked for here, or that may have been
        self._settled: Values | None = None  # while the store holds this, there is nothing to compare again

    def is_recorded(self, day: Day) -> bool:
        return day.date <= self._agreed.get(day.series.name, date.min)

    def want(self, name: str, when: date) -> None:
        self._wanted[name] = max(when, self._wanted.get(name, when))
        self._settled = None

    def compare(self, found: Found, rewrite: bool = False) -> Values:
        """The values to change in the store. With `rewrite`, these settings win over any that differ."""
        if found.values == self._settled:
            return {}
        now, every = time.time(), self.calendar.series
        for name in self._agreed.keys() - self.conflicts.keys():
            self.want(name, self._agreed[name])  # in case the store has gone back to an older copy
        if found.used_without_record and not self._known:
            for name, series in every.items():
                self.want(name, series.newest_day(now))
        values = (self._known or {}) | found.values
        served = {name: _decode(name, values[name], rewrite) for name in every if name in values}
        conflicts = [find_conflict(self.calendar, name, each, now) for name, each in served.items()]
        self.conflicts = {conflict.series: conflict for conflict in conflicts if conflict}
        self._known = values
        self._agreed = {name: each.through for name, each in served.items()}
        self._agreed |= {name: conflict.first - ONE_DAY for name, conflict in self.conflicts.items()}
        due = {name: when for name, when in self._wanted.items() if when > self._agreed.get(name, date.min)}
        if rewrite:
            due = {name: served[name].through for name in self.conflicts} | due
        else:
            due = {name: when for name, when in due.items() if not self._conflict_for(name)}
        new = {name: msgspec.json.encode(record_of(self.calendar, name, when)) for name, when in due.items()}
        changes = {name: value for name, value in (_VERSION | values | new).items() if value != found.values.get(name)}
        self._settled = None if changes or self.conflicts else found.values
        return changes

    def conflict_on(self, day: Day) -> Conflict | None:
        return None if self.is_recorded(day) else self._conflict_for(day.series.name)

    def may_be_sealed_elsewhere(self, day: Day) -> bool:
        """Until the store has been read, no one knows in which zone a sealed day was served."""
        if self._known is not None or not day.series.sealed or day.sealed:
            return False
        return time.time() < bounds(day.date, time_zone(_LATEST_ZONE))[1].timestamp()

    def _conflict_for(self, name: str) -> Conflict | None:
        """A secret that is wrong for one series must not fix the days of another."""
        return self.conflicts.get(name) or next((c for c in self.conflicts.values() if c.setting == "secret"), None)


def _decode(name: str, value: bytes, rewrite: bool) -> Served:
    try:
        return msgspec.json.decode(value, type=Served)
    except msgspec.DecodeError:
        if rewrite:
            return Served(date.today(), 0, {})
        raise ServiceError(
            "internal_error",
            f"The record of the series {name} is damaged: `minewright serve --rewrite-dailies` writes it again.",
        ) from None
