"""What a lost game has to teach."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta
from msgspec.structs import asdict

from minewright.engine.cell import Cell, all_cells
from minewright.engine.errors import TooComplex
from minewright.engine.playing.game import Move
from minewright.engine.reasoning.hints import Hint, hint
from minewright.engine.view import View

Reason: TypeAlias = Literal["certain_mine", "wrong_flag", "first_reveal", "needless_guess", "bad_luck", "risky_guess"]


class Lesson(Hint, frozen=True, kw_only=True):
    """The hint for the position before a game's last move: why that cell was a mine, or what was better."""

    view: Annotated[list[str], Meta(description="What the player saw before the last move.")]
    cell: Annotated[Cell, Meta(description="The mine that the move hit.")]
    text: Annotated[str, Meta(description="What went wrong, in a player's words.")]
    reason: Annotated[Reason, Meta(description="A stable code for what went wrong, to write it in another language.")]


def draw_lesson(view: View, mines: int, move: Move, exploded: Cell, risk: float | None) -> Lesson | None:
    """`view` is from before the move. None if that is too complex to count."""
    try:
        found = hint(view, mines, cell=exploded)
    except TooComplex:
        return None
    cells = all_cells(view.width, view.height)
    around = view.geometry.neighbours(move.row * view.width + move.col) if move.action == "chord" else []
    wrong_flags = [cells[near] for near in around if cells[near] in found.wrong_flags]
    reason: Reason
    if found.steps:
        reason = "certain_mine"
        text = f"The {'chord trusted a wrong flag, and opened a cell that' if around else 'cell'} was certainly a mine."
    elif wrong_flags:
        found = hint(view, mines, cell=wrong_flags[0])
        reason, text = "wrong_flag", "The chord trusted a flag on a cell that was certainly safe."
    else:
        found = hint(view, mines, with_best_move=not found.safe)
        subject = "The chord trusted a flag that was not proven, and" if around else "The move"
        reason, text = _about_guess(found, subject, risk)
    return Lesson(**asdict(found), view=view.rows, cell=exploded, text=text, reason=reason)


def _about_guess(found: Hint, subject: str, risk: float | None) -> tuple[Reason, str]:
    if risk == 0:
        return "first_reveal", "The first reveal hit a mine, and nothing could have shown it."
    taken = f"{subject} {'was a guess' if risk is None else f'ran a risk of {percent(risk)}'}"
    if found.best_guess is None:
        return "needless_guess", f"{taken}, while another cell was certainly safe."
    lowest = found.probabilities[found.best_guess.row][found.best_guess.col] or 0
    if risk is not None and risk <= lowest:
        return "bad_luck", f"Nothing was certainly safe. {taken}, and no cell was safer: it was bad luck."
    return "risky_guess", f"Nothing was certainly safe. {taken}, but the safest cell had a risk of {percent(lowest)}."


def percent(chance: float) -> str:
    """Never 0% or 100% unless it is certain."""
    return f"{chance:.0%}" if chance in (0, 1) else f"{min(max(chance, 0.001), 0.999):.1%}"
