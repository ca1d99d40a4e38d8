"""Polling jobs, and cancelling them."""

from typing import Annotated

from litestar import Router, delete, get
from litestar.params import PathParameter

from minewright.api.requests import ApiRequest
from minewright.api.responses import POLL_SECONDS, Reply
from minewright.engine.errors import quoted
from minewright.errors import ServiceError
from minewright.jobs.runner import Answer
from minewright.schemas.jobs import Job

_JobId = Annotated[str, PathParameter(name="id", description="The id that a 202 gave.")]


@get("/v1/jobs/{id:str}", summary="Get a job", errors=["unavailable"])
async def get_job(job_id: _JobId, request: ApiRequest) -> Reply[Job]:
    """The answer is 200 even if the job failed. `kind` says what `result` is."""
    backend = request.services.backend
    job, headers = await backend.poll(job_id), {"cache-control": "no-store"}
    if job is None:
        raise ServiceError("not_found", f"There is no job {quoted(job_id)}: jobs are kept for an hour at most.", "id")
    if isinstance(job, Answer):
        return Reply(job.body, job.source, headers=headers)
    if job.status in ("queued", "running"):
        headers["retry-after"] = POLL_SECONDS
    return Reply(job, backend.runs_on, headers=headers)


@delete("/v1/jobs/{id:str}", summary="Cancel a job", errors=["unavailable"])
async def delete_job(job_id: _JobId, request: ApiRequest) -> None:
    """The work stops and its result is dropped, so the job then gives 404. It is safe to repeat."""
    await request.services.backend.cancel(job_id)


router = Router("/", tags=["jobs"], route_handlers=[get_job, delete_job])
