"""Most boards are among their seed's first deals. Those need no search that can stop and resume."""

from minewright.engine.board import Board, Generation
from minewright.engine.kernels.field import SIDE
from minewright.engine.making.checking import check_measures
from minewright.engine.making.kernels.at_once import deal_and_measure
from minewright.engine.making.kernels.search import NO_MAX_BBBV
from minewright.engine.making.stages import rejection_deals
from minewright.engine.seeds import seed_key
from minewright.engine.spec import Spec
from minewright.engine.workspace import TIER_CODES, workspace


def deal_at_once(spec: Spec) -> Board | None:
    """The board that `find_board` gives, or None if that takes more than a few deals."""
    if spec.shape is not None or spec.is_rated:
        return None
    space, click = workspace(), spec.first_click
    deals, measures = deal_and_measure(
        space.classic_field,
        space.counter,
        space.scratch,
        seed_key(spec.seed),
        rejection_deals(spec),
        spec.width,
        spec.height,
        spec.mines,
        click.row * SIDE + click.col,
        1 if spec.safety == "opening" else 0,
        TIER_CODES[spec.logic],
        TIER_CODES[spec.min_logic],
        spec.min_bbbv or 0,
        spec.max_bbbv or NO_MAX_BBBV,
    )
    if not deals:
        return None
    check_measures(spec, measures)
    layout = space.scratch_view[: spec.width * spec.height].tobytes()
    return Board(spec.width, spec.height, layout, click, spec, Generation("rejection", deals))
