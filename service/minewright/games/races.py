"""What can be asked of a race. Each seat is an ordinary game, whose clock starts with the race's."""

import time
from functools import partial

from msgspec.structs import replace

from minewright.engine.errors import InvalidRequest
from minewright.engine.spec import check_range, fields_of
from minewright.errors import ServiceError
from minewright.games import answers, ids, seats
from minewright.games.new_games import NewGames, client_digest, dealt
from minewright.games.record import RaceRecord, Seat
from minewright.games.service import Games, check_not_watching
from minewright.games.standings import current_race
from minewright.games.storage import Call, Held, HeldRace, compute, no_such, race_name
from minewright.games.turns import SLOT_BYTES, check_length, size_of
from minewright.jobs.work import Work
from minewright.schemas.games import MAX_NAME_LENGTH, MAX_PLAYER_LENGTH, MAX_TIME_LIMIT, GameRequest
from minewright.schemas.races import DEFAULT_TIME_LIMIT, MAX_SEATS, RaceRequest, SeatRequest

_SEAT_BYTES = 400  # at most


class Races:
    def __init__(self, games: Games, new_games: NewGames) -> None:
        self._games, self._storage, self._new_games = games, games.storage, new_games

    async def create(self, request: RaceRequest, work: Work) -> bytes:
        race = await self.deal(request, work)
        await self._storage.save_race(race)
        return await self.describe(race.record, work.call)

    async def deal(self, request: RaceRequest, work: Work) -> HeldRace:
        """A new race, which is not yet saved."""
        check_range("seats", request.seats, 2, MAX_SEATS)
        if request.finish_within is not None and not 0 <= request.finish_within <= MAX_TIME_LIMIT:
            detail = f"finish_within must be 0 to {MAX_TIME_LIMIT:,} seconds, not {request.finish_within:g}."
            raise InvalidRequest(detail, "finish_within")
        wanted = GameRequest(
            **fields_of(replace(request, no_guess=request.no_guess is not False)),
            time_limit=DEFAULT_TIME_LIMIT if request.time_limit is None else request.time_limit,
            lives=request.lives,
            flags_protect=request.flags_protect,
        )
        new = await self._new_games.check(wanted, work)
        name, spec = race_name(new.name), new.record.spec
        assert spec is not None
        await self._storage.store.load(name)  # to learn, before a long deal, whether the store is there
        game = replace(new.record, race=new.name, start=spec.first_click, finish_within=request.finish_within)
        game = await dealt(game, spec, work)
        slots = game.slots + request.seats * _SEAT_BYTES // SLOT_BYTES
        return HeldRace(
            name, None, RaceRecord(game=game, seats=request.seats, slots=slots, begin=request.begin or "full")
        )

    async def join(self, race_id: str, request: SeatRequest, work: Work) -> bytes:
        if ids.is_watch_id(race_id):
            raise ServiceError("read_only", "A watch_id can only look at a race: use the race's id.", "id")
        check_length("name", request.name, MAX_NAME_LENGTH)
        check_length("player", request.player, MAX_PLAYER_LENGTH)
        async with self._storage.lock(race_id):
            game = await self._seat(race_id, request, work)
        return await self._games.describe(game, work.call)

    async def ready(self, game_id: str, work: Work) -> bytes:
        check_not_watching(game_id)
        game = await self._games.find(game_id, work.call)
        if game.record.race is None:
            raise ServiceError("out_of_step", "This game is not in a race, so it needs no ready: make a move.")
        async with self._storage.lock(game.record.race):
            await self._make_ready(game.record.race, game.name)
        return await self._games.describe(game, work.call)

    async def show(self, either_id: str, work: Work) -> bytes:
        race = await self.find(either_id, work.call)
        return await self.describe(race.record, work.call, ids.is_watch_id(either_id))

    async def find(self, either_id: str, call: Call) -> HeldRace:
        if race := await current_race(self._storage, either_id, call):
            return race
        raise no_such("race")

    async def describe(self, race: RaceRecord, call: Call, watching: bool = False) -> bytes:
        return await compute(call, size_of(race.game), partial(answers.race_json, race, watching, time.time()))

    async def _seat(self, race_id: str, request: SeatRequest, work: Work) -> Held:
        claims = [_claim("player", request.player)] if request.player else []
        claims.append(_claim("key", request.key or ids.random_hex()))
        while race := await self._storage.load_race(race_id):
            if seat := _claimed(race.record, claims, request.name):
                if held := await self._storage.load(seat.game, work.call):
                    return held
                if race.record.starts_at:
                    raise no_such("game")
                race = race._replace(record=seats.without_seat(race.record, seat.game))  # a full store dropped its game
            own = {"token": ids.random_hex(), "player": request.player, "client": client_digest(work.client)}
            game = Held(ids.random_hex(), None, replace(race.record.game, made_at=time.time(), **own))
            record = seats.with_new_seat(race.record, game.name, game.record, request.name, claims)
            if await self._storage.save(game, race._replace(record=record)):
                return game
        raise no_such("race")

    async def _make_ready(self, race_id: str, game: str) -> None:
        while race := await self._storage.load_race(race_id):
            seat = seat_in(race.record, game)
            if seat.standing.ready or race.record.starts_at:
                return
            if await self._storage.save_race(
                race._replace(record=seats.with_ready_seat(race.record, seat, time.time()))
            ):
                return
        raise no_such("race")


def seat_in(race: RaceRecord, game: str) -> Seat:
    if seat := race.seat_of(game):
        return seat
    raise ServiceError("out_of_step", "This seat was given up before the race began.")


def seat_with_key(race: RaceRecord, key: str) -> Seat | None:
    claim = _claim("key", key)
    return next((seat for seat in race.taken if seat.claims[-1] == claim), None)


def _claim(kind: str, text: str) -> bytes:
    return ids.digest(f"{kind}:{text}".encode())


def _claimed(race: RaceRecord, claims: list[bytes], name: str) -> Seat | None:
    """The seat that this key, or else this player, has already."""
    for seat in race.taken:
        if seat.claims[-1] == claims[-1] and (seat.claims, seat.standing.name) != (claims, name):
            raise ServiceError("out_of_step", "key has been used with another name or player: give a new one.", "key")
    return next((seat for seat in race.taken if seat.claims[0] == claims[0]), None)
