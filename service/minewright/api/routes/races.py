"""Races: several players on one hidden board."""

from typing import Annotated

from litestar import Router, get, post
from litestar.di import NamedDependency
from litestar.params import JSONBody, PathParameter
from litestar.response import Stream

from minewright.api.access import require_key
from minewright.api.requests import ApiRequest
from minewright.api.responses import Reply
from minewright.api.streams import EVENT_STREAM
from minewright.api.work import Work
from minewright.games.events import RaceEvents
from minewright.schemas.games import GameState
from minewright.schemas.races import Race, RaceRequest, SeatRequest

_RaceId = Annotated[str, PathParameter(name="id", description="The race's `id`.")]
_EitherId = Annotated[str, PathParameter(name="id", description="The race's `id`, or its `watch_id`.")]


@post(
    "/v1/races",
    status_code=200,
    summary="Create a race",
    example={"difficulty": "beginner", "seats": 2},
    errors=["unauthorized", "search_exhausted", "too_complex"],
    job=False,
)
async def create_race(data: JSONBody[RaceRequest], request: ApiRequest, work: NamedDependency[Work]) -> Reply[Race]:
    """Everyone gets the same board and the same start. A `seed` needs a key, as whoever chose it knows the board."""
    if data.seed is not None:
        require_key(request, "A race with a seed", "seed")
    return Reply(await request.services.held.races.create(data, work))


@post(
    "/v1/races/{id:str}/players",
    status_code=200,
    summary="Join a race",
    example={"name": "Ada"},
    errors=["unauthorized", "read_only", "out_of_step", "too_complex"],
    job=False,
)
async def join_race(
    race_id: _RaceId, data: JSONBody[SeatRequest], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[GameState]:
    """Takes a seat, and gives its game."""
    if data.player is not None:
        require_key(request, "Naming a player", "player")
    return Reply(await request.services.held.races.join(race_id, data, work))


@get("/v1/races/{id:str}", summary="Get a race", job=False)
async def get_race(either_id: _EitherId, request: ApiRequest, work: NamedDependency[Work]) -> Reply[Race]:
    """Who has joined, and where each of them stands."""
    return Reply(await request.services.held.races.show(either_id, work))


@get("/v1/races/{id:str}/events", summary="Watch a race", media_type=EVENT_STREAM, job=False)
async def watch_race(either_id: _EitherId, request: ApiRequest, work: NamedDependency[Work]) -> Stream:
    """Server-sent events. A `race` event holds the race. One comes at once, and one at each change, four a second at
    most. The stream closes after the one that finishes the race."""
    work.stream()
    held = request.services.held
    events = RaceEvents(held.races, either_id, held.charged_to(work.client))
    return await held.streams.open("race/" + either_id, events)


router = Router("/", tags=["games"], route_handlers=[create_race, join_race, get_race, watch_race])
