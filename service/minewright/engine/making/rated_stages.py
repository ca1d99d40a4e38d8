"""The stages of a search for a rating. Every figure here is fixed by the seeds that users hold.

An attempt repairs and mixes a deal, climbs from there to the spec, and wanders within it. `auto` tries some fresh
deals before each attempt. Both get longer from one attempt to the next.
"""

from msgspec.structs import astuple, replace

from minewright.engine.kernels.records import Box
from minewright.engine.making.doubt import Closest
from minewright.engine.making.kernels.climb import MOVES_PER_CLIMB_ROUND, TOO_FAR, Goal, climb, reject_rated
from minewright.engine.making.stages import ENDLESS, Search, Stage, begin_repair, mix_stage, movable_mines, repair_stage
from minewright.engine.measuring.analysis import Stalls
from minewright.engine.measuring.kernels.stalls import NO_CEILING, StallCount
from minewright.engine.spec import LOWEST_RATING, TIERS, Logic, MinStalls, Spec
from minewright.engine.workspace import Workspace

_TRIAL_CELLS = 400_000  # dealt before the first attempt: about 2 ms
_CLIMB_ROUNDS_PER_CELL = 4
_MOST_DOUBLINGS = 4
_WANDER_MOVES_PER_MINE = 4
_WANDER_CELLS = 4_000_000  # each move plays the whole board, so large boards get fewer


def _patience(attempt: int) -> int:
    return 1 << min(attempt, _MOST_DOUBLINGS)


def _starting_tiers(spec: Spec) -> list[Logic]:
    """The tiers that attempts are repaired for, in turn. It is easier to climb up to a rating than down to it."""
    tiers = TIERS[: min(TIERS.index(spec.logic or "exact"), TIERS.index("overlap")) + 1]
    if spec.max_rating is None:
        return [tiers[-1]]
    return [tier for tier in reversed(tiers) if LOWEST_RATING[tier] <= spec.max_rating]


def _take_goal(space: Workspace, spec: Spec, search: Search) -> Box[Goal]:
    space.take_spec(spec)
    goal = space.record(Goal)
    goal["min_rating"] = spec.min_rating or 0
    goal["max_rating"] = NO_CEILING if spec.max_rating is None else spec.max_rating
    goal["min_stalls"] = astuple(spec.min_stalls or MinStalls())
    goal["closest_distance"] = search.closest.distance if search.closest else TOO_FAR
    return goal


def _note_closest(goal: Box[Goal], search: Search) -> None:
    distance = goal["closest_distance"].item()
    if distance < (search.closest.distance if search.closest else TOO_FAR):
        search.closest = Closest(distance, goal["closest_rating"].item(), Stalls(*goal["closest_stalls"][0].tolist()))


def _deal(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    if spec.method == "auto":
        last = _TRIAL_CELLS // spec.cells * sum(map(_patience, range(search.repairs + 1)))
    else:
        last = ENDLESS if spec.method == "rejection" else 0
    goal = _take_goal(space, spec, search)
    found, search.deals, steps = reject_rated(
        space.field, space.counter, space.record(StallCount), goal, key, search.deals, last, budget
    )
    search.steps += steps
    _note_closest(goal, search)
    if found:
        search.stage, search.repairs = "done", 0  # it is the board that `rejection` gives
    elif search.deals == last:
        begin_repair(search)


def _take_starting_spec(space: Workspace, spec: Spec, search: Search) -> Spec:
    tiers = _starting_tiers(spec)
    start = replace(spec, logic=tiers[(search.repairs - 1) % len(tiers)])
    space.take_spec(start)
    return start


def _repair(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    attempts = search.repairs
    repair_stage(space, _take_starting_spec(space, spec, search), key, search, budget)
    if search.repairs > attempts:  # it failed, and fresh deals come before the next
        search.stage, search.repairs = "deal", attempts


def _mix(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    mix_stage(space, _take_starting_spec(space, spec, search), key, search, budget)
    if search.stage != "climb":
        return
    search.last_turn = 0
    goal = _run_rounds(space, spec, key, search, 0)  # only to measure the board
    if goal["distance"].item() == 0:
        _begin_wander(spec, search)
    elif goal["rating"].item() > goal["max_rating"].item() and search.repairs < len(_starting_tiers(spec)):
        begin_repair(search)
    else:
        search.last_turn = _CLIMB_ROUNDS_PER_CELL * spec.cells * _patience(search.repairs - 1)


def _climb(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    if _run_rounds(space, spec, key, search, budget)["distance"].item() == 0:
        _begin_wander(spec, search)
    elif search.turn == search.last_turn:
        search.stage = "deal"


def _begin_wander(spec: Spec, search: Search) -> None:
    moves = min(_WANDER_MOVES_PER_MINE * movable_mines(spec), _WANDER_CELLS // spec.cells)
    search.stage, search.last_turn = "wander", search.turn + moves // MOVES_PER_CLIMB_ROUND


def _wander(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> None:
    _run_rounds(space, spec, key, search, budget)
    if search.turn == search.last_turn:
        search.stage = "done"


def _run_rounds(space: Workspace, spec: Spec, key: int, search: Search, budget: int) -> Box[Goal]:
    goal, counts, attempt = _take_goal(space, spec, search), space.record(StallCount), search.repairs - 1
    search.turn, steps = climb(
        space.field, space.counter, counts, goal, key, attempt, search.turn, search.last_turn, budget
    )
    search.steps += steps
    _note_closest(goal, search)
    return goal


RATED_STAGES: dict[str, Stage] = {"deal": _deal, "repair": _repair, "mix": _mix, "climb": _climb, "wander": _wander}
