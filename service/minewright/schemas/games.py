"""Games that the server holds, and the feed of their results."""

import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from minewright.engine.cell import Cell
from minewright.engine.playing.game import MAX_LIVES, MAX_MOVES, Change, Move, Outcome
from minewright.engine.playing.guesses import Guesses
from minewright.engine.shape import Shape
from minewright.engine.spec import SpecRequest
from minewright.schemas.common import Difficulty, Request, about
from minewright.schemas.daily import DailyDifficulty, DailyTimezone

MAX_PLAYER_LENGTH = 128
MIN_GUEST_LENGTH, MAX_GUEST_LENGTH = 16, 128
MAX_NAME_LENGTH = 32
MAX_TIME_LIMIT = 24 * 3600
SHORTEST_TIME_LIMIT = 0.001
RESULTS_AT_ONCE = 1000

GameStatus: TypeAlias = Literal["ready", "playing", "won", "lost"]
Ending: TypeAlias = Literal["cleared", "mine", "resigned", "time"]

Player = Annotated[
    str | None,
    about(
        "Your own name for the player. It needs an API key. A sealed daily must have this or `guest`.",
        minLength=1,
        maxLength=MAX_PLAYER_LENGTH,
    ),
]
Lives = Annotated[
    int | None, about("How many mines it takes to lose the game. 1 by default.", minimum=1, maximum=MAX_LIVES)
]
FlagsProtect = Annotated[bool | None, about("Whether a flag stops its cell from opening. False by default.")]


class DailyChoice(Request, kw_only=True):
    """Today's board of a series."""

    series: Annotated[str | None, about("A name from `/v1/series`; `classic` by default.")] = None
    difficulty: DailyDifficulty = None
    timezone: DailyTimezone = None


class GameRequest(SpecRequest, kw_only=True):
    """A spec, `board` or `daily`. Without `first_click`, a spec's board is dealt on the first move."""

    board: Annotated[str | None, about("A board's id, in place of a spec. Its first click is the `start`.")] = None
    daily: Annotated[DailyChoice | None, about("In place of a spec.")] = None
    player: Player = None
    guest: Annotated[
        str | None,
        about(
            "In place of `player` on a sealed daily: a secret that the client makes. The same one gets the same game. "
            "A server with keys takes no guests.",
            minLength=MIN_GUEST_LENGTH,
            maxLength=MAX_GUEST_LENGTH,
        ),
    ] = None
    guesses: Annotated[
        Guesses | None,
        about(
            "`stand` (default) is normal rules: a mine loses. With `forgive`, a forced guess is always safe. "
            "`strict` is like `forgive`, but a needless guess always hits a mine."
        ),
    ] = None
    flags_protect: FlagsProtect = None
    lives: Lives = None
    time_limit: Annotated[
        float | None,
        about(
            "A timeout: the game is lost this many seconds after the first move.",
            minimum=SHORTEST_TIME_LIMIT,
            maximum=MAX_TIME_LIMIT,
        ),
    ] = None


class MovesRequest(Request, kw_only=True):
    """The next moves of a game. Give `after` or `key`. A request that is sent again gets the same answer."""

    after: Annotated[int | None, about("The game's `moves`, as the client last saw it.", minimum=0)] = None
    key: Annotated[
        str | None,
        about("For playing together: any text that is new for each request. Its moves come after all others."),
    ] = None
    seen: Annotated[
        int | None,
        about(
            "With `key`: the game's `moves`, as the player last saw it. A move is passed over if its cell has changed "
            "since, or if it was meant as the first click and another came first.",
            minimum=0,
        ),
    ] = None
    by: Annotated[
        str | None, about("Who makes these moves. Watchers see it.", minLength=1, maxLength=MAX_NAME_LENGTH)
    ] = None
    moves: Annotated[
        list[Move], about("In order. The server sets each one's `at` and `by`.", minItems=1, maxItems=MAX_MOVES)
    ]


class GameDay(Struct, frozen=True):
    """The daily that a game is of."""

    series: Annotated[str, about("The series.")]
    difficulty: Annotated[Difficulty | None, about("The preset; null for a series of a custom size.")]
    date: Annotated[datetime.date, about("The day, in the series' time zone.")]
    ends_at: Annotated[
        datetime.datetime, about("When the day ends. A game on a sealed board that players share is then lost.")
    ]
    number: Annotated[int | UnsetType, about("Which day of its series it is, in games since 2.0.0.")] = UNSET


Status = Annotated[GameStatus, about("`ready` until the first move.")]
HowItEnded = Annotated[Ending | None, about("How the game ended; null until then.")]
Progress = Annotated[float, about("The share of safe cells that are revealed, from 0 to 1.")]
Seconds = Annotated[float, about("By the server's clock, from the start to the last move, or to the end.")]
TooFast = Annotated[
    bool, about("Whether ten or more reveals and chords changed something, at over 20 a second. Do not rank it.")
]
WatchId = Annotated[str, about("Use it in place of the game's `id` in any GET. It cannot play.")]
HasNext = Annotated[bool, about("Whether a player has asked for the `next` game or race.")]
_Moves = Annotated[int, about("How many moves have been accepted.")]
_MinesLeft = Annotated[int, about("Mines, minus flags and mines that were hit. It can be negative.")]
_LivesLeft = Annotated[int, about("The game is lost when a mine takes the last one.")]
_Commitment = Annotated[
    str | None, about("The hex SHA-256 of `<salt>:<board id>`, once the layout is fixed. Only with normal rules.")
]
_Daily = Annotated[GameDay | None, about("Null unless it is a daily.")]
_HIDDEN = "A watcher gets null while others can still play the same hidden board."


class GameResult(Struct, kw_only=True):
    """A finished game. Once it has its `board`, it can be posted to `/v1/reviews` as it is."""

    board: Annotated[str | None, about("The id of the final layout. Null until its sealed day or its race is over.")]
    salt: Annotated[str | None, about("For checking `commitment`. Null if `board` or `commitment` is.")]
    moves: Annotated[list[Move], about("Every move that was accepted, with its `at` and `by`.")]
    outcome: Annotated[Outcome, about("As from `/v1/replays`.")]
    too_fast: TooFast
    seconds: Annotated[float | None, about("How long the game took. Null if that was under a millisecond.")]
    lives: Annotated[int, about("How many lives it began with.")]
    flags_protect: Annotated[bool, about("Whether a flag stopped its cell from opening.")]


_Result = Annotated[GameResult | None, about(f"Null until the game ends. {_HIDDEN}")]


class GameState(Struct, kw_only=True):
    """A game as its player, or a watcher, may see it."""

    id: Annotated[str | None, about("Cannot be guessed, and is all that is needed to play. Null for a watcher.")]
    watch_id: WatchId
    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    mines: Annotated[int, about("How many mines.")]
    shape: Annotated[Shape | None, about("Null for the classic board.")]
    player: Annotated[
        str | None, about("Whose game it is. Null to a watcher of a race or a sealed day, on a server with no keys.")
    ]
    guesses: Annotated[Guesses, about("`stand` is normal rules. The others forgive a forced guess.")]
    flags_protect: Annotated[bool, about("Whether a flag stops its cell from opening.")]
    lives: Annotated[int, about("How many lives it began with.")]
    time_limit: Annotated[float | None, about("Seconds from `started_at` until it is lost.")]
    daily: _Daily
    race: Annotated[str | None, about("The id of its race, if it is in one. A watcher gets the race's `watch_id`.")]
    expires_at: Annotated[datetime.datetime, about("When the server forgets it.")]
    status: Status
    ending: HowItEnded
    started_at: Annotated[datetime.datetime | None, about("When its clock started; null until then.")]
    ended_at: Annotated[datetime.datetime | None, about("When it ended; null until then.")]
    start: Annotated[Cell | None, about("The cell that the first move must reveal; null where any will do.")]
    view: Annotated[
        list[str] | None, about(f"What the player sees: a number, `F` flag, `K` hit mine, `?` covered. {_HIDDEN}")
    ]
    mines_left: _MinesLeft
    lives_left: _LivesLeft
    progress: Progress
    moves: _Moves
    seconds: Seconds
    commitment: _Commitment
    result: _Result
    has_next: HasNext


class MovesAnswer(Struct, kw_only=True):
    """What moves did to a game. A `moves` event holds the same."""

    status: Status
    moves: _Moves
    changed: Annotated[list[Change], about("The cells that look different now, in row-major order.")]
    mines_left: _MinesLeft
    lives_left: _LivesLeft
    progress: Progress
    forgiven: Annotated[bool, about("Whether a mine was moved to make one of these moves safe.")]
    by: Annotated[str | None, about("The request's `by`.")]
    seconds: Seconds
    commitment: _Commitment
    result: _Result


class ResultsQuery(Request, kw_only=True):
    after: Annotated[str | None, about("The `next` of an earlier answer. Leave it out to start at the oldest.")] = None


class EndedGame(Struct, kw_only=True):
    """How a player's game ended."""

    id: Annotated[str, about("The game's id.")]
    player: Annotated[str, about("Whose game it was.")]
    daily: _Daily
    race: Annotated[str | None, about("The id of its race, if it was in one.")]
    status: Annotated[Literal["won", "lost"], about("Won if it was cleared.")]
    ending: Annotated[Ending, about("How it ended.")]
    seconds: Seconds
    ended_at: Annotated[datetime.datetime, about("When it ended.")]
    too_fast: TooFast


class Results(Struct):
    """Games with a `player` that have ended. Each is listed once, and kept for 48 hours."""

    results: Annotated[list[EndedGame], about(f"Oldest first, and {RESULTS_AT_ONCE:,} at most.")]
    next: Annotated[str, about("Send this as `after` to get the results that follow.")]
