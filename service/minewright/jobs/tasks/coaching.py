"""Help with a position, positions to practise on, and reviews of games."""

import time

import msgspec
from msgspec.structs import replace

from minewright.engine.board import from_id
from minewright.engine.cell import Cell
from minewright.engine.errors import TooComplex
from minewright.engine.playing.game import Move
from minewright.engine.playing.practice import PatternExample, example_in_game
from minewright.engine.playing.resumed import ResumedGame
from minewright.engine.playing.review import Playthrough, Review, Reviewer
from minewright.engine.reasoning.hints import Hint, hint
from minewright.engine.reasoning.steps import PatternName
from minewright.engine.view import View
from minewright.jobs.tasks.base import INLINE_CELLS, SLICE_MOVES, SLICE_SECONDS, Slice, Task

_INLINE_NODES = 15_000  # about 2 ms


class HintTask(Task, tag="hint"):
    kind = "hint"
    result_type = Hint

    view: View
    mines: int | None
    cell: Cell | None = None
    best_move: bool = False
    puzzle: bool | None = None

    def try_inline(self) -> bytes | None:
        # The searches behind `cell` and `best_move` have budgets of their own, too large for the event loop.
        if self.cell or self.best_move or len(self.view.cells) > INLINE_CELLS // 2:
            return None
        if self.view.shape and self.view.shape.neighbours:  # with up to 26 neighbours, a node costs many times more
            return None
        try:
            return msgspec.json.encode(hint(self.view, self.mines, _INLINE_NODES, puzzle=self.puzzle))
        except TooComplex:
            return None

    def run_slice(self, state: bytes) -> Slice:
        found = hint(self.view, self.mines, cell=self.cell, with_best_move=self.best_move, puzzle=self.puzzle)
        return Slice(msgspec.json.encode(found))


class PatternTask(Task, tag="pattern"):
    kind = "pattern"
    result_type = PatternExample

    name: PatternName
    seed: str

    def run_slice(self, state: bytes) -> Slice:
        """The state is how many games have been played."""
        played, deadline = int(state or 0), time.monotonic() + SLICE_SECONDS
        while not (example := example_in_game(self.name, self.seed, played)):
            played += 1
            if time.monotonic() > deadline:
                return Slice(state=b"%d" % played)
        return Slice(msgspec.json.encode(example))


class ReviewTask(Task, tag="review"):
    kind = "review"
    result_type = Review

    board: str
    moves: list[Move]
    seconds: float | None
    flags_protect: bool
    lives: int = 1

    def run_slice(self, state: bytes) -> Slice:
        """The state is a Playthrough, and then the Reviewer."""
        board, deadline = from_id(self.board), time.monotonic() + SLICE_SECONDS
        reviewer = msgspec.msgpack.decode(state, type=Playthrough | Reviewer) if state else Playthrough()
        if isinstance(reviewer, Playthrough):
            game = ResumedGame(board, reviewer.snapshot, self.flags_protect, lives=self.lives)
            if not (played := reviewer.play(game, self.moves, SLICE_MOVES, self.seconds)):
                return Slice(state=msgspec.msgpack.encode(replace(reviewer, snapshot=game.snapshot())), progress=0)
            reviewer = played
        while reviewer.waiting:
            reviewer.weigh_next()
            if reviewer.waiting and time.monotonic() > deadline:
                return Slice(state=msgspec.msgpack.encode(reviewer), progress=reviewer.next_move / len(self.moves))
        return Slice(msgspec.json.encode(reviewer.conclude(board, self.moves, self.seconds)))
