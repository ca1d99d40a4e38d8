"""The last check on a board, from its bytes alone: it trusts nothing that the search worked out."""

from msgspec.structs import astuple

from minewright.engine.board import Board
from minewright.engine.kernels.field import SIDE
from minewright.engine.making.kernels.check import measure_afresh
from minewright.engine.measuring.analysis import analyze
from minewright.engine.spec import MinStalls, Spec
from minewright.engine.workspace import TIER_CODES, workspace


class WrongBoard(RuntimeError):
    """A fault of ours, so not a MinewrightError: the service logs it and answers 500."""

    def __init__(self, spec: Spec, term: str) -> None:
        # The seed stays out of the log: it may be a sealed day's.
        super().__init__(f"A {spec.width}×{spec.height} board for {spec.mines} mines broke its spec's {term}.")


def checked(board: Board, spec: Spec) -> Board:
    space, click, logic = workspace(), spec.first_click.row * SIDE + spec.first_click.col, TIER_CODES[spec.logic]
    space.take_shape(board.shape, board.width, board.height)
    mines, on_click, near_click, grade, bbbv = measure_afresh(
        space.field, space.counter, board.width, board.height, click, board.layout, logic, spec.has_bbbv_range
    )
    if mines != spec.mines:
        raise WrongBoard(spec, "mines")
    if near_click if spec.safety == "opening" else on_click:
        raise WrongBoard(spec, "safety")
    if not (spec.min_bbbv or 0) <= bbbv <= (spec.max_bbbv or bbbv):
        raise WrongBoard(spec, "3BV window")
    if grade > logic:
        raise WrongBoard(spec, "logic")
    if grade < TIER_CODES[spec.min_logic]:
        raise WrongBoard(spec, "min_logic")
    if spec.is_rated and (term := _fault_in_rating(board, spec)):
        raise WrongBoard(spec, term)
    return board


def _fault_in_rating(board: Board, spec: Spec) -> str | None:
    found = analyze(board)
    if found.rating is None or found.stalls is None:
        return "logic"
    if found.rating < (spec.min_rating or 0):
        return "min_rating"
    if spec.max_rating is not None and found.rating > spec.max_rating:
        return "max_rating"
    counts = zip(astuple(found.stalls), astuple(spec.min_stalls or MinStalls()), strict=True)
    return "min_stalls" if any(count < least for count, least in counts) else None
