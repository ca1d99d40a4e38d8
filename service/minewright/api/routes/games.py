"""Games that the server holds, and the feed of their results."""

from typing import Annotated

from litestar import Router, delete, get, post
from litestar.di import NamedDependency
from litestar.params import JSONBody, PathParameter
from litestar.response import Stream

from minewright.api.access import check_key, needs_key, require_key
from minewright.api.requests import ApiRequest, Query
from minewright.api.responses import Reply
from minewright.api.streams import EVENT_STREAM
from minewright.api.work import Work
from minewright.engine.playing.review import Review
from minewright.errors import ServiceError
from minewright.games.events import GameEvents
from minewright.games.results import read_results
from minewright.schemas.games import GameRequest, GameState, MovesAnswer, MovesRequest, Results, ResultsQuery

_GameId = Annotated[str, PathParameter(name="id", description="The game's `id`.")]
_EitherId = Annotated[str, PathParameter(name="id", description="The game's `id`, or its `watch_id`.")]


@post(
    "/v1/games",
    status_code=200,
    summary="Start a game",
    example={"difficulty": "beginner", "guesses": "forgive"},
    errors=["unauthorized", "search_exhausted", "unreadable_board", "too_complex"],
    job=False,
)
async def start_game(data: JSONBody[GameRequest], request: ApiRequest, work: NamedDependency[Work]) -> Reply[GameState]:
    """The server holds the layout. On a sealed daily, a player or a guest who asks again gets the same game."""
    if data.player is not None:
        require_key(request, "Naming a player", "player")
    if data.guest is not None and request.settings.api_keys:
        detail = "This server has keys, so it takes no guests: they could look at the board for its players."
        raise ServiceError("unauthorized", f"{detail} Send player, with a key.", "guest")
    return Reply(await request.services.held.games.start(data, work))


@get("/v1/games/{id:str}", summary="Get a game", job=False)
async def get_game(either_id: _EitherId, request: ApiRequest, work: NamedDependency[Work]) -> Reply[GameState]:
    """What its player or a watcher may see of it, with the result once it has ended."""
    return Reply(await request.services.held.games.show(either_id, work))


@post(
    "/v1/games/{id:str}/moves",
    status_code=200,
    summary="Make moves in a game",
    example={"after": 0, "moves": [{"action": "reveal", "row": 4, "col": 4}]},
    errors=["out_of_step", "read_only", "search_exhausted", "too_complex"],
    job=False,
)
async def make_moves(
    game_id: _GameId, data: JSONBody[MovesRequest], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[MovesAnswer]:
    """Moves after the one that ends the game are dropped. If no answer comes, send the same request again."""
    return Reply(await request.services.held.games.move(game_id, data, work))


@post("/v1/games/{id:str}/resign", status_code=200, summary="Resign a game", errors=["read_only"], job=False)
async def resign_game(game_id: _GameId, request: ApiRequest, work: NamedDependency[Work]) -> Reply[GameState]:
    """The game is lost. Before a race's countdown, this frees the seat. A game that has ended does not change."""
    return Reply(await request.services.held.games.resign(game_id, work))


@post(
    "/v1/games/{id:str}/ready",
    status_code=200,
    summary="Say that a seat is ready",
    errors=["out_of_step", "read_only"],
    job=False,
)
async def ready_seat(game_id: _GameId, request: ApiRequest, work: NamedDependency[Work]) -> Reply[GameState]:
    """For a game in a race. With `"begin": "ready"`, the countdown waits for this. It is safe to repeat."""
    return Reply(await request.services.held.races.ready(game_id, work))


@post(
    "/v1/games/{id:str}/next",
    status_code=200,
    summary="Go on to the next game",
    errors=["out_of_step", "read_only", "search_exhausted", "too_complex"],
    job=False,
)
async def next_game(game_id: _GameId, request: ApiRequest, work: NamedDependency[Work]) -> Reply[GameState]:
    """Once the game or its race has ended: a game with the same terms and a new board. All who ask get that same game
    or, from a race, a seat each in one new race. It keeps the `player` only if the request has a key."""
    return Reply(await request.services.held.next_games.after(game_id, work, request.has_key))


@delete("/v1/games/{id:str}", summary="Delete a game", errors=["out_of_step", "read_only"], job=False)
async def delete_game(game_id: _GameId, request: ApiRequest, work: NamedDependency[Work]) -> None:
    """It is safe to repeat. A game of a race or a sealed day cannot be deleted, as it is the player's one attempt."""
    await request.services.held.games.delete(game_id, work)


@get("/v1/games/{id:str}/review", summary="Review a finished game", errors=["out_of_step", "unauthorized"])
async def review_held_game(either_id: _EitherId, request: ApiRequest, work: NamedDependency[Work]) -> Reply[Review]:
    """As `/v1/reviews`. A review shows where mines are, so it needs a key while the game's board is hidden."""
    task, is_hidden = await request.services.held.games.review(either_id, work)
    if is_hidden and not request.settings.keys:
        raise ServiceError("out_of_step", "The board is still hidden: ask again when its day or its race is over.")
    if is_hidden:
        check_key(request, "The review of a board that is still hidden")
    return await work.answer(task)


@get("/v1/games/{id:str}/events", summary="Watch a game", media_type=EVENT_STREAM, job=False)
async def watch_game(either_id: _EitherId, request: ApiRequest, work: NamedDependency[Work]) -> Stream:
    """Server-sent events. First comes `game`, with the game. Then each request brings `moves`, with its answer. Last
    comes `end`, with the game. If the stream closes before that, open it again."""
    held = await request.services.held.games.find(either_id, work.call, only_watching=True)
    work.stream(held.record.slots)  # a large game's events take more memory
    events = GameEvents(request.services.held.games, either_id, held, request.services.held.charged_to(work.client))
    return await request.services.held.streams.open(either_id, events)


@get("/v1/results", summary="List the games that have ended", guards=[needs_key], job=False, waits=True)
async def list_results(params: Query[ResultsQuery], request: ApiRequest, work: NamedDependency[Work]) -> Reply[Results]:
    """Each game with a `player` is listed once, when it ends. Send `Prefer: wait=N` to wait for the next one."""
    require_key(request, "This route")
    if wait := request.wait if b"wait" in request.header(b"prefer").lower() else 0:
        work.stream()
    held, stopping = request.services.held, request.services.stopping
    return Reply(await read_results(held.store, held.changes, params.after, wait, stopping.is_set))


router = Router(
    "/",
    tags=["games"],
    route_handlers=[
        start_game,
        get_game,
        make_moves,
        resign_game,
        ready_seat,
        next_game,
        delete_game,
        review_held_game,
        watch_game,
        list_results,
    ],
)
