"""Which secret makes which day, and whether it is good enough for the days to come."""

import hmac
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from minewright.daily.dates import ONE_DAY, parse_date
from minewright.daily.secret_file import MadeSecret, fresh_secret
from minewright.daily.series import Series
from minewright.engine.errors import InvalidRequest
from minewright.settings import SAFE_LENGTH, Settings

PUBLIC_SECRET = "minewright-development"  # it made the boards of servers that had no secret, so it stays
ROTATION = "MINEWRIGHT_DAILY_ROTATION"


class Secret(NamedTuple):
    text: str
    setting: str  # where it came from

    def __repr__(self) -> str:
        return f"<Secret of {self.setting}>"

    @property
    def weakness(self) -> str | None:
        if self.text == PUBLIC_SECRET:
            return "is the public value"
        return f"has fewer than {SAFE_LENGTH} characters" if len(self.text) < SAFE_LENGTH else None

    def digest(self, message: str) -> str:
        """128 bits, in hex, from which neither the secret nor another message's digest can be worked out."""
        return hmac.digest(self.text.encode(errors="surrogateescape"), message.encode(), "sha256").hex()[:32]


def secrets_of(series: Series, settings: Settings, saved: str | MadeSecret | None) -> dict[date, Secret]:
    """The secret from each date on, in order. `saved` is what the secret's file holds."""
    file, rotation = "MINEWRIGHT_DAILY_SECRET_FILE", _read_rotation(settings.daily_rotation)
    if saved is None:
        return {date.min: Secret(settings.daily_secret or PUBLIC_SECRET, "MINEWRIGHT_DAILY_SECRET")} | rotation
    if isinstance(saved, str):
        return {date.min: Secret(saved, file)} | rotation
    made_at = saved.made_at.timestamp()
    first = series.today(made_at) if saved.counts_from == "that day" else series.newest_day(made_at) + ONE_DAY
    made = {first: Secret(saved.secret, file)} if first < min(rotation, default=date.max) else {}
    return {date.min: Secret(PUBLIC_SECRET, file)} | made | rotation


def check_strength(secrets: Collection[dict[date, Secret]], coming: date) -> None:
    """Refuses a secret that could be guessed, if it would make the day `coming` or a later one."""
    for timeline in secrets:
        for (first, secret), replaced in zip(timeline.items(), [*list(timeline)[1:], date.max], strict=True):
            if replaced <= coming or not secret.weakness:
                continue
            if first >= coming:
                remedy = f"Replace that pair with {first}={fresh_secret()}"
            else:
                advice = rotation_advice(timeline, coming)
                remedy = f"If it has made no daily yet, replace it. Otherwise leave it set, and {advice}"
            place = f"The secret for {first} in {ROTATION}" if secret.setting == ROTATION else secret.setting
            raise InvalidRequest(f"{place} {secret.weakness}, so anyone could work out coming boards. {remedy}")


def rotation_advice(timeline: dict[date, Secret], first: date) -> str:
    """It ends with what to paste. The pairs that are set already are secret, so they are not repeated."""
    pair, rotates = f"{first}={fresh_secret()}", any(each.setting == ROTATION for each in timeline.values())
    return f"add a comma and this pair to {ROTATION}: {pair}" if rotates else f"set {ROTATION}={pair}"


def _read_rotation(setting: str) -> dict[date, Secret]:
    secrets: dict[date, Secret] = {}
    pairs = [pair for pair in setting.split(",") if pair.strip()]
    for number, pair in enumerate(pairs, 1):
        text, _, secret = map(str.strip, pair.partition("="))
        try:
            first = parse_date(text)
        except InvalidRequest:
            first = None
        if first is None or first in secrets or not secret:
            # Nothing is quoted, as any of it may be a secret.
            raise InvalidRequest(
                f"{ROTATION} must be YYYY-MM-DD=SECRET pairs, separated by commas, "
                f"each with a date of its own: pair {number} is not."
            )
        secrets[first] = Secret(secret, ROTATION)
    return dict(sorted(secrets.items()))
