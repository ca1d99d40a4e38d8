"""Reading the files that clients bring."""

from litestar import Router, post
from litestar.di import NamedDependency

from minewright import formats
from minewright.api import inputs
from minewright.api.requests import ApiRequest, File, Query
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.engine.board import with_first_click
from minewright.jobs.tasks.boards import AnalysisTask
from minewright.schemas.boards import ImportedBoard
from minewright.schemas.inputs import ImportedReplay, ImportQuery


@post("/v1/boards/import", status_code=200, summary="Import a board file", tags=["boards"], errors=["unreadable_board"])
async def import_board(
    data: File, params: Query[ImportQuery], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[ImportedBoard]:
    """The body is the file, or a multipart form that holds it. With curl, use `--data-binary @FILE` or `-F file=@FILE`.

    It can be a grid as people type it, JSON, `mbf`, `rawvf`, `tatham`, `ptt`, a board from Metasweeper or Minegauler,
    a save from Tatham's Mines, or a replay. They are told apart by content.
    """
    return await work.answer(await request.prepare(_import_task, data, params, shaped=True))


def _import_task(data: bytes, params: ImportQuery) -> AnalysisTask:
    click, skipped = inputs.query_click(params), list[str]()
    board = formats.read_board(data, params.mine, shape=inputs.query_shape(params), skipped=skipped)
    return AnalysisTask(with_first_click(board, click).id, skipped=skipped)


@post(
    "/v1/replays/import",
    status_code=200,
    summary="Import a replay file",
    tags=["replays"],
    errors=["unreadable_board"],
    job=False,
)
async def import_replay(data: File, request: ApiRequest) -> Reply[ImportedReplay]:
    """The body is an AVF, EVF, MVF, RMV or RAWVF file, or a multipart form that holds it.

    The answer can be posted to `/v1/replays` or `/v1/reviews` as it is. The player's name is not read.
    """
    return Reply(await request.prepare(inputs.import_replay, data))


router = Router("/", route_handlers=[import_board, import_replay])
