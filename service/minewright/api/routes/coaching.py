"""Help during a game, and after it."""

from typing import Annotated

from litestar import Router, get, post
from litestar.di import NamedDependency
from litestar.openapi.spec import Example
from litestar.params import JSONBody, PathParameter

from minewright import formats
from minewright.api.inputs import may_have_shape, read_board
from minewright.api.requests import ApiRequest, Query
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.engine.errors import quoted
from minewright.engine.playing.practice import PatternExample
from minewright.engine.playing.replay import check_moves
from minewright.engine.playing.review import Review
from minewright.engine.reasoning.hints import Hint, check_total
from minewright.engine.reasoning.patterns import PATTERNS
from minewright.engine.seeds import resolve_seed
from minewright.engine.shape import cell_on_shape
from minewright.errors import ServiceError
from minewright.jobs.tasks.coaching import HintTask, PatternTask, ReviewTask
from minewright.schemas.hints import HintRequest, Pattern, PatternQuery, Patterns
from minewright.schemas.replays import ReplayRequest

_PatternName = Annotated[str, PathParameter(description="A pattern's name.", examples=[Example(value="1-2-1")])]


@post(
    "/v1/hints",
    status_code=200,
    summary="Get a hint for a position",
    tags=["hints"],
    example={"view": ["?????", "11211", "00000"], "mines": 2},
    errors=["unreadable_board", "contradictory_position", "too_complex"],
)
async def get_hint(data: JSONBody[HintRequest], request: ApiRequest, work: NamedDependency[Work]) -> Reply[Hint]:
    """Exact chances, every certain cell, and the easiest way to a safe one. Flags are not facts; `K` and `S` are."""
    return await work.answer(await request.prepare(_hint_task, data, shaped=data.shape is not None))


def _hint_task(data: HintRequest) -> HintTask:
    total_known = check_total(data.mines, data.total_known)
    view, mines = formats.read_position(
        data.view, data.mines, mine=data.mine, covered=data.covered, total_known=total_known, shape=data.shape
    )
    cell = data.cell and cell_on_shape(data.cell, view.shape, view.width, view.height, "cell")
    return HintTask(view, mines, cell, bool(data.best_move), data.puzzle)


@get("/v1/patterns", summary="List the patterns that hints name", tags=["hints"], cacheable=True)
async def list_patterns() -> Reply[Patterns]:
    """Each with its definition, in the order to learn them."""
    return Reply(Patterns([Pattern(name, text) for name, text in PATTERNS.items()]), cache_seconds=3600)


@get("/v1/patterns/{name:str}", summary="Get a position to practise a pattern on", tags=["hints"], errors=["not_found"])
async def get_pattern(
    name: _PatternName, params: Query[PatternQuery], work: NamedDependency[Work]
) -> Reply[PatternExample]:
    """It comes from a real game. Nothing simpler is on offer, and its hint names the pattern."""
    for known in PATTERNS:
        if known == name:
            return await work.answer(PatternTask(known, resolve_seed(params.seed)))
    raise ServiceError("not_found", f"There is no pattern {quoted(name)}: choose from {', '.join(PATTERNS)}.", "name")


@post(
    "/v1/reviews",
    status_code=200,
    summary="Review a game",
    tags=["replays"],
    example={
        "board": ["*..*", "....", "...."],
        "moves": [{"action": "reveal", "row": 2, "col": 0}, {"action": "reveal", "row": 0, "col": 0}],
        "seconds": 1.5,
    },
    errors=["unreadable_board"],
)
async def review_game(data: JSONBody[ReplayRequest], request: ApiRequest, work: NamedDependency[Work]) -> Reply[Review]:
    """Judges each move by what was visible then, and explains the last move of a lost game."""
    return await work.answer(await request.prepare(_review_task, data, shaped=may_have_shape(data.board, data.shape)))


def _review_task(data: ReplayRequest) -> ReviewTask:
    board = read_board(data.board, data.mine, data.shape)
    lives = 1 if data.lives is None else data.lives
    check_moves(board, data.moves, data.seconds, lives)
    return ReviewTask(board.id, data.moves, data.seconds, bool(data.flags_protect), lives)


router = Router("/", route_handlers=[get_hint, list_patterns, get_pattern, review_game])
