"""Reading MINEWRIGHT_SERIES_FILE. A mistake is refused with its series, its date and its cause."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from minewright.daily.dates import check_year, parse_date, time_zone
from minewright.daily.series import FIRST_DAY, PLAYERS_ZONE, Edit, Series, Terms, built_in, resolve_specs
from minewright.engine.board import Board, from_id
from minewright.engine.errors import InvalidRequest, MinewrightError, quoted
from minewright.engine.measuring.analysis import analyze
from minewright.engine.playing.game import MAX_LIVES
from minewright.engine.spec import Spec, check_range
from minewright.formats.lines import decode
from minewright.settings import Settings

Table = dict[str, Any]

_MAX_REDEAL = 1_000_000
_SHOWN = 120  # characters of a wrong line
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_HEADING = re.compile(r"^\s*\[+\s*[\"']?([\w-]+)", re.MULTILINE)
_KINDS: dict[str, tuple[type, str]] = {
    "spec": (dict, 'a table such as { difficulty = "expert" }'),
    "timezone": (str, 'an IANA zone such as Europe/Paris, or "player"'),
    "sealed": (bool, "true or false"),
    "per_player": (bool, "true or false"),
    "lives": (int, "a whole number"),
    "changes": (list, "tables, each under a line with double brackets such as [[weekend.changes]]"),
    "days": (list, "tables, each under a line with double brackets such as [[weekend.days]]"),
    "redeal": (int, "a whole number"),
    "board": (str, "a board's id, in quotes"),
    "difficulty": (str, 'a name such as "expert"'),
}


def all_series(settings: Settings) -> dict[str, Series]:
    """Those built in, and then the file's. Raises InvalidRequest if the file is wrong."""
    zone = time_zone(settings.daily_timezone, "MINEWRIGHT_DAILY_TIMEZONE")
    found = {series.name: series for series in built_in(zone)}
    for name, table in _read_file(settings.series_file).items():
        with _naming(f"MINEWRIGHT_SERIES_FILE, series {quoted(name)}"):
            if not isinstance(table, dict):
                raise InvalidRequest("each series must be a table, under a line such as [weekend].")
            if name in found and table.keys() != {"days"}:
                raise InvalidRequest(f"the name is that of a built-in series, which takes only [[{name}.days]].")
            if name not in found and table and table.keys() <= {"days", "changes"}:
                raise InvalidRequest(f"there is no such series to edit. Check the name, or add [{name}] with a spec.")
            series = found.get(name) or _read_series(name, table, zone)
            found[name] = replace(series, edits=_read_days(series, table))
    return found


def _read_file(path: str) -> Table:
    try:
        content = decode(Path(path).read_bytes()) if path else ""
    except OSError as error:
        raise InvalidRequest(f"MINEWRIGHT_SERIES_FILE cannot be read: {error}.") from None
    if content is None:
        raise InvalidRequest("MINEWRIGHT_SERIES_FILE must be a text file, but this one is binary.")
    content = re.sub("\r\n?", "\n", content)
    try:
        return tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        raise InvalidRequest(f"MINEWRIGHT_SERIES_FILE is not TOML: {error}. {_wrong_line(content, error)}") from None


def _wrong_line(content: str, error: tomllib.TOMLDecodeError) -> str:
    """TOML itself refuses `date = 14/02/2027`, or a space that only looks like one, in words that do not say why."""
    place = re.search(r"at line (\d+)", str(error))
    *above, line = content.rstrip().split("\n")[: int(place[1]) if place else None]
    series = _HEADING.findall("\n".join([*above, line]))
    cause = f"the line is {line.strip(' ')[:_SHOWN]!r}."
    if given := re.search(r"\b(date|start)\s*=\s*([^#,}]*)", line):
        try:
            parse_date(given[2].strip().strip("\"'"), given[1])
        except InvalidRequest as wrong:
            cause = wrong.detail
    return f"In the series {quoted(series[-1])}, {cause}" if series else cause[0].upper() + cause[1:]


def _read_series(name: str, table: Table, zone: ZoneInfo) -> Series:
    if not _NAME.fullmatch(name):
        raise InvalidRequest("the name must be 1 to 64 of the letters a to z, digits, - and _.")
    _check_fields(table, "spec", "timezone", "sealed", "per_player", "lives", "start", "changes", "days")
    per_player, follows_player = table.get("per_player", False), table.get("timezone") == PLAYERS_ZONE
    sealed = table.get("sealed", False) or per_player
    if follows_player and sealed:
        raise InvalidRequest('timezone cannot be "player" in a sealed series: its day must end at once for everyone.')
    zone = zone if follows_player else time_zone(table.get("timezone", zone.key))
    return Series(name, _read_terms(table), zone, sealed, per_player, follows_player)


def _read_terms(table: Table) -> dict[date, Terms]:
    start = parse_date(str(table.get("start", FIRST_DAY)), "start")
    if start < FIRST_DAY:
        raise InvalidRequest(f"start must be {FIRST_DAY} or later, not {start}.")
    latest = _changed(Terms({}, {}), {"spec": {}} | table)
    terms = {start: latest}
    for when, change in _dated_entries(table, "changes", start):
        with _naming(f"the change on {when}"):
            _check_fields(change, "date", "spec", "lives")
            if when in terms:
                raise InvalidRequest(
                    "that is the series' first day: change the series itself."
                    if when == start
                    else "there are two entries for that day: keep one."
                )
            if len(change) == 1:
                raise InvalidRequest("give spec, lives or both.")
            latest = terms[when] = _changed(latest, change)
    return terms


def _changed(terms: Terms, table: Table) -> Terms:
    if "spec" in table:
        terms = replace(terms, fields=table["spec"], specs=resolve_specs(table["spec"]))
    return replace(terms, lives=check_range("lives", table.get("lives", terms.lives), 1, MAX_LIVES))


def _read_days(series: Series, table: Table) -> dict[date, dict[str | None, Edit]]:
    edits: dict[date, dict[str | None, Edit]] = {}
    for when, entry in _dated_entries(table, "days", series.start):
        with _naming(f"the day {when}"):
            new, earlier = _read_day(series, series.terms_on(when), entry), edits.get(when, {})
            if new.keys() & earlier.keys():
                raise InvalidRequest("there are two entries for that day: keep one, or give each its own difficulty.")
            edits[when] = earlier | new
    return edits


def _read_day(series: Series, terms: Terms, entry: Table) -> dict[str | None, Edit]:
    _check_fields(entry, "date", "redeal", "board", "difficulty")
    if ("redeal" in entry) == ("board" in entry):
        raise InvalidRequest("give either redeal or board.")
    specs = terms.specs
    if "difficulty" in entry:
        name = terms.difficulty(entry["difficulty"])
        if name not in specs:
            raise InvalidRequest(f"the series has no {name} board that day.")
        specs = {name: specs[name]}
    if "redeal" in entry:
        return dict.fromkeys(specs, check_range("redeal", entry["redeal"], 1, _MAX_REDEAL))
    if series.per_player:
        raise InvalidRequest("each player has a board of their own, so no one would play a pinned one: use redeal.")
    board = from_id(entry["board"].strip(), "board")
    name = _difficulty_of(board, specs)
    _check_pinned(board, specs[name])
    return {name: board}


def _difficulty_of(board: Board, specs: dict[str | None, Spec]) -> str | None:
    for name, spec in specs.items():
        if _size(spec) == _size(board):
            return name
    sizes = " or ".join(_size(spec) + (f" ({name})" if name else "") for name, spec in specs.items())
    raise InvalidRequest(f"the board fits no difficulty: it is {_size(board)}, and must be {sizes}.")


def _size(board: Board | Spec) -> str:
    return f"{board.width}×{board.height} with {board.mines} mines"


def _check_pinned(board: Board, spec: Spec) -> None:
    if board.first_click is None:
        raise InvalidRequest(
            "the board has no first click. `minewright analyze ID --click ROW,COL` gives the id of one that has."
        )
    if spec.no_guess and not (no_guess := analyze(board).no_guess):
        fault = "is too complex to check for guesses" if no_guess is None else "needs a guess"
        raise InvalidRequest(f"the board {fault} from its first click, and the series promises that none is needed.")


def _dated_entries(table: Table, field: str, start: date) -> list[tuple[date, Table]]:
    entries, dated = table.get(field, []), []
    if type(entries) is not list or not all(isinstance(entry, dict) for entry in entries):
        raise _wrong(field, entries)
    for number, entry in enumerate(entries, 1):
        with _naming(f"entry {number} of {field}"):
            if "date" not in entry:
                raise InvalidRequest("date is missing: give a day written YYYY-MM-DD.")
            if (when := check_year(parse_date(str(entry["date"])))) < start:
                raise InvalidRequest(f"{when} is before the series' first day, which is {start}.")
        dated.append((when, entry))
    return sorted(dated, key=lambda each: each[0])


def _check_fields(table: Table, *allowed: str) -> None:
    for field, value in table.items():
        if field not in allowed:
            raise InvalidRequest(f"{quoted(field)} is not a field: use {', '.join(allowed)}.")
        if field in _KINDS and type(value) is not _KINDS[field][0]:
            raise _wrong(field, value)


def _wrong(field: str, value: object) -> InvalidRequest:
    return InvalidRequest(f"{field} must be {_KINDS[field][1]}, not {quoted(value)}.")


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except MinewrightError as error:
        raise InvalidRequest(f"{place}: {error.detail}") from None
