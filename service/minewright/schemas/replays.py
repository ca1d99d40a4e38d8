"""Games to play through."""

from typing import Annotated, Any

from minewright.engine.playing.game import MAX_LIVES, MAX_MOVES, Move
from minewright.engine.shape import Shape
from minewright.schemas.common import Request, about
from minewright.schemas.inputs import GivenBoard, MineSymbol

_Ignored = Annotated[Any, about("Ignored, so that a game's `result` can be posted as it is.")]


class ReplayRequest(Request, kw_only=True):
    """A game to play through."""

    board: GivenBoard
    mine: MineSymbol = None
    shape: Annotated[Shape | None, about("The shape of a board that is given as rows. An id holds its own.")] = None
    moves: Annotated[list[Move], about("Every click in order, the first included.", maxItems=MAX_MOVES)]
    seconds: Annotated[float | None, about("How long the game took: 0.001 or more.")] = None
    flags_protect: Annotated[bool | None, about("Whether a flag stops its cell from opening. False by default.")] = None
    lives: Annotated[
        int | None, about("The game is lost at this many mines hit. 1 by default.", minimum=1, maximum=MAX_LIVES)
    ] = None
    salt: _Ignored = None
    outcome: _Ignored = None
    too_fast: _Ignored = None
