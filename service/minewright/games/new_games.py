"""From a request to a new game's record, and from a spec to its board."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from minewright.daily.bodies import BoardSummary
from minewright.daily.calendar import Calendar, Day
from minewright.engine.board import Board, from_id
from minewright.engine.errors import InvalidRequest
from minewright.engine.playing.game import check_lives
from minewright.engine.spec import Spec, SpecRequest, fields_of, resolve_request
from minewright.games.ids import digest, random_hex
from minewright.games.record import Record
from minewright.games.storage import compute
from minewright.games.turns import check_length, size_of, slots_for
from minewright.jobs.tasks.play import DealTask
from minewright.jobs.work import Work
from minewright.schemas.games import (
    MAX_GUEST_LENGTH,
    MAX_PLAYER_LENGTH,
    MAX_TIME_LIMIT,
    MIN_GUEST_LENGTH,
    SHORTEST_TIME_LIMIT,
    GameDay,
    GameRequest,
)

LIFE_SECONDS = 48 * 3600
_CELLS_A_CHARACTER = 6  # of a board's id


class NewGame(NamedTuple):
    """It has been checked, and perhaps not dealt."""

    name: str
    record: Record
    day: Day | None = None
    owner: str | None = None  # what a board of their own is made from


@dataclass(frozen=True)
class NewGames:
    calendar: Calendar
    daily_board: Callable[[Day, str], Awaitable[BoardSummary]]

    async def check(self, request: GameRequest, work: Work) -> NewGame:
        check_length("player", request.player, MAX_PLAYER_LENGTH)
        check_length("guest", request.guest, MAX_GUEST_LENGTH, MIN_GUEST_LENGTH)
        if request.guest is not None and request.player is not None:
            raise InvalidRequest("guest takes the place of player: give one or the other.", "guest")
        if request.lives is not None:
            check_lives(request.lives)
        if request.time_limit is not None and not SHORTEST_TIME_LIMIT <= request.time_limit <= MAX_TIME_LIMIT:
            limits = f"{SHORTEST_TIME_LIMIT} to {MAX_TIME_LIMIT:,} seconds"
            raise InvalidRequest(f"time_limit must be {limits}, not {request.time_limit:g}.", "time_limit")
        if request.daily is not None:
            _refuse_beside("daily", request, "board")
            return self._of_daily(request, work.client)
        _refuse_guest(request)
        if request.board is not None:
            _refuse_beside("board", request)
            size = _CELLS_A_CHARACTER * len(request.board)
            record = await compute(work.call, size, partial(_on_board, request, request.board, work.client))
        else:
            checked = partial(_on_spec, request, work.client)
            record = await work.call(checked) if request.shape else checked()
        return NewGame(random_hex(), record)

    async def deal_if_fixed(self, new: NewGame, work: Work) -> Record:
        """Its record, dealt unless its first move will say where."""
        record, day = new.record, new.day
        if day is None:
            return await dealt(record, record.spec, work) if record.start and record.spec else record
        shared = await self.daily_board(day, work.client)  # which refuses a day that was served with another board
        if record.start is None:
            return record
        if day.series.per_player and new.owner:
            return await dealt(record, self.calendar.player_spec(day, new.owner, shared.analysis), work, daily=True)
        return await compute(work.call, size_of(record), lambda: record.dealt(from_id(shared.id)))

    def _of_daily(self, request: GameRequest, client: str) -> NewGame:
        assert request.daily is not None
        try:
            series = self.calendar.choose(request.daily.series)
            day = self.calendar.day(None, request.daily.difficulty, series.name, request.daily.timezone)
        except InvalidRequest as error:
            raise InvalidRequest(f"daily.{error.detail}", f"daily.{error.field}") from None
        lives = day.terms.lives
        if request.lives not in (None, lives):
            raise InvalidRequest(f"lives must be left out: the series {series.name} gives everyone {lives}.", "lives")
        spec, ends_at = self.calendar.spec(day), day.ends_at.timestamp()
        record = replace(
            _new_record(request, spec, client),
            start=None if day.starts_anywhere else spec.first_click,
            lives=lives,
            expires_at=ends_at + LIFE_SECONDS,
            daily=GameDay(series.name, day.difficulty, day.date, day.ends_at, day.number),
        )
        if not series.sealed:
            _refuse_guest(request)
            return NewGame(random_hex(), record, day)
        record = replace(record, sealed_until=ends_at)
        if not series.per_player:
            # The day's salt gives every player the day's commitment, which shows that they share its board.
            record = replace(record, salt=record.salt and day.salt, closes_at=ends_at)
        if request.player is not None:
            return NewGame(day.derive("game", request.player), record, day, request.player)
        if request.guest is not None:
            # Labels of their own keep a guest from the game and the board of a player with that name.
            return NewGame(day.derive("guest", request.guest), record, day, day.derive("guest board", request.guest))
        detail = f"player or guest is missing: the series {series.name} is one game a day for each."
        raise InvalidRequest(detail, "player")


async def dealt(record: Record, spec: Spec, work: Work, daily: bool = False) -> Record:
    found = await work.result(DealTask(replace(spec, shape=record.shape), daily))
    board_id = msgspec.json.decode(found, type=str)
    return await compute(work.call, size_of(record), lambda: record.dealt(from_id(board_id)))


def client_digest(client: str) -> str:
    """Enough to tell clients apart, with no address in the store."""
    return digest(client.encode())[:6].hex()


def _refuse_beside(given: str, request: GameRequest, *others: str) -> None:
    for field in (*SpecRequest.__struct_fields__, *others):
        if getattr(request, field) is not None:
            raise InvalidRequest(f"{field} must be left out: {given} gives the whole spec.", field)


def _refuse_guest(request: GameRequest) -> None:
    if request.guest is not None:
        raise InvalidRequest("guest must be left out: it is only for a sealed daily.", "guest")


def _on_spec(request: GameRequest, client: str) -> Record:
    spec, asked = resolve_request(request), fields_of(replace(request, seed=None, shape=None))
    terms = msgspec.to_builtins({name: value for name, value in asked.items() if value is not None})
    return replace(_new_record(request, spec, client), start=request.first_click and spec.first_click, terms=terms)


def _on_board(request: GameRequest, board_id: str, client: str) -> Record:
    board = from_id(board_id, "board")
    record = replace(_new_record(request, board, client), start=board.first_click).dealt(board)
    if record.resume().status != "playing":
        raise InvalidRequest("board has no safe cell, so there is nothing to play.", "board")
    return record


def _new_record(request: GameRequest, source: Spec | Board, client: str) -> Record:
    guesses, now = request.guesses or "stand", time.time()
    record = Record(
        token=random_hex(),
        width=source.width,
        height=source.height,
        mines=source.mines,
        shape=source.shape,
        made_at=now,
        expires_at=float(int(now) + LIFE_SECONDS),
        client=client_digest(client),
        player=request.player,
        guesses=guesses,
        flags_protect=bool(request.flags_protect),
        lives=request.lives or 1,
        time_limit=request.time_limit,
        spec=replace(source, shape=None) if isinstance(source, Spec) else None,
        salt=random_hex() if guesses == "stand" else None,
    )
    return replace(record, slots=slots_for(record, 0))
