"""A run of days and their boards, for the command line."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from minewright.daily.bodies import daily_board, started_at
from minewright.daily.calendar import Calendar, Day
from minewright.daily.dates import dates_from, parse_date
from minewright.daily.refusals import explain
from minewright.daily.secrets import check_strength
from minewright.daily.series import Series
from minewright.daily.served import ServedDays
from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest, SearchExhausted, TooComplex
from minewright.engine.spec import Spec
from minewright.errors import ServiceError
from minewright.logs import log
from minewright.schemas.boards import board_json

MAX_DAYS = 10_000


class MadeDay(NamedTuple):
    day: Day
    spec: Spec
    board: Board  # not to be shown while the day is sealed

    @property
    def body(self) -> bytes:
        return self.day.json(self.spec, board_json(self.board))


def choose_days(
    served: ServedDays, series: Series, difficulty: str | None, date: str | None, to: str | None, preview: bool
) -> list[Day]:
    """From `date` or today. Without `preview`, they are only days that a server with these settings would serve."""
    calendar, today = served.calendar, series.today(time.time())
    first = parse_date(date) if date is not None else max(today, series.start) if preview else today
    last = first if to is None else parse_date(to, "--to")
    if not 0 <= (last - first).days < MAX_DAYS:
        raise InvalidRequest(
            f"--to must be on or after the first day ({first}), for {MAX_DAYS:,} days at most, not {last}. "
            "To begin with another day, give it as DATE."
        )
    if preview:
        check_strength(calendar.secrets.values(), calendar.next_day())
        for each in served.conflicts.values():
            log.warning("A server would not start. %s", explain(each, calendar))
        return [calendar.preview(when, difficulty, series.name) for when in dates_from(first, last)]
    try:
        days = [calendar.day(when, difficulty, series.name) for when in dates_from(first, last)]
    except ServiceError as error:
        raise InvalidRequest(error.detail + " --preview shows it." * (error.code == "not_yet_published")) from None
    if conflict := served.conflict_on(days[-1]):
        raise InvalidRequest(explain(conflict, calendar))
    for day in filter(served.may_be_sealed_elsewhere, days):
        raise InvalidRequest(f"Without the store, no one can tell whether {day.date} is still sealed: try again.")
    return days


def make_days(calendar: Calendar, days: list[Day], click: Cell | None) -> Iterator[MadeDay]:
    for day in days:
        spec = calendar.spec(day, click)
        if day.pinned:
            yield MadeDay(day, spec, started_at(day.pinned, spec.first_click))
            continue
        try:
            board = daily_board(spec, clicked=click is not None or not day.starts_anywhere)
        except (SearchExhausted, TooComplex) as error:
            raise InvalidRequest(f"The series {day.series.name} has no board for {day.date}. {error.detail}") from None
        yield MadeDay(day, spec, board)
