"""Logs: one JSON object a line on standard output, so that no user's text can forge a line."""

import contextlib
import logging
import os
import sys
from contextvars import ContextVar
from datetime import UTC, datetime

import msgspec

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
log = logging.getLogger("minewright")


def write_line(level: str, message: str, fields: dict[str, object]) -> None:
    """Write straight out. The line for each request comes this way, as `logging` would double its cost."""
    line = {"time": datetime.now(UTC), "level": level, "message": message, "request_id": request_id.get(), **fields}
    # A full disk or a closed pipe must not fail the request.
    with contextlib.suppress(OSError):
        os.write(1, msgspec.json.encode(line) + b"\n")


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
