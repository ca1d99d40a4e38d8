"""Logs on standard output: a JSON object a line, or plain lines on a terminal. No user's text can forge a line."""

import contextlib
import logging
import os
import sys
from contextvars import ContextVar
from datetime import UTC, datetime

import msgspec

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
log = logging.getLogger("minewright")

_ON_TERMINAL = os.isatty(1)
_CLEAR_LINE = "\r\x1b[K"  # of a progress bar


def write_line(level: str, message: str, fields: dict[str, object]) -> None:
    """Write straight out. The line for each request comes this way, as `logging` would double its cost."""
    if _ON_TERMINAL:
        line = _plain_line(level, message, fields).encode()
    else:
        start = {"time": datetime.now(UTC), "level": level, "message": message, "request_id": request_id.get()}
        line = msgspec.json.encode(start | fields)
    # A full disk or a closed pipe must not fail the request.
    with contextlib.suppress(OSError):
        os.write(1, line + b"\n")


def _plain_line(level: str, message: str, fields: dict[str, object]) -> str:
    if message == "request":
        message = "{method} {path} {status} in {ms} ms".format_map(fields)
    elif message == "job":
        message = "Job {job} ({kind}) of request {request_id}: {status} after {ms} ms".format_map(fields)
    lines = [f"{datetime.now():%X} {level:7} {message}"]
    lines += [f"    {line}" for line in str(fields.get("exception", "")).splitlines()]
    return _CLEAR_LINE + "\n".join(line if line.isprintable() else ascii(line)[1:-1] for line in lines)


class _JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fields: dict[str, object] = {"logger": record.name}
        if record.exc_info:
            fields["exception"] = _printable(logging.Formatter().formatException(record.exc_info))
        write_line(record.levelname.lower(), _printable(record.getMessage()), fields)


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def configure(level: str) -> None:
    sys.stdout.flush()
    logging.basicConfig(handlers=[_JsonHandler()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    log.setLevel(level.upper())
