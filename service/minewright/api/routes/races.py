"""Races: several players on one hidden board."""

from typing import Annotated

from litestar import Router, get, post
from litestar.di import NamedDependency
from litestar.params import JSONBody, PathParameter
from litestar.response import ServerSentEvent

from minewright.api.access import check_key
from minewright.api.requests import ApiRequest
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.games.events import RaceEvents
from minewright.schemas.games import GameState
from minewright.schemas.races import Race, RaceRequest, SeatRequest

_RaceId = Annotated[str, PathParameter(name="id", description="The race's `id`.")]


@post(
    "/v1/races",
    status_code=200,
    summary="Create a race",
    example={"difficulty": "beginner", "seats": 2},
    errors=["search_exhausted", "too_complex"],
    job=False,
)
async def create_race(data: JSONBody[RaceRequest], request: ApiRequest, work: NamedDependency[Work]) -> Reply[Race]:
    """Everyone gets the same board and the same start. It begins 3 s after the last seat is taken."""
    return Reply(await request.services.held.races.create(data, work))


@post(
    "/v1/races/{id:str}/players",
    status_code=200,
    summary="Join a race",
    example={"name": "Ada"},
    errors=["unauthorized", "out_of_step", "too_complex"],
    job=False,
)
async def join_race(
    race_id: _RaceId, data: JSONBody[SeatRequest], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[GameState]:
    """Takes a seat, and gives its game."""
    if data.player is not None:
        check_key(request, "Naming a player", "player")
    return Reply(await request.services.held.races.join(race_id, data, work))


@get("/v1/races/{id:str}", summary="Get a race", job=False)
async def get_race(race_id: _RaceId, request: ApiRequest, work: NamedDependency[Work]) -> Reply[Race]:
    """Who has joined, and where each of them stands."""
    return Reply(await request.services.held.races.show(race_id, work))


@get("/v1/races/{id:str}/events", summary="Watch a race", media_type="text/event-stream", job=False)
async def watch_race(race_id: _RaceId, request: ApiRequest, work: NamedDependency[Work]) -> ServerSentEvent:
    """Server-sent events. A `race` event holds the race. One comes at once, and one at each change, four a second at
    most. The stream closes after the one that finishes the race."""
    work.stream()
    held = request.services.held
    events = RaceEvents(held.races, race_id, await held.races.find(race_id, work.call), held.charged_to(work.client))
    return await held.streams.open("race/" + race_id, events)


router = Router("/", tags=["games"], route_handlers=[create_race, join_race, get_race, watch_race])
