"""Polling jobs."""

import msgspec

from minewright import schemas
from minewright.api.responses import POLL_SECONDS, Reply
from minewright.api.routing import Described, get
from minewright.api.services import HttpRequest, services
from minewright.engine.errors import quoted
from minewright.errors import ServiceError


@get(
    "/v1/jobs/{id:str}",
    Described(
        "Poll a job",
        "200 whatever the job's status. Put the id from a 202 in place of the example's.",
        path={"id": ("The id that a 202 gave.", "JOB_ID")},
        result=schemas.Job,
        errors=("unavailable",),
    ),
)
async def get_job(request: HttpRequest) -> Reply:
    job_id, backend = request.path_params["id"], services(request).backend
    job = await backend.runner.poll(job_id)
    if job is None:
        raise ServiceError("not_found", f"There is no job {quoted(job_id)}: jobs are kept for an hour.", "id")
    headers = {"cache-control": "no-store"}
    if job.status in ("queued", "running"):
        headers["retry-after"] = POLL_SECONDS
    return Reply(msgspec.json.encode(job), backend.runs_on, headers=headers)


ROUTES = [get_job]
