"""Making and measuring boards from Python."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from minewright import formats
from minewright.engine.board import Board, with_first_click
from minewright.engine.cell import CellLike
from minewright.engine.errors import InvalidRequest
from minewright.engine.include import Extra, resolve_include
from minewright.engine.making.batches import Progress, resolve_pack
from minewright.engine.making.search import find_board
from minewright.engine.measuring import analysis
from minewright.engine.measuring.analysis import Analysis
from minewright.engine.measuring.extras import find_extras
from minewright.engine.shape import ShapeLike
from minewright.engine.spec import SpecRequest, resolve, resolve_request
from minewright.library.values import plain, takes_numpy


def generate(difficulty: str | None = None, **spec: Any) -> Board:
    """A board that meets the spec. The arguments are the fields of `POST /v1/boards`; a cell is `(row, col)`.

    Raises InvalidRequest for a spec that cannot be met, and SearchExhausted if no board turns up within the budget.
    """
    try:
        resolved = resolve_request(SpecRequest(difficulty=difficulty, **spec))
    except InvalidRequest:
        resolved = None  # perhaps for NumPy's numbers. Looking for them first would slow every call by a quarter
    return find_board(resolved or resolve(difficulty, **plain(spec)))


@takes_numpy
def pack(difficulty: str | None = None, *, cover: int = 1, **spec: Any) -> list[Board]:
    """No-guess boards such that every cell is a start of at least `cover` of them. The rest is as for `generate`.

    `analyze(board, include=["starts"])` gives each board's starts.
    """
    return [board for board, _ in resolve_pack(cover, difficulty=difficulty, **spec).boards(Progress())]


def analyze(
    board: Board | formats.Source,
    first_click: CellLike | None = None,
    *,
    mine: str | None = None,
    shape: ShapeLike | None = None,
    include: Iterable[Extra] = (),
) -> Analysis:
    """Measure and grade a Board, an id, the text or bytes of a board file, a list of grid rows, or a matrix.

    `first_click` replaces the board's own, `mine` names the symbol of a mine, and `include` adds costly fields.
    `shape` is that of a board given as rows.
    Raises UnreadableBoard, InvalidRequest for a click on a mine, or TooComplex for a field beyond its budget.
    """
    names = resolve_include(include)
    if not isinstance(board, Board):
        board = formats.read_board(plain(board), plain(mine), shape=plain(shape))
    elif shape is not None:
        formats.read_board(board.id, shape=plain(shape))  # refuses a shape that is not the board's own
    clicked = with_first_click(board, board.first_click if first_click is None else first_click)
    found = analysis.analyze(clicked)
    return replace(found, **find_extras(replace(clicked, spec=board.spec), names)) if names else found
