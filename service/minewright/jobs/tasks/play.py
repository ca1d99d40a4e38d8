"""Dealing a game's board, and playing moves on one."""

import time

import msgspec

from minewright.engine.board import from_id
from minewright.engine.making.search import Search, advance
from minewright.engine.playing.game import Move, Outcome
from minewright.engine.playing.replay import play_part
from minewright.engine.playing.resumed import ResumedGame, Snapshot
from minewright.jobs.tasks.base import INLINE_STEPS, SLICE_MOVES, SLICE_SECONDS, Slice, Task
from minewright.jobs.tasks.boards import SearchTask

_INLINE_SIZE = 1000  # cells and moves together


class DealTask(SearchTask, tag="deal"):
    """The result is a board's id, which no client may see."""

    kind = "deal"

    daily: bool = False  # dailies are always served

    @property
    def is_players_board(self) -> bool:
        return self.daily or super().is_players_board

    def try_inline(self) -> bytes | None:
        quick = self.is_small or (self.spec.takes_any_deal and self.spec.shape is None)
        board = advance(self.spec, Search(), INLINE_STEPS) if quick else None
        return None if board is None else msgspec.json.encode(board.id)

    def run_slice(self, state: bytes) -> Slice:
        search = msgspec.json.decode(state or b"{}", type=Search)
        deadline = time.monotonic() + SLICE_SECONDS
        while (board := advance(self.spec, search)) is None:
            if time.monotonic() > deadline:
                return Slice(state=msgspec.json.encode(search))
        return Slice(msgspec.json.encode(board.id))


class ReplayTask(Task, tag="replay"):
    kind = "replay"
    result_type = Outcome

    board: str
    moves: list[Move]
    seconds: float | None
    flags_protect: bool
    lives: int = 1

    def try_inline(self) -> bytes | None:
        size = 6 * len(self.board) + len(self.moves)  # an id holds six cells a character
        return self.run_slice(b"").output if size <= _INLINE_SIZE else None

    def run_slice(self, state: bytes) -> Slice:
        """The state is a Snapshot."""
        snapshot = msgspec.json.decode(state or b"{}", type=Snapshot)
        game = ResumedGame(from_id(self.board), snapshot, self.flags_protect, lives=self.lives)
        end = min(snapshot.moves + SLICE_MOVES, len(self.moves))
        play_part(game, self.moves, range(snapshot.moves, end))
        if end < len(self.moves):
            return Slice(state=msgspec.json.encode(game.snapshot()), progress=end / len(self.moves))
        return Slice(msgspec.json.encode(game.outcome(self.seconds)))
