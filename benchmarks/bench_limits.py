"""One API process under clients that send too much or read too slowly: its memory, and how long /healthz waits."""

import http.client
import json
import socket
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

import psutil

from tests.servers.stack import Stack, wait_until

MAX_MEGABYTES = 400
MAX_WAIT_SECONDS = 0.1
_BODY_BYTES = 4_000_000
_GET = b"GET /healthz HTTP/1.1\r\n"


def post(path: str, body: bytes, headers: str = "") -> bytes:
    return f"POST {path} HTTP/1.1\r\nContent-Length: {len(body)}\r\n{headers}\r\n".encode() + body


def repeated(start: bytes, item: bytes, end: bytes) -> bytes:
    return start + item * (_BODY_BYTES // len(item)) + end


def send(port: int, request: bytes) -> tuple[int, bytes]:
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        connection.sendall(request)
        response = http.client.HTTPResponse(connection)
        response.begin()
        return response.status, response.read()


def send_at_once(port: int, request: bytes, count: int) -> list[int]:
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(lambda _: send(port, request)[0], range(count)))


def leave_unread(port: int, path: str, count: int) -> list[int]:
    with ExitStack() as held:
        connections = [held.enter_context(socket.create_connection(("127.0.0.1", port), 60)) for _ in range(count)]
        for connection in connections:
            connection.sendall(f"GET {path} HTTP/1.1\r\n\r\n".encode())
        statuses = [int(connection.recv(12)[9:]) for connection in connections]
        time.sleep(1)
    return statuses


def cases(port: int) -> dict[str, Callable[[], list[int]]]:
    batch = json.dumps({"width": 255, "height": 255, "mines": 60_000, "count": 15}).encode()
    job = "/v1/jobs/" + json.loads(send(port, post("/v1/batches", batch, "Prefer: wait=0\r\n"))[1])["id"]
    result = wait_until(lambda: json.loads(send(port, f"GET {job} HTTP/1.1\r\n\r\n".encode())[1])["result"], 120)
    svg = f"/v1/boards/{result['boards'][0]['id']}?format=svg"
    move = b'{"action":"flag","row":0,"col":0}'
    crowd = partial(partial, send_at_once, port)
    return {
        "100,000 headers": crowd(_GET + b"a: b\r\n" * 100_000 + b"\r\n", 1),
        "a 40 MB header": crowd(_GET + b"a: " + b"b" * 40_000_000 + b"\r\n\r\n", 1),
        "a 4 MB unknown key": crowd(post("/v1/boards", repeated(b'{"', b"k", b'":1}')), 1),
        "4 MB of empty lists": crowd(post("/v1/analysis", repeated(b'{"board":[', b"[],", b"[]]}")), 2),
        "138,000 ignored objects": crowd(post("/v1/analysis", b'{"board":{"id":[%s1]}}' % (b'{"ab":{}},' * 69_000)), 2),
        "4 MB of short rows": crowd(post("/v1/hints", repeated(b'{"view":[', b'"??????",', b'"??"]}')), 2),
        "24 replays of 4 MB": crowd(
            post("/v1/replays", repeated(b'{"board":["*."],"moves":[', move + b",", move + b"]}")), 24
        ),
        "24 imports of 4 MB": crowd(post("/v1/boards/import", repeated(b"", b"*.\n", b"")), 24),
        "16 unread results of 22 MB": partial(leave_unread, port, job, 16),
        "16 downloads of it, gzipped": crowd(f"GET {job} HTTP/1.1\r\nAccept-Encoding: gzip\r\n\r\n".encode(), 16),
        "40 unread SVGs of 255×255": partial(leave_unread, port, svg, 40),
    }


def watch(port: int, server: psutil.Process, stop: threading.Event) -> tuple[float, float]:
    """The peak in MB, and the longest wait in seconds."""
    peak = longest = 0.0
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as probe:
        while True:
            start = time.perf_counter()
            probe.request("GET", "/healthz")
            probe.getresponse().read()
            peak, longest = max(peak, server.memory_info().rss / 2**20), max(longest, time.perf_counter() - start)
            if stop.wait(0.005):
                return peak, longest


def main() -> bool:
    held = True
    with Stack() as stack, ThreadPoolExecutor(1) as watcher:
        api = stack.start_api(with_redis=False)
        port, server = int(api.url.rpartition(":")[2]), psutil.Process(api.child.pid)
        print(f"{'':30}{'peak MB':>8}{'/healthz, ms':>14}  statuses")
        for name, case in {"at rest": list, **cases(port)}.items():
            stop = threading.Event()
            watching = watcher.submit(watch, port, server, stop)
            try:
                statuses = Counter(case())
            finally:
                stop.set()
            peak, longest = watching.result()
            held &= peak <= MAX_MEGABYTES and longest <= MAX_WAIT_SECONDS and all(status < 500 for status in statuses)
            print(f"{name:30}{peak:8.0f}{1000 * longest:14.0f}  {dict(statuses)}", flush=True)
    print(f"{'target':30}{MAX_MEGABYTES:8}{1000 * MAX_WAIT_SECONDS:14.0f}")
    return held


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
