"""What a puzzle must be."""

from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import asdict

from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.fields import Request, about
from minewright.engine.points import STALL_POINTS
from minewright.engine.seeds import resolve_seed
from minewright.engine.shape import Geometry, Shape, geometry, mask_size, resolve_shape
from minewright.engine.spec import (
    LOWEST_RATING,
    MAX_RATING,
    MAX_SIDE,
    TIERS,
    Logic,
    SeedText,
    Side,
    check_choice,
    check_range,
)

MAX_PUZZLE_CELLS = 4096
_USUAL_SIDE = 10
_USUAL_DENSITY = 0.28  # that of published puzzles


class PuzzleRequest(Request, kw_only=True):
    """What a puzzle must be. Every field may be left out."""

    width: Annotated[Side | None, about("Columns: 10 by default, or the mask's. Up to 4,096 cells in all.")] = None
    height: Annotated[Side | None, about("Rows: 10 by default, or the mask's.")] = None
    mines: Annotated[int | None, about("How many mines: 28% of the cells by default.", minimum=0)] = None
    shape: Annotated[Shape | None, about("Null is the classic board.")] = None
    logic: Annotated[
        Logic | None, about("The hardest tier allowed. It is `subset` by default, or `exact` if you ask for a rating.")
    ] = None
    min_logic: Annotated[Logic | None, about("The puzzle must need at least this tier.")] = None
    min_rating: Annotated[int | None, about("The lowest rating allowed.", minimum=0)] = None
    max_rating: Annotated[int | None, about("The highest rating allowed.", minimum=0)] = None
    total_known: Annotated[bool | None, about("Whether the player is told how many mines. True by default.")] = None
    seed: Annotated[SeedText | int | None, about("The same spec and seed always give the same puzzle.")] = None


class PuzzleSpec(Struct, frozen=True):
    """A request with every default filled in. Posting it back gives the same puzzle."""

    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    mines: Annotated[int, about("How many mines, even if the player is not told.")]
    shape: Annotated[Shape | None, about("Null is the classic board.")]
    logic: Annotated[Logic, about("The hardest tier allowed.")]
    min_logic: Annotated[Logic | None, about("The tier that the puzzle must need.")]
    min_rating: Annotated[int | None, about("The lowest rating allowed.")]
    max_rating: Annotated[int | None, about("The highest rating allowed.")]
    total_known: Annotated[bool, about("Whether the player is told how many mines.")]
    seed: Annotated[str, about("The seed, whether given or drawn.")]

    def keys(self) -> tuple[str, ...]:
        """With `__getitem__`, this makes `puzzle(**made.spec)` work."""
        return self.__struct_fields__

    def __getitem__(self, name: str) -> Any:
        return asdict(self)[name]

    @property
    def geometry(self) -> Geometry:
        return geometry(self.shape, self.width, self.height)

    @property
    def is_rated(self) -> bool:
        return self.min_rating is not None or self.max_rating is not None


def resolve_puzzle(asked: PuzzleRequest) -> PuzzleSpec:
    """Fill in the defaults, and refuse what arithmetic shows to be impossible."""
    width, height = mask_size(asked.shape) or (_USUAL_SIDE, _USUAL_SIDE)
    width = check_range("width", width if asked.width is None else asked.width, 1, MAX_SIDE)
    height = check_range("height", height if asked.height is None else asked.height, 1, MAX_SIDE)
    check_area(width, height, "width" if width >= height else "height")
    shape = resolve_shape(asked.shape, width, height)
    if asked.total_known is not None and type(asked.total_known) is not bool:
        raise InvalidRequest(f"total_known must be true or false, not {quoted(asked.total_known)}.", "total_known")
    spec = PuzzleSpec(
        width=width,
        height=height,
        mines=round(_USUAL_DENSITY * geometry(shape, width, height).cells) if asked.mines is None else asked.mines,
        shape=shape,
        logic=_logic(asked),
        min_logic=asked.min_logic,
        min_rating=asked.min_rating,
        max_rating=asked.max_rating,
        total_known=asked.total_known is not False,
        seed=resolve_seed(asked.seed),
    )
    _check_mines(spec)
    _check_rating(spec)
    return spec


def check_area(width: int, height: int, field: str) -> None:
    if width * height > MAX_PUZZLE_CELLS:
        detail = f"A puzzle can have up to {MAX_PUZZLE_CELLS:,} cells, such as 64 by 64, not {width} by {height}."
        raise InvalidRequest(detail, field)


def _logic(asked: PuzzleRequest) -> Logic:
    for field, tier in (("logic", asked.logic), ("min_logic", asked.min_logic)):
        if tier is not None:
            check_choice(field, tier, TIERS)
    lowest = TIERS.index(asked.min_logic or "single")
    if asked.logic is None:
        return TIERS[max(lowest, 1)] if asked.min_rating is None and asked.max_rating is None else "exact"
    if TIERS.index(asked.logic) < lowest:
        detail = f"min_logic must be at most logic, which is {asked.logic}, not {asked.min_logic}."
        raise InvalidRequest(detail, "min_logic")
    return asked.logic


def _check_mines(spec: PuzzleSpec) -> None:
    board = spec.geometry
    check_range("mines", spec.mines, 0, board.cells)
    if not spec.total_known:
        most = board.cells * board.most // (board.most + 1)
        check_range("mines", spec.mines, 0, most, " (without the total, each mine must touch a clue)")
    elif spec.mines in (0, board.cells) and (spec.min_rating or spec.min_logic not in (None, "single")):
        field = "min_rating" if spec.min_rating else "min_logic"
        raise InvalidRequest(f"With {spec.mines} mines the total solves the puzzle: leave out {field}.", field)


def _check_rating(spec: PuzzleSpec) -> None:
    if spec.min_rating is not None:
        # Each stall decides a cell, and counting leaves nothing for a second turn of its kind.
        points = {"single": 0, "subset": STALL_POINTS["subset"]}.get(spec.logic, STALL_POINTS["overlap"])
        most = points * spec.geometry.cells
        most += STALL_POINTS["chain"] + STALL_POINTS["count"] if spec.logic == "exact" else 0
        reason = f" (no puzzle of this size rates higher with logic {spec.logic})"
        check_range("min_rating", spec.min_rating, 0, most, reason)
    if spec.max_rating is not None:
        needs_chain = spec.min_logic == "exact" and not spec.total_known
        of_tier = STALL_POINTS["chain"] if needs_chain else LOWEST_RATING[spec.min_logic or "single"]
        floor = max(spec.min_rating or 0, of_tier)
        reason = " (at least min_rating)" if floor > of_tier else " (a puzzle that needs min_logic never rates lower)"
        check_range("max_rating", spec.max_rating, floor, MAX_RATING, reason if floor else "")
