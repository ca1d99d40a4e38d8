"""The calendar of daily boards: which days exist, and each one's spec. Past boards depend on every HMAC here."""

import hmac
import time
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from minewright.daily.bodies import commitment, daily_json, read_summary, sealed_json
from minewright.daily.series import Series, all_series
from minewright.daily.zones import time_zone
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.measuring.analysis import Analysis
from minewright.engine.spec import Spec, check_choice, check_range
from minewright.errors import ServiceError
from minewright.schemas.daily import MAX_ARCHIVE_DAYS, MODES, ArchiveQuery, DayFields
from minewright.settings import DEVELOPMENT_SECRET, Settings

FIRST_DAY = date(2020, 1, 1)
_DEFAULT_ARCHIVE_DAYS = 30
_EARLIEST_ZONE = "Pacific/Kiritimati"  # where each date begins


def parse_date(text: str) -> date:
    try:
        return msgspec.convert(text, date)
    except (msgspec.ValidationError, UnicodeError):
        raise InvalidRequest(f"date must be a day written YYYY-MM-DD, not {quoted(text)}.", "date") from None


class Day(Struct, frozen=True):
    """One day of a series, at one difficulty."""

    series: Series
    date: date
    difficulty: str | None
    starts_at: datetime
    ends_at: datetime
    sealed: bool  # at the moment when it was asked for
    secret: str

    def __repr__(self) -> str:
        return f"<Day {self.series.name} {self.date} {self.difficulty}>"  # not the secret

    @property
    def seed(self) -> str:
        if self.series.name in MODES:
            return self._digest(f"{self.date}/{self.difficulty}/{self.series.name}")
        return self.derive("sealed" if self.series.sealed else "series")

    @property
    def salt(self) -> str:
        return self.derive("salt")

    def derive(self, label: str, player: str = "") -> str:
        """128 bits, in hex, from which nothing under another label, day or player can be worked out."""
        return self._digest(f"{label}/{self.series.name}/{self.date}/{self.difficulty or 'custom'}/{player}")

    def json(self, spec: Spec, board: bytes) -> bytes:
        """What a client is told of the day, given its board's body."""
        mode = next((mode for mode in MODES if mode == self.series.name), None)
        fields = DayFields(self.date, self.difficulty, mode, self.starts_at, self.ends_at)
        if mode is None:
            fields.series = self.series.name
        if self.series.sealed:
            fields.commitment = commitment(self.salt, read_summary(board).id)
            fields.salt = None if self.sealed else self.salt
        return daily_json(sealed_json(spec) if self.sealed else board, fields)

    def _digest(self, message: str) -> str:
        return hmac.digest(self.secret.encode(errors="surrogateescape"), message.encode(), "sha256").hex()[:32]


class Calendar:
    def __init__(self, settings: Settings) -> None:
        """Raises InvalidRequest if the series file or the rotation is wrong."""
        self.series = all_series(settings)
        self._secrets = {date.min: settings.daily_secret or DEVELOPMENT_SECRET} | _read_rotation(settings)

    def choose(self, series: str | None, mode: str | None = None) -> Series:
        if series is not None and mode not in (None, series):
            raise InvalidRequest("series takes the place of mode: give one or the other.", "series")
        name = (mode or "classic") if series is None else series
        if name not in self.series:
            check_choice("series", name, tuple(self.series))
        return self.series[name]

    def today(self, series: str = "classic", timezone: str | None = None) -> date:
        return _today(self.series[series].zone_for(timezone))

    def day(self, when: date | None, difficulty: str | None, series: str, timezone: str | None = None) -> Day:
        """Today, if no date is given."""
        chosen, today = self.series[series], self.today(series, timezone)
        when = when or today
        _check_published(when, chosen, today, "date")
        starts_at, ends_at = _bounds(when, chosen.zone_for(timezone))
        sealed = chosen.sealed and when == today
        return Day(chosen, when, chosen.difficulty(difficulty), starts_at, ends_at, sealed, self._secret(when))

    def spec(self, day: Day, click: Cell | None = None) -> Spec:
        spec = replace(day.series.specs[day.difficulty], seed=day.seed)
        if click is None or click == spec.first_click:
            return spec
        check_range("row", click.row, 0, spec.height - 1)
        check_range("col", click.col, 0, spec.width - 1)
        if not day.series.starts_anywhere:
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
        series = self.choose(query.series, query.mode)
        today = self.today(series.name, query.timezone)
        last = query.to or today
        _check_published(last, series, today, "to")
        first = query.first or max(FIRST_DAY, last - timedelta(days=_DEFAULT_ARCHIVE_DAYS - 1))
        _check_published(first, series, today, "from")
        length = (last - first).days + 1
        if not 1 <= length <= MAX_ARCHIVE_DAYS:
            raise InvalidRequest(
                f"from must be on or before to ({last}), for {MAX_ARCHIVE_DAYS} days at most, not {first}.",
                "from",
            )
        dates = (first + timedelta(days=offset) for offset in range(length))
        return [self.day(when, query.difficulty, series.name, query.timezone) for when in dates]

    def is_guessable(self, series: Series) -> bool:
        """Whether anyone could work out today's board, though it is meant to be sealed."""
        return series.sealed and self._secret(self.today(series.name)) == DEVELOPMENT_SECRET

    def _secret(self, when: date) -> str:
        return self._secrets[max(first for first in self._secrets if first <= when)]


def guessable_refusal() -> ServiceError:
    return ServiceError(
        "unavailable",
        "Anyone can work out this server's sealed boards, so it serves none through a proxy: "
        "its operator must set MINEWRIGHT_DAILY_SECRET.",
        "series",
    )


def _today(zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(time.time(), zone).date()


def _check_published(when: date, series: Series, today: date, field: str) -> None:
    if when < FIRST_DAY:
        raise ServiceError("not_found", f"There is no daily board for {when}: the first is {FIRST_DAY}.", field)
    if when > (_today(time_zone(_EARLIEST_ZONE)) if series.follows_player else today):
        raise ServiceError("not_yet_published", f"The board for {when} is not out yet: today is {today}.", field)


@lru_cache(maxsize=64)
def _bounds(when: date, zone: ZoneInfo) -> tuple[datetime, datetime]:
    return _midnight(when, zone), _midnight(when + timedelta(days=1), zone)


def _midnight(when: date, zone: ZoneInfo) -> datetime:
    # The trip through UTC moves a midnight that the clocks skip to the first time that exists.
    return datetime(when.year, when.month, when.day, tzinfo=zone).astimezone(UTC).astimezone(zone)


def _read_rotation(settings: Settings) -> dict[date, str]:
    secrets: dict[date, str] = {}
    pairs = [pair for pair in settings.daily_rotation.split(",") if pair.strip()]
    for number, pair in enumerate(pairs, 1):
        text, _, secret = map(str.strip, pair.partition("="))
        try:
            first = parse_date(text)
        except InvalidRequest:
            first = None
        if first is None or first in secrets or not secret:
            # Nothing is quoted, as any of it may be a secret.
            raise InvalidRequest(
                "MINEWRIGHT_DAILY_ROTATION must be YYYY-MM-DD=SECRET pairs, separated by commas, "
                f"each with a date of its own: pair {number} is not."
            )
        secrets[first] = secret
    return secrets
