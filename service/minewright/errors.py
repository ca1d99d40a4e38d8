"""The service's own errors, and the one place that gives each error its HTTP status."""

from http import HTTPStatus
from typing import cast

from minewright.engine.errors import MinewrightError
from minewright.schemas.problems import Code, Problem

STATUS: dict[Code, int] = {
    "malformed_request": 400,
    "unauthorized": 401,
    "read_only": 403,
    "not_found": 404,
    "not_yet_published": 404,
    "method_not_allowed": 405,
    "out_of_step": 409,
    "too_large": 413,
    "unsupported_encoding": 415,
    "invalid_request": 422,
    "unreadable_board": 422,
    "contradictory_position": 422,
    "search_exhausted": 422,
    "too_complex": 422,
    "busy": 429,
    "headers_too_large": 431,
    "internal_error": 500,
    "unavailable": 503,
}


# Python renamed two of these in 3.13, and replicas must give the same answers.
TITLES = {status: HTTPStatus(status).phrase for status in STATUS.values()}
TITLES |= {413: "Content Too Large", 422: "Unprocessable Content"}


class ServiceError(MinewrightError):
    """An error that the engine has no class for, or one that came back from a job."""

    def __init__(self, code: Code, detail: str, field: str | None = None) -> None:
        super().__init__(detail, field)
        self.code = code


class RedisDown(ServiceError):
    def __init__(self) -> None:
        super().__init__("unavailable", "The job queue cannot be reached, and this request needs it: try again.")


def problem_for(error: BaseException) -> Problem:
    """An unexpected exception is for the log: its text never reaches a client."""
    if not isinstance(error, MinewrightError):
        error = ServiceError("internal_error", "The server failed on this request, and has logged why.")
    code = cast(Code, error.code)
    return Problem("about:blank", TITLES[STATUS[code]], STATUS[code], code, error.detail, error.field)
