"""Finding a board for a spec, in slices that can stop and resume anywhere. Steps decide when to give up."""

import math

from msgspec.structs import replace

from minewright.engine.board import Board, Generation
from minewright.engine.cell import Cell
from minewright.engine.errors import SearchExhausted
from minewright.engine.making.checking import checked
from minewright.engine.making.doubt import Doubt, between, exhausted, resolve_doubt
from minewright.engine.making.rated_stages import RATED_STAGES
from minewright.engine.making.stages import ENDLESS, STAGES, Side, movable_mines
from minewright.engine.making.stages import Search as Search
from minewright.engine.seeds import seed_key
from minewright.engine.spec import MAX_RATING, MAX_SIDE, Spec, allowed_cells
from minewright.engine.workspace import workspace

SEARCH_STEPS = 900_000_000  # 10 to 20 s of one core
SLICE_STEPS = 2_000_000  # about 25 ms

_DOUBT_STEPS = 1_000_000  # few searches take longer, so few pay for asking whether any board exists
_REPAIR_STEPS = 800_000_000  # after these, `auto` goes back to dealing; fixed by the seeds that users hold
_STEPS_PER_LAYOUT = 20_000  # enough for a rated search to meet each layout of a tiny board many times
_SIDE_STEPS = 30_000_000  # to find the nearest rating on one side, for a refusal


def find_board(spec: Spec) -> Board:
    search = Search()
    while (board := advance(spec, search)) is None:
        pass
    return board


def deal_without_click(spec: Spec) -> Board:
    """The layout of a plain spec under the `cell` rule, before any click has moved a mine."""
    dealt = find_board(replace(spec, first_click=Cell(MAX_SIDE, MAX_SIDE)))  # off every board
    return Board(spec.width, spec.height, dealt.layout, generation=dealt.generation, shape=spec.shape)


def advance(spec: Spec, search: Search, steps: int = SLICE_STEPS) -> Board | None:
    """Search for about `steps` more. Returns the board once there is one, and again if called again."""
    if search.steps >= _DOUBT_STEPS and search.stage != "done" and not _worth_going_on(spec, search, steps):
        return None
    budget = _rated_budget(spec) if spec.is_rated else SEARCH_STEPS
    pause = min(search.steps + steps, _REPAIR_STEPS if search.steps < _REPAIR_STEPS else ENDLESS, budget)
    _run_stages(spec, search, pause)
    if search.stage == "done":
        generation = Generation("repair" if search.repairs else "rejection", search.deals + search.repairs)
        return checked(
            Board(spec.width, spec.height, search.layout, spec.first_click, spec, generation, spec.shape), spec
        )
    if search.steps >= budget and (refusal := _refusal(spec, search, steps)):
        raise refusal
    return None


def _run_stages(spec: Spec, search: Search, pause: int) -> None:
    space, key, stages = workspace(), seed_key(spec.seed), RATED_STAGES if spec.is_rated else STAGES
    space.take_spec(spec)
    if search.layout:
        space.take_board(spec.width, spec.height, search.layout, spec.first_click, spec.shape)
    while search.stage != "done" and search.steps < pause:
        stages[search.stage](space, spec, key, search, pause - search.steps)
    search.layout = space.layout(spec.width * spec.height)


def _refusal(spec: Spec, search: Search, steps: int) -> SearchExhausted | None:
    """A size can skip ratings, so first look on both sides of a range. None while that goes on."""
    if not spec.min_rating or spec.max_rating is None:
        return exhausted(spec, closest=search.closest)
    most = min(_SIDE_STEPS, _rated_budget(spec))
    below, above = search.sides = search.sides or (
        Side(0, spec.min_rating - 1, most),
        Side(spec.max_rating + 1, MAX_RATING, most),
    )
    if above.is_open or (below.is_open and above.nearest is not None):
        _look(spec, above if above.is_open else below, steps)
        return None
    if below.nearest is None or above.nearest is None:
        return exhausted(spec, closest=search.closest)
    return between(spec, below.nearest, above.nearest)


def _look(spec: Spec, side: Side, steps: int) -> None:
    """Search for any rating that is nearer than the nearest so far, and start again whenever one turns up."""
    search, nearer = side.search, replace(spec, min_rating=side.lowest, max_rating=side.highest)
    _run_stages(nearer, search, min(search.steps + steps, side.steps_left))
    if search.stage == "done" and search.closest:
        side.nearest, side.steps_left, side.search = search.closest.rating, side.steps_left - search.steps, Search()
        if side.nearest < (spec.min_rating or 0):
            side.lowest = side.nearest + 1
        else:
            side.highest = side.nearest - 1


def _worth_going_on(spec: Spec, search: Search, steps: int) -> bool:
    """False while that is still being worked out. Raises SearchExhausted if the method can find no board."""
    search.doubt = search.doubt or Doubt()
    if not resolve_doubt(spec, search.doubt, steps):
        return False
    if search.repairs and not search.doubt.repairable and spec.method == "repair":
        raise SearchExhausted(
            'Repair cannot make such a board: use method "auto" or "rejection".',
            "method",
        )
    deals_again = spec.method == "auto" and not spec.is_rated  # a rated search does so after every attempt
    if search.repairs and deals_again and (search.steps >= _REPAIR_STEPS or not search.doubt.repairable):
        # Whenever this happens, the board is the one that `rejection` gives.
        search.stage, search.repairs, search.repairs_failed = "deal", 0, True
    return True


def _rated_budget(spec: Spec) -> int:
    """A rating out of reach is refused soon where the layouts are few."""
    layouts = math.comb(allowed_cells(spec), min(movable_mines(spec), 32))
    return min(SEARCH_STEPS, _DOUBT_STEPS + _STEPS_PER_LAYOUT * layouts)
