"""What can be said about a board."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.errors import TooComplex
from minewright.engine.measuring.kernels.stalls import StallCount
from minewright.engine.measuring.kernels.survey import measure, play_out
from minewright.engine.measuring.min_clicks import MinClicks
from minewright.engine.measuring.percentiles import bbbv_percentile
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS
from minewright.engine.reasoning.kernels.tiers import GUESS, UNDECIDED
from minewright.engine.shape import highest_number
from minewright.engine.workspace import TIER_CODES, workspace

Grade: TypeAlias = Literal["single", "subset", "overlap", "exact", "guess"]

GRADES: dict[int, Grade] = {code: tier for tier, code in TIER_CODES.items() if tier}
GRADES[GUESS] = "guess"


class Stalls(Struct, frozen=True, gc=False):
    """How often play is held up until the player goes beyond the `single` rule, by the kind of deduction needed."""

    subset: Annotated[int, Meta(description="One number's cells lie within another's. 1 point each.")]
    overlap: Annotated[int, Meta(description="Two numbers share cells. 2 points each.")]
    chain: Annotated[int, Meta(description="Several numbers together, without the mine total. 5 points each.")]
    count: Annotated[int, Meta(description="The mine total. 3 points each.")]

    def __str__(self) -> str:
        counts = [f"{count} {kind}" for kind, count in asdict(self).items() if count]
        return f"stalls: {', '.join(counts)}" if counts else "no stalls"


class Analysis(Struct, frozen=True):
    """A board's measures, and the logic that it needs."""

    bbbv: Annotated[int, Meta(description="3BV: the fewest left clicks that clear the board.")]
    bbbv_percentile: Annotated[
        float | None,
        Meta(description="The percentage of fair deals (centre click, `opening`) with a lower 3BV. Presets only."),
    ]
    openings: Annotated[int, Meta(description="Patches of touching blanks.")]
    islands: Annotated[int, Meta(description="Patches of touching numbers that no opening reveals.")]
    zini: Annotated[
        int | None, Meta(description="Greedy ZiNi: the clicks needed with flags and chords. Null for a shape.")
    ]
    density: Annotated[float, Meta(description="The share of cells that are mines.")]
    number_counts: Annotated[
        list[int], Meta(description="How many safe cells show each number, from 0 to the highest possible.")
    ]
    first_click_opens: Annotated[int | None, Meta(description="Cells that the first click reveals; null without one.")]
    logic: Annotated[
        Grade | None,
        Meta(description="The lowest tier that clears the board. Null with no first click, or if too complex."),
    ]
    no_guess: Annotated[bool | None, Meta(description="Whether some tier clears the board; null where `logic` is.")]
    stalls: Annotated[Stalls | None, Meta(description="The stalls by kind. Null unless `no_guess` is true.")] = None
    rating: Annotated[int | None, Meta(description="The sum of the stalls' points; null where `stalls` is.")] = None
    starts: Annotated[
        list[Cell] | UnsetType,
        Meta(description="Only with `include`: every blank from which the spec's `logic`, or else `exact`, clears it."),
    ] = UNSET
    min_clicks: Annotated[
        MinClicks | UnsetType | None,
        Meta(description="Only with `include`: the fewest clicks that win, and the moves. Null for a shape."),
    ] = UNSET


def analyze(board: Board, steps: int = EXACT_STEPS) -> Analysis:
    """With fewer `steps` than the full budget, running out raises TooComplex: the full budget might have decided."""
    space = workspace()
    space.take_board(board.width, board.height, board.layout, board.first_click, board.shape)
    opens = grade = stalls = rating = None
    if board.first_click is not None:
        opens, code, points, by_kind = play_out(space.field, space.counter, space.record(StallCount), steps)
        if code == UNDECIDED and steps < EXACT_STEPS:
            raise TooComplex("Grading this board needs the full budget.")
        grade = GRADES.get(code)
        if code < GUESS:
            stalls, rating = Stalls(*by_kind), points
    bbbv, openings, islands, zini = measure(space.field, space.zini_game, space.numbers)
    classic = board.shape is None
    number_counts = space.numbers[: highest_number(board.shape, board.width, board.height) + 1].tolist()
    cells = len(board.layout) if classic else board.geometry.cells
    mines = cells - sum(number_counts)
    return Analysis(
        bbbv,
        bbbv_percentile(board.width, board.height, mines, bbbv) if classic else None,
        openings,
        islands,
        zini if classic else None,
        round(mines / cells, 4),
        number_counts,
        opens,
        grade,
        None if grade is None else grade != "guess",
        stalls,
        rating,
    )
