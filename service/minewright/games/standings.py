"""Where the players of a race stand. The race's record has those whose games have ended, and their games the rest."""

import time

from msgspec.structs import replace

from minewright.games import answers
from minewright.games.record import RaceRecord, Seat
from minewright.games.storage import Call, Storage
from minewright.schemas.races import RacePlayer


async def current_race(
    storage: Storage, race_id: str, call: Call, playing: dict[str, RacePlayer] | None = None
) -> RaceRecord | None:
    """The race with every standing up to date.

    `playing` has the standings of games that are known not to have changed, and gains the others.
    """
    playing = {} if playing is None else playing
    race = await storage.load_race(race_id)
    if race is None:
        return None
    seats = []
    for seat in race.record.taken:
        if not seat.standing.ending:
            playing[seat.game] = playing.get(seat.game) or await _standing(storage, race_id, seat, call)
        seats.append(seat if seat.standing.ending else replace(seat, standing=playing[seat.game]))
    return replace(race.record, taken=seats)


async def race_is_over(storage: Storage, race_id: str, call: Call) -> bool:
    """False for a race that a full store has dropped, as some of its games may go on."""
    held = await storage.load_race(race_id)
    race = held.record if held else None
    if race and not race.finished and 0 < race.deadline <= time.time():
        race = await current_race(storage, race_id, call)
    return race is not None and race.finished


async def _standing(storage: Storage, race_id: str, seat: Seat, call: Call) -> RacePlayer:
    if held := await storage.load(seat.game, call, only_watching=True):
        return answers.standing(seat.standing.name, seat.game, held.record)
    # A full store has dropped the game, or it has ended and been dropped since the race was read.
    lost = replace(seat.standing, status="lost", ending="resigned")
    while race := await storage.load_race(race_id):
        if (standing := race.record.seat_of(seat.game).standing).ending:
            return standing
        await storage.save_race(race._replace(record=race.record.with_standing(seat.game, lost)))
    return lost
