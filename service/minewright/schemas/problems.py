"""Errors, as clients see them."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from minewright.schemas.common import about

Code: TypeAlias = Literal[
    "malformed_request",
    "unauthorized",
    "read_only",
    "not_found",
    "not_yet_published",
    "method_not_allowed",
    "out_of_step",
    "too_large",
    "unsupported_encoding",
    "invalid_request",
    "unreadable_board",
    "contradictory_position",
    "search_exhausted",
    "too_complex",
    "busy",
    "headers_too_large",
    "internal_error",
    "unavailable",
]


class Problem(Struct, omit_defaults=True):
    """An error, as RFC 9457 describes."""

    type: Annotated[str, about("Always `about:blank`: `code` tells problems apart.")]
    title: Annotated[str, about("The HTTP status in words.")]
    status: Annotated[int, about("The HTTP status.")]
    code: Annotated[Code, about("A stable name for the problem.")]
    detail: Annotated[str, about("What is wrong, and what would be accepted. Plain text.")]
    field: Annotated[str | None, about("The input at fault, where one is.")] = None
