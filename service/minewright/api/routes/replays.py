"""Checking a game that was played elsewhere."""

from litestar import Router, post
from litestar.di import NamedDependency
from litestar.params import JSONBody

from minewright.api.inputs import may_have_shape, read_board
from minewright.api.requests import ApiRequest
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.engine.playing.game import Outcome
from minewright.engine.playing.replay import check_moves
from minewright.jobs.tasks.play import ReplayTask
from minewright.schemas.replays import ReplayRequest


@post(
    "/v1/replays",
    status_code=200,
    summary="Play moves on a board",
    example={"board": ["*..", "...", "..."], "moves": [{"action": "reveal", "row": 2, "col": 2}], "seconds": 0.5},
    errors=["unreadable_board"],
)
async def replay_game(
    data: JSONBody[ReplayRequest], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[Outcome]:
    """Checks a claimed win, and gives the game's figures. A move after the end is an error."""
    return await work.answer(await request.prepare(_replay_task, data, shaped=may_have_shape(data.board, data.shape)))


def _replay_task(data: ReplayRequest) -> ReplayTask:
    board = read_board(data.board, data.mine, data.shape)
    lives = 1 if data.lives is None else data.lives
    check_moves(board, data.moves, data.seconds, lives)
    return ReplayTask(board.id, data.moves, data.seconds, bool(data.flags_protect), lives)


router = Router("/", tags=["replays"], route_handlers=[replay_game])
