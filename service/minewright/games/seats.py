"""How a race's record changes as seats are taken, and as their games go on and end. Nothing here waits."""

import datetime
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from minewright.errors import ServiceError
from minewright.games.answers import moment
from minewright.games.ids import watch_id
from minewright.games.record import RaceRecord, Record, Seat
from minewright.schemas.games import Ending, GameStatus
from minewright.schemas.races import COUNTDOWN_SECONDS, RacePlayer


class Note(Struct, frozen=True, array_like=True, gc=False):
    """Where a seat's game stands. The store keeps a race's notes together, so reading a race loads no game."""

    game: str  # its name
    status: GameStatus
    ending: Ending | None
    progress: float
    seconds: float
    too_fast: bool
    moved_at: datetime.datetime | None

    @classmethod
    def of(cls, name: str, record: Record) -> Self:
        moved_at = moment(record.began_at + record.milliseconds / 1000) if record.snapshot.moves else None
        return cls(name, record.status, record.ending, record.progress, record.seconds, record.too_fast, moved_at)

    def put_on(self, seat: Seat) -> Seat:
        known = seat.standing
        standing = RacePlayer(
            name=known.name,
            watch_id=known.watch_id,
            status=self.status,
            ending=self.ending,
            progress=self.progress,
            seconds=self.seconds,
            too_fast=self.too_fast,
            ready=known.ready,
            moved_at=self.moved_at,
        )
        return Seat(seat.game, seat.claims, standing)


encode_note = msgspec.msgpack.encode
decode_note = msgspec.msgpack.Decoder(Note).decode


def with_new_seat(race: RaceRecord, name: str, game: Record, shown_as: str, claims: list[bytes]) -> RaceRecord:
    if len(race.taken) == race.seats:
        raise ServiceError("out_of_step", f"All {race.seats} seats of this race are taken.")
    if race.starts_at:
        raise ServiceError("out_of_step", "This race has begun, and takes no more players.")
    standing = RacePlayer(
        name=shown_as,
        watch_id=watch_id(name, game.token),
        status="ready",
        ending=None,
        progress=0.0,
        seconds=0.0,
        too_fast=False,
    )
    named = race.has_named_player or game.player is not None
    race = replace(race, taken=[*race.taken, Seat(name, claims, standing)], has_named_player=named)
    return _begun_if_due(race, game.made_at)


def with_ready_seat(race: RaceRecord, seat: Seat, now: float) -> RaceRecord:
    return _begun_if_due(with_seat(race, replace(seat, standing=replace(seat.standing, ready=True))), now)


def with_ended_game(race: RaceRecord, name: str, game: Record, now: float) -> RaceRecord:
    if not race.starts_at:
        return _begun_if_due(without_seat(race, name), now)
    if game.status == "won" and game.finish_within is not None and race.closes_at is None:
        race = replace(race, closes_at=round(game.ended_at + game.finish_within, 3))
    seat = race.seat_of(name)
    return with_seat(race, Note.of(name, game).put_on(seat)) if seat else race


def with_seat(race: RaceRecord, changed: Seat) -> RaceRecord:
    return replace(race, taken=[changed if seat.game == changed.game else seat for seat in race.taken])


def without_seat(race: RaceRecord, game: str) -> RaceRecord:
    return replace(race, taken=[seat for seat in race.taken if seat.game != game])


def _begun_if_due(race: RaceRecord, now: float) -> RaceRecord:
    if race.begin == "full":
        is_due = len(race.taken) == race.seats
    else:
        is_due = len(race.taken) >= 2 and all(seat.standing.ready for seat in race.taken)
    return replace(race, starts_at=round(now + COUNTDOWN_SECONDS, 3)) if is_due and not race.starts_at else race
