"""Every kind of task."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, get_args

import msgspec

from minewright.jobs.tasks.base import Task
from minewright.jobs.tasks.boards import AnalysisTask, BatchTask, BoardTask
from minewright.jobs.tasks.coaching import HintTask, PatternTask, ReviewTask
from minewright.jobs.tasks.daily import ArchiveTask, DailyTask
from minewright.jobs.tasks.play import DealTask, ReplayTask
from minewright.jobs.tasks.puzzles import PuzzleAnalysisTask, PuzzleTask
from minewright.jobs.tasks.simulation import SimulationTask

AnyTask: TypeAlias = (
    AnalysisTask
    | BatchTask
    | BoardTask
    | HintTask
    | PatternTask
    | ReviewTask
    | ArchiveTask
    | DailyTask
    | DealTask
    | ReplayTask
    | PuzzleAnalysisTask
    | PuzzleTask
    | SimulationTask
)

RESULT_TYPES = {task.kind: task.result_type for task in get_args(AnyTask) if task.result_type}
"""For each `kind` of job that a client can poll, what its result holds."""

decode_task: Callable[[bytes], Task] = msgspec.json.Decoder(AnyTask).decode
decode_tasks: Callable[[bytes], Sequence[Task]] = msgspec.json.Decoder(list[AnyTask]).decode
