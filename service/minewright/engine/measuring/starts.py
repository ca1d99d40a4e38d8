"""The cells from which a board can be started, worked out in slices."""

import numpy as np
from msgspec import Struct

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.errors import TooComplex
from minewright.engine.measuring.kernels.starts import START, UNTRIED, Blanks, try_openings
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS
from minewright.engine.workspace import TIER_CODES, workspace

_MOST_STEPS = 20 * EXACT_STEPS


class StartSearch(Struct):
    verdicts: bytes = b""  # of each cell, row-major
    steps: int = 0


def advance_starts(board: Board, search: StartSearch, steps: int) -> list[Cell] | None:
    """Work for about `steps` more. Returns the starts, in row-major order, once every opening has its verdict."""
    if not search.verdicts or UNTRIED in search.verdicts:
        if search.steps >= _MOST_STEPS:
            raise TooComplex("This board has too many hard openings to try them all: leave out starts.", "include")
        space, verdicts = workspace(), bytearray(search.verdicts or bytes([UNTRIED]) * len(board.layout))
        space.take_board(board.width, board.height, board.layout, None, board.shape)
        tier = TIER_CODES[(board.spec and board.spec.logic) or "exact"]
        search.steps += try_openings(
            space.field, space.counter, space.record(Blanks), np.frombuffer(verdicts, np.uint8), tier, steps
        )
        search.verdicts = bytes(verdicts)
    if UNTRIED in search.verdicts:
        return None
    return [Cell(*divmod(index, board.width)) for index, verdict in enumerate(search.verdicts) if verdict == START]
