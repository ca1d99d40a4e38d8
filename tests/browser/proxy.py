"""A reverse proxy on loopback that serves the service at /mines/, and fails on request."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

PREFIX = "/mines"
_PASSED_ON = ("content-type", "prefer", "authorization", "location", "retry-after", "content-security-policy")


class Proxy(ThreadingHTTPServer):
    request_queue_size = 64
    block_on_close = False  # a stream may outlive its test

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}{PREFIX}/"
        self.seen = []
        self.mend()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def fail(self, how, only="", times=10**9):
        """`how` is "down", "unanswered" (the server does the work, and its answer is lost), or a status."""
        self._how, self._only, self._times = how, only, times

    def mend(self):
        self.fail(None)

    def fault_for(self, path):
        if self._only not in path or self._times <= 0:
            return None
        self._times -= 1
        return self._how


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        self.server.seen.append(f"{self.command} {self.path}")
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        fault = self.server.fault_for(self.path) if self.path.startswith(f"{PREFIX}/") else 404
        if isinstance(fault, int):
            self.answer(fault, {"content-type": "text/html"}, b"<html><h1>The proxy's own page</h1></html>")
        elif fault != "down" and self.path.endswith("/events"):
            self.relay_events()
        elif fault != "down":
            path = self.path.removeprefix(PREFIX)
            reply = self.server.upstream.request(self.command, path, content=body, headers=_kept(self.headers))
            if fault != "unanswered":
                self.answer(reply.status_code, _kept(reply.headers), reply.content)

    do_GET = do_POST = do_DELETE = relay

    def relay_events(self):
        upstream = self.server.upstream.stream("GET", self.path.removeprefix(PREFIX))
        with suppress(ConnectionError, httpx.TransportError), upstream as reply:
            self.send_response(reply.status_code)
            self.send_header("content-type", reply.headers["content-type"])
            self.end_headers()
            for chunk in reply.iter_bytes():
                self.wfile.write(chunk)

    def answer(self, status, headers, body):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (headers | {"content-length": str(len(body))}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def _kept(headers):
    return {name: headers[name] for name in _PASSED_ON if name in headers}
