"""What threads and workers share: how a job stands, and how it is brought forward."""

import secrets
import time
import zlib
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from minewright.engine.errors import TooComplex
from minewright.jobs.bodies import LargeBody
from minewright.jobs.tasks.base import Task
from minewright.schemas.jobs import JobStatus
from minewright.schemas.problems import Problem
from minewright.sharing.room import PLACE_BYTES

KEEP_SECONDS = 3600
_LONG_SECONDS = 1
UNFINISHED_WORK = "unfinished work"

Source: TypeAlias = Literal["inline", "thread", "worker", "cache"]


class NoWorker(Exception):
    def __init__(self, reason: Literal["no_worker", "worker_slow"]) -> None:
        self.reason = reason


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
    """All that a job has done.

    A task that can be split becomes parts after its first slice. The job does them one after another. Meanwhile any
    idle thread or worker can work ahead on one, so a part that is lost costs only time.
    """

    kind: str
    request_id: str | None = None
    client: str = ""
    slices: int = 0
    seconds: float = 0  # of processor time, so far
    state: bytes = b""
    outputs: tuple[bytes, ...] = ()  # each compressed
    progress: float | None = None  # of the part in hand
    part_count: int = 1
    parts: dict[str, bytes] = {}  # those still to come: each one's id, and its first state
    is_part: bool = False
    # The rest are only for workers, which take their settings from the API.
    max_long_jobs: int = 1
    results_mb: int = 0
    reply_to: str = ""  # the stream that is told when it ends
    losses: int = 0  # of its worker, in a row

    @property
    def is_long(self) -> bool:
        return self.seconds > _LONG_SECONDS or sum(map(len, self.outputs)) > PLACE_BYTES

    def advance(
        self, task: Task, max_parts: int = 1, find_part: Callable[[str], "JobState | None"] = lambda _: None
    ) -> bytes | None:
        """Run one slice. Returns the result if that was the last, which for a part it never is."""
        start = time.thread_time()
        output, self.state, self.progress = task.run_slice(self.state)
        self.slices, self.seconds = self.slices + 1, self.seconds + time.thread_time() - start
        if self.state and self.seconds > task.max_seconds:
            raise TooComplex(f"This {self.kind} needs over {task.max_seconds:,} s of processor time: ask for less.")
        if self.state and self.slices == 1:
            self.state, *others = task.split(self.state, max_parts)
            self.parts, self.part_count = {secrets.token_hex(8): each for each in others}, len(others) + 1
        while self.parts and not self.state:
            self._take_back_part(find_part)
        last = [output] if output else []
        if not (self.state or self.is_part):
            return task.finish([*map(zlib.decompress, self.outputs), *last])
        self.outputs += tuple(zlib.compress(each, 1) for each in last)
        return None

    def part(self, part_id: str) -> "JobState":
        return replace(self, is_part=True, state=self.parts[part_id], outputs=(), progress=0, parts={})

    def progress_with(self, parts: Iterable["JobState"]) -> float | None:
        """Of the whole job, given how far others have brought its parts."""
        if self.progress is None:
            return None
        ahead = sum((part.progress or 0) if part.state else 1 for part in parts)
        return (self.part_count - len(self.parts) - 1 + self.progress + ahead) / self.part_count

    def _take_back_part(self, find_part: Callable[[str], "JobState | None"]) -> None:
        """Go on from wherever others have brought the next part: from its start, if their work is lost."""
        part_id = next(iter(self.parts))
        part = find_part(part_id) or self.part(part_id)
        self.state, self.progress, self.outputs = part.state, part.progress, self.outputs + part.outputs
        del self.parts[part_id]
