"""Drawing boards of any shape."""

from litestar import Router, post
from litestar.params import JSONBody

from minewright.api.requests import ApiRequest
from minewright.api.responses import Reply
from minewright.formats import puzzles, svg
from minewright.schemas.shapes import PictureRequest, ShapeCells, ShapeRequest, cells_json

_INLINE_CELLS = 600  # about 2 ms


@post(
    "/v1/shapes",
    status_code=200,
    summary="Get a shape's outlines and neighbours",
    example={"width": 3, "height": 2, "shape": {"tiling": "hex"}},
    job=False,
)
async def describe_shape(data: JSONBody[ShapeRequest], request: ApiRequest) -> Reply[ShapeCells]:
    """With these, a frontend can draw and play any board with no geometry of its own."""
    width, height = data.size()
    if width * height <= _INLINE_CELLS:
        return Reply(cells_json(data.shape, width, height))
    return Reply(await request.off_loop(cells_json, data.shape, width, height), "thread")


@post(
    "/v1/pictures",
    status_code=200,
    summary="Draw a view as SVG",
    example={"view": ["2???", "??1?", "?2??"], "shape": {"tiling": "hex"}},
    errors=["unreadable_board"],
    media_type=svg.MEDIA_TYPE,
    job=False,
)
async def draw_picture(data: JSONBody[PictureRequest], request: ApiRequest) -> Reply[str]:
    """A position, a puzzle's clues or its solution. Dashed edges are those that wrap."""
    picture = await request.off_loop(puzzles.picture, data.view, data.shape)
    return Reply(f"{picture}\n".encode(), "thread", media_type=svg.MEDIA_TYPE)


router = Router("/", tags=["shapes"], route_handlers=[describe_shape, draw_picture])
