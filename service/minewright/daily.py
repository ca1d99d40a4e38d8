"""The calendar of daily boards: which days exist, and each one's spec."""

import hmac
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import msgspec

from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.spec import PRESETS, Spec, check_range, preset_name, resolve
from minewright.errors import ServiceError
from minewright.schemas import MAX_ARCHIVE_DAYS, ArchiveQuery, Day, Mode
from minewright.settings import DEVELOPMENT_SECRET, Settings

FIRST_DAY = date(2020, 1, 1)
_DEFAULT_ARCHIVE_DAYS = 30


def parse_date(text: str) -> date:
    try:
        return msgspec.convert(text, date)
    except (msgspec.ValidationError, UnicodeError):
        raise InvalidRequest(f"date must be a day written YYYY-MM-DD, not {quoted(text)}.", "date") from None


class Calendar:
    def __init__(self, settings: Settings) -> None:
        self._secret = (settings.daily_secret or DEVELOPMENT_SECRET).encode(errors="surrogateescape")
        self._zone = ZoneInfo(settings.daily_timezone)

    def today(self) -> date:
        return datetime.now(self._zone).date()

    def day(self, when: date, difficulty: str, mode: Mode) -> Day:
        self._check_published(when, "date")
        return Day(when, preset_name(difficulty), mode, self._start(when), self._start(when + timedelta(days=1)))

    def spec(self, day: Day, click: Cell | None = None) -> Spec:
        """Past daily boards depend on every detail here."""
        message = f"{day.date.isoformat()}/{day.difficulty}/{day.mode}".encode()
        seed = hmac.digest(self._secret, message, "sha256").hex()[:32]
        if click is not None:
            width, height, _ = PRESETS[day.difficulty]
            check_range("row", click.row, 0, height - 1)
            check_range("col", click.col, 0, width - 1)
        if day.mode == "classic":
            return resolve(day.difficulty, first_click=click, safety="cell", seed=seed)
        spec = resolve(day.difficulty, no_guess=True, seed=seed)
        if click is not None and click != spec.first_click:
            raise InvalidRequest(
                f"A no_guess daily starts at {spec.first_click} for everyone: give that, or leave out row and col.",
                "row" if click.row != spec.first_click.row else "col",
            )
        return spec

    def archive(self, query: ArchiveQuery) -> list[tuple[date, Spec]]:
        last = query.to or self.today()
        self._check_published(last, "to")
        first = query.first or max(FIRST_DAY, last - timedelta(days=_DEFAULT_ARCHIVE_DAYS - 1))
        self._check_published(first, "from")
        length = (last - first).days + 1
        if not 1 <= length <= MAX_ARCHIVE_DAYS:
            raise InvalidRequest(
                f"from must be on or before to ({last}), for {MAX_ARCHIVE_DAYS} days at most, not {first}.",
                "from",
            )
        dates = (first + timedelta(days=offset) for offset in range(length))
        return [(when, self.spec(self.day(when, query.difficulty, query.mode))) for when in dates]

    def _check_published(self, when: date, field: str) -> None:
        if when < FIRST_DAY:
            raise ServiceError("not_found", f"There is no daily board for {when}: the first is {FIRST_DAY}.", field)
        if when > (today := self.today()):
            raise ServiceError("not_yet_published", f"The board for {when} is not out yet: today is {today}.", field)

    def _start(self, when: date) -> datetime:
        # The trip through UTC moves a midnight that the clocks skip to the first time that exists.
        return datetime.combine(when, time(), self._zone).astimezone(UTC).astimezone(self._zone)
