"""Finding a board for a spec, in slices that can stop and resume anywhere. Steps decide when to give up."""

import math

from msgspec.structs import replace

from minewright.engine.board import Board, Generation
from minewright.engine.cell import Cell
from minewright.engine.errors import SearchExhausted
from minewright.engine.making.checking import checked
from minewright.engine.making.doubt import Doubt, exhausted, resolve_doubt
from minewright.engine.making.rated_stages import RATED_STAGES
from minewright.engine.making.stages import ENDLESS, STAGES, movable_mines
from minewright.engine.making.stages import Search as Search
from minewright.engine.seeds import seed_key
from minewright.engine.spec import MAX_SIDE, Spec, allowed_cells
from minewright.engine.workspace import workspace

SEARCH_STEPS = 900_000_000  # 10 to 20 s of one core
SLICE_STEPS = 2_000_000  # about 25 ms

_DOUBT_STEPS = 1_000_000  # few searches take longer, so few pay for asking whether any board exists
_REPAIR_STEPS = 800_000_000  # after these, `auto` goes back to dealing; fixed by the seeds that users hold
_STEPS_PER_LAYOUT = 20_000  # enough for a rated search to meet each layout of a tiny board many times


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
    space, key = workspace(), seed_key(spec.seed)
    space.take_spec(spec)
    if search.layout:
        space.take_board(spec.width, spec.height, search.layout, spec.first_click, spec.shape)
    stages, budget = (RATED_STAGES, _rated_budget(spec)) if spec.is_rated else (STAGES, SEARCH_STEPS)
    pause = min(search.steps + steps, _REPAIR_STEPS if search.steps < _REPAIR_STEPS else ENDLESS, budget)
    while search.stage != "done" and search.steps < pause:
        stages[search.stage](space, spec, key, search, pause - search.steps)
    search.layout = space.layout(spec.width * spec.height)
    if search.stage == "done":
        generation = Generation("repair" if search.repairs else "rejection", search.deals + search.repairs)
        return checked(
            Board(spec.width, spec.height, search.layout, spec.first_click, spec, generation, spec.shape), spec
        )
    if search.steps >= budget:
        raise exhausted(spec, closest=search.closest)
    return None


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
