"""Making boards, and reading those that clients bring."""

import asyncio
from functools import lru_cache

from msgspec.structs import replace

from minewright import formats, operations, schemas
from minewright.api.decoding import decode_json
from minewright.api.requests import header, read_body, read_json, read_query, respond, wait_seconds
from minewright.api.responses import Reply, cacheable, reply
from minewright.api.routing import Described, get, post
from minewright.api.services import HttpRequest, services
from minewright.engine.board import from_id, with_first_click
from minewright.engine.spec import UNSEEDED, Spec
from minewright.jobs.runner import Answer
from minewright.jobs.tasks import INLINE_CELLS, AnalysisTask, BatchTask

_CACHE_SECONDS = 86_400  # not for ever: a later release may add to the analysis
_REMEMBERED_BYTES = 512
_EXAMPLE_ID = "AQkJBAQgghAAGgABAAhAAJFAgxU"


@post(
    "/v1/boards",
    Described(
        "Make a board",
        "The same spec and seed give the same layout in every release. A board that fails its spec is never returned.",
        body=schemas.BoardRequest,
        example={"difficulty": "expert", "no_guess": True, "first_click": {"row": 8, "col": 15}},
        result=schemas.Board,
        errors=("search_exhausted",),
        job=True,
    ),
)
async def create_board(request: HttpRequest) -> Reply:
    spec, backend = await read_body(request, _read_spec), services(request).backend
    return reply(await backend.board(spec, wait_seconds(request)), backend.runs_on)


def _read_spec(body: bytes) -> Spec:
    """A frontend sends the same few bodies over and over, and reading one costs as much as dealing a board."""
    return _remembered_spec(body) if len(body) <= _REMEMBERED_BYTES else _remembered_spec.__wrapped__(body)


@lru_cache(maxsize=2048)
def _remembered_spec(body: bytes) -> Spec:
    fields = decode_json(body, schemas.BoardRequest)
    spec = operations.board_spec(fields)
    return replace(spec, seed=UNSEEDED) if fields.seed is None else spec


@post(
    "/v1/batches",
    Described(
        "Make many boards of one spec",
        "Each board has a seed of its own, derived from the batch's. The job reports progress.",
        body=schemas.BatchRequest,
        example={"difficulty": "beginner", "no_guess": True, "seed": "level-pack", "count": 3},
        result=schemas.Batch,
        errors=("search_exhausted",),
        job=True,
    ),
)
async def create_batch(request: HttpRequest) -> Reply:
    task = await read_json(
        request, schemas.BatchRequest, lambda body: BatchTask(operations.batch_spec(body), body.count)
    )
    return await respond(request, task)


@get(
    "/v1/boards/{id:str}",
    Described(
        "Get a board by its id, in any format",
        "The id holds the whole board, so this works for ever and on any server.",
        path={"id": ("A board's id.", _EXAMPLE_ID)},
        query=schemas.FormatQuery,
        result=schemas.Board,
        other_media=tuple(dict.fromkeys(writer.media_type for writer in formats.WRITERS.values())),
        errors=("unreadable_board",),
        job=True,
        cacheable=True,
    ),
)
async def get_board(request: HttpRequest) -> Reply:
    wanted, known_tags = read_query(request, schemas.FormatQuery).format, header(request, b"if-none-match")
    board, backend = from_id(request.path_params["id"]), services(request).backend
    if wanted == "json":
        answer = await backend.answer(AnalysisTask(board.id), wait_seconds(request))
        return (
            cacheable(answer, known_tags, _CACHE_SECONDS)
            if isinstance(answer, Answer)
            else reply(answer, backend.runs_on)
        )
    writer = formats.WRITERS[wanted]
    if len(board.layout) <= INLINE_CELLS:
        answer = Answer(writer.write(board), "inline")
    else:
        answer = Answer(await asyncio.to_thread(writer.write, board), "thread")
    return cacheable(answer, known_tags, _CACHE_SECONDS, writer.media_type)


@post(
    "/v1/analysis",
    Described(
        "Analyse any board",
        "Measures a board from elsewhere, and grades it if it has a first click.",
        body=schemas.AnalysisRequest,
        example={"board": ["*....", ".....", "....*"], "first_click": {"row": 0, "col": 4}},
        result=schemas.Board,
        errors=("unreadable_board",),
        job=True,
    ),
)
async def analyze_board(request: HttpRequest) -> Reply:
    return await respond(request, await read_json(request, schemas.AnalysisRequest, _analysis_task))


def _analysis_task(body: schemas.AnalysisRequest) -> AnalysisTask:
    return AnalysisTask(with_first_click(operations.read_board(body.board), body.first_click).id)


@post(
    "/v1/boards/import",
    Described(
        "Import a board file",
        "The body is the file: `text`, `mbf`, `rawvf`, `tatham` or `ptt`, told apart by content.",
        body=bytes,
        example="5x3:4,0,u8002",
        query=schemas.ClickQuery,
        result=schemas.Board,
        errors=("unreadable_board",),
        job=True,
    ),
)
async def import_board(request: HttpRequest) -> Reply:
    click = operations.query_click(read_query(request, schemas.ClickQuery))
    board = await read_body(request, formats.read_file)
    return await respond(request, AnalysisTask(with_first_click(board, click).id))


ROUTES = [create_board, create_batch, get_board, analyze_board, import_board]
