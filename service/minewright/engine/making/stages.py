"""The stages of a search, and its state between slices.

Stages are bounded in turns, which the spec alone decides. So the board never depends on the slicing or on the
machine. Every figure here is fixed by the seeds that users hold.
"""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct, field

from minewright.engine.making.doubt import Closest, Doubt
from minewright.engine.making.kernels.mix import MOVES_PER_ROUND, mix
from minewright.engine.making.kernels.repair import repair
from minewright.engine.making.kernels.search import reject, steer
from minewright.engine.spec import Spec, allowed_cells
from minewright.engine.workspace import Workspace

ENDLESS = 1 << 62

_TRIAL_CELLS = 1_000_000  # what `auto` deals before it turns to repair: about 2 ms
_SHAPED_TRIAL_CELLS = 200_000  # about as long as a repair of Expert's size takes
_MAX_TRIAL_DEALS = 4096
_REPAIR_PASSES = 200
_MIX_CELLS = 60_000_000  # each round of mixing solves the whole board once
_SHAPED_MIX_CELLS = 7_500_000  # a shape's solves are slower
_CLIMB_MOVES_PER_CELL = 400
_WANDER_MOVES_PER_MINE = 8
_WANDER_CELLS = 4_000_000  # each of those moves solves the whole board, so large boards get fewer


class Search(Struct):
    """How far a search has come. Queued jobs carry this between workers."""

    stage: Literal["deal", "repair", "mix", "climb", "wander", "done"] = "deal"
    deals: int = 0  # rejected or accepted as dealt
    repairs: int = 0  # begun, each from a deal of its own
    turn: int = 0
    last_turn: int = 0
    steps: int = 0
    layout: bytes = b""
    repairs_failed: bool = False  # so `auto` deals to the end
    doubt: Doubt | None = None
    closest: Closest | None = None  # to a rated spec
    sides: "tuple[Side, ...]" = ()  # once the search has failed: below the spec's ratings, then above


class Side(Struct):
    """A look for the nearest rating on one side of those that a search failed to reach."""

    lowest: int  # of the ratings that would be nearer than any found
    highest: int
    steps_left: int
    nearest: int | None = None
    search: Search = field(default_factory=Search)

    @property
    def is_open(self) -> bool:
        return self.lowest <= self.highest and self.search.steps < self.steps_left


Stage: TypeAlias = Callable[[Workspace, Spec, int, Search, int], None]
"""Takes the seed's key, and works on the search for about the steps given."""


def rejection_deals(spec: Spec) -> int:
    """How many deals to try before turning to repair."""
    if spec.method != "auto":
        return ENDLESS if spec.method == "rejection" else 0
    if spec.is_preset and spec.min_logic is None and not spec.has_bbbv_range:
        return ENDLESS
    if spec.shape is not None:
        return min(_SHAPED_TRIAL_CELLS // spec.cells, _MAX_TRIAL_DEALS)
    # The share of solvable deals is about exp(−3.4 × mines⁴ / cells³): past this bound, under one in a thousand.
    if spec.no_guess and spec.mines**4 > 2 * spec.cells**3:
        return 0
    return min(_TRIAL_CELLS // spec.cells, _MAX_TRIAL_DEALS)


def movable_mines(spec: Spec) -> int:
    return min(spec.mines, allowed_cells(spec) - spec.mines)


def _mix_rounds(spec: Spec) -> int:
    """Dense boards refuse more moves and need more of them. On large ones a repair marks a smaller share."""
    if not spec.no_guess:
        return 0
    mines = movable_mines(spec)
    effort = 2 if 4 * spec.mines <= spec.cells else 4 if 8 * spec.mines <= 3 * spec.cells else 16
    moves = effort * max(3 * mines // 2, min(4 * mines, 2500))
    return min(-(-moves // MOVES_PER_ROUND), (_MIX_CELLS if spec.shape is None else _SHAPED_MIX_CELLS) // spec.cells)


def _wander_moves(spec: Spec) -> int:
    """Mixing knows only the rules up to `overlap`. A spec that asks for more is walked again under all its terms."""
    if spec.logic != "exact" and spec.min_logic is None and not spec.has_bbbv_range:
        return 0
    return min(_WANDER_MOVES_PER_MINE * movable_mines(spec), _WANDER_CELLS // spec.cells)


def _deal_stage(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    last = ENDLESS if search.repairs_failed else rejection_deals(spec)
    found, search.deals, steps = reject(space.field, space.counter, key, search.deals, last, budget)
    search.steps += steps
    if found:
        search.stage = "done"
    elif search.deals == last:
        begin_repair(search)


def begin_repair(search: Search) -> None:
    search.stage, search.turn, search.last_turn = "repair", 0, _REPAIR_PASSES
    search.repairs += 1


def repair_stage(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    solvable, search.turn, steps = repair(space.field, key, search.repairs - 1, search.turn, search.last_turn, budget)
    search.steps += steps
    if solvable:
        search.stage, search.turn, search.last_turn = "mix", 0, _mix_rounds(spec)
    elif search.turn == search.last_turn:
        begin_repair(search)


def mix_stage(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    search.turn, steps = mix(space.field, key, search.repairs - 1, search.turn, search.last_turn, budget)
    search.steps += steps
    if search.turn == search.last_turn:
        search.stage, search.turn, search.last_turn = "climb", 0, _CLIMB_MOVES_PER_CELL * spec.cells


def _steer_stage(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    """Climb to the spec, then wander within it."""
    climbing = search.stage == "climb"
    meets_spec, search.turn, steps = steer(
        space.field, space.counter, key, search.repairs - 1, search.turn, search.last_turn, budget, climbing
    )
    search.steps += steps
    if climbing and meets_spec:
        moves = _wander_moves(spec)
        search.stage, search.last_turn = "wander" if moves else "done", search.turn + moves
    elif search.turn == search.last_turn:
        if meets_spec:
            search.stage = "done"
        else:
            begin_repair(search)


STAGES: dict[str, Stage] = {
    "deal": _deal_stage,
    "repair": repair_stage,
    "mix": mix_stage,
    "climb": _steer_stage,
    "wander": _steer_stage,
}
