"""Reviewing a game: each move is judged by what was visible when it was made."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from minewright.engine.board import Board
from minewright.engine.playing.game import Game, Move, Outcome, check_unfinished
from minewright.engine.playing.kernels.follow import follow_game
from minewright.engine.playing.lesson import Lesson, draw_lesson
from minewright.engine.playing.measures import PlayMeasures, duration, measure_play
from minewright.engine.playing.risks import Risks
from minewright.engine.reasoning.chances import position_for
from minewright.engine.view import CODES, COVERED, View

Verdict: TypeAlias = Literal["first", "safe", "forced_guess", "needless_guess", "blunder", "flag", "wasted", "unknown"]

_MOVE_INDEX = np.dtype("<i4")


class ReviewedMove(Move, frozen=True, gc=False, kw_only=True):
    """A move, judged by what was visible then."""

    verdict: Annotated[Verdict, Meta(description="A guess is needless if some cell was certainly safe.")]
    risk: Annotated[float | None, Meta(description="Its exact chance of hitting a mine; null if `unknown`.")]
    hit: Annotated[bool, Meta(description="True if it hit a mine, which lost the game or a life. Else absent.")] = False


class Review(Struct, frozen=True):
    """A game, judged move by move."""

    outcome: Annotated[Outcome, Meta(description="As from a replay.")]
    moves: Annotated[list[ReviewedMove], Meta(description="Every move, in order.")]
    luck: Annotated[float, Meta(description="−Σ log₁₀(1 − risk) over the moves that hit no mine: 1 is one in ten.")]
    measures: Annotated[PlayMeasures, Meta(description="How well it was played.")]
    lesson: Annotated[Lesson | None, Meta(description="For a lost game, the hint that explains the last move.")]


class Reviewer(Struct):
    """A review in progress, which can be stored between any two moves.

    Flags are no evidence, so the view at any move follows from the last one and from when each cell was revealed.
    """

    outcome: Outcome
    last_view: View  # before the last move
    shown_by: bytes  # for each cell, the index of a move
    verdicts: list[Verdict]
    risks: list[float | None]
    hits: set[int]  # the moves that hit a mine
    waiting: list[tuple[int, list[int]]]  # the moves still to weigh, last first, each with the cells that it opened
    weigher: Risks

    def weigh_next(self) -> None:
        index, cells = self.waiting.pop()
        if self.weigher.are_safe(cells):
            return
        risk, any_safe = (
            self.weigher.weigh(self._view_before(index), cells) if self.weigher.can_count else (None, False)
        )
        self.risks[index] = risk
        if risk is None:
            self.verdicts[index] = "unknown"
        elif risk:
            self.verdicts[index] = "blunder" if risk == 1 else "needless_guess" if any_safe else "forced_guess"

    def settle_by_rules(self, layout: bytes) -> None:
        """Judge the moves whose cells the rules had decided, which in a game of logic is nearly all of them."""
        shown_by, last = np.frombuffer(self.shown_by, _MOVE_INDEX), len(self.verdicts) - 1
        shown = np.flatnonzero((shown_by >= 0) & (shown_by < last))
        order, proven = shown[shown_by[shown].argsort(kind="stable")], np.full(len(layout), last, np.int32)
        follow_game(position_for(self.last_view), self.last_view.cells, order, shown_by, proven)
        proven_by, undecided = proven.data, []
        for index, cells in self.waiting:
            if index in self.hits and any(layout[cell] and proven_by[cell] < index for cell in cells):
                self.verdicts[index], self.risks[index] = "blunder", 1.0
            elif doubtful := [cell for cell in cells if proven_by[cell] >= index]:
                undecided.append((index, doubtful))
        self.waiting = undecided

    def conclude(self, board: Board, moves: Sequence[Move], seconds: float | None) -> Review:
        exploded, hits = self.outcome.exploded, self.hits
        return Review(
            self.outcome,
            [
                ReviewedMove(
                    move.action, move.row, move.col, move.at, move.by, verdict=verdict, risk=risk, hit=index in hits
                )
                for index, (move, verdict, risk) in enumerate(zip(moves, self.verdicts, self.risks, strict=True))
            ],
            math.fsum(-math.log10(1 - risk) for index, risk in enumerate(self.risks) if risk and index not in hits),
            measure_play(board, self.outcome, len(moves) - self.verdicts.count("wasted"), duration(moves, seconds)),
            draw_lesson(self.last_view, board.mines, moves[-1], exploded, self.risks[-1]) if exploded else None,
        )

    def _view_before(self, index: int) -> View:
        shown = np.frombuffer(self.shown_by, _MOVE_INDEX) < index
        cells = np.where(shown, np.frombuffer(self.last_view.cells, np.uint8), COVERED).tobytes()
        return replace(self.last_view, cells=cells)


def begin_review(
    board: Board, moves: Sequence[Move], seconds: float | None, flags_protect: bool, lives: int = 1
) -> Reviewer:
    """Play moves that `check_moves` has passed. Every reveal counts as safe until it is weighed."""
    game = Game(board, flags_protect=flags_protect, lives=lives)
    last_rows, shown_by = game.view, np.where(board.geometry.is_cell, len(moves), -1).astype(_MOVE_INDEX)
    verdicts: list[Verdict] = []
    reveals: list[tuple[int, list[int]]] = []
    hits, note = set(), shown_by.data
    for index, move in enumerate(moves):
        check_unfinished(game)
        if index == len(moves) - 1:
            last_rows = game.view
        lives_left, targets = game.lives_left, game._targets(move)
        changed = game._play(move)
        if not targets:
            verdicts.append("flag" if changed else "wasted")
            continue
        verdicts.append("safe" if reveals else "first")
        reveals.append((index, targets))
        if game.lives_left < lives_left:
            hits.add(index)
        for cell in changed:
            note[cell] = index
    last_view = View(board.width, board.height, "".join(last_rows).encode().translate(CODES), board.shape)
    weigher = Risks(board.mines, bytearray(len(board.layout)))
    risks: list[float | None] = [0.0] * len(moves)
    reviewer = Reviewer(
        game.outcome(seconds), last_view, shown_by.tobytes(), verdicts, risks, hits, reveals[:0:-1], weigher
    )
    reviewer.settle_by_rules(board.layout)
    return reviewer


def review(board: Board, moves: Sequence[Move], seconds: float | None, flags_protect: bool, lives: int = 1) -> Review:
    """Judge moves that `check_moves` has passed."""
    reviewer = begin_review(board, moves, seconds, flags_protect, lives)
    while reviewer.waiting:
        reviewer.weigh_next()
    return reviewer.conclude(board, moves, seconds)
