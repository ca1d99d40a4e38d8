"""The calendar of daily boards: which days exist, and each one's spec. Past boards depend on every HMAC here."""

import time
from datetime import date, datetime

from msgspec import Struct
from msgspec.structs import replace

from minewright.daily.bodies import commitment, daily_json, read_summary, sealed_json
from minewright.daily.dates import ONE_DAY, bounds, check_year, dates_from, value_on
from minewright.daily.secret_file import MadeSecret
from minewright.daily.secrets import Secret, secrets_of
from minewright.daily.series import CUSTOM, Edit, Series, Terms
from minewright.daily.series_file import all_series
from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest
from minewright.engine.measuring.analysis import Analysis
from minewright.engine.spec import Spec, check_choice, check_range
from minewright.errors import ServiceError
from minewright.schemas.daily import MAX_ARCHIVE_DAYS, MODES, ArchiveQuery, DayFields
from minewright.settings import Settings

_DEFAULT_ARCHIVE_DAYS = 30


class Day(Struct, frozen=True):
    """One day of a series, at one difficulty."""

    series: Series
    date: date
    difficulty: str | None
    starts_at: datetime
    ends_at: datetime
    sealed: bool  # at the moment when it was asked for
    secret: Secret
    terms: Terms
    edit: Edit | None

    def __repr__(self) -> str:
        return f"<Day {self.series.name} {self.date} {self.difficulty}>"  # not the pinned board

    @property
    def number(self) -> int:
        return (self.date - self.series.start).days + 1

    @property
    def pinned(self) -> Board | None:
        return self.edit if isinstance(self.edit, Board) else None

    @property
    def starts_anywhere(self) -> bool:
        return self.series.takes_any_click and not self.pinned

    @property
    def seed(self) -> str:
        redeal = str(self.edit) if isinstance(self.edit, int) else ""
        if self.series.name in MODES and not redeal:
            return self.secret.digest(f"{self.date}/{self.difficulty}/{self.series.name}")
        return self.derive("sealed" if self.series.sealed else "series", redeal)

    @property
    def salt(self) -> str:
        return self.derive("salt")

    def derive(self, label: str, player: str = "") -> str:
        """128 bits, in hex, from which nothing under another label, day or player can be worked out."""
        return self.secret.digest(f"{label}/{self.series.name}/{self.date}/{self.difficulty or CUSTOM}/{player}")

    def json(self, spec: Spec, board: bytes) -> bytes:
        """What a client is told of the day, given its board's body."""
        name = self.series.name
        mode = next((mode for mode in MODES if mode == name), None)
        fields = DayFields(self.date, self.difficulty, mode, self.starts_at, self.ends_at, name, self.number)
        if self.series.sealed:
            fields.commitment = commitment(self.salt, read_summary(board).id)
            fields.salt = None if self.sealed else self.salt
        return daily_json(sealed_json(spec) if self.sealed else board, fields)


class Calendar:
    def __init__(self, settings: Settings, saved: str | MadeSecret | None = None) -> None:
        """`saved` is what the secret's file holds. Raises InvalidRequest if the series or the rotation is wrong."""
        self.series = all_series(settings)
        self.secrets = {name: secrets_of(series, settings, saved) for name, series in self.series.items()}

    def choose(self, series: str | None, mode: str | None = None) -> Series:
        if series is not None and mode not in (None, series):
            raise InvalidRequest("series takes the place of mode: give one or the other.", "series")
        name = (mode or "classic") if series is None else series
        if name not in self.series:
            check_choice("series", name, tuple(self.series))
        return self.series[name]

    def today(self, series: str = "classic", timezone: str | None = None) -> date:
        return self.series[series].today(time.time(), timezone)

    def next_day(self) -> date:
        """The first date that has begun in no series."""
        return max(series.newest_day(time.time()) for series in self.series.values()) + ONE_DAY

    def day(self, when: date | None, difficulty: str | None, series: str, timezone: str | None = None) -> Day:
        """Today, if no date is given."""
        chosen, now = self.series[series], time.time()
        today = chosen.today(now, timezone)
        _check_published(when or today, chosen, today, now, "date")
        return self._day(when or today, difficulty, chosen, timezone, sealed=chosen.sealed and when in (None, today))

    def preview(self, when: date, difficulty: str | None, series: str) -> Day:
        """A day as it will be once it has ended. Nothing that answers a request may call this."""
        _check_started(check_year(when), self.series[series], "date")
        return self._day(when, difficulty, self.series[series], None, sealed=False)

    def spec(self, day: Day, click: Cell | None = None) -> Spec:
        """On a pinned day, this gives only the board's size, shape and first click."""
        spec = replace(day.terms.specs[day.difficulty], seed=day.seed)
        if day.pinned:
            spec = replace(spec, first_click=day.pinned.first_click, shape=day.pinned.shape)
        if click is None or click == spec.first_click:
            return spec
        check_range("row", click.row, 0, spec.height - 1)
        check_range("col", click.col, 0, spec.width - 1)
        if not day.series.takes_any_click:
            raise InvalidRequest(
                f"A {day.series.name} daily starts at {spec.first_click} for everyone: "
                "give that, or leave out row and col.",
                "row" if click.row != spec.first_click.row else "col",
            )
        return replace(spec, first_click=click)

    def player_spec(self, day: Day, player: str, analysis: Analysis) -> Spec:
        """The spec of a player's own board, to match the `analysis` of the day's."""
        spec = replace(
            self.spec(day), seed=day.derive("player", player), min_bbbv=analysis.bbbv, max_bbbv=analysis.bbbv
        )
        if (rating := analysis.rating) is None:  # the day's board needs a guess
            return spec
        return replace(spec, no_guess=True, logic=spec.logic or "exact", min_rating=rating, max_rating=rating)

    def archive(self, query: ArchiveQuery) -> list[Day]:
        """Days on which the series did not come in that difficulty are left out."""
        series, now = self.choose(query.series, query.mode), time.time()
        today = series.today(now, query.timezone)
        last = query.to or today
        _check_published(last, series, today, now, "to")
        first = query.first or max(series.start, last - (_DEFAULT_ARCHIVE_DAYS - 1) * ONE_DAY)
        _check_published(first, series, today, now, "from")
        if not 0 <= (last - first).days < MAX_ARCHIVE_DAYS:
            raise InvalidRequest(
                f"from must be on or before to ({last}), for {MAX_ARCHIVE_DAYS} days at most, not {first}.",
                "from",
            )
        dates = [when for when in dates_from(first, last) if series.terms_on(when).offers(query.difficulty)]
        return [self.day(when, query.difficulty, series.name, query.timezone) for when in dates or [last]]

    def _day(self, when: date, asked: str | None, series: Series, timezone: str | None, sealed: bool) -> Day:
        terms = series.terms_on(when)
        difficulty = terms.difficulty(asked)
        if difficulty not in terms.specs:
            choices = "left out" if None in terms.specs else " or ".join(map(str, terms.specs))
            detail = f"difficulty must be {choices} for the series {series.name} on {when}, not {difficulty}."
            raise InvalidRequest(detail, "difficulty")
        starts_at, ends_at = bounds(when, series.zone_for(timezone))
        secret, edit = value_on(when, self.secrets[series.name]), series.edits.get(when, {}).get(difficulty)
        return Day(series, when, difficulty, starts_at, ends_at, sealed, secret, terms, edit)


def _check_started(when: date, series: Series, field: str) -> None:
    if when < series.start:
        raise ServiceError("not_found", f"There is no daily board for {when}: the first is {series.start}.", field)


def _check_published(when: date, series: Series, today: date, now: float, field: str) -> None:
    _check_started(when, series, field)
    if when > today and when > series.newest_day(now):
        raise ServiceError("not_yet_published", f"The board for {when} is not out yet: today is {today}.", field)
