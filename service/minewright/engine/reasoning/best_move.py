"""The reveal that does most for winning, and why. docs/internals/best-move.md has the method and its win rates."""

from typing import Annotated, Literal, NamedTuple, TypeAlias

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

Reason: TypeAlias = Literal["safe", "safest", "endgame", "closed", "toss", "prospects", "no_total"]


class BestMove(Struct, frozen=True):
    """The reveal that does most for winning the game. A later release may find a better one."""

    cell: Annotated[Cell, Meta(description="The cell to reveal.")]
    safety: Annotated[float, Meta(description="Its exact chance of being safe, to 12 decimals.")]
    win_chance: Annotated[
        float | None,
        Meta(description="The exact chance of winning with perfect play; null if too many layouts are left to search."),
    ]
    text: Annotated[str, Meta(description="Why, in a player's words.")]
    reason: Annotated[Reason, Meta(description="A stable code for why, to write it in another language.")]
    wins: Annotated[int | None, Meta(description="For `endgame` and `closed`: how many of `layouts` it wins.")]
    layouts: Annotated[int | None, Meta(description="For `endgame` and `closed`: how many layouts were searched.")]
    progress: Annotated[
        float | None, Meta(description="For `prospects`: the chance that another cell is then certainly safe.")
    ]


class Choice(NamedTuple):
    cell: int  # row-major
    reason: Reason
    wins: int = 0  # of so many layouts, where they were searched
    layouts: int = 0
    progress: float = 0.0  # the chance that another cell is then certainly safe


def best_move(view: View, mines: int | None, chances: Array) -> BestMove | None:
    """`chances` are the view's, as `weigh` gives them. None once only mines are left."""
    safest = _safest(chances)
    if not chances[safest] < 1:
        return None
    choice, searched = Choice(safest, "no_total" if chances[safest] else "safe"), None
    if mines is not None:
        choice = guess(view, mines, chances) if chances[safest] else choice
        searched = choice if choice.reason == "endgame" else None
        is_small = choice.reason in ("safe", "closed") and np.count_nonzero(chances < 1) <= CELLS
        if is_small and read(view, mines, chances):
            searched = _search(STRONGEST, "endgame")
    safety = round(1 - float(chances[choice.cell]), 12)
    text = _explain(choice, safety, round(1 - float(chances[safest]), 12))
    win_chance = searched.wins / searched.layouts if searched else None
    return BestMove(
        Cell(*divmod(choice.cell, view.width)),
        safety,
        win_chance,
        text,
        choice.reason,
        wins=choice.wins if choice.layouts else None,
        layouts=choice.layouts or None,
        progress=round(choice.progress, 12) if choice.reason == "prospects" else None,
    )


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
        "closed": f"No other move can tell you more about this region, so guess now. In this region, {searched}.",
        "toss": "It is part of a 50/50 that no number could settle, so waiting gains nothing, and its number may help.",
        "prospects": _prospects(choice.progress),
        "no_total": "The total of mines is not known, so there is no way to look further ahead.",
    }
    return f"{opening}. {reasons[choice.reason]}"


def _prospects(progress: float) -> str:
    if not progress:
        return "You will probably have to guess again, but this cell has the best balance of risk and help."
    how_often = "is sure" if progress > 1 - 1e-9 else f"has a {_percent(progress)} chance"
    return f"Its number {how_often} to prove another cell safe. That is the best balance of risk and help."


def _percent(share: float) -> str:
    """Never 0% or 100%, which would claim certainty."""
    return "over 99.9%" if share > 0.999 else "under 0.1%" if share < 0.001 else f"{100 * share:.3g}%"
