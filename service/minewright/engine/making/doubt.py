"""Whether a slow search can succeed at all, by arithmetic or by trying every layout, and what to say if it fails."""

import math
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from minewright.engine.errors import SearchExhausted
from minewright.engine.making.kernels.search import try_each
from minewright.engine.measuring.analysis import Stalls
from minewright.engine.spec import MinStalls, Spec, allowed_cells, spared_cells
from minewright.engine.workspace import workspace

_MOST_LAYOUTS = 3_000_000
_MOST_STEPS = 50_000_000  # about half a second


class Doubt(Struct):
    """Two questions, in turn: does any layout meet the spec, and do the rules that repair uses clear any?"""

    possible: bool = False  # or not known to be impossible
    repairable: bool | None = None
    chosen: list[int] | None = None  # the next layout to try
    steps: int = 0


class Closest(Struct):
    """Of the boards that a search has rated, the nearest to its spec."""

    distance: int
    rating: int
    stalls: Stalls


def resolve_doubt(spec: Spec, doubt: Doubt, steps: int) -> bool:
    """Work for about `steps` more, and say whether both answers are in. Raises SearchExhausted if no board exists."""
    if not doubt.possible:
        possible = _may_exist(spec, doubt, steps)
        if possible is False:
            raise exhausted(spec, "exists for this spec and first click")
        doubt.possible = bool(possible)
    elif doubt.repairable is None:
        by_rules = replace(spec, logic="overlap", min_logic=None, min_bbbv=None, max_bbbv=None)
        doubt.repairable = spec.logic != "exact" or _may_exist(by_rules, doubt, steps)
    return doubt.repairable is not None


def exhausted(
    spec: Spec, outcome: str = "met this spec within the search budget", closest: Closest | None = None
) -> SearchExhausted:
    missed = _missed_terms(spec, closest) if "budget" in outcome else {}
    fewer_help = spec.no_guess and not _odd_corridor(spec) and not any(missed.values())
    remedies = missed | {
        "method": spec.method == "rejection" and "budget" in outcome and 'use method "auto" or "repair"',
        "min_bbbv" if spec.min_bbbv else "max_bbbv": spec.has_bbbv_range and "widen the range of 3BV",
        "min_logic": spec.min_logic and "lower min_logic",
        "mines": "use fewer mines" if fewer_help else "change the number of mines",
        "logic": spec.logic in ("single", "subset") and "raise logic",
    }
    offered = {field: remedy for field, remedy in remedies.items() if remedy}
    best = f"The best reached was rating {closest.rating} ({closest.stalls}). " if closest else ""
    return SearchExhausted(
        f"No {spec.width}×{spec.height} board with {spec.mines} mines {outcome}. {best}"
        f"To loosen it: {', or '.join(offered.values())}.",
        next(iter(offered)),
    )


def between(spec: Spec, below: int, above: int) -> SearchExhausted:
    """The refusal where boards were found on both sides of the spec's ratings."""
    asked = str(spec.min_rating) + ("" if spec.min_rating == spec.max_rating else f" to {spec.max_rating}")
    return SearchExhausted(
        f"No {spec.width}×{spec.height} board with {spec.mines} mines was found with a rating of {asked}. "
        f"The nearest ratings found were {below} and {above}: "
        f"lower min_rating to {below}, or raise max_rating to {above}.",
        "min_rating",
    )


def _missed_terms(spec: Spec, closest: Closest | None) -> dict[str, str | Literal[False]]:
    """The remedy for each term of a rating that the closest board fell short of."""
    if closest is None:
        return {"max_rating": spec.max_rating is not None and "raise max_rating"}
    fewest = asdict(spec.min_stalls or MinStalls())
    too_few = any(getattr(closest.stalls, kind) < count for kind, count in fewest.items())
    too_hard = spec.max_rating is not None and closest.rating > spec.max_rating
    return {
        "min_rating": closest.rating < (spec.min_rating or 0) and f"lower min_rating to {closest.rating}",
        "min_stalls": too_few and "lower min_stalls",
        "max_rating": too_hard and f"raise max_rating to {closest.rating}",
    }


def _may_exist(spec: Spec, doubt: Doubt, steps: int) -> bool | None:
    """False only if it is proven that no board does; None while layouts are still being tried."""
    if needs_a_guess(spec):
        return False
    allowed = allowed_cells(spec)
    fewer = min(spec.mines, allowed - spec.mines)
    if fewer > _MOST_LAYOUTS.bit_length() or math.comb(allowed, fewer) > _MOST_LAYOUTS or doubt.steps >= _MOST_STEPS:
        return True
    space, chosen = workspace(), np.array(doubt.chosen or range(fewer), np.int64)
    space.take_spec(spec)
    found, more = try_each(space.field, space.counter, chosen, steps)
    if found or not more:
        doubt.chosen = None
        return found
    doubt.chosen, doubt.steps = chosen.tolist(), doubt.steps + steps
    return None


def needs_a_guess(spec: Spec) -> bool:
    """Whether arithmetic shows that every layout needs one."""
    if not spec.no_guess:
        return False
    if spec.safety == "opening":
        return _odd_corridor(spec)
    around = spared_cells(replace(spec, safety="opening")) - 1
    beyond = allowed_cells(spec) - around
    # A click that shows a number leads on only if the number and the total place every mine, or clear the cells beyond.
    number_helps = spec.mines in (around, around + beyond) or (spec.logic == "exact" and spec.mines < around and beyond)
    return not number_helps and (spec.mines > beyond or _odd_corridor(spec))


def _odd_corridor(spec: Spec) -> bool:
    """Two cells side by side in a corridor two wide look the same to every number, so its mines must come in pairs."""
    return spec.shape is None and 2 in (spec.width, spec.height) and spec.mines % 2 == 1
