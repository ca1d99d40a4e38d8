"""A spec: what a board must be. It is checked once, here, and travels down unchanged."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from minewright.engine.cell import Cell, cell_on_board
from minewright.engine.errors import InvalidRequest, quoted
from minewright.engine.fields import Request, about
from minewright.engine.points import STALL_POINTS
from minewright.engine.seeds import MAX_SEED_LENGTH, resolve_seed
from minewright.engine.shape import Geometry, Shape, cell_on_shape, geometry, mask_size, resolve_shape

Logic: TypeAlias = Literal["single", "subset", "overlap", "exact"]
Safety: TypeAlias = Literal["opening", "cell"]
Method: TypeAlias = Literal["auto", "rejection", "repair"]

TIERS: tuple[Logic, ...] = get_args(Logic)
SAFETIES: tuple[Safety, ...] = get_args(Safety)
METHODS: tuple[Method, ...] = get_args(Method)
MAX_SIDE = 255
MAX_STALLS = MAX_SIDE * MAX_SIDE  # each stall reveals a cell
MAX_RATING = MAX_STALLS * max(STALL_POINTS.values())
# width, height, mines
PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99), "evil": (30, 20, 130)}
_PRESET_SIZES = frozenset(PRESETS.values())

_TIER_OF_STALL: dict[str, Logic] = {"subset": "subset", "overlap": "overlap", "chain": "exact", "count": "exact"}
# The lowest rating of a board that needs each tier.
LOWEST_RATING: dict[Logic, int] = {
    tier: min((points for kind, points in STALL_POINTS.items() if _TIER_OF_STALL[kind] == tier), default=0)
    for tier in TIERS
}

Difficulty = Annotated[str, Meta(extra_json_schema={"enum": list(PRESETS)})]
Side = Annotated[int, Meta(extra_json_schema={"minimum": 1, "maximum": MAX_SIDE})]
Count = Annotated[int, Meta(extra_json_schema={"minimum": 0, "maximum": MAX_SIDE**2})]
SeedText = Annotated[str, Meta(extra_json_schema={"minLength": 1, "maxLength": MAX_SEED_LENGTH})]
_Rating = Annotated[int, Meta(extra_json_schema={"minimum": 0, "maximum": MAX_RATING})]
_StallCount = Annotated[int, Meta(extra_json_schema={"minimum": 0, "maximum": MAX_STALLS})]
_RATED = "This turns `no_guess` on, and `logic` is then `exact` by default."


class MinStalls(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """The fewest stalls allowed, for each kind that is named."""

    subset: Annotated[_StallCount, Meta(description="Stalls that need the `subset` rule.")] = 0
    overlap: Annotated[_StallCount, Meta(description="Stalls that need the `overlap` rule.")] = 0
    chain: Annotated[_StallCount, Meta(description="Stalls that need several numbers together.")] = 0
    count: Annotated[_StallCount, Meta(description="Stalls that need the mine total.")] = 0


class DealRequest(Request, kw_only=True):
    """The fields that say what to deal."""

    difficulty: Annotated[Difficulty | None, about("A standard size. Or give `width`, `height` and `mines`.")] = None
    width: Annotated[Side | None, about("Columns of a custom board.")] = None
    height: Annotated[Side | None, about("Rows of a custom board.")] = None
    mines: Annotated[Count | None, about("How many mines a custom board has.")] = None
    first_click: Annotated[Cell | None, about("Where play starts. The centre by default.")] = None
    safety: Annotated[
        Safety | None,
        about("`opening` (default) keeps mines off the first click and its neighbours. `cell` guards only the click."),
    ] = None
    seed: Annotated[SeedText | int | None, about("The same spec and seed always give the same layout.")] = None
    shape: Annotated[Shape | None, about("Hexagons, triangles, wrapping, a mask or your own geometry.")] = None


class SpecRequest(DealRequest, kw_only=True):
    """The board that you want. Give `difficulty`, or `width`, `height` and `mines`. Null means left out."""

    no_guess: Annotated[bool | None, about("Make a board that needs no guessing. False by default.")] = None
    logic: Annotated[
        Logic | None, about("The hardest tier that a player may need. `subset` by default. This turns `no_guess` on.")
    ] = None
    min_logic: Annotated[Logic | None, about("The player must need at least this tier. This turns `no_guess` on.")] = (
        None
    )
    min_bbbv: Annotated[Count | None, about("The lowest 3BV allowed.")] = None
    max_bbbv: Annotated[Count | None, about("The highest 3BV allowed.")] = None
    method: Annotated[
        Method | None,
        about("How to search. `auto` (default) uses `rejection` if that is quick, and otherwise `repair`."),
    ] = None
    min_rating: Annotated[_Rating | None, about(f"The lowest rating allowed. {_RATED}")] = None
    max_rating: Annotated[_Rating | None, about(f"The highest rating allowed. {_RATED}")] = None
    min_stalls: Annotated[MinStalls | None, about(f"At least this many stalls of each kind named. {_RATED}")] = None


class Spec(Struct, frozen=True, gc=False):
    """A request with every default filled in. Posting it back gives the same layout."""

    width: Annotated[int, Meta(description="Columns.")]
    height: Annotated[int, Meta(description="Rows.")]
    mines: Annotated[int, Meta(description="How many mines.")]
    first_click: Annotated[Cell, Meta(description="Where play starts.")]
    safety: Annotated[Safety, Meta(description="How the first click is kept safe.")]
    no_guess: Annotated[bool, Meta(description="Whether `logic` must clear the board.")]
    logic: Annotated[Logic | None, Meta(description="The hardest tier allowed; null without `no_guess`.")]
    min_logic: Annotated[Logic | None, Meta(description="The tier that the board must need.")]
    min_bbbv: Annotated[int | None, Meta(description="The lowest 3BV allowed.")]
    max_bbbv: Annotated[int | None, Meta(description="The highest 3BV allowed.")]
    method: Annotated[Method, Meta(description="The method asked for.")]
    seed: Annotated[str, Meta(description="The seed that you gave, or a random one.")]
    min_rating: Annotated[int | None, Meta(description="The lowest rating allowed.")] = None
    max_rating: Annotated[int | None, Meta(description="The highest rating allowed.")] = None
    min_stalls: Annotated[MinStalls | None, Meta(description="The fewest stalls allowed, by kind.")] = None
    shape: Annotated[Shape | None, Meta(description="The board's shape. Null is the classic board.")] = None

    def keys(self) -> tuple[str, ...]:
        """With `__getitem__`, this makes `generate(**board.spec)` and `dict(board.spec)` work."""
        return self.__struct_fields__

    def __getitem__(self, name: str) -> Any:
        return asdict(self)[name]

    @property
    def geometry(self) -> Geometry:
        return geometry(self.shape, self.width, self.height)

    @property
    def cells(self) -> int:
        """Holes count too, as they take room and time."""
        return self.width * self.height

    @property
    def has_bbbv_range(self) -> bool:
        return self.min_bbbv is not None or self.max_bbbv is not None

    @property
    def is_rated(self) -> bool:
        return self.min_rating is not None or self.max_rating is not None or self.min_stalls is not None

    @property
    def is_preset(self) -> bool:
        return self.shape is None and (self.width, self.height, self.mines) in _PRESET_SIZES

    @property
    def takes_any_deal(self) -> bool:
        return not self.no_guess and not self.has_bbbv_range


def resolve(difficulty: str | None = None, **fields: Any) -> Spec:
    """`fields` are those of `SpecRequest`."""
    return resolve_request(SpecRequest(difficulty=difficulty, **fields))


def resolve_request(asked: SpecRequest) -> Spec:
    """Fill in the defaults, and refuse what arithmetic shows to be impossible. None stands for a field left out."""
    if asked.shape is None:
        shape, (width, height, mines) = None, _size(asked.difficulty, asked.width, asked.height, asked.mines)
    else:
        width, height, mines, shape = _size_and_shape(asked)
    if asked.first_click is None:
        click = Cell(height // 2, width // 2) if shape is None else geometry(shape, width, height).centre
    elif shape is None:
        click = cell_on_board(asked.first_click, width, height, "first_click")
    else:
        click = cell_on_shape(asked.first_click, shape, width, height, "first_click")
    if asked.safety is not None:
        check_choice("safety", asked.safety, SAFETIES)
    if asked.method is not None:
        check_choice("method", asked.method, METHODS)
    rated = asked.min_rating is not None or asked.max_rating is not None or asked.min_stalls is not None
    if rated and asked.no_guess is False:
        detail = "no_guess is false, but min_rating, max_rating and min_stalls need it: leave out no_guess, or them."
        raise InvalidRequest(detail, "no_guess")
    logic = _logic(asked.no_guess, "exact" if rated and asked.logic is None else asked.logic, asked.min_logic)
    spec = Spec(
        width,
        height,
        mines,
        first_click=click,
        safety=asked.safety or "opening",
        no_guess=logic is not None,
        logic=logic,
        min_logic=asked.min_logic,
        min_bbbv=asked.min_bbbv,
        max_bbbv=asked.max_bbbv,
        method=asked.method or "auto",
        seed=resolve_seed(asked.seed),
        min_rating=asked.min_rating,
        max_rating=asked.max_rating,
        min_stalls=None if asked.min_stalls is None else _min_stalls(asked.min_stalls),
        shape=shape,
    )
    if shape is not None or type(mines) is not int or (width, height, mines) not in _PRESET_SIZES:
        _check_mines(spec)
    if spec.no_guess and shape is not None:
        _check_joined(spec)
    if asked.min_bbbv is not None or asked.max_bbbv is not None:
        _check_window(spec)
    if rated:
        _check_rating(spec)
    return spec


def fields_of(request: DealRequest, kind: type[DealRequest] = SpecRequest) -> dict[str, Any]:
    """The fields that a request has from `kind`, without those that its route adds."""
    return {name: getattr(request, name) for name in kind.__struct_fields__}


def check_range(field: str, value: object, lowest: int, highest: int, reason: str = "") -> int:
    if type(value) is not int or not lowest <= value <= highest:
        limits = f"a whole number from {lowest:,} to {highest:,}" if lowest < highest else f"{lowest:,}"
        raise InvalidRequest(f"{field} must be {limits}{reason}, not {quoted(value)}.", field)
    return value


def check_choice(field: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InvalidRequest(f"{field} must be one of {', '.join(choices)}, not {quoted(value)}.", field)


def preset_name(difficulty: object) -> str:
    name = difficulty.lower() if isinstance(difficulty, str) else ""
    if name not in PRESETS:
        check_choice("difficulty", difficulty, tuple(PRESETS))
    return name


def resolve_deals(asked: DealRequest, logic: Logic | None) -> Spec:
    """Plain deals, to be graded up to `logic`. They need not be solvable."""
    return replace(resolve(**fields_of(asked, DealRequest)), no_guess=True, logic=_logic(True, logic, None))


def allowed_cells(spec: Spec) -> int:
    """How many cells may hold a mine."""
    return (spec.cells if spec.shape is None else spec.geometry.cells) - spared_cells(spec)


def spared_cells(spec: Spec) -> int:
    """How many cells `safety` keeps free of mines."""
    if spec.safety == "cell":
        return 1
    row, col = spec.first_click.row, spec.first_click.col
    if spec.shape is not None:
        return 1 + int(spec.geometry.degree[row * spec.width + col])
    return (1 + (row > 0) + (row < spec.height - 1)) * (1 + (col > 0) + (col < spec.width - 1))


def _size_and_shape(asked: DealRequest) -> tuple[int, int, int, Shape | None]:
    width, height = asked.width, asked.height
    if asked.difficulty is None and None in (width, height):
        across, down = mask_size(asked.shape) or (None, None)
        if max(across or 0, down or 0) > MAX_SIDE:
            detail = f"shape.mask is {across:,} wide and {down:,} high: each must be 1 to {MAX_SIDE}."
            raise InvalidRequest(detail, "shape.mask")
        width, height = across if width is None else width, down if height is None else height
    width, height, mines = _size(asked.difficulty, width, height, asked.mines)
    return width, height, mines, resolve_shape(asked.shape, width, height)


def _size(difficulty: str | None, width: int | None, height: int | None, mines: int | None) -> tuple[int, int, int]:
    if difficulty is None and width is not None and height is not None and mines is not None:
        return check_range("width", width, 1, MAX_SIDE), check_range("height", height, 1, MAX_SIDE), mines
    if difficulty is not None and width is None and height is None and mines is None:
        return PRESETS[preset_name(difficulty)]
    given = {"width": width, "height": height, "mines": mines}
    if difficulty is not None:
        name = preset_name(difficulty)
        for (field, value), expected in zip(given.items(), PRESETS[name], strict=True):
            if value is not None:
                check_range(field, value, expected, expected, f" for {name} (leave out difficulty for a custom board)")
        return PRESETS[name]
    missing = [field for field, value in given.items() if value is None]
    field = "difficulty" if len(missing) == len(given) else missing[0]
    raise InvalidRequest(
        f"{field} is missing: give a difficulty ({', '.join(PRESETS)}), or width, height and mines.", field
    )


def _logic(no_guess: bool | None, logic: Logic | None, min_logic: Logic | None) -> Logic | None:
    if no_guess is not None and type(no_guess) is not bool:
        raise InvalidRequest(f"no_guess must be true or false, not {quoted(no_guess)}.", "no_guess")
    if logic is None and min_logic is None:
        return "subset" if no_guess else None
    for field, tier in (("logic", logic), ("min_logic", min_logic)):
        if tier is not None:
            check_choice(field, tier, TIERS)
    if no_guess is False:
        raise InvalidRequest(
            "no_guess is false, but logic and min_logic need it: leave out no_guess, or them.", "no_guess"
        )
    lowest = TIERS.index(min_logic or "single")
    if logic is not None and TIERS.index(logic) < lowest:
        raise InvalidRequest(f"min_logic must be at most logic, which is {logic}, not {min_logic}.", "min_logic")
    return logic or TIERS[max(lowest, TIERS.index("subset"))]


def _check_mines(spec: Spec) -> None:
    room = allowed_cells(spec)
    if type(spec.mines) is not int or not 0 <= spec.mines <= room:
        spared = spared_cells(spec)
        free = "the first click" if spared == 1 else f"the {spared} at and around the first click"
        reason = f" (the board has {room + spared:,} cells, and {free} must be safe)"
        check_range("mines", spec.mines, 0, room, reason)
    if spec.mines in (0, room) and spec.min_logic not in (None, "single"):
        raise InvalidRequest(
            f"min_logic can be at most single: with {spec.mines} mines the first click clears the board.", "min_logic"
        )


def _check_joined(spec: Spec) -> None:
    """No number tells of an island, so a no-guess board could only leave it empty, or fill it."""
    if 0 < spec.mines < allowed_cells(spec) and (cell := spec.geometry.cut_off):
        raise InvalidRequest(
            f"shape must be in one piece for a no-guess board, but nothing joins {cell} to {spec.geometry.centre}. "
            "Join them, or leave out no_guess.",
            "shape",
        )


def _check_window(spec: Spec) -> None:
    # The spared cells take one click. And each opening or lone number can be charged to its own number beside a mine.
    most = allowed_cells(spec) - spec.mines + 1
    if spec.shape is None:
        most = max(1, min(most, 8 * spec.mines))
    if spec.min_bbbv is not None:
        reason = f" (a {spec.width}×{spec.height} board with {spec.mines} mines cannot have a higher 3BV)"
        check_range("min_bbbv", spec.min_bbbv, 0, most, reason)
    if spec.max_bbbv is not None:
        reason = " (at least min_bbbv)" if spec.min_bbbv else ""
        check_range("max_bbbv", spec.max_bbbv, spec.min_bbbv or 1, MAX_SIDE * MAX_SIDE, reason)


def _min_stalls(given: MinStalls | Mapping[str, int]) -> MinStalls:
    counts = asdict(given) if isinstance(given, MinStalls) else given
    if not isinstance(counts, Mapping):
        raise InvalidRequest(f'min_stalls must be such as {{"chain": 3}}, not {quoted(given)}.', "min_stalls")
    for kind, count in counts.items():
        if kind not in STALL_POINTS:
            raise InvalidRequest(f"min_stalls may name {', '.join(STALL_POINTS)}, not {quoted(kind)}.", "min_stalls")
        check_range(f"min_stalls.{kind}", count, 0, MAX_STALLS)
    return MinStalls(**counts)


def _check_rating(spec: Spec) -> None:
    """Refuse terms that contradict each other. How high a size can go is for the search to find."""
    assert spec.logic is not None
    if spec.min_rating is not None:
        check_range("min_rating", spec.min_rating, 0, MAX_RATING)
        if spec.min_rating and spec.logic == "single":
            raise InvalidRequest(
                "min_rating must be 0 with logic single, which never stalls: raise logic.", "min_rating"
            )
    stalls = {kind: count for kind, count in asdict(spec.min_stalls or MinStalls()).items() if count}
    for kind in stalls:
        if TIERS.index(_TIER_OF_STALL[kind]) > TIERS.index(spec.logic):
            detail = f"min_stalls.{kind} needs logic {_TIER_OF_STALL[kind]}, but logic is {spec.logic}."
            raise InvalidRequest(detail, f"min_stalls.{kind}")
    if spec.max_rating is not None:
        points = sum(STALL_POINTS[kind] * count for kind, count in stalls.items())
        floors = {
            " (at least min_rating)": spec.min_rating or 0,
            " (a board that meets min_stalls never rates lower)": points,
            " (a board that needs min_logic never rates lower)": LOWEST_RATING[spec.min_logic or "single"],
        }
        reason, floor = max(floors.items(), key=lambda each: each[1])
        check_range("max_rating", spec.max_rating, floor, max(floor, MAX_RATING), reason if floor else "")
