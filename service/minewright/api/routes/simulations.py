"""Statistics over many deals."""

from litestar import Router, post
from litestar.di import NamedDependency
from litestar.params import JSONBody

from minewright.api.access import needs_key
from minewright.api.requests import ApiRequest
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.engine.measuring.simulation import Statistics
from minewright.jobs.tasks.simulation import SimulationTask
from minewright.schemas.boards import SimulationRequest


@post(
    "/v1/simulations",
    status_code=200,
    guards=[needs_key],
    summary="Get statistics on many random boards",
    example={"difficulty": "expert", "boards": 10000, "seed": "study"},
)
async def run_simulation(
    data: JSONBody[SimulationRequest], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[Statistics]:
    """Counts how many boards need no guess. Gives histograms of 3BV, rating, openings and the first click.
    With `play`, it also counts how many boards the best moves win.
    """
    spec = await request.prepare(data.resolve, shaped=data.shape is not None)
    return await work.answer(SimulationTask(spec, data.boards, bool(data.play)))


router = Router("/", tags=["simulations"], route_handlers=[run_simulation])
