"""Prometheus metrics. With several processes, each writes to a shared folder and any can report the sum."""

import os
from functools import cache

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from minewright import __version__

_SECONDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10)
_DEALS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096, 65536)

_REQUESTS = Histogram(
    "minewright_request_seconds", "Time to answer a request.", ["route", "source", "status"], buckets=_SECONDS
)
_LOOKUPS = Counter("minewright_lookups", "Looks in the daily cache.", ["store", "result"])
DEALS_A_BOARD = Histogram("minewright_deals_per_board", "Deals that a searched-for board took.", buckets=_DEALS)
TURNS = Histogram("minewright_turn_seconds", "Processor time of each turn on the API's threads.", buckets=_SECONDS)
FALLBACKS = Counter("minewright_fallbacks", "Jobs that the API ran itself in a worker's place.", ["reason"])
QUEUE_DEPTH = Gauge("minewright_queue_depth", "Unfinished jobs in Redis.", ["pool"], multiprocess_mode="livemax")
THREAD_DEPTH = Gauge(
    "minewright_thread_queue_depth", "Unfinished jobs on the API's threads.", ["pool"], multiprocess_mode="livesum"
)
WORKERS = Gauge("minewright_workers", "Live workers.", multiprocess_mode="livemax")
REDIS_UP = Gauge("minewright_redis_up", "1 if Redis is set up and answers.", multiprocess_mode="livemin")
_BUILD = Gauge("minewright_build_info", "1, with the release as a label.", ["version"], multiprocess_mode="livemax")
_BUILD.labels(__version__).set(1)


@cache
def request_seconds(route: str, source: str, status: int) -> Histogram:
    return _REQUESTS.labels(route, source, str(status))


@cache
def lookups(store: str, hit: bool) -> Counter:
    return _LOOKUPS.labels(store, "hit" if hit else "miss")


def report() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
