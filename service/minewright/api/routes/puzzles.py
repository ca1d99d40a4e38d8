"""Puzzles with given clues."""

from litestar import Router, post
from litestar.di import NamedDependency
from litestar.params import JSONBody

from minewright.api.requests import ApiRequest
from minewright.api.responses import Reply
from minewright.api.work import Work
from minewright.engine.puzzles.puzzle import Puzzle, PuzzleVerdict
from minewright.engine.puzzles.spec import PuzzleRequest, resolve_puzzle
from minewright.formats.puzzles import read_clues
from minewright.jobs.tasks.puzzles import PuzzleAnalysisTask, PuzzleTask
from minewright.schemas.puzzles import PuzzleAnalysisRequest


@post(
    "/v1/puzzles",
    status_code=200,
    summary="Make a puzzle",
    example={"width": 6, "height": 6, "logic": "overlap", "seed": "docs"},
    errors=["search_exhausted"],
)
async def create_puzzle(
    data: JSONBody[PuzzleRequest], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[Puzzle]:
    """Some numbers are given, and nothing more is revealed. Logic alone finds the one layout.

    The same spec and seed give the same puzzle in every release.
    """
    return await work.answer(PuzzleTask(await request.prepare(resolve_puzzle, data, shaped=data.shape is not None)))


@post(
    "/v1/puzzles/analysis",
    status_code=200,
    summary="Solve and rate any puzzle",
    example={"clues": ["2???", "??1?", "?2??", "???1"]},
    errors=["unreadable_board", "contradictory_position", "too_complex"],
)
async def analyze_puzzle(
    data: JSONBody[PuzzleAnalysisRequest], request: ApiRequest, work: NamedDependency[Work]
) -> Reply[PuzzleVerdict]:
    """Says whether exactly one layout fits the clues. If so, it gives that layout and how hard it is to find."""
    read = await request.prepare(read_clues, data.clues, data.mines, data.shape, shaped=data.shape is not None)
    return await work.answer(PuzzleAnalysisTask(*read))


router = Router("/", tags=["puzzles"], route_handlers=[create_puzzle, analyze_puzzle])
