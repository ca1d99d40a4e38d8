"""What can be asked of a race. Each seat is an ordinary game, whose clock starts with the race's."""

import re
import time
from typing import Literal

import msgspec
from msgspec.structs import replace

from minewright.engine.spec import check_range, fields_of
from minewright.errors import ServiceError
from minewright.games import answers, ids
from minewright.games.new_games import NewGames, client_digest, dealt
from minewright.games.record import RaceRecord, Seat
from minewright.games.service import Games
from minewright.games.standings import current_race
from minewright.games.storage import Call, Held, HeldRace, compute, no_such
from minewright.games.turns import SLOT_BYTES, check_length, size_of
from minewright.jobs.work import Work
from minewright.schemas.games import MAX_NAME_LENGTH, MAX_PLAYER_LENGTH, GameRequest
from minewright.schemas.races import (
    COUNTDOWN_SECONDS,
    DEFAULT_TIME_LIMIT,
    MAX_SEATS,
    Race,
    RacePlayer,
    RaceRequest,
    SeatRequest,
)

_ID = re.compile("[0-9a-f]{32}")
_SEAT_BYTES = 350  # at most


class Races:
    def __init__(self, games: Games, new_games: NewGames) -> None:
        self._games, self._storage, self._new_games = games, games.storage, new_games

    async def create(self, request: RaceRequest, work: Work) -> bytes:
        check_range("seats", request.seats, 2, MAX_SEATS)
        wanted = GameRequest(
            **fields_of(replace(request, no_guess=request.no_guess is not False)),
            time_limit=DEFAULT_TIME_LIMIT if request.time_limit is None else request.time_limit,
            lives=request.lives,
            flags_protect=request.flags_protect,
        )
        race_id, game, _ = await self._new_games.check(wanted, work, proxied=False)
        assert game.spec is not None
        await self._storage.load_race(race_id)  # to learn, before a long deal, whether the store is there
        game = await dealt(replace(game, race=race_id, start=game.spec.first_click), game.spec, work)
        slots = game.slots + request.seats * _SEAT_BYTES // SLOT_BYTES
        race = RaceRecord(game=game, seats=request.seats, slots=slots)
        await self._storage.save_race(HeldRace(race_id, None, race))
        return await self.describe(race_id, race, work.call)

    async def join(self, race_id: str, request: SeatRequest, work: Work) -> bytes:
        check_length("name", request.name, MAX_NAME_LENGTH)
        check_length("player", request.player, MAX_PLAYER_LENGTH)
        given = (("player", request.player), ("key", request.key or ids.random_hex()))
        claims = [ids.digest(f"{kind}:{text}".encode()) for kind, text in given if text]
        while race := _ID.fullmatch(race_id) and await self._storage.load_race(race_id):
            if seat := next((seat for seat in race.record.taken if claims[0] in seat.claims), None):
                if (held := await self._storage.load(seat.game, work.call)) is None:
                    raise no_such("game")
                return await self._games.describe(held, work.call)
            game, record = _with_seat(race.record, request, claims, work.client)
            if await self._storage.save(game, race._replace(record=record)):
                return await self._games.describe(game, work.call)
        raise no_such("race")

    async def show(self, race_id: str, work: Work) -> bytes:
        return await self.describe(race_id, await self.find(race_id, work.call), work.call)

    async def find(self, race_id: str, call: Call, playing: dict[str, RacePlayer] | None = None) -> RaceRecord:
        if race := _ID.fullmatch(race_id) and await current_race(self._storage, race_id, call, playing):
            return race
        raise no_such("race")

    async def describe(self, race_id: str, race: RaceRecord, call: Call) -> bytes:
        return await compute(call, size_of(race.game), lambda: _race_json(race_id, race, time.time()))


def status_of(race: RaceRecord, now: float) -> Literal["waiting", "running", "finished"]:
    return "finished" if race.finished else "running" if 0 < race.starts_at <= now else "waiting"


def _with_seat(race: RaceRecord, request: SeatRequest, claims: list[bytes], client: str) -> tuple[Held, RaceRecord]:
    if race.starts_at:
        raise ServiceError("out_of_step", f"All {race.seats} seats of this race are taken.")
    name, now = ids.random_hex(), time.time()
    starts_at = round(now + COUNTDOWN_SECONDS, 3) if len(race.taken) + 1 == race.seats else 0
    game = replace(race.game, token=ids.random_hex(), player=request.player, made_at=now, client=client_digest(client))
    taken = [*race.taken, Seat(name, claims, answers.standing(request.name, name, game))]
    named = race.has_named_player or request.player is not None
    return Held(name, None, game), replace(race, taken=taken, starts_at=starts_at, has_named_player=named)


def _race_json(race_id: str, race: RaceRecord, now: float) -> bytes:
    game, status = race.game, status_of(race, now)
    answer = Race(
        id=race_id,
        width=game.width,
        height=game.height,
        mines=game.mines,
        shape=game.shape,
        start=game.start,
        seats=race.seats,
        lives=game.lives,
        time_limit=game.time_limit,
        expires_at=answers.moment(game.expires_at),
        status=status,
        starts_at=answers.moment(race.starts_at) if race.starts_at else None,
        starts_in=round(race.starts_at - now, 3) if race.starts_at and status == "waiting" else None,
        players=sorted((seat.standing for seat in race.taken), key=lambda player: (-player.progress, player.seconds)),
        board=game.board.id if race.finished else None,
    )
    return msgspec.json.encode(answer)
