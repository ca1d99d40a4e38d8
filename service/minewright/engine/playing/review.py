"""Reviewing a game: each move is judged by what was visible when it was made."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

import numpy as np
from msgspec import Meta, Struct

from minewright.engine.board import Board
from minewright.engine.playing.game import Game, Move, Outcome, check_unfinished
from minewright.engine.playing.lesson import Lesson, draw_lesson
from minewright.engine.playing.measures import PlayMeasures, duration, measure_play
from minewright.engine.playing.risks import Risks
from minewright.engine.reasoning.kernels.position import COVERED
from minewright.engine.view import View, view_from_rows

Verdict: TypeAlias = Literal["first", "safe", "forced_guess", "needless_guess", "blunder", "flag", "wasted", "unknown"]

_MOVE_INDEX = np.dtype("<u4")


class ReviewedMove(Move, frozen=True, gc=False, kw_only=True):
    """A move, judged by what was visible then."""

    verdict: Annotated[Verdict, Meta(description="A guess is needless if some cell was certainly safe.")]
    risk: Annotated[float | None, Meta(description="Its exact chance of hitting a mine; null if `unknown`.")]


class Review(Struct, frozen=True):
    """A game, judged move by move."""

    outcome: Annotated[Outcome, Meta(description="As from a replay.")]
    moves: Annotated[list[ReviewedMove], Meta(description="Every move, in order.")]
    luck: Annotated[float, Meta(description="−Σ log₁₀(1 − risk) over the moves survived: 1 is one chance in ten.")]
    measures: Annotated[PlayMeasures, Meta(description="How well it was played.")]
    lesson: Annotated[Lesson | None, Meta(description="For a lost game, the hint that explains the last move.")]


class Reviewer(Struct):
    """A review in progress, which can be stored between any two moves.

    Flags are no evidence, so the view at any move follows from the last one and from when each cell was revealed.
    """

    outcome: Outcome
    last_view: list[str]  # before the last move
    revealed_by: bytes  # for each cell, the index of a move
    verdicts: list[Verdict]
    risks: list[float | None]
    waiting: list[tuple[int, list[int]]]  # the moves still to weigh, last first, each with the cells that it opened
    weigher: Risks

    def weigh_next(self) -> None:
        index, cells = self.waiting.pop()
        if self.weigher.are_safe(cells):
            return
        risk, any_safe = self.weigher.weigh(self._view_before(index), cells)
        self.risks[index] = risk
        if risk is None:
            self.verdicts[index] = "unknown"
        elif risk:
            self.verdicts[index] = "blunder" if risk == 1 else "needless_guess" if any_safe else "forced_guess"

    def conclude(self, board: Board, moves: Sequence[Move], seconds: float | None) -> Review:
        exploded = self.outcome.exploded
        survived = self.risks[:-1] if exploded else self.risks
        return Review(
            self.outcome,
            [
                ReviewedMove(move.action, move.row, move.col, move.at, move.by, verdict=verdict, risk=risk)
                for move, verdict, risk in zip(moves, self.verdicts, self.risks, strict=True)
            ],
            math.fsum(-math.log10(1 - risk) for risk in survived if risk),
            measure_play(board, self.outcome, len(moves) - self.verdicts.count("wasted"), duration(moves, seconds)),
            draw_lesson(self.last_view, board.mines, moves[-1], exploded, self.risks[-1]) if exploded else None,
        )

    def _view_before(self, index: int) -> View:
        last = view_from_rows(self.last_view)
        revealed = np.frombuffer(self.revealed_by, _MOVE_INDEX) < index
        return View(last.width, last.height, np.where(revealed, np.frombuffer(last.cells, np.uint8), COVERED).tobytes())


def begin_review(board: Board, moves: Sequence[Move], seconds: float | None, flags_protect: bool) -> Reviewer:
    """Play moves that `check_moves` has passed. Every reveal counts as safe until it is weighed."""
    game, last_view = Game(board, flags_protect=flags_protect), []
    revealed_by = [len(moves)] * len(board.layout)
    verdicts: list[Verdict] = []
    reveals: list[tuple[int, list[int]]] = []
    for index, move in enumerate(moves):
        check_unfinished(game)
        if index == len(moves) - 1:
            last_view = game.view
        if move.action == "flag":
            verdicts.append("flag" if game.push(move) else "wasted")
            continue
        targets = [cell.row * board.width + cell.col for cell in game.targets(move)]
        verdicts.append("wasted" if not targets else "safe" if reveals else "first")
        reveals += [(index, targets)] if targets else []
        for change in game.push(move):
            revealed_by[change.row * board.width + change.col] = index
    return Reviewer(
        game.outcome(seconds),
        last_view,
        np.array(revealed_by, _MOVE_INDEX).tobytes(),
        verdicts,
        [0.0] * len(moves),
        reveals[:0:-1],
        Risks(board.mines, bytearray(len(board.layout))),
    )


def review(board: Board, moves: Sequence[Move], seconds: float | None, flags_protect: bool) -> Review:
    """Judge moves that `check_moves` has passed."""
    reviewer = begin_review(board, moves, seconds, flags_protect)
    while reviewer.waiting:
        reviewer.weigh_next()
    return reviewer.conclude(board, moves, seconds)
