"""What threads and workers share: how a job stands, and how it is brought forward."""

import time
import zlib
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from minewright.engine.errors import TooComplex
from minewright.jobs.bodies import LargeBody, compress
from minewright.jobs.tasks.base import Task
from minewright.schemas.jobs import JobStatus
from minewright.schemas.problems import Problem
from minewright.sharing.room import PLACE_BYTES

KEEP_SECONDS = 3600
_LONG_SECONDS = 1
UNFINISHED_WORK = "unfinished work"

Source: TypeAlias = Literal["inline", "thread", "worker", "cache"]


class Answer(NamedTuple):
    body: bytes | LargeBody
    source: Source


class Report(NamedTuple):
    """What a client can be told of a job."""

    kind: str
    status: JobStatus
    progress: float | None = None
    result: LargeBody | None = None
    error: Problem | None = None


class JobState(Struct, kw_only=True):
    """All that a job has done. On workers it is the RQ job's `meta`, so fields may be added, but never changed."""

    kind: str
    request_id: str | None = None
    client: str | None = None
    max_seconds: float = KEEP_SECONDS
    seconds: float = 0  # of processor time, so far
    max_long_jobs: int | None = None
    results_mb: int = 0
    reply_to: str | None = None  # the stream that is told when it ends
    part_of: str | None = None  # the job that this is a spare part of
    state: bytes = b""
    outputs: list[bytes] = []  # each compressed
    progress: float | None = None  # of the part in hand
    part_count: int = 1
    parts: dict[str, bytes] = {}  # those still to come: the id of each one's spare job, and its first state
    error: Problem | None = None

    @property
    def is_long(self) -> bool:
        return self.seconds > _LONG_SECONDS or sum(map(len, self.outputs)) > PLACE_BYTES

    def run_slice(self, task: Task) -> None:
        """`state` is empty afterwards if that was the last."""
        start = time.thread_time()
        output, self.state, self.progress = task.run_slice(self.state)
        self.outputs += [zlib.compress(output, 1)] if output else []
        self.seconds += time.thread_time() - start
        if self.state and self.seconds > self.max_seconds:
            raise TooComplex(f"This {self.kind} needs over {self.max_seconds:,.0f} s of processor time: ask for less.")

    def finish(self, task: Task) -> LargeBody:
        return compress(task.finish([*map(zlib.decompress, self.outputs)]))
