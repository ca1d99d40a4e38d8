"""Drawing boards of any shape."""

from litestar import Router, post
from litestar.params import JSONBody

from minewright.api.requests import ApiRequest
from minewright.api.responses import Reply
from minewright.schemas.shapes import ShapeCells, ShapeRequest, cells_json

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


router = Router("/", tags=["shapes"], route_handlers=[describe_shape])
