"""Help with a position, positions to practise on, and reviews of games."""

import time

import msgspec

from minewright.engine.board import from_id
from minewright.engine.cell import Cell
from minewright.engine.errors import TooComplex
from minewright.engine.playing.game import Move
from minewright.engine.playing.practice import PatternExample, example_in_game
from minewright.engine.playing.review import Review, Reviewer, begin_review
from minewright.engine.reasoning.hints import Hint, hint
from minewright.engine.reasoning.steps import PatternName
from minewright.engine.view import View
from minewright.jobs.tasks.base import INLINE_CELLS, SLICE_SECONDS, Slice, Task

_INLINE_NODES = 15_000  # about 2 ms


class HintTask(Task, tag="hint"):
    kind = "hint"
    result_type = Hint

    view: View
    mines: int
    cell: Cell | None = None
    best_move: bool = False

    def try_inline(self) -> bytes | None:
        # The searches behind `cell` and `best_move` have budgets of their own, too large for the event loop.
        if self.cell or self.best_move or len(self.view.cells) > INLINE_CELLS // 2:
            return None
        try:
            return msgspec.json.encode(hint(self.view, self.mines, _INLINE_NODES))
        except TooComplex:
            return None

    def run_slice(self, state: bytes) -> Slice:
        return Slice(msgspec.json.encode(hint(self.view, self.mines, cell=self.cell, with_best_move=self.best_move)))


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

    def run_slice(self, state: bytes) -> Slice:
        """The state is the Reviewer."""
        board = from_id(self.board)
        if state:
            reviewer = msgspec.msgpack.decode(state, type=Reviewer)
        else:
            reviewer = begin_review(board, self.moves, self.seconds, self.flags_protect)
        deadline = time.monotonic() + SLICE_SECONDS
        while reviewer.waiting:
            reviewer.weigh_next()
            if reviewer.waiting and time.monotonic() > deadline:
                return Slice(state=msgspec.msgpack.encode(reviewer), progress=reviewer.waiting[-1][0] / len(self.moves))
        return Slice(msgspec.json.encode(reviewer.conclude(board, self.moves, self.seconds)))
