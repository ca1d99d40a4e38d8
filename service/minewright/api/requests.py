"""Reading a request within its limits, and waiting as long as it asks."""

import asyncio
import re
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import parse_qsl

from minewright.api.decoding import Model, decode_json, decode_query
from minewright.api.responses import Reply, reply
from minewright.api.services import HttpRequest, services
from minewright.errors import ServiceError
from minewright.jobs.tasks import Task
from minewright.schemas import MAX_BODY_BYTES

Result = TypeVar("Result")

DEFAULT_WAIT_SECONDS = 5
MAX_WAIT_SECONDS = 30
_BODY_SECONDS = 30
_INLINE_BYTES = 16_384  # what the slowest reader gets through in about 2 ms
_WAIT = re.compile(rb'(?:^|,)\s*wait\s*=\s*"?0*([0-9]{1,9})')


def header(request: HttpRequest, name: bytes) -> bytes:
    found = b""
    for key, value in request.scope["headers"]:
        if key == name:
            found = found + b"," + value if found else value
    return found


async def read_body(request: HttpRequest, convert: Callable[[bytes], Result]) -> Result:
    """The body, passed through `convert`: on a thread if it is large."""
    declared = header(request, b"content-length")
    size = int(declared) if declared.isdigit() else MAX_BODY_BYTES
    _check_size(size)
    # A small body has nearly always arrived with its headers, and a timer costs a tenth of a whole request.
    body, more = await _receive(request) if size <= _INLINE_BYTES else (b"", True)
    if more:
        body = await _receive_rest(request, bytearray(body))
    return convert(body) if len(body) <= _INLINE_BYTES else await asyncio.to_thread(convert, body)


async def read_json(request: HttpRequest, model: type[Model], convert: Callable[[Model], Result]) -> Result:
    return await read_body(request, lambda body: convert(decode_json(body, model)))


def read_query(request: HttpRequest, model: type[Model]) -> Model:
    """Names that start with `_` are let through, because clients add them to defeat caches."""
    pairs = parse_qsl(request.scope["query_string"].decode("latin-1"), keep_blank_values=True)
    return decode_query({name: value for name, value in pairs if not name.startswith("_")}, model)


def wait_seconds(request: HttpRequest) -> int:
    """As RFC 7240 has it, a preference that is not understood is ignored."""
    prefer = header(request, b"prefer").lower()
    if prefer and (wait := _WAIT.search(prefer)):
        return min(int(wait[1]), MAX_WAIT_SECONDS)
    return 0 if b"respond-async" in prefer else DEFAULT_WAIT_SECONDS


async def respond(request: HttpRequest, task: Task) -> Reply:
    """Answer with the task's result, or with its job once the client's wait is over."""
    backend = services(request).backend
    return reply(await backend.answer(task, wait_seconds(request)), backend.runs_on)


async def _receive(request: HttpRequest) -> tuple[bytes, bool]:
    """The next piece of the body, and whether more follow."""
    message = await request.receive()
    if message["type"] != "http.request":
        raise ServiceError("malformed_request", "The connection closed before the body was whole.")
    return message.get("body", b""), message.get("more_body", False)


async def _receive_rest(request: HttpRequest, body: bytearray) -> bytes:
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            more = True
            while more:
                piece, more = await _receive(request)
                body += piece
                _check_size(len(body))
    except TimeoutError:
        raise ServiceError("malformed_request", f"The body must arrive within {_BODY_SECONDS} s.") from None
    return bytes(body)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise ServiceError("too_large", f"The body must be at most 4 MiB ({MAX_BODY_BYTES:,} bytes).")
