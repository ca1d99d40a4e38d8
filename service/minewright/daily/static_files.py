"""A folder of days for a static host. Each file is what the API gives for that day."""

from pathlib import Path

import msgspec
from msgspec import Struct

from minewright.daily.calendar import Day
from minewright.daily.series import CUSTOM
from minewright.engine.errors import InvalidRequest


class _Written(Struct):
    id: str | None
    commitment: str | None = None


def write_day(folder: Path, day: Day, body: bytes, has_begun: bool) -> None:
    """A day that has begun keeps its board here too, as a site with no server has no other record."""
    file = folder / day.series.name / (day.difficulty or CUSTOM) / f"{day.date}.json"
    old = file.read_bytes() if file.exists() else None
    if old == body:
        return
    if old and has_begun and _board_in(old) != _board_in(body):
        raise InvalidRequest(
            f"{file} holds another board, and its day has begun. "
            "Use the secret and the series that it was written with, or delete the file to replace it."
        )
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}")  # so that a host which serves the folder never sends half a file
    draft.write_bytes(body)
    draft.replace(file)


def _board_in(body: bytes) -> str | None:
    try:
        written = msgspec.json.decode(body, type=_Written)
    except msgspec.DecodeError:
        return None
    return written.commitment or written.id
