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


def checked(board: Board, spec: Spec) -> Board:
    if fault := _fault(board, spec):
        # The seed stays out of the log: it may be a sealed day's.
        raise WrongBoard(f"A {spec.width}×{spec.height} board for {spec.mines} mines broke its spec's {fault}.")
    return board


def _fault(board: Board, spec: Spec) -> str | None:
    """The first term of the spec that the board breaks."""
    space, click, logic = workspace(), spec.first_click.row * SIDE + spec.first_click.col, TIER_CODES[spec.logic]
    space.take_shape(board.shape, board.width, board.height)
    with_bbbv = spec.has_bbbv_range
    mines, on_click, near_click, grade, bbbv = measure_afresh(
        space.field, space.counter, board.width, board.height, click, board.layout, logic, with_bbbv
    )
    if mines != spec.mines:
        return "mines"
    if near_click if spec.safety == "opening" else on_click:
        return "safety"
    if with_bbbv and not (spec.min_bbbv or 0) <= bbbv <= (spec.max_bbbv or bbbv):
        return "3BV window"
    if grade > logic:
        return "logic"
    if grade < TIER_CODES[spec.min_logic]:
        return "min_logic"
    return _fault_in_rating(board, spec) if spec.is_rated else None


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
