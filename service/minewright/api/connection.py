"""uvicorn's fast HTTP parser, with the bounds that it lacks: on a request's head, and on every wait for the client."""

import asyncio
import math

import httptools
import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from minewright.errors import ServiceError, problem_for
from minewright.logs import log

IDLE_SECONDS = 75  # longer than a proxy's usual 60 s, so that the proxy closes first
_MAX_HEAD_BYTES = 65_536
_MAX_URL_BYTES = 16_384  # the largest board's id takes 11 KB, and Litestar remembers the last thousand paths
_MAX_HEADERS = 100
_MAX_PIPELINED = 100
_HEAD_SECONDS = _BODY_SECONDS = 30
_STALL_SECONDS = 60
_PARTING_SECONDS = 2


class BoundedConnection(HttpToolsProtocol):
    _unparsed = 0  # bytes since the last that completed a head or added to a body
    _receiving = False
    _refusal: ServiceError | None = None
    _parting = False
    # Seconds left, counted down by `_tick`. One slow timer for a connection costs less than several for each request.
    _read_within: float = _HEAD_SECONDS
    _write_within = math.inf

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._ticker = self.loop.call_later(1, self._tick)

    def connection_lost(self, exc: Exception | None) -> None:
        self._ticker.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._refusal:
            return
        self._unset_keepalive_if_required()
        self._unparsed += len(data)
        try:
            while data:
                data = self._parse(data)
            if self._unparsed > _MAX_HEAD_BYTES:
                raise _head_too_large()
        except httptools.HttpParserError as error:
            cause = error.__context__
            self._refuse(cause if isinstance(cause, ServiceError) else _not_http())
        except ServiceError as error:
            self._refuse(error)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._receiving, self._read_within = True, _HEAD_SECONDS

    def on_header(self, name: bytes, value: bytes) -> None:
        if len(self.headers) >= _MAX_HEADERS:
            raise _head_too_large()
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if len(self.url) > _MAX_URL_BYTES or (self._unparsed > _MAX_HEAD_BYTES and len(self._head()) > _MAX_HEAD_BYTES):
            raise _head_too_large()
        if len(self.pipeline) >= _MAX_PIPELINED or self.parser.get_method() == b"CONNECT":
            raise _not_http()
        self._unparsed, self._read_within = 0, _BODY_SECONDS
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._receiving = False
            self._read_within = IDLE_SECONDS if self.cycle.response_complete else math.inf
            super().on_message_complete()

    def on_response_complete(self) -> None:
        if self._receiving or self.pipeline:
            super().on_response_complete()
        else:
            self._read_within = IDLE_SECONDS
            self.flow.resume_reading()

    def pause_writing(self) -> None:
        self._write_within = _STALL_SECONDS
        super().pause_writing()

    def resume_writing(self) -> None:
        self._write_within = math.inf
        super().resume_writing()

    def shutdown(self) -> None:
        """An answer that is being made is waited for. A client that is slow to send or to read is not."""
        self._parting = True
        super().shutdown()

    def _parse(self, data: bytes) -> bytes:
        """Returns what is still to be parsed.

        Java's client and `curl --http2` offer `Upgrade: h2c`, whereupon the parser leaves the body to the next
        protocol. To decline, the request is parsed again without its offer.
        """
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as offer:
            head, self.parser = self._head(), httptools.HttpRequestParser(self)
            self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn does
            return head + data[offer.args[0] :]
        return b""

    def _head(self) -> bytes:
        start = b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
        return b"\r\n".join([start, *(b"%s: %s" % each for each in self.headers if each[0] != b"upgrade"), b"\r\n"])

    def _refuse(self, error: ServiceError) -> None:
        """What else arrives is read and dropped for a moment, as closing on it would lose the answer to a reset."""
        self._refusal, self._read_within = error, _PARTING_SECONDS
        if self.cycle and not self.cycle.response_complete:
            if self.cycle.response_started or self.pipeline or not self.cycle.more_body:
                self.transport.abort()  # the refusal would pass for the answer to an earlier request
                return
            self.cycle.disconnected = True
        problem = problem_for(error)
        log.info("A request was refused unread: %s.", problem.code)
        body = msgspec.json.encode(problem)
        head = f"HTTP/1.1 {problem.status} {problem.title}\r\ncontent-type: application/problem+json\r\n"
        self.transport.write(f"{head}content-length: {len(body)}\r\nconnection: close\r\n\r\n".encode() + body)
        self.transport.write_eof()

    def _tick(self) -> None:
        self._ticker = self.loop.call_later(1, self._tick)
        if self._receiving and self.flow.read_paused and not self._refusal:  # the wait is the server's doing
            self._read_within += 1
        most = _PARTING_SECONDS if self._parting else math.inf
        self._read_within, self._write_within = (
            left if left == math.inf else min(left, most) - 1 for left in (self._read_within, self._write_within)
        )
        if min(self._read_within, self._write_within) >= 0:
            return
        if self.cycle and self.cycle.more_body and not self.cycle.response_started and not self._refusal:
            self._refuse(_shutting_down() if self._parting else _too_slow())
        else:
            self.transport.abort()


def _head_too_large() -> ServiceError:
    limits = f"{_MAX_HEADERS} headers, {_MAX_URL_BYTES:,} bytes of URL, and {_MAX_HEAD_BYTES:,} bytes of both"
    return ServiceError("headers_too_large", f"A request may have at most {limits}.")


def _too_slow() -> ServiceError:
    return ServiceError("malformed_request", f"The request must arrive within {_BODY_SECONDS} s.")


def _shutting_down() -> ServiceError:
    return ServiceError("unavailable", "This server is shutting down.")


def _not_http() -> ServiceError:
    return ServiceError("malformed_request", "The request must be HTTP/1.1 or HTTP/1.0, without TLS.")
