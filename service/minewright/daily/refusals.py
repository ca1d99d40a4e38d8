"""Telling the operator which setting would change a served day, and what to do instead."""

import time

from minewright.daily.calendar import Calendar
from minewright.daily.dates import ONE_DAY, value_on
from minewright.daily.secrets import rotation_advice
from minewright.daily.served_record import Conflict

_NEW_SERIES = "put it back. To change it from a later date, give the new value to a new series with start = {later}."
_CHANGE = "put it back. To change it from a later date, add it under [[{name}.changes]] with date = {later}."
_REMEDIES = {
    "spec": _CHANGE,
    "lives": _CHANGE,
    "days": "put back [[{name}.days]] as it was for that day. Entries with date = {later} or later can be edited.",
}


def explain(conflict: Conflict, calendar: Calendar) -> str:
    """What to paste comes last."""
    name, setting = conflict.series, conflict.setting
    if setting == "secret":
        secrets = calendar.secrets[name]
        culprit = f"The secret from {value_on(conflict.last, secrets).setting}"
        advice = rotation_advice(secrets, calendar.next_day())
        remedy = f"put back the secret that it was served with. To change it from a later date, {advice}"
    else:
        culprit = f"The value of {setting} in MINEWRIGHT_SERIES_FILE"
        if setting == "timezone":
            culprit = "The time zone (MINEWRIGHT_DAILY_TIMEZONE, or the series' own timezone)"
        later = max(calendar.series[name].newest_day(time.time()), conflict.last) + ONE_DAY
        remedy = _REMEDIES.get(setting, _NEW_SERIES).format(name=name, later=later)
    return (
        f"{culprit} would change the series {name} on {conflict.last}, which has been served. "
        f"If you are only trying things out, start once with `minewright serve --rewrite-dailies`. Otherwise {remedy}"
    )
