"""Making boards, and measuring those that clients bring."""

from typing import Annotated

from litestar import Router, get, post
from litestar.di import NamedDependency
from litestar.openapi.spec import Example
from litestar.params import JSONBody, PathParameter

from minewright import formats
from minewright.api.access import needs_key
from minewright.api.inputs import may_have_shape, read_board
from minewright.api.requests import ApiRequest, Query
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.engine.board import from_id, with_first_click
from minewright.engine.errors import InvalidRequest
from minewright.engine.include import resolve_include
from minewright.engine.spec import resolve_request
from minewright.jobs.tasks.base import INLINE_CELLS
from minewright.jobs.tasks.boards import AnalysisTask, BatchTask, BoardTask
from minewright.schemas.boards import AnalysisRequest, Batch, BatchRequest, Board, BoardRequest, FormatQuery

_CACHE_SECONDS = 86_400  # not for ever: a later release may add to the analysis
_BoardId = Annotated[
    str, PathParameter(name="id", description="A board's id.", examples=[Example(value="AQkJBAQgghAAGgABAAhAAJFAgxU")])
]


@post(
    "/v1/boards",
    status_code=200,
    summary="Make a board",
    tags=["boards"],
    example={"difficulty": "expert", "no_guess": True, "first_click": {"row": 8, "col": 15}},
    errors=["search_exhausted", "too_complex"],
)
async def create_board(data: JSONBody[BoardRequest], request: ApiRequest, work: NamedDependency[Work]) -> Reply[Board]:
    """The board always meets your request. The same request and seed give the same board in every release."""
    spec = await request.prepare(resolve_request, data, shaped=data.shape is not None)
    return await work.answer(BoardTask(spec, resolve_include(data.include)))


@post(
    "/v1/batches",
    status_code=200,
    guards=[needs_key],
    summary="Make many boards of one spec",
    tags=["batches"],
    example={"difficulty": "beginner", "no_guess": True, "seed": "level-pack", "count": 3},
    errors=["search_exhausted", "too_complex"],
)
async def create_batch(data: JSONBody[BatchRequest], request: ApiRequest, work: NamedDependency[Work]) -> Reply[Batch]:
    """Give `count` for a fixed number of boards. Or give `cover` for a pack that an offline game can start anywhere."""
    batch = await request.prepare(data.resolve, shaped=data.shape is not None)
    return await work.answer(BatchTask(batch.spec, batch.count, batch.cover, batch.include))


@get(
    "/v1/boards/{id:str}",
    summary="Get a board by its id, in any format",
    tags=["boards"],
    errors=["unreadable_board", "too_complex"],
    cacheable=True,
    other_media=[writer.media_type for writer in formats.WRITERS.values()],
)
async def get_board(
    board_id: _BoardId, params: Query[FormatQuery], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[Board]:
    """The id holds the whole board, so this works for ever and on any server."""
    board = await request.prepare(from_id, board_id, shaped=may_have_shape(board_id))
    if params.format == "json":
        return await work.answer(AnalysisTask(board_id, resolve_include(params.include)), _CACHE_SECONDS)
    if params.include:
        raise InvalidRequest(f"include needs format json: {params.format} holds no analysis.", "include")
    writer, small = formats.WRITERS[params.format], len(board.layout) <= INLINE_CELLS
    body = writer.write(board) if small else await request.off_loop(writer.write, board)
    return Reply(body, "inline" if small else "thread", media_type=writer.media_type, cache_seconds=_CACHE_SECONDS)


@post(
    "/v1/analysis",
    status_code=200,
    summary="Analyse any board",
    tags=["analysis"],
    example={"board": ["*....", ".....", "....*"], "first_click": {"row": 0, "col": 4}},
    errors=["unreadable_board", "too_complex"],
)
async def analyze_board(
    data: JSONBody[AnalysisRequest], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[Board]:
    """Measures a board from elsewhere, and grades it if it has a first click."""
    return await work.answer(await request.prepare(_analysis_task, data, shaped=may_have_shape(data.board, data.shape)))


def _analysis_task(data: AnalysisRequest) -> AnalysisTask:
    board = with_first_click(read_board(data.board, data.mine, data.shape), data.first_click)
    return AnalysisTask(board.id, resolve_include(data.include))


router = Router("/", route_handlers=[create_board, create_batch, get_board, analyze_board])
