"""The reveal that does most for winning, and why. docs/internals/best-move.md has the method and its win rates."""

from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from minewright.engine.cell import Cell
from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.kernels import choose
from minewright.engine.reasoning.kernels.endgame import CELLS, Endgame
from minewright.engine.reasoning.kernels.odds import Odds
from minewright.engine.reasoning.lookahead import most_promising, read
from minewright.engine.reasoning.strategy import STRONGEST, Strategy
from minewright.engine.view import View
from minewright.engine.workspace import workspace


class BestMove(Struct, frozen=True):
    """The reveal that does most for winning the game. A later release may find a better one."""

    cell: Annotated[Cell, Meta(description="The cell to reveal.")]
    safety: Annotated[float, Meta(description="Its exact chance of being safe, to 12 decimals.")]
    win_chance: Annotated[
        float | None,
        Meta(description="The exact chance of winning with perfect play; null if too many layouts are left to search."),
    ]
    text: Annotated[str, Meta(description="Why, in a player's words.")]


class Choice(NamedTuple):
    cell: int  # row-major
    reason: Literal["safe", "safest", "endgame", "closed", "toss", "prospects", "no total"]
    wins: int = 0  # of so many layouts, where they were searched
    layouts: int = 0
    progress: float = 0.0  # the chance that another cell is then certainly safe


def best_move(view: View, mines: int | None, chances: Array) -> BestMove | None:
    """`chances` are the view's, as `weigh` gives them. None once only mines are left."""
    safest = _safest(chances)
    if not chances[safest] < 1:
        return None
    choice, searched = Choice(safest, "no total" if chances[safest] else "safe"), None
    if mines is not None:
        choice = guess(view, mines, chances) if chances[safest] else choice
        searched = choice if choice.reason == "endgame" else None
        is_small = choice.reason in ("safe", "closed") and np.count_nonzero(chances < 1) <= CELLS
        if is_small and read(view, mines, chances):
            searched = _search(STRONGEST, "endgame")
    safety = round(1 - float(chances[choice.cell]), 12)
    text = _explain(choice, safety, round(1 - float(chances[safest]), 12))
    win_chance = searched.wins / searched.layouts if searched else None
    return BestMove(Cell(*divmod(choice.cell, view.width)), safety, win_chance, text)


def guess(view: View, mines: int, chances: Array, strategy: Strategy = STRONGEST) -> Choice:
    """The cell to reveal where none is certainly safe."""
    choice = None
    if read(view, mines, chances):
        choice = _search(strategy, "closed") or _search(strategy, "endgame") or _look_ahead(view, mines, strategy)
    return choice or Choice(_safest(chances), "safest")


def _safest(chances: Array) -> int:
    return int(np.fmin(chances, 1).argmin())


def _search(strategy: Strategy, what: Literal["endgame", "closed"]) -> Choice | None:
    space = workspace()
    records = space.record(Endgame), space.record(Odds), space.position
    cell, wins, layouts = choose.search_endgame(*records, what == "closed", strategy.layouts, strategy.search_steps)
    return Choice(cell, what, wins, layouts) if cell >= 0 else None


def _look_ahead(view: View, mines: int, strategy: Strategy) -> Choice | None:
    found = most_promising(view, mines, strategy)
    return found and Choice(found.cell, "toss" if found.forced else "prospects", progress=found.progress)


def _explain(choice: Choice, safety: float, best_safety: float) -> str:
    if choice.reason == "safe":
        return "This cell is certainly safe, so there is no need to guess yet."
    opening = f"Nothing is certainly safe. This cell is {_percent(safety)} safe"
    if safety < best_safety:
        shown = _percent(best_safety)
        opening += f", and the safest is {shown}" if shown != _percent(safety) else ", nearly as safe as any"
    else:
        opening += ", as safe as any"
    searched = f"perfect play from here wins {choice.wins:,} of the {choice.layouts:,} layouts"
    reasons = {
        "safest": "The position is too large to look further ahead.",
        "endgame": f"With every line of play tried, {searched} that are left, and no other cell wins more.",
        "closed": f"Nothing elsewhere can ever tell more about its region, where {searched}. So guess here now.",
        "toss": "It is part of a 50/50 that no number could settle, so waiting gains nothing, and its number may help.",
        "prospects": _prospects(choice.progress),
        "no total": "Without the mine total, that is all there is to go by.",
    }
    return f"{opening}. {reasons[choice.reason]}"


def _prospects(progress: float) -> str:
    if not progress:
        return "Another guess is likely to follow, but this one leaves the best prospects for its risk."
    how_often = "is sure to free" if progress > 1 - 1e-9 else f"has a {_percent(progress)} chance to free"
    return f"Its number {how_often} another cell, and it leaves the best prospects for its risk."


def _percent(share: float) -> str:
    """Never 0% or 100%, which would claim certainty."""
    return "over 99.9%" if share > 0.999 else "under 0.1%" if share < 0.001 else f"{100 * share:.3g}%"
