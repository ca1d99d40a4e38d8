"""The game or race that follows one that has ended: the same terms and a new board, for all who ask."""

from typing import Any

import msgspec
from msgspec.structs import replace

from minewright.daily.bodies import read_summary
from minewright.engine.board import Board
from minewright.engine.spec import TIERS, SpecRequest, fields_of
from minewright.errors import ServiceError
from minewright.games.new_games import NewGames
from minewright.games.races import Races, seat_in, seat_with_key
from minewright.games.record import RaceRecord, Record
from minewright.games.service import Games, check_not_watching
from minewright.games.standings import finished_race
from minewright.games.storage import Held, compute, no_such
from minewright.games.turns import size_of
from minewright.jobs.tasks.boards import AnalysisTask
from minewright.jobs.work import Work
from minewright.schemas.games import GameRequest
from minewright.schemas.races import RaceRequest, SeatRequest


class NextGames:
    def __init__(self, games: Games, races: Races, new_games: NewGames) -> None:
        self._games, self._races, self._new_games, self._storage = games, races, new_games, games.storage

    async def after(self, game_id: str, work: Work, has_key: bool) -> bytes:
        """Only a request with a key carries the `player` over, or a game's id would be enough to make such games."""
        check_not_watching(game_id)
        held = await self._games.find(game_id, work.call)
        player = held.record.player if has_key else None
        if held.record.daily:
            raise ServiceError("out_of_step", "A daily has no next game: ask for another day's when it comes.")
        if held.record.race:
            return await self._next_seat(held, held.record.race, player, work)
        if not held.record.ending:
            raise ServiceError("out_of_step", "The game has not ended, so it has no next yet.")
        async with self._storage.lock(game_id):
            game = await self._next_game(game_id, player, work)
        return await self._games.describe(game, work.call)

    async def _next_game(self, game_id: str, player: str | None, work: Work) -> Held:
        while True:
            held = await self._games.find(game_id, work.call)
            old = held.record
            if game := old.next and await self._games.load(old.next, work.call):
                return game
            request = GameRequest(**await _terms(old, work), guesses=old.guesses, player=player)
            new = await self._new_games.check(request, work)
            game = Held(new.name, None, await self._new_games.deal_if_fixed(new, work))
            followed = held._replace(record=replace(old, next=game.name + game.record.token))
            if await self._storage.save(followed, next_game=game):
                return game

    async def _next_seat(self, held: Held, race_id: str, player: str | None, work: Work) -> bytes:
        if (finished := await finished_race(self._storage, race_id, work.call)) is None:
            raise ServiceError("out_of_step", "The race has not finished, so it has no next yet.")
        name, key = seat_in(finished, held.name).standing.name, held.name + held.record.token
        async with self._storage.lock(race_id):
            race = await self._next_race(race_id, work)
        if (seat := seat_with_key(race, key)) and (game := await self._storage.load(seat.game, work.call)):
            return await self._games.describe(game, work.call)
        return await self._races.join(race.id, SeatRequest(name=name, player=player, key=key), work)

    async def _next_race(self, race_id: str, work: Work) -> RaceRecord:
        while held := await self._storage.load_race(race_id):
            old = held.record
            if race := old.next and await self._storage.load_race(old.next):
                return race.record
            terms = await _terms(old.game, work)
            request = RaceRequest(**terms, seats=old.seats, begin=old.begin, finish_within=old.game.finish_within)
            race = await self._races.deal(request, work)
            if await self._storage.save_race(held._replace(record=replace(old, next=race.record.id)), race):
                return race.record
        raise no_such("race")


async def _terms(record: Record, work: Work) -> dict[str, Any]:
    """The fields that the requests for a game and for a race share."""
    spec = msgspec.convert(record.terms, SpecRequest) if record.terms else await _spec_like(record, work)
    rules = {"time_limit": record.time_limit, "lives": record.lives, "flags_protect": record.flags_protect}
    return fields_of(replace(spec, shape=record.shape)) | rules


async def _spec_like(record: Record, work: Work) -> SpecRequest:
    """For a game on a given board, or one from before terms were stored, only the board says what was wanted."""
    board_id, starts_open = await compute(work.call, size_of(record), lambda: _id_and_start(record.board))
    logic = read_summary(await work.result(AnalysisTask(board_id))).analysis.logic
    return SpecRequest(
        width=record.width,
        height=record.height,
        mines=record.mines,
        first_click=record.start,
        safety="opening" if starts_open else "cell",
        no_guess=logic in TIERS,
        logic=logic if logic in ("overlap", "exact") else None,
    )


def _id_and_start(board: Board) -> tuple[str, bool]:
    """Its id, and whether its first click is on a blank."""
    click = board.first_click
    return board.id, click is not None and board.grid[click.row][click.col] == "0"
