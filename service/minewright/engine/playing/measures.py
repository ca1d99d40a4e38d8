"""How well a game was played, by the community's measures."""

import math
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from minewright.engine.board import Board
from minewright.engine.playing.game import Move, Outcome

# STNB's constants, by short side, long side and mines. They are ms_toollib's, which has none for other sizes.
_STNB_CONSTANTS = {(8, 8, 10): 36, (16, 16, 40): 162, (16, 30, 99): 435}
_SHORTEST_GAME, _LONGEST_GAME = 0.001, 1e100  # outside these, the powers below overflow


class PlayMeasures(Struct, frozen=True):
    """How well a game was played."""

    correctness: Annotated[float, Meta(description="The share of clicks that changed something.")]
    throughput: Annotated[float, Meta(description="Solved 3BV per click that changed something.")]
    rqp: Annotated[float | None, Meta(description="Seconds² over solved 3BV: lower is better. Null without times.")]
    stnb: Annotated[
        float | None,
        Meta(description="Speed on one scale for 8×8/10, Intermediate and Expert. Null elsewhere, or without times."),
    ]


def duration(moves: Sequence[Move], seconds: float | None) -> float | None:
    """The time that was given, or else that from the first move to the last."""
    if seconds is None and moves and moves[0].at is not None and moves[-1].at is not None:
        seconds = moves[-1].at - moves[0].at
    return seconds if seconds is not None and _SHORTEST_GAME <= seconds <= _LONGEST_GAME else None


def measure_play(board: Board, outcome: Outcome, useful_clicks: int, seconds: float | None) -> PlayMeasures:
    solved, rqp, stnb = outcome.solved_bbbv, None, None
    if seconds is not None and solved:
        rqp = seconds**2 / solved
        short, long = sorted((board.width, board.height))
        if board.shape is None and (constant := _STNB_CONSTANTS.get((short, long, board.mines))):
            stnb = constant * solved / seconds**1.7 * math.sqrt(solved / outcome.bbbv)
    return PlayMeasures(useful_clicks / (outcome.clicks or 1), solved / (useful_clicks or 1), rqp, stnb)
