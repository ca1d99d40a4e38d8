"""From a request to a new game's record, and from a spec to its board."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from minewright.daily.bodies import BoardSummary
from minewright.daily.calendar import Calendar, Day, guessable_refusal
from minewright.engine.board import Board, from_id
from minewright.engine.errors import InvalidRequest
from minewright.engine.spec import Spec, SpecRequest, resolve_request
from minewright.games.record import Record, random_hex
from minewright.games.turns import slots_for
from minewright.jobs.tasks.base import Task
from minewright.jobs.tasks.play import DealTask
from minewright.schemas.games import MAX_PLAYER_LENGTH, GameDay, GameRequest

LIFE_SECONDS = 48 * 3600

Run: TypeAlias = Callable[[Task], Awaitable[bytes]]
"""Waits for a task's result, and shows its job to no one."""


@dataclass(frozen=True)
class Order:
    """A new game that has been checked, and perhaps not dealt."""

    name: str
    record: Record
    day: Day | None = None


@dataclass(frozen=True)
class Dealer:
    calendar: Calendar
    daily_board: Callable[[Day], Awaitable[BoardSummary]]

    def order(self, request: GameRequest, proxied: bool) -> Order:
        if request.player is not None and not 1 <= len(request.player) <= MAX_PLAYER_LENGTH:
            length = len(request.player)
            raise InvalidRequest(f"player must be 1 to {MAX_PLAYER_LENGTH} characters, not {length:,}.", "player")
        if request.daily is None:
            record = _new_record(request, resolve_request(request), request.first_click is not None, int(time.time()))
            return Order(random_hex(), record)
        for field in SpecRequest.__struct_fields__:
            if getattr(request, field) is not None:
                raise InvalidRequest(f"{field} must be left out: daily gives the whole spec.", field)
        try:
            series = self.calendar.choose(request.daily.series).name
            day = self.calendar.day(None, request.daily.difficulty, series)
        except InvalidRequest as error:
            raise InvalidRequest(f"daily.{error.detail}", f"daily.{error.field}") from None
        return self._daily_order(request, day, proxied)

    async def fill(self, order: Order, run: Run) -> Record:
        """The order's record, dealt unless its first move will say where."""
        record, day = order.record, order.day
        if record.start is None or record.spec is None:
            return record
        if day is None:
            return record.dealt(await deal(record.spec, run))
        shared = await self.daily_board(day)
        if not (day.series.per_player and record.player):
            return record.dealt(from_id(shared.id))
        spec = self.calendar.player_spec(day, record.player, shared.analysis)
        return record.dealt(await deal(spec, run, daily=True))

    def _daily_order(self, request: GameRequest, day: Day, proxied: bool) -> Order:
        series, ends_at = day.series, day.ends_at.timestamp()
        record = _new_record(request, self.calendar.spec(day), not series.starts_anywhere, ends_at)
        record = replace(record, daily=GameDay(series.name, day.difficulty, day.date, day.ends_at))
        if not series.sealed:
            return Order(random_hex(), record, day)
        guessable = self.calendar.is_guessable(series)
        if guessable and proxied:
            raise guessable_refusal()
        if request.player is None:
            raise InvalidRequest(f"player is missing: the series {series.name} is one game a day for each.", "player")
        record = replace(record, sealed_until=ends_at, guessable=guessable)
        if not series.per_player:
            # The day's salt gives every player the day's commitment, which shows that they share its board.
            record = replace(record, salt=record.salt and day.salt, closes_at=ends_at)
        return Order(day.derive("game", request.player), record, day)


async def deal(spec: Spec, run: Run, daily: bool = False) -> Board:
    return from_id(msgspec.json.decode(await run(DealTask(spec, daily)), type=str))


def _new_record(request: GameRequest, spec: Spec, fixed_start: bool, lives_from: float) -> Record:
    guesses = request.guesses or "stand"
    return Record(
        token=random_hex(),
        width=spec.width,
        height=spec.height,
        mines=spec.mines,
        expires_at=float(lives_from + LIFE_SECONDS),
        player=request.player,
        guesses=guesses,
        flags_protect=bool(request.flags_protect),
        start=spec.first_click if fixed_start else None,
        slots=slots_for(spec.cells, 0),
        spec=spec,
        salt=random_hex() if guesses == "stand" else None,
    )
