"""Making and solving puzzles."""

import msgspec

from minewright.engine.puzzles.puzzle import Puzzle, PuzzleVerdict
from minewright.engine.puzzles.search import PuzzleSearch, advance
from minewright.engine.puzzles.solving import analyze_clues
from minewright.engine.puzzles.spec import PuzzleSpec
from minewright.engine.view import View
from minewright.jobs.tasks.base import INLINE_STEPS, Slice, Task

_INLINE_CELLS = 300


class PuzzleTask(Task, tag="puzzle"):
    kind = "puzzle"
    result_type = Puzzle

    spec: PuzzleSpec

    def try_inline(self) -> bytes | None:
        spec = self.spec
        if spec.shape or spec.logic == "exact" or spec.is_rated or spec.width * spec.height > _INLINE_CELLS:
            return None
        made = advance(spec, PuzzleSearch(), 2 * INLINE_STEPS)
        return msgspec.json.encode(made) if made else None

    def run_slice(self, state: bytes) -> Slice:
        search = msgspec.json.decode(state or b"{}", type=PuzzleSearch)
        made = advance(self.spec, search)
        return Slice(msgspec.json.encode(made)) if made else Slice(state=msgspec.json.encode(search))


class PuzzleAnalysisTask(Task, tag="puzzle_analysis"):
    kind = "puzzle_analysis"
    result_type = PuzzleVerdict

    clues: View
    mines: int | None

    def run_slice(self, state: bytes) -> Slice:
        return Slice(msgspec.json.encode(analyze_clues(self.clues, self.mines)))
