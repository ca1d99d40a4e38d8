"""Specs and the boards made from them: batches, analysis and simulations too."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from minewright.engine import board as engine
from minewright.engine.board import Generation
from minewright.engine.cell import Cell
from minewright.engine.errors import InvalidRequest
from minewright.engine.include import Extra, resolve_include
from minewright.engine.making.batches import BatchSpec, resolve_pack
from minewright.engine.measuring.analysis import Analysis, analyze
from minewright.engine.measuring.extras import Found
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS
from minewright.engine.shape import Shape
from minewright.engine.spec import (
    DealRequest,
    Logic,
    Spec,
    SpecRequest,
    check_range,
    fields_of,
    resolve_deals,
    resolve_request,
)
from minewright.engine.workspace import workspace
from minewright.schemas.common import Request, about
from minewright.schemas.inputs import GivenBoard, MineSymbol

MAX_BATCH_BOARDS = 1000
MAX_BATCH_CELLS = 1_000_000
MAX_SIMULATION_CELLS = 1_000_000_000
PLAY_COST = 50  # with `play`, the limit on a simulation's cells is divided by this

_Boards = Annotated[int, Meta(extra_json_schema={"minimum": 1, "maximum": MAX_BATCH_BOARDS})]
_Include = Annotated[list[Extra] | None, about("Extra fields to add to `analysis`. They take longer.")]


class BoardRequest(SpecRequest, kw_only=True):
    """The board that you want. Give `difficulty`, or `width`, `height` and `mines`. Null means left out."""

    include: _Include = None


class BatchRequest(BoardRequest, kw_only=True):
    """A spec, and either `count` or `cover`."""

    count: Annotated[_Boards | None, about(f"How many boards: at most {MAX_BATCH_CELLS:,} cells in all.")] = None
    cover: Annotated[
        _Boards | None,
        about("Make no-guess boards until a first click on any cell fits this many. Each lists its `starts`."),
    ] = None

    def resolve(self) -> BatchSpec:
        include = resolve_include(self.include)
        if self.cover is None:
            if self.count is None:
                raise InvalidRequest("count is missing: give how many boards to make, or cover.", "count")
            batch = BatchSpec(resolve_request(self), self.count, include=include)
        elif self.count is None:
            batch = resolve_pack(self.cover, include, **fields_of(self))
        else:
            raise InvalidRequest("cover decides how many boards there are: leave out count or cover.", "cover")
        reason = f" (a batch holds {MAX_BATCH_BOARDS:,} boards and {MAX_BATCH_CELLS:,} cells at most)"
        check_range("cover" if batch.cover else "count", batch.cover or batch.count, 1, batch_room(batch.spec), reason)
        return batch


def batch_room(spec: Spec) -> int:
    """The most boards that a batch may hold."""
    return min(MAX_BATCH_BOARDS, MAX_BATCH_CELLS // spec.cells)


class SimulationRequest(DealRequest, kw_only=True):
    """What to deal, and how often."""

    logic: Annotated[Logic | None, about("The hardest tier that counts as no-guess. `subset` by default.")] = None
    boards: Annotated[int, about(f"How many boards to deal: at most {MAX_SIMULATION_CELLS:,} cells in all.", minimum=1)]
    play: Annotated[
        bool,
        about(
            f"Also play each board, and count `wins`. The limit is then {MAX_SIMULATION_CELLS // PLAY_COST:,} cells."
        ),
    ] = False

    def resolve(self, max_cells: int = MAX_SIMULATION_CELLS) -> Spec:
        spec = resolve_deals(self, self.logic)
        cells = max_cells // PLAY_COST if self.play else max_cells
        reason = f" ({cells:,} cells in all{' with play' if self.play else ''})"
        check_range("boards", self.boards, 1, cells // spec.cells, reason)
        return spec


class AnalysisRequest(Request, kw_only=True):
    """A board to measure and grade."""

    board: GivenBoard
    mine: MineSymbol = None
    shape: Annotated[Shape | None, about("The shape of a board that is given as rows. An id holds its own.")] = None
    first_click: Annotated[Cell | None, about("Replaces the board's own. A grade needs a first click.")] = None
    include: _Include = None


class FormatQuery(Request, kw_only=True):
    format: Annotated[
        Literal["json", "text", "mbf", "rawvf", "tatham", "ptt", "svg"], about("The format. `json` by default.")
    ] = "json"
    include: _Include = None


class Board(Struct, gc=False):
    """A layout with its analysis."""

    id: Annotated[str, about("The whole board as URL-safe text. Nothing is stored, and it never expires.")]
    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    mines: Annotated[int, about("How many mines.")]
    first_click: Annotated[Cell | None, about("Where play starts, if that is fixed.")]
    mine_cells: Annotated[list[Cell], about("The mines, row by row.")]
    grid: Annotated[list[str], about("A string for each row: `*` a mine, `0`–`9` and `a`–`q` a number, `-` a hole.")]
    analysis: Annotated[Analysis, about("Measures, and the logic that the board needs.")]
    spec: Annotated[Spec | None, about("Post it back to get this layout. Null for a board that you supplied.")]
    generation: Annotated[Generation | None, about("How the board was found. Null for a board that you supplied.")]
    shape: Annotated[Shape | None, about("The board's shape. Null is the classic board.")]


class ImportedBoard(Board):
    """A board that was read from a file."""

    skipped: Annotated[list[str], about("Each line with text that was not read as a row or a size, such as a title.")]


class Batch(Struct):
    """Boards of one spec. A longer batch of the same seed begins with the shorter."""

    boards: Annotated[list[Board], about("Each has its own seed, made from the batch's seed.")]


def board_json(board: engine.Board, steps: int = EXACT_STEPS, extras: Found | None = None) -> bytes:
    """The body of a board. `steps` is the budget for its grade."""
    analysis = analyze(board, steps)
    grid, mine_cells = workspace().grid_and_cells_json(board.width, board.height, board.layout)
    if board.shape is not None:
        grid = msgspec.json.encode(board.grid)
    return msgspec.json.encode(
        Board(
            board.id,
            board.width,
            board.height,
            board.mines,
            board.first_click,
            Raw(mine_cells),  # type: ignore[arg-type]
            Raw(grid),  # type: ignore[arg-type]
            msgspec.structs.replace(analysis, **extras) if extras else analysis,
            board.spec,
            board.generation,
            board.shape,
        )
    )
