"""What a player waits for while another client floods a server set up as in docs/operating/exposing.md."""

import argparse
import http.client
import json
import secrets
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from socket import SHUT_RDWR
from typing import Any

import httpx
import psutil

from benchmarks import race_crowds
from tests import costly
from tests.servers.stack import Stack

TARGETS = {"move": 0.2, "forgiven": 0.2, "rated": 1.0, "no-guess": 1.0}
MAX_MEGABYTES = 400
_KEY = secrets.token_hex(16)
_EXPERT = {"difficulty": "expert", "no_guess": True}


class Flooder:
    """One client with no key, which sends each request again as soon as it is answered."""

    def __init__(self, port: int) -> None:
        self.statuses: Counter[int] = Counter()
        self.stopped = threading.Event()
        self._port = port
        self._open: set[http.client.HTTPConnection] = set()

    def send(self, path: str, body: bytes | None, prefer: str = "") -> Any:
        self._open.add(connection := http.client.HTTPConnection("127.0.0.1", self._port, timeout=60))
        try:
            connection.request(
                "POST" if body else "GET", path, body, {"X-Forwarded-For": "192.0.2.1", "Prefer": prefer}
            )
            response = connection.getresponse()
            self.statuses[response.status] += 1
            answer = response.read()
        finally:
            self._open.discard(connection)
            connection.close()
        if response.status == 429:
            self.stopped.wait(0.5)  # it takes no notice of Retry-After
        return json.loads(answer) if response.status == 200 and path == "/v1/games" else None

    def repeat(self, action: Callable[["Flooder"], object]) -> None:
        while not self.stopped.is_set():
            with suppress(OSError, http.client.HTTPException):
                action(self)

    def stop(self) -> None:
        self.stopped.set()
        for connection in list(self._open):
            with suppress(OSError, AttributeError):
                connection.sock.shutdown(SHUT_RDWR)


def request(path: str, body: object, prefer: str = "") -> Callable[[Flooder], object]:
    return partial(Flooder.send, path=path, body=json.dumps(body).encode() if body else None, prefer=prefer)


def forgiving_game(flooder: Flooder) -> None:
    if game := request("/v1/games", costly.LARGEST | {"mines": 32_000, "guesses": "forgive"})(flooder):
        request(f"/v1/games/{game['id']}/moves", {"after": 0, "moves": costly.scattered_reveals()})(flooder)


def new_shape(flooder: Flooder) -> None:
    """Of a size that the server is unlikely to have a table for."""
    size = {"width": 255, "height": 155 + secrets.randbelow(100)}
    request("/v1/boards", size | {"mines": 8000, "shape": {"tiling": "triangle"}})(flooder)


def floods() -> dict[str, tuple[int, Callable[[Flooder], object]]]:
    """How many connections each has, and what each of them repeats."""
    review = costly.scattered_game(40, 320)
    return {
        "none": (0, print),
        "games of 255×255": (4, request("/v1/games", costly.LARGEST | {"mines": 1})),
        "async reviews of 40×40": (10, request("/v1/reviews", review, "respond-async")),
        "async slow archives": (10, request(costly.SLOW_ARCHIVE, None, "respond-async")),
        "reviews with wait=1": (10, request("/v1/reviews", review, "wait=1")),
        "120 reviews of 70,000 moves": (120, request("/v1/reviews", costly.longest_game(), "wait=1")),
        "8 forgiving games": (8, forgiving_game),
        "reviews of 255×255": (4, request("/v1/reviews", costly.scattered_game(255, 13_000), "wait=30")),
        "hints of 255×255": (8, request("/v1/hints", {"view": costly.scattered_view(), "mines": 13_000})),
        "large shapes, each new": (24, new_shape),
    }


def play(url: str, server: psutil.Process, seconds: float) -> tuple[dict[str, float], set[str], float]:
    """The longest wait for each kind of request, who made the no-guess boards, and the API's peak in MB."""
    slowest, sources, peak, end = defaultdict[str, float](float), set(), 0.0, time.monotonic() + seconds
    with httpx.Client(base_url=url, headers={"X-Forwarded-For": "192.0.2.2"}, timeout=60, trust_env=False) as api:

        def timed(kind: str, path: str, body: object, **headers: str) -> httpx.Response:
            answer = api.post(path, json=body, headers={"Prefer": "wait=30", **headers}).raise_for_status()
            slowest[kind] = max(slowest[kind], answer.elapsed.total_seconds())
            return answer

        while not peak or time.monotonic() < end:
            for kind, guesses in (("move", "stand"), ("forgiven", "forgive")):
                game = timed("new game", "/v1/games", {"difficulty": "expert", "guesses": guesses}).json()
                for after, move in enumerate(costly.reveals([(8, 15), (0, 0)])):
                    timed(kind, f"/v1/games/{game['id']}/moves", {"after": after, "moves": [move]})
            timed("rated", "/v1/boards", _EXPERT | {"min_rating": 40})
            sources.add(timed("no-guess", "/v1/boards", _EXPERT).headers["server-timing"].partition(";")[0])
            timed("key's batch", "/v1/batches", _EXPERT | {"count": 100}, Authorization=f"Bearer {_KEY}")
            peak = max(peak, server.memory_info().rss / 2**20)
            time.sleep(min(1, max(0.2, seconds / 60)))  # within the rate limit
    return slowest, sources, peak


def measure(with_redis: bool, connections: int, action: Callable[[Flooder], object], seconds: float) -> bool:
    with Stack() as stack, tempfile.TemporaryDirectory() as folder:
        (series := Path(folder, "series.toml")).write_text(costly.SERIES)
        if with_redis:
            stack.start_redis()
            stack.start_worker()
        exposed = {"api_keys": _KEY, "rate_limit": 600, "trusted_proxies": "127.0.0.1", "daily_secret": _KEY}
        api = stack.start_api(with_redis, series_file=series, **exposed)
        server, flooder = psutil.Process(api.child.pid), Flooder(int(api.url.rpartition(":")[2]))
        play(api.url, server, 0)  # until every kernel is loaded
        threads = [threading.Thread(target=flooder.repeat, args=[action]) for _ in range(connections)]
        for thread in threads:
            thread.start()
        try:
            slowest, sources, peak = play(api.url, server, seconds)
        finally:
            flooder.stop()
            for thread in threads:
                thread.join()
    met = all(slowest[kind] < target for kind, target in TARGETS.items()) and peak < MAX_MEGABYTES
    met &= sources == {"worker" if with_redis else "inline"} and max(flooder.statuses, default=0) < 500
    waits = "".join(f"{1000 * slowest[kind]:12.0f}" for kind in (*TARGETS, "key's batch"))
    print(f"{waits}{peak:8.0f}  {'+'.join(sources)}  {dict(flooder.statuses)}{'' if met else '  MISSED'}", flush=True)
    return met


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="of each flood")
    parser.add_argument("--only", default="", metavar="TEXT", help="the floods with this in their name")
    arguments, met = parser.parse_args(), True
    print(f"{'slowest, in ms':38}" + "".join(f"{kind:>12}" for kind in (*TARGETS, "key's batch")) + "  API MB")
    for name, (connections, action) in floods().items():
        for with_redis in (True, False):
            if arguments.only in (label := f"{name}, {'worker' if with_redis else 'threads'}"):
                print(f"{label:38}", end="", flush=True)
                met &= measure(with_redis, connections, action, arguments.seconds)
    print(f"{'target':38}" + "".join(f"{1000 * each:12.0f}" for each in TARGETS.values()) + f"{MAX_MEGABYTES:20}")
    for name, case in race_crowds.CASES.items():
        for with_redis in (True, False):
            if arguments.only in (label := f"{name}, {'Redis' if with_redis else 'SQLite'}"):
                print(label, flush=True)
                met &= case(with_redis)
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
