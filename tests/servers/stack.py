"""Redis, workers and API servers as real processes on loopback. `make stack` runs one of each until Ctrl-C."""

import fcntl
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

from redis import Redis, RedisError

from minewright.engine.kernels.native import library
from minewright.settings import Settings
from tests.servers.programs import redis_server

Result = TypeVar("Result")

MINEWRIGHT = [sys.executable, "-m", "minewright"]
_START_SECONDS = 60


def wait_until(condition: Callable[[], Result], seconds: float = 30, what: str = "a condition") -> Result:
    """The condition's first true value. A server that is not up yet counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, RedisError):
            if value := condition():
                return value
        time.sleep(0.02)
    raise TimeoutError(f"Waited {seconds} s for {what}.")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@cache
def _state_home() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="minewright-state-")


def clean_environment(**settings: object) -> dict[str, str]:
    """This process's environment, with only the given MINEWRIGHT_ settings and the build cache's."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("MINEWRIGHT_") or "CACHE" in name}
    kept["XDG_STATE_HOME"] = _state_home().name  # not the user's own games
    return kept | {f"MINEWRIGHT_{name.upper()}": str(value) for name, value in settings.items()}


@dataclass
class Process:
    child: subprocess.Popen[bytes]
    log_file: Path
    url: str = ""

    @property
    def log(self) -> str:
        return self.log_file.read_text()

    def stop(self, number: int = signal.SIGTERM, seconds: float = 15) -> int:
        self.child.send_signal(number)
        self.child.send_signal(signal.SIGCONT)
        return self.child.wait(seconds)


class Stack:
    """Starts processes, and ends every one of them on exit.

    With `show_logs` they write to this terminal. `environment` is added to that of each.
    """

    def __init__(self, show_logs: bool = False, environment: dict[str, str] | None = None) -> None:
        library()  # a stale one is built now, and not while a server is waited for
        self.environment = environment or {}
        self._folder = tempfile.TemporaryDirectory(prefix="minewright-stack-")
        self._show_logs = show_logs
        self.redis_port = free_port()
        self.redis_url = f"redis://127.0.0.1:{self.redis_port}/0"
        self.redis = Redis.from_url(self.redis_url, socket_timeout=2)
        self.processes: list[Process] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in reversed(self.processes):
            try:
                process.stop(signal.SIGINT)
            except subprocess.TimeoutExpired:
                process.stop(signal.SIGKILL)
        self.redis.close()
        self._folder.cleanup()

    def start_redis(self, *extra: str) -> Process:
        """It keeps its data over a restart, as games with a `player` need, but never waits for the disk."""
        options = ["--port", str(self.redis_port), "--bind", "127.0.0.1", "--save", "", "--loglevel", "warning"]
        options += ["--appendonly", "yes", "--appendfsync", "no"]
        process = self.start([redis_server(), *options, "--dir", self._folder.name, *extra])
        self._await(process, self.redis.ping, "Redis")
        return process

    def start_worker(self, **settings: Any) -> Process:
        """Returns once the worker has registered."""
        before = set(self._workers())
        process = self.start([*MINEWRIGHT, "worker"], clean_environment(**{"redis_url": self.redis_url} | settings))
        self._await(process, lambda: len(set(self._workers()) - before) >= settings.get("processes", 1), "the worker")
        return process

    def start_api(self, with_redis: bool = True, **settings: Any) -> Process:
        settings = {"port": free_port(), "drain_seconds": 0, "redis_url": self.redis_url * with_redis} | settings
        settings.setdefault("state_dir", Path(self._folder.name, "state"))
        process = self.start([*MINEWRIGHT, "serve"], clean_environment(**settings))
        process.url = f"http://127.0.0.1:{settings['port']}"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._await(process, lambda: direct.open(f"{process.url}/readyz", timeout=5).read(), "the API")
        return process

    def _workers(self) -> Any:
        return self.redis.smembers("rq:workers")

    def start(self, command: list[str], environment: dict[str, str] | None = None) -> Process:
        log_file = Path(self._folder.name, f"{len(self.processes)}.log")
        environment = (environment or dict(os.environ)) | self.environment
        with log_file.open("ab") as log:
            output = None if self._show_logs else log
            # A group of its own keeps Ctrl-C from the child, so that Redis is the last to stop.
            child = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
            )
        self.processes.append(Process(child, log_file))
        return self.processes[-1]

    def _await(self, process: Process, ready: Callable[[], object], what: str) -> None:
        wait_until(lambda: process.child.poll() is not None or ready(), _START_SECONDS, what)
        if process.child.poll() is not None:
            raise RuntimeError(f"Could not start {what}. {process.log}")


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _interrupt_once)
    given = {name: value for name, value in os.environ.items() if name.startswith("MINEWRIGHT_")}
    settings = {name.removeprefix("MINEWRIGHT_").lower(): value for name, value in given.items()}
    folder = Settings(state_dir=settings.get("state_dir", "")).state_folder / "stack"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    try:
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(f"Another stack keeps its games in {folder}: stop it, or set MINEWRIGHT_STATE_DIR.")
    with suppress(KeyboardInterrupt), Stack(show_logs=True) as stack:
        stack.start_redis("--dir", str(folder), "--appendfsync", "everysec")
        stack.start_worker()
        stack.start_api(**{"port": 8000} | settings | {"redis_url": stack.redis_url, "state_dir": folder})
        while all(process.child.poll() is None for process in stack.processes):
            time.sleep(0.2)


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C must not cut the clean-up short."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


if __name__ == "__main__":
    main()
