"""Writing responses. Bodies arrive here as finished bytes, from wherever they were made."""

from hashlib import blake2b
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import MethodNotAllowedException, NotFoundException
from litestar.response.base import ASGIResponse

from minewright.engine.errors import MinewrightError, quoted
from minewright.errors import ServiceError, problem_for
from minewright.jobs.runner import Answer, Source
from minewright.logs import log
from minewright.schemas import Job

JSON = "application/json"
PROBLEM_JSON = "application/problem+json"
POLL_SECONDS = "1"
_RETRY_SECONDS = "2"


class Reply(ASGIResponse):
    __slots__ = ()

    def __init__(
        self,
        body: bytes,
        source: Source = "inline",
        media_type: str = JSON,
        status: int = 200,
        headers: dict[str, str] | None = None,
    ) -> None:
        # The edge reads the source from this header, and adds the duration.
        all_headers = {"server-timing": source, **headers} if headers else {"server-timing": source}
        super().__init__(body=body, media_type=media_type, status_code=status, headers=all_headers)


def reply(answer: Answer | Job, runs_on: Source) -> Reply:
    if isinstance(answer, Answer):
        return Reply(*answer)
    headers = {"location": f"/v1/jobs/{answer.id}", "retry-after": POLL_SECONDS, "cache-control": "no-store"}
    return Reply(msgspec.json.encode(answer), runs_on, status=202, headers=headers)


def entity_tag(body: bytes) -> str:
    return f'"{blake2b(body, digest_size=12).hexdigest()}"'


def cacheable(answer: Answer, known_tags: bytes, seconds: int, media_type: str = JSON, etag: str = "") -> Reply:
    """`known_tags` is the request's If-None-Match."""
    etag = etag or entity_tag(answer.body)
    headers = {"etag": etag, "cache-control": f"public, max-age={seconds}"}
    if known_tags and (known_tags == b"*" or etag.encode() in known_tags):
        return Reply(b"", answer.source, status=304, headers=headers)
    return Reply(answer.body, answer.source, media_type, headers=headers)


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """Every error ends here, those of the router and the unexpected ones included."""
    headers = {"cache-control": "no-store"}
    if isinstance(error, NotFoundException):
        error = ServiceError("not_found", f"There is no route {quoted(request.scope['path'])}: /docs lists them.")
    elif isinstance(error, MethodNotAllowedException):
        headers["allow"] = "POST, OPTIONS" if _takes_post(request) else "GET, HEAD, OPTIONS"
        error = ServiceError("method_not_allowed", f"This route takes {headers['allow']}, not {request.method}.")
    elif not isinstance(error, MinewrightError):
        log.error("A request failed.", exc_info=error)
    problem = problem_for(error)
    if problem.code in ("busy", "unavailable"):
        headers["retry-after"] = _RETRY_SECONDS
    return Response(msgspec.json.encode(problem), status_code=problem.status, media_type=PROBLEM_JSON, headers=headers)


def _takes_post(request: Request[Any, Any, Any]) -> bool:
    return any(route.path == request.scope["path"] and "POST" in route.methods for route in request.app.routes)
