"""Daily boards: the series, the calendar that gives each of their days a spec, and the record of served days."""

from minewright.daily.calendar import Calendar

__all__ = ["Calendar"]
