"""Daily boards and their archive."""

import datetime
from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import UNSET, Struct, UnsetType, field

from minewright.engine.cell import Cell
from minewright.engine.measuring.analysis import Analysis
from minewright.engine.shape import Shape
from minewright.schemas.boards import Board
from minewright.schemas.common import Difficulty, Request, about
from minewright.schemas.inputs import ClickQuery

MAX_ARCHIVE_DAYS = 366

Mode: TypeAlias = Literal["classic", "no_guess"]
MODES: tuple[Mode, ...] = get_args(Mode)

DailyDifficulty = Annotated[Difficulty | None, about("A preset; `expert` by default, or the series' own size.")]
_DailyMode = Annotated[Mode | None, about("`classic` (default) starts anywhere; `no_guess` starts at the centre.")]
DailyTimezone = Annotated[
    str | None, about("The player's IANA zone, which says what today is. Only where the series has `player`.")
]
_DailySeries = Annotated[str | None, about("In place of `mode`: a name from `/v1/series`, such as `ranked`.")]
_Commitment = Annotated[str | UnsetType, about("Only in a sealed series: the hex SHA-256 of `<salt>:<id>`.")]
_Salt = Annotated[str | UnsetType | None, about("Only in a sealed series: null until the day ends.")]
_Series = Annotated[str, about("The series.")]
_Number = Annotated[int, about("Which day of its series it is: 1 on the first.")]
_Withheld = Annotated[None, about("Null until the day ends.")]


class DailyQuery(ClickQuery, kw_only=True):
    difficulty: DailyDifficulty = None
    mode: _DailyMode = None
    series: _DailySeries = None
    timezone: DailyTimezone = None


class ArchiveQuery(Request, kw_only=True):
    first: Annotated[datetime.date | None, about("The first day; by default 29 days before `to`.")] = field(
        default=None, name="from"
    )
    to: Annotated[datetime.date | None, about("The last day; today by default.")] = None
    difficulty: DailyDifficulty = None
    mode: _DailyMode = None
    series: _DailySeries = None
    timezone: DailyTimezone = None


class DayFields(Struct, gc=False):
    date: Annotated[datetime.date, about("The day, in the series' time zone.")]
    difficulty: Annotated[Difficulty | None, about("The preset; null for a series of a custom size.")]
    mode: Annotated[Mode | None, about("The series, if it is `classic` or `no_guess`.")]
    starts_at: Annotated[datetime.datetime, about("When the day starts.")]
    ends_at: Annotated[datetime.datetime, about("When the next day starts.")]
    series: _Series
    number: _Number
    commitment: _Commitment = UNSET
    salt: _Salt = UNSET


class DailyBoard(Board):
    """A board, and the day that it belongs to."""

    __annotations__ = dict(DayFields.__annotations__)
    commitment = salt = UNSET


class SealedBoard(Struct, gc=False):
    id: _Withheld
    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    mines: Annotated[int, about("How many mines.")]
    first_click: Annotated[Cell, about("Where play starts.")]
    mine_cells: _Withheld
    grid: _Withheld
    analysis: _Withheld
    spec: _Withheld
    generation: _Withheld
    shape: Annotated[Shape | None, about("The board's shape; null for the classic one.")]


class SealedDay(SealedBoard):
    """A day whose board is played through `/v1/games`, and is not given out until the day ends."""

    __annotations__ = dict(DayFields.__annotations__)


class ArchiveDay(Struct):
    """One day's board, in brief."""

    date: Annotated[datetime.date, about("The day.")]
    series: _Series
    number: _Number
    id: Annotated[str | None, about("The board's id; null while the day is sealed.")]
    analysis: Annotated[Analysis | None, about("The board's analysis; null while the day is sealed.")]
    commitment: _Commitment = UNSET
    salt: _Salt = UNSET


class Archive(Struct):
    """Past daily boards."""

    days: Annotated[
        list[ArchiveDay], about("Oldest first. A day on which the series had no such difficulty is left out.")
    ]


class SeriesEntry(Struct):
    """A series of daily boards."""

    name: Annotated[str, about("What the daily routes take as `series`.")]
    spec: Annotated[dict[str, Any], about("The fields of today's spec that hold at every difficulty.")]
    difficulties: Annotated[list[Difficulty], about("The presets that it comes in; none if its size is a custom one.")]
    timezone: Annotated[str, about("The IANA zone whose midnight starts its days, or `player` for each player's own.")]
    sealed: Annotated[bool, about("Whether each board stays secret until its day ends.")]
    per_player: Annotated[bool, about("Whether each player gets a board of their own, of the same 3BV and rating.")]
    lives: Annotated[int, about("How many lives today's games have.")]
    start: Annotated[datetime.date, about("Its first day. Until then, it shows no spec and no difficulties.")]
    specs: Annotated[
        dict[str, dict[str, Any]],
        about("The whole of today's spec, without its seed, for each difficulty or for `custom`."),
    ]


class SeriesList(Struct):
    """The series that this server offers."""

    series: Annotated[list[SeriesEntry], about("Those built in, then the operator's.")]
