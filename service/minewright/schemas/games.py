"""Games that the server holds."""

import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from minewright.engine.cell import Cell
from minewright.engine.playing.game import MAX_MOVES, Change, Move, Outcome
from minewright.engine.playing.guesses import Guesses
from minewright.engine.spec import SpecRequest
from minewright.schemas.common import Difficulty, Request, about
from minewright.schemas.daily import DailyDifficulty

MAX_PLAYER_LENGTH = 128

GameStatus: TypeAlias = Literal["ready", "playing", "won", "lost"]


class DailyChoice(Request, kw_only=True):
    """Today's board of a series."""

    series: Annotated[str | None, about("A name from `/v1/series`; `classic` by default.")] = None
    difficulty: DailyDifficulty = None


class GameRequest(SpecRequest, kw_only=True):
    """A spec, or `daily`. Without `first_click`, a spec's board is dealt on the first move, wherever that is."""

    daily: Annotated[DailyChoice | None, about("In place of a spec.")] = None
    player: Annotated[
        str | None,
        about(
            "Whose game it is. A sealed daily needs this, and this needs an API key if the server has any.",
            minLength=1,
            maxLength=MAX_PLAYER_LENGTH,
        ),
    ] = None
    guesses: Annotated[
        Guesses | None,
        about("`stand` (default); `forgive` spares a forced guess; `strict` also makes a needless one a mine."),
    ] = None
    flags_protect: Annotated[bool | None, about("Whether reveals and cascades pass flags by. False by default.")] = None


class MovesRequest(Request, kw_only=True):
    """The next moves of a game. The last request can be sent again, and gets the same answer."""

    after: Annotated[int, about("The game's `moves`, as the client last saw it.", minimum=0)]
    moves: Annotated[
        list[Move], about("In order. The server's clock takes the place of any `at`.", minItems=1, maxItems=MAX_MOVES)
    ]


class GameDay(Struct, frozen=True):
    """The daily that a game is of."""

    series: Annotated[str, about("The series.")]
    difficulty: Annotated[Difficulty | None, about("The preset; null for a series of a custom size.")]
    date: Annotated[datetime.date, about("The day, in the series' time zone.")]
    ends_at: Annotated[
        datetime.datetime, about("When the day ends. A sealed board that players share takes no move after that.")
    ]


class GameResult(Struct):
    """A finished game."""

    board: Annotated[str | None, about("The id of the final layout. Null while its day is sealed.")]
    salt: Annotated[str | None, about("What opens `commitment`. Null while the day is sealed, or if there is none.")]
    moves: Annotated[list[Move], about("Every move that was accepted, with its `at`.")]
    outcome: Annotated[Outcome, about("As from `/v1/replays`.")]


_Status = Annotated[GameStatus, about("`ready` until the first move.")]
_Moves = Annotated[int, about("How many moves have been accepted.")]
_MinesLeft = Annotated[int, about("Mines less flags; may be negative.")]
_Seconds = Annotated[float, about("By the server's clock, from the first move to the last.")]
_Commitment = Annotated[
    str | None, about("The hex SHA-256 of `<salt>:<board id>`, once the layout is fixed. Only where guesses `stand`.")
]
_Result = Annotated[GameResult | None, about("Null until the game ends.")]


class GameState(Struct, kw_only=True):
    """A game as its player may see it."""

    id: Annotated[str, about("Cannot be guessed, and is all that is needed to play.")]
    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    mines: Annotated[int, about("How many mines.")]
    player: Annotated[str | None, about("Whose game it is.")]
    guesses: Annotated[Guesses, about("What becomes of a guess.")]
    flags_protect: Annotated[bool, about("Whether reveals and cascades pass flags by.")]
    daily: Annotated[GameDay | None, about("Null unless it is a daily.")]
    expires_at: Annotated[datetime.datetime, about("When the server forgets it.")]
    status: _Status
    start: Annotated[Cell | None, about("The cell that the first move must reveal; null where any will do.")]
    view: Annotated[list[str], about("What the player sees: `0`–`8`, `F` flagged, `?` covered.")]
    mines_left: _MinesLeft
    moves: _Moves
    seconds: _Seconds
    commitment: _Commitment
    result: _Result


class MovesAnswer(Struct, kw_only=True):
    """What moves did to a game."""

    status: _Status
    moves: _Moves
    changed: Annotated[list[Change], about("The cells that look different now, in row-major order.")]
    mines_left: _MinesLeft
    seconds: _Seconds
    commitment: _Commitment
    result: _Result
