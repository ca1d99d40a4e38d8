"""Races: several games on one hidden board, with one clock."""

import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from minewright.engine.cell import Cell
from minewright.engine.shape import Shape
from minewright.engine.spec import SpecRequest
from minewright.schemas.common import Request, about
from minewright.schemas.games import (
    MAX_NAME_LENGTH,
    MAX_TIME_LIMIT,
    SHORTEST_TIME_LIMIT,
    FlagsProtect,
    HasNext,
    HowItEnded,
    Lives,
    Player,
    Progress,
    Seconds,
    Status,
    TooFast,
    WatchId,
)

MAX_SEATS = 100
DEFAULT_TIME_LIMIT = 900
COUNTDOWN_SECONDS = 3

Begin: TypeAlias = Literal["full", "ready"]
RaceStatus: TypeAlias = Literal["waiting", "running", "finished"]

_BEGIN = (
    "When the countdown begins. `full`: once every seat is taken. `ready`: once two or more sit, and all are ready."
)
_FINISH_WITHIN = "Seconds that the others have left once someone has won."


class RaceRequest(SpecRequest, kw_only=True):
    """A spec, and how many will play it."""

    no_guess: Annotated[bool | None, about("Make a board that needs no guessing. True by default.")] = None
    seats: Annotated[int, about("How many players it has room for.", minimum=2, maximum=MAX_SEATS)]
    time_limit: Annotated[
        float | None,
        about(
            f"Seconds from the start until unfinished games are lost. {DEFAULT_TIME_LIMIT} by default.",
            minimum=SHORTEST_TIME_LIMIT,
            maximum=MAX_TIME_LIMIT,
        ),
    ] = None
    begin: Annotated[Begin | None, about(f"{_BEGIN} `full` by default.")] = None
    finish_within: Annotated[
        float | None,
        about(f"{_FINISH_WITHIN} By default there is only `time_limit`.", minimum=0, maximum=MAX_TIME_LIMIT),
    ] = None
    lives: Lives = None
    flags_protect: FlagsProtect = None


class SeatRequest(Request, kw_only=True):
    """Who joins. The same `player` or `key` again gets the same game, and takes no second seat."""

    name: Annotated[str, about("What everyone sees.", minLength=1, maxLength=MAX_NAME_LENGTH)]
    player: Player = None
    key: Annotated[str | None, about("Random text, kept secret, that makes the request safe to send again.")] = None


class RacePlayer(Struct, frozen=True, kw_only=True, gc=False):
    """Where one player stands."""

    name: Annotated[str, about("The name that they joined with.")]
    watch_id: WatchId
    status: Status
    ending: HowItEnded
    progress: Progress
    seconds: Seconds
    too_fast: TooFast
    ready: Annotated[bool, about("Whether they said that they were ready.")] = False
    moved_at: Annotated[datetime.datetime | None, about("When they last moved; null until they do.")] = None


class Race(Struct, kw_only=True):
    """A race, as anyone with its `id` or its `watch_id` may see it."""

    id: Annotated[str | None, about("Whoever has it can take a free seat. Null for a watcher.")]
    watch_id: Annotated[str, about("Use it in place of the race's `id` in any GET. It cannot take a seat.")]
    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    mines: Annotated[int, about("How many mines.")]
    shape: Annotated[Shape | None, about("Null for the classic board.")]
    start: Annotated[Cell | None, about("The cell that everyone reveals first.")]
    seats: Annotated[int, about("How many players it has room for.")]
    lives: Annotated[int, about("How many lives each player has.")]
    time_limit: Annotated[float | None, about("Seconds from `starts_at` until unfinished games are lost.")]
    begin: Annotated[Begin, about(_BEGIN)]
    finish_within: Annotated[float | None, about(_FINISH_WITHIN)]
    expires_at: Annotated[datetime.datetime, about("When the server forgets it, and its games.")]
    status: Annotated[RaceStatus, about("`running` from `starts_at`, and `finished` once every seat's game has ended.")]
    starts_at: Annotated[
        datetime.datetime | None, about(f"The end of the countdown of {COUNTDOWN_SECONDS} s; null until that begins.")
    ]
    starts_in: Annotated[float | None, about("Seconds until `starts_at`, during the countdown. Otherwise null.")]
    ends_at: Annotated[
        datetime.datetime | None,
        about("When unfinished games are lost; null until the start. With `finish_within`, a win brings it forward."),
    ]
    players: Annotated[list[RacePlayer], about("The winners by their time, then the others by their progress.")]
    board: Annotated[str | None, about("The board's id. Null until the race is finished.")]
    has_next: HasNext
