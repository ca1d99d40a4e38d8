"""Where the players of a race stand. The race's record has those whose games have ended, and its notes the rest."""

import time

from msgspec.structs import replace

from minewright.games.record import RaceRecord, Seat
from minewright.games.seats import Note, with_seat
from minewright.games.storage import Call, HeldRace, Storage


async def current_race(storage: Storage, either_id: str, call: Call) -> HeldRace | None:
    """The race with every standing up to date. It is for showing, not for saving."""
    race = await storage.load_race(either_id)
    if race is None or not race.record.starts_at or race.record.finished:
        return race
    if time.time() < race.record.deadline:
        return await _with_standings(storage, race, await storage.notes(race), call)
    async with storage.lock(race.name):  # loading the games ends them, and one reader is enough for that
        race = await storage.load_race(either_id)
        return race and await _with_standings(storage, race, {}, call)


async def finished_race(storage: Storage, race_id: str, call: Call) -> RaceRecord | None:
    """None while any of its games may go on, which includes a race that the store has lost."""
    race = await storage.load_race(race_id)
    if race and not race.record.finished and 0 < race.record.deadline <= time.time():
        race = await current_race(storage, race_id, call)
    return race.record if race and race.record.finished else None


async def _with_standings(storage: Storage, race: HeldRace, notes: dict[str, Note], call: Call) -> HeldRace:
    seats = []
    for seat in race.record.taken:
        if seat.standing.ending:
            seats.append(seat)
        elif note := notes.get(seat.game):
            seats.append(note.put_on(seat))
        else:
            seats.append(await _from_its_game(storage, race.record.id, seat, call))
    return HeldRace(race.name, None, replace(race.record, taken=seats))


async def _from_its_game(storage: Storage, race_id: str, seat: Seat, call: Call) -> Seat:
    if held := await storage.load(seat.game, call, only_watching=True):
        return Note.of(seat.game, held.record).put_on(seat)
    # A full store has dropped the game, or it has ended and been dropped since the race was read.
    lost = replace(seat, standing=replace(seat.standing, status="lost", ending="resigned"))
    while (race := await storage.load_race(race_id)) and (stored := race.record.seat_of(seat.game)):
        if stored.standing.ending:
            return stored
        await storage.save_race(race._replace(record=with_seat(race.record, lost)))
    return lost
