"""Work that a client polls for."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Raw, Struct

from minewright.schemas.common import about
from minewright.schemas.problems import Problem

JobStatus: TypeAlias = Literal["queued", "running", "done", "failed"]


class Job(Struct):
    """A slow request that goes on in the background. Its result is kept for up to an hour."""

    id: Annotated[str, about("The job's id, which cannot be guessed.")]
    kind: Annotated[str, about("What `result` is: `board`, `batch`, `simulation` and so on.")]
    status: Annotated[JobStatus, about("Ask again until it is `done` or `failed`.")]
    progress: Annotated[float | None, about("From 0 to 1. Null if it is not known.")]
    result: Annotated[Raw, about("The request's answer, once the job is done.")]
    error: Annotated[Problem | None, about("Why the job failed, if it did.")]
