"""Daily boards and their archive."""

import time

import msgspec
from msgspec import Struct, field

from minewright.daily.bodies import BoardSummary, with_board
from minewright.engine.board import Board
from minewright.engine.making.search import Search, advance, deal_without_click
from minewright.engine.measuring.analysis import analyze
from minewright.engine.spec import Spec
from minewright.jobs.tasks.base import SLICE_SECONDS, Slice, Task
from minewright.jobs.tasks.boards import BoardTask, SearchTask, board_json_inline
from minewright.schemas.boards import board_json
from minewright.schemas.daily import Archive, ArchiveDay

_INLINE_DAYS = 31


class DailyTask(SearchTask, tag="daily"):
    kind = "daily"

    clicked: bool
    always_served: bool = True  # today's is

    @property
    def is_players_board(self) -> bool:
        return self.always_served or super().is_players_board

    def try_inline(self) -> bytes | None:
        return BoardTask(self.spec).try_inline() if self.clicked else board_json_inline(deal_without_click(self.spec))

    def run_slice(self, state: bytes) -> Slice:
        if self.clicked:
            return BoardTask(self.spec).run_slice(state)
        return Slice(board_json(deal_without_click(self.spec)))


class _ArchiveState(Struct):
    made: int = 0
    search: Search = field(default_factory=Search)


class ArchiveTask(Task, tag="archive"):
    """A sealed day has no spec here. Its row comes ready made, so no worker sees its seed or could give it out."""

    kind = "archive"
    result_type = Archive

    days: list[tuple[ArchiveDay, Spec | None]]  # a row with a spec is still to get its board
    clicked: bool

    def try_inline(self) -> bytes | None:
        if len(self.days) > _INLINE_DAYS or self.clicked:
            return None
        rows = [_filled(row, deal_without_click(spec)) if spec else row for row, spec in self.days]
        return msgspec.json.encode(Archive(rows))

    def run_slice(self, state: bytes) -> Slice:
        """The output is rows with commas between."""
        archive = msgspec.json.decode(state or b"{}", type=_ArchiveState)
        deadline = time.monotonic() + SLICE_SECONDS
        rows: list[bytes] = []
        while archive.made < len(self.days):
            if time.monotonic() > deadline:
                return Slice(b",".join(rows), msgspec.json.encode(archive), archive.made / len(self.days))
            row, spec = self.days[archive.made]
            if spec:
                board = advance(spec, archive.search) if self.clicked else deal_without_click(spec)
                if board is None:
                    continue
                row = _filled(row, board)
            rows.append(msgspec.json.encode(row))
            archive = _ArchiveState(archive.made + 1)
        return Slice(b",".join(rows), progress=1.0)

    def finish(self, outputs: list[bytes]) -> bytes:
        return b'{"days":[' + b",".join(outputs) + b"]}"


def _filled(row: ArchiveDay, board: Board) -> ArchiveDay:
    return with_board(row, BoardSummary(board.id, analyze(board)))
