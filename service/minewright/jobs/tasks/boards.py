"""Making and measuring boards."""

import math
import time
from collections import deque

import msgspec
from msgspec import field

from minewright.engine.board import Board, from_id
from minewright.engine.errors import SearchExhausted, TooComplex
from minewright.engine.include import Include
from minewright.engine.making.batches import BatchSpec, Progress
from minewright.engine.making.search import SEARCH_STEPS, SLICE_STEPS, Search, advance
from minewright.engine.measuring.extras import Extras, advance_extras
from minewright.engine.shape import cost_in_cells
from minewright.engine.spec import PRESETS, Spec
from minewright.jobs.tasks.base import INLINE_CELLS, INLINE_STEPS, SLICE_SECONDS, Slice, Task
from minewright.schemas import boards as schemas
from minewright.schemas.boards import batch_room, board_json

BATCH_STEPS = 12 * SEARCH_STEPS

_EXPERT_CELLS = PRESETS["expert"][0] * PRESETS["expert"][1]
_PLAYERS_CELLS = 1000
_INLINE_ID_LENGTH = INLINE_CELLS // 2  # a small board's id is shorter, even with a mask

DEALS_TAKEN = deque[int]()
"""By each board that was searched for, until the metric has it."""


class SearchTask(Task):
    """A task that finds one board."""

    spec: Spec

    @property
    def is_small(self) -> bool:
        return cost_in_cells(self.spec.shape, self.spec.width, self.spec.height) <= INLINE_CELLS

    @property
    def is_players_board(self) -> bool:
        """A preset, or a custom board that is as easy to find."""
        spec = self.spec
        if spec.has_bbbv_range or spec.is_rated or (spec.shape and (spec.shape.mask or spec.shape.neighbours)):
            return False
        if spec.is_preset:
            return True
        roomy = min(spec.width, spec.height) >= 8 and spec.cells <= _PLAYERS_CELLS and 4 * spec.mines <= spec.cells
        return roomy and spec.method != "rejection" and not spec.min_logic


def goes_to_workers(task: Task) -> bool:
    """Where there are workers, they make no-guess boards of Expert size and up, however quick."""
    return isinstance(task, SearchTask) and task.spec.no_guess and task.spec.cells >= _EXPERT_CELLS


def board_json_inline(board: Board, include: Include = ()) -> bytes | None:
    extras = advance_extras(board, include, Extras(), INLINE_STEPS) if include else {}
    try:
        return None if extras is None else board_json(board, INLINE_STEPS, extras)
    except TooComplex:
        return None


class _BoardState(Search):
    extras: Extras = field(default_factory=Extras)


class BoardTask(SearchTask, tag="board"):
    kind = "board"
    result_type = schemas.Board

    include: Include = ()

    @property
    def is_players_board(self) -> bool:
        return not self.include and super().is_players_board

    def try_inline(self) -> bytes | None:
        board = advance(self.spec, Search(), INLINE_STEPS) if self.is_small else None
        return self._counted(board, body) if board and (body := board_json_inline(board, self.include)) else None

    def run_slice(self, state: bytes) -> Slice:
        search = msgspec.json.decode(state, type=_BoardState) if state else _BoardState()
        deadline = time.monotonic() + SLICE_SECONDS
        while True:
            board = advance(self.spec, search, SLICE_STEPS)
            if board and (extras := advance_extras(board, self.include, search.extras, SLICE_STEPS)) is not None:
                return Slice(self._counted(board, board_json(board, extras=extras)))
            if time.monotonic() > deadline:
                return Slice(state=msgspec.json.encode(search))

    def _counted(self, board: Board, body: bytes) -> bytes:
        if board.generation and not self.spec.takes_any_deal:
            DEALS_TAKEN.append(board.generation.deals)
        return body


class BatchTask(Task, tag="batch"):
    kind = "batch"
    result_type = schemas.Batch
    max_seconds = 3600

    spec: Spec
    count: int
    cover: int = 0
    include: Include = ()

    def run_slice(self, state: bytes) -> Slice:
        """The output has one board a line."""
        batch = BatchSpec(self.spec, self.count, self.cover, self.include)
        progress = msgspec.json.decode(state or b"{}", type=Progress)
        deadline, boards = time.monotonic() + SLICE_SECONDS, []
        while not batch.is_done(progress) and time.monotonic() < deadline:
            self._check_limits(batch, progress)
            if made := batch.advance(progress):
                boards.append(board_json(made[0], extras=made[1]))
        onward = b"" if batch.is_done(progress) else msgspec.json.encode(progress)
        return Slice(b"\n".join(boards), onward, batch.share_done(progress))

    def _check_limits(self, batch: BatchSpec, progress: Progress) -> None:
        if self.cover and (progress.steps > BATCH_STEPS or progress.made >= batch_room(self.spec)):
            raise SearchExhausted(
                f"One batch can make only {progress.made:,} of these boards, which is "
                f"{math.floor(100 * batch.share_done(progress))}% of the pack: lower cover, "
                "or use `minewright generate --cover`, which has no such limit.",
                "cover",
            )
        if progress.steps > BATCH_STEPS:
            raise SearchExhausted(
                f"The batch's budget ran out after {progress.made} boards: lower count to that, or loosen the spec.",
                "count",
            )

    def finish(self, outputs: list[bytes]) -> bytes:
        return b'{"boards":[' + b",".join(outputs).replace(b"\n", b",") + b"]}"


class AnalysisTask(Task, tag="analysis"):
    kind = "board"
    result_type = schemas.Board

    board: str
    include: Include = ()
    skipped: list[str] | None = None  # of an import

    def try_inline(self) -> bytes | None:
        if len(self.board) > _INLINE_ID_LENGTH:
            return None
        board = from_id(self.board)
        body = board_json_inline(board, self.include) if len(board.layout) <= INLINE_CELLS else None
        return body and self._with_skipped(body)

    def run_slice(self, state: bytes) -> Slice:
        board, progress = from_id(self.board), msgspec.json.decode(state or b"{}", type=Extras)
        deadline = time.monotonic() + SLICE_SECONDS
        while (extras := advance_extras(board, self.include, progress, SLICE_STEPS)) is None:
            if time.monotonic() > deadline:
                return Slice(state=msgspec.json.encode(progress))
        return Slice(self._with_skipped(board_json(board, extras=extras)))

    def _with_skipped(self, body: bytes) -> bytes:
        return body if self.skipped is None else b'%s,"skipped":%s}' % (body[:-1], msgspec.json.encode(self.skipped))
