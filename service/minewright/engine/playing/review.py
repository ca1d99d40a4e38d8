"""Reviewing a game: each move is judged by what was visible when it was made."""

import math
import struct
from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias, get_args

import numpy as np
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from minewright.engine.board import Board
from minewright.engine.playing.game import Game, Move, Outcome
from minewright.engine.playing.kernels.follow import follow_game
from minewright.engine.playing.lesson import Lesson, draw_lesson
from minewright.engine.playing.measures import PlayMeasures, duration, measure_play
from minewright.engine.playing.replay import check_unfinished
from minewright.engine.playing.resumed import Snapshot
from minewright.engine.playing.risks import Risks
from minewright.engine.reasoning.chances import position_for
from minewright.engine.view import CODES, COVERED, View

Verdict: TypeAlias = Literal["first", "safe", "forced_guess", "needless_guess", "blunder", "flag", "wasted", "unknown"]

_VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
_VERDICT_CODES = {verdict: code for code, verdict in enumerate(_VERDICTS)}
_MOVE_INDEX = np.dtype("<i4")
_WAITING = struct.Struct("<II")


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


class Reviewer(Struct, tag=True):
    """A review in progress, which can be stored between any two moves. Long lists are bytes, to make that cheap.

    Flags are no evidence, so the view at any move follows from the last one and from when each cell was shown.
    """

    outcome: Outcome
    last_view: View  # before the last move
    shown_by: bytes  # for each cell, the index of a move
    verdicts: bytearray  # for each move, an index into _VERDICTS
    hits: set[int]  # the moves that hit a mine
    weigher: Risks
    risks: dict[int, float] = field(default_factory=dict)  # of the moves that have any
    waiting: bytearray = field(default_factory=bytearray)  # each cell still to weigh with its move, the first one last

    @property
    def next_move(self) -> int:
        index: int = _WAITING.unpack_from(self.waiting, -_WAITING.size)[0]
        return index

    def weigh_next(self) -> None:
        index, cells = self.next_move, []
        while self.waiting and self.next_move == index:
            cells.append(_WAITING.unpack_from(self.waiting, -_WAITING.size)[1])
            del self.waiting[-_WAITING.size :]
        if self.weigher.are_safe(cells):
            return
        can_count = self.weigher.can_count
        risk, any_safe = self.weigher.weigh(self._view_before(index), cells) if can_count else (None, False)
        if risk is None:
            self.verdicts[index] = _VERDICT_CODES["unknown"]
        elif risk:
            self._note(index, risk, "needless_guess" if any_safe else "forced_guess")

    def settle_by_rules(self, layout: bytes, reveals: bytes) -> None:
        """Judge the moves whose cells the rules had decided, which in a game of logic is nearly all. The rest wait."""
        shown_by, last = np.frombuffer(self.shown_by, _MOVE_INDEX), len(self.verdicts) - 1
        shown = np.flatnonzero((shown_by >= 0) & (shown_by < last))
        order, proven = shown[shown_by[shown].argsort(kind="stable")], np.full(len(layout), last, np.int32)
        follow_game(position_for(self.last_view), self.last_view.cells, order, shown_by, proven)
        pairs = np.frombuffer(reveals, _MOVE_INDEX).reshape(-1, 2)
        moves, cells = pairs.T
        waits = proven[cells] >= moves
        for blunder in set(moves[~waits & np.frombuffer(layout, bool)[cells]].tolist()):
            self._note(blunder, 1.0, "blunder")
            waits &= moves != blunder
        self.waiting += pairs[waits][::-1].tobytes()

    def conclude(self, board: Board, moves: Sequence[Move], seconds: float | None) -> Review:
        judged, exploded = [], self.outcome.exploded
        for index, (move, code) in enumerate(zip(moves, self.verdicts, strict=True)):
            verdict, hit = _VERDICTS[code], index in self.hits
            risk = None if verdict == "unknown" else self.risks.get(index, 0.0)
            judged.append(
                ReviewedMove(move.action, move.row, move.col, move.at, move.by, verdict=verdict, risk=risk, hit=hit)
            )
        useful = len(moves) - self.verdicts.count(_VERDICT_CODES["wasted"])
        return Review(
            self.outcome,
            judged,
            math.fsum(-math.log10(1 - risk) for index, risk in self.risks.items() if index not in self.hits),
            measure_play(board, self.outcome, useful, duration(moves, seconds)),
            draw_lesson(self.last_view, board.mines, moves[-1], exploded, judged[-1].risk) if exploded else None,
        )

    def _note(self, index: int, risk: float, verdict: Verdict) -> None:
        self.risks[index], self.verdicts[index] = risk, _VERDICT_CODES["blunder" if risk == 1 else verdict]

    def _view_before(self, index: int) -> View:
        hidden = np.frombuffer(self.shown_by, _MOVE_INDEX) >= index
        cells = np.frombuffer(self.last_view.cells, np.uint8)
        # Arithmetic is many times faster than `np.where`. It wraps round, as bytes do.
        return replace(self.last_view, cells=(cells + hidden * (COVERED - cells)).tobytes())


class Playthrough(Struct, tag=True):
    """The first half of a review: playing moves that `check_moves` has passed. It can be stored between any two.

    Every reveal counts as safe until it is weighed.
    """

    snapshot: Snapshot = Snapshot()
    shown_by: bytearray = field(default_factory=bytearray)
    verdicts: bytearray = field(default_factory=bytearray)
    hits: set[int] = field(default_factory=set)
    reveals: bytearray = field(default_factory=bytearray)  # each cell aimed at, with its move, but for the first move's

    def play(self, game: Game, moves: Sequence[Move], count: int, seconds: float | None) -> Reviewer | None:
        """Play `count` more, on the game as the snapshot has it. After the last move, the Reviewer takes over."""
        board, first, last = game.board, len(self.verdicts), max(len(moves) - 1, 0)
        if not first:
            self.shown_by += np.where(board.geometry.is_cell, len(moves), -1).astype(_MOVE_INDEX).tobytes()
        self._play_part(game, moves, range(first, min(first + count, last)))
        if len(self.verdicts) < last:
            return None
        last_view = View(board.width, board.height, "".join(game.view).encode().translate(CODES), board.shape)
        self._play_part(game, moves, range(last, len(moves)))
        weigher = Risks(board.mines, bytearray(len(board.layout)))
        reviewer = Reviewer(game.outcome(seconds), last_view, bytes(self.shown_by), self.verdicts, self.hits, weigher)
        reviewer.settle_by_rules(board.layout, bytes(self.reveals))
        return reviewer

    def _play_part(self, game: Game, moves: Sequence[Move], part: range) -> None:
        shown_by, has_begun = np.frombuffer(self.shown_by, _MOVE_INDEX).data, _VERDICT_CODES["first"] in self.verdicts
        for index in part:
            check_unfinished(game, index)
            lives_left, targets = game.lives_left, game._targets(moves[index])
            changed = game._play(moves[index])
            if not targets:
                self.verdicts.append(_VERDICT_CODES["flag" if changed else "wasted"])
                continue
            self.verdicts.append(_VERDICT_CODES["safe" if has_begun else "first"])
            for cell in targets if has_begun else ():
                self.reveals += _WAITING.pack(index, cell)
            has_begun = True
            if game.lives_left < lives_left:
                self.hits.add(index)
            for cell in changed:
                shown_by[cell] = index


def begin_review(
    board: Board, moves: Sequence[Move], seconds: float | None, flags_protect: bool, lives: int = 1
) -> Reviewer:
    reviewer = Playthrough().play(Game(board, flags_protect=flags_protect, lives=lives), moves, len(moves), seconds)
    assert reviewer is not None
    return reviewer


def review(board: Board, moves: Sequence[Move], seconds: float | None, flags_protect: bool, lives: int = 1) -> Review:
    """Judge moves that `check_moves` has passed."""
    reviewer = begin_review(board, moves, seconds, flags_protect, lives)
    while reviewer.waiting:
        reviewer.weigh_next()
    return reviewer.conclude(board, moves, seconds)
