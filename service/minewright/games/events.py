"""The events of a game or a race, worked out by comparing what is stored with what has been told."""

import math
import time
from functools import partial
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from minewright.games import ids, turns
from minewright.games.races import Races
from minewright.games.record import RaceRecord
from minewright.games.service import Games
from minewright.games.storage import Call, Held, compute

_MOST_TURNS = 500  # told at once. A reader that is further behind starts again from the whole game


class Event(NamedTuple):
    name: str
    data: bytes
    id: int | None = None


class Source(Protocol):
    """Everything but `news` is as of the last call of `news`, which is called first."""

    rest_seconds: float  # between calls of `news`

    @property
    def names(self) -> list[str]:
        """In the store, where a change may be news."""

    @property
    def next_look(self) -> float:
        """When there may be news though nothing is written."""

    @property
    def is_over(self) -> bool: ...

    @property
    def is_counting_down(self) -> bool:
        """Whether the opening changes by the moment."""

    async def news(self) -> list[Event]:
        """What has happened since the last call that did not raise."""

    async def opening(self) -> list[Event]:
        """What a stream starts with."""


class GameEvents:
    rest_seconds = 0.0
    is_counting_down = False

    def __init__(self, games: Games, either_id: str, found: Held, call: Call) -> None:
        self._games, self._id, self._told, self._call = games, either_id, found, call
        self._watching = ids.is_watch_id(either_id)

    @property
    def names(self) -> list[str]:
        return [self._told.name]

    @property
    def next_look(self) -> float:
        return self._told.record.deadline

    @property
    def is_over(self) -> bool:
        return self._told.record.ending is not None

    async def news(self) -> list[Event]:
        held = await self._games.find(self._id, self._call, only_watching=True)
        events = await self._moves_up_to(held)
        if held.record.ending and not self.is_over:
            events.append(await self._whole("end", held))
        self._told = Held(held.name, None, held.record)
        return events

    async def opening(self) -> list[Event]:
        game = await self._whole("game", self._told)
        return [game, game._replace(name="end")] if self.is_over else [game]

    async def _whole(self, name: str, held: Held) -> Event:
        return Event(name, await self._games.describe(held, self._call, self._watching), held.record.snapshot.moves)

    async def _moves_up_to(self, held: Held) -> list[Event]:
        told, record = self._told.record, held.record
        if record.snapshot.moves == told.snapshot.moves:
            return []
        if record.snapshot.moves < told.snapshot.moves:  # the store has lost some
            return [await self._whole("game", held)]
        pages = await self._games.storage.pages(held, told.pages)
        new_turns = record.turns_after(pages)[len(told.turns) :]
        if (
            len(new_turns) > _MOST_TURNS
            or sum(t.count for t in new_turns) != record.snapshot.moves - told.snapshot.moves
        ):
            return [await self._whole("game", held)]
        events, step = [], Held(held.name, None, replace(record, snapshot=told.snapshot))
        for turn in new_turns[:-1]:
            replayed = partial(turns.replay, step.record, turn)
            step = Held(held.name, None, *await compute(self._call, turns.size_of(record) + turn.count, replayed))
            events.append(await self._moves(step))
        return [*events, await self._moves(held)]

    async def _moves(self, held: Held) -> Event:
        data = await self._games.describe_moves(held, self._call, self._watching)
        return Event("moves", data, held.record.snapshot.moves)


class RaceEvents:
    rest_seconds = 0.25

    def __init__(self, races: Races, either_id: str, call: Call) -> None:
        self._races, self._id, self._call = races, either_id, call
        self._told: RaceRecord | None = None
        self._status = ""
        self.names: list[str] = []
        self.next_look = math.inf

    @property
    def is_over(self) -> bool:
        return self._status == "finished"

    @property
    def is_counting_down(self) -> bool:
        return self._status == "waiting" and self.next_look < math.inf

    async def news(self) -> list[Event]:
        name, _, race = await self._races.find(self._id, self._call)
        status = race.status(time.time())
        events = [] if self._told is None or (race, status) == (self._told, self._status) else await self._whole(race)
        self._told, self._status = race, status
        self.names = [name, *(seat.game for seat in race.taken)]
        self.next_look = (race.starts_at if status == "waiting" else race.deadline) or math.inf
        return events

    async def opening(self) -> list[Event]:
        assert self._told is not None
        return await self._whole(self._told)

    async def _whole(self, race: RaceRecord) -> list[Event]:
        return [Event("race", await self._races.describe(race, self._call, ids.is_watch_id(self._id)))]
