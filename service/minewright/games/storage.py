"""Loading and saving records. A game changes only by swapping its whole record for the next.

Loading brings a game up to date: it plays any unplayed moves, and ends a game whose time has run out. The save that
ends a game also adds its result and tells its race, so each of those happens exactly once.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Protocol, TypeVar
from weakref import WeakValueDictionary

from msgspec.structs import replace

from minewright.engine.playing.resumed import ResumedGame
from minewright.errors import ServiceError
from minewright.games import answers, first_version, ids, turns
from minewright.games.record import RaceRecord, Record, Turn, decode, encode, encode_page
from minewright.games.seats import Note, decode_note, encode_note, with_ended_game
from minewright.games.store import FINISHED, KEPT, Full, Store, Write
from minewright.sharing.room import Busy

Result = TypeVar("Result")

RACE = "race-"  # and its watch id, is a race's name in the store
_PAGE_TURNS, _PAGE_BYTES = 48, 2048
_STEP_SECONDS = 0.1  # of processor time
_COUNTING_STEPS = 10  # for one request
_UNPLAYED_SECONDS = 5  # after which the replica that stored a turn may have died
_RACE_REST_SECONDS = 0.25  # between looks at a race whose time is up, while its last moves are played


class Call(Protocol):
    """Calls a function on a thread, and charges a client for it."""

    def __call__(self, function: Callable[[], Result], /) -> Awaitable[Result]: ...


class Held(NamedTuple):
    name: str
    stored: bytes | None  # what the next save replaces
    record: Record  # perhaps further on than `stored`
    game: ResumedGame | None = None  # the record's, if it is at hand


class HeldRace(NamedTuple):
    name: str
    stored: bytes | None
    record: RaceRecord


async def compute(call: Call, size: int, function: Callable[[], Result]) -> Result:
    """`size` is the cells and moves that the function goes through."""
    return function() if size <= turns.QUICK_SIZE else await call(function)


def race_name(race_id: str) -> str:
    return RACE + ids.race_watch_id(race_id)


def no_such(what: str) -> ServiceError:
    return ServiceError("not_found", f"There is no such {what}. It may have expired, or been deleted.", "id")


class Storage:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._locks = WeakValueDictionary[str, asyncio.Lock]()

    def lock(self, name: str) -> asyncio.Lock:
        """For a crowd that changes one record. Each would otherwise start again whenever another's save came first."""
        return self._locks.setdefault(name, asyncio.Lock())

    async def load(self, name: str, call: Call, only_watching: bool = False) -> Held | None:
        """The game as it stands now. A watcher leaves slow moves to the request that brought them."""
        while (held := await self._read(name, call)) and time.time() < held.record.expires_at:
            if current := await self.update(await self._with_race_clock(held), call, only_watching):
                return current
        return None

    async def update(self, held: Held, call: Call, only_watching: bool = False) -> Held | None:
        """Bring a game up to date. None if another request has changed it meanwhile."""
        record, game = held.record, held.game
        owes_note = bool(record.race and record.unplayed) and not only_watching
        if turn := record.unplayed:
            # Any replica gets the same from playing a quick turn again, which costs less than a second save.
            if quick := turns.play_quickly(record, turn):
                record, game = quick
            elif only_watching and time.time() < record.began_at + turn.milliseconds / 1000 + _UNPLAYED_SECONDS:
                return held
            else:
                played = await self.save(Held(held.name, held.stored, *await _play_slowly(record, turn, call)))
                return played and await self.update(played, call)
        if not record.ending and time.time() >= record.deadline:
            record = record.ended("time", record.deadline)
        held = Held(held.name, held.stored, record, game)
        if not (owes_note or (record.ending and not record.end_announced)):
            return held
        try:
            return await self.save(held)
        except ServiceError as error:
            if error.code != "unavailable":
                raise
            return held  # It all follows from what is stored, and the game is due, so it will be saved later.

    async def save(self, held: Held, race: HeldRace | None = None, next_game: Held | None = None) -> Held | None:
        """Save a game, and perhaps its race or the next game with it. None if any is no longer as it was stored."""
        if held.record.race and held.record.ending and not held.record.end_announced:
            async with self.lock("ending in " + held.record.race):  # all its games end together when its time is up
                return await self._save_game(held, race, next_game)
        return await self._save_game(held, race, next_game)

    async def _save_game(self, held: Held, race: HeldRace | None, next_game: Held | None) -> Held | None:
        name, record, page, result, now = held.name, held.record, b"", b"", time.time()
        if record.ending and not record.end_announced:
            record = replace(record, end_announced=True)
            result = answers.ended_json(name, record) if record.player else b""
            if record.race and (race := await self.load_race(record.race)):
                race = race._replace(record=with_ended_game(race.record, name, record, now))
        if _fill_a_page(record.turns):
            page = encode_page(record.turns)
            record = replace(record, pages=record.pages + 1, paged_moves=record.snapshot.moves, turns=[])
        writes = [_game_write(Held(name, held.stored, record), now)._replace(page=page, result=result)]
        writes += [_race_write(race, now)] if race else []
        writes += [_game_write(next_game, now)] if next_game else []
        return Held(name, writes[0].new, record, held.game) if await self._save(writes, now) else None

    async def delete(self, name: str, stored: bytes | None) -> bool:
        return await self.store.save([Write(name, stored, None)], time.time())

    async def pages(self, held: Held, first: int = 0) -> list[bytes]:
        """Those that the record follows, though more may have been added since."""
        wanted = held.record.pages - first
        pages = (await self.store.pages(held.name, first))[:wanted] if wanted else []
        if len(pages) < wanted:
            raise no_such("game")
        return pages

    async def load_race(self, either_id: str) -> HeldRace | None:
        if ids.is_watch_id(either_id):
            return await self._read_race(RACE + either_id)
        if not ids.is_race_id(either_id):
            return None
        return await self._read_race(race_name(either_id)) or await self._rename_race(either_id)

    async def notes(self, race: HeldRace) -> dict[str, Note]:
        return {note.game: note for note in map(decode_note, await self.store.notes(race.name))}

    async def save_race(self, *races: HeldRace) -> bool:
        now = time.time()
        return await self._save([_race_write(race, now) for race in races], now)

    async def _with_race_clock(self, held: Held) -> Held:
        record = held.record
        may_change = not record.began_at or (record.finish_within is not None and not record.race_closes_at)
        if record.race and not record.ending and may_change and (race := await self.load_race(record.race)):
            record = replace(record, began_at=race.record.starts_at, race_closes_at=race.record.closes_at)
            return held._replace(record=record)
        return held

    async def _read_race(self, name: str) -> HeldRace | None:
        stored = await self.store.load(name)
        record = decode(stored, RaceRecord) if stored else None
        return HeldRace(name, stored, record) if record and time.time() < record.game.expires_at else None

    async def _rename_race(self, race_id: str) -> HeldRace | None:
        """Release 1.2.0 stored a race under its id, where its watch id cannot find it."""
        name, now = race_name(race_id), time.time()
        with suppress(ServiceError):  # a store that takes no writes can still show it
            if old := await self._read_race(RACE + race_id):
                renamed = _race_write(HeldRace(name, None, old.record), now)
                await self._save([Write(old.name, old.stored, None), renamed], now)
        return await self._read_race(RACE + race_id) or await self._read_race(name)

    async def _read(self, name: str, call: Call) -> Held | None:
        stored = await self.store.load(name)
        if stored and stored.startswith(first_version.VERSION):
            return Held(name, stored, await call(partial(first_version.read, stored, await self.store.pages(name))))
        return Held(name, stored, decode(stored, Record)) if stored else None

    async def _save(self, writes: list[Write], now: float) -> bool:
        most = self.store.max_slots
        try:
            return await self.store.save(writes, now)
        except Full as full:
            if (slots := sum(write.slots for write in writes)) > most:
                detail = f"This would take the room of {slots:,} games, and the server holds only {most:,}."
                raise ServiceError("too_complex", detail) from None
            detail = f"The server has room for {most:,} games, and named players' games fill it: try again later."
            raise Busy(detail, full.room_at - now) from None


async def _play_slowly(record: Record, turn: Turn, call: Call) -> tuple[Record, ResumedGame]:
    playing, steps = await call(partial(turns.Playing, record, turn, record.guesses)), 1
    while not await call(partial(playing.advance, _STEP_SECONDS)):
        if record.guesses != "stand" and steps == _COUNTING_STEPS:
            break
        steps += 1
    return await call(playing.played), playing.game


def _write(name: str, old: bytes | None, new: bytes, record: Record, kept: bool, ended_at: float) -> Write:
    holder, age = (record.client, record.made_at) if not ended_at else (FINISHED, ended_at)
    return Write(
        name, old, new, record.expires_at, record.slots, *((KEPT, record.expires_at) if kept else (holder, age))
    )


def _fill_a_page(latest: list[Turn]) -> bool:
    return len(latest) >= _PAGE_TURNS or sum([len(turn.packed) + len(turn.changed) for turn in latest]) >= _PAGE_BYTES


def _game_write(held: Held, now: float) -> Write:
    record = held.record
    write = _write(held.name, held.stored, encode(record), record, bool(record.player), record.ended_at)
    # A seat can be taken and given up any number of times, so such a game must not add to what its race costs.
    if not record.race or (record.ending and not record.began_at):
        return write._replace(due=_due(record, now))
    note = b"" if record.ending else encode_note(Note.of(held.name, record))
    return write._replace(due=_due(record, now), part_of=race_name(record.race), note=note)


def _race_write(race: HeldRace, now: float) -> Write:
    record, finished = race.record, race.record.finished
    write = _write(race.name, race.stored, encode(record), record.game, record.has_named_player, now * finished)
    due = 0 if finished or not record.deadline else max(record.deadline, now + _RACE_REST_SECONDS)
    return write._replace(slots=record.slots, due=due)


def _due(record: Record, now: float) -> float:
    """When a game may end with no request to say so: by its time, or by moves that a dead replica left unplayed."""
    is_awaited = record.player or record.race
    due = min(record.deadline, now + _UNPLAYED_SECONDS if record.unplayed and is_awaited else math.inf)
    return 0 if record.ending or due == math.inf else due
